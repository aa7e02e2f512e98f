"""`cardsim report`"""

from __future__ import annotations

from cardsim.terminal import options
from cardsim.terminal.archives import Folder
from cardsim.terminal.output import show, show_json


def report(
    folder: Folder,
    measures: options.Measures = None,
    pace: options.Pace = None,
    sweeps: options.Sweeps = None,
    figures: options.Figures = False,
    as_json: options.Json = False,
) -> None:
    """Write a stored run's report again, from its records alone."""
    from cardsim.studies.rebuild import rebuild

    asked = {"measures": measures or None, "sweeps": sweeps or None, "pace": pace}
    given = {name: value for name, value in asked.items() if value is not None}
    page = rebuild(folder, figures=figures, **given)
    if as_json:
        show_json({"report": str(page)})
    else:
        show(f"Report: {page}")
