"""A page about one game, in the frame that several studies share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from cardsim._version import __version__
from cardsim.report.files import write_csv, write_file
from cardsim.report.preface import preface
from cardsim.report.words import percent
from cardsim.runs.outcome import Outcome
from cardsim.runs.writer import settings_of

Tables = Mapping[str, Iterable[Sequence[object]]]


def _publish(
    packages: Sequence[str],
    folder: Path,
    template: str,
    outcomes: Sequence[Outcome[Any]],
    tables: Tables,
    **context: Any,
) -> Path:
    from cardsim.report.page import templates

    for name, rows in tables.items():
        write_csv(folder / name, rows)
    game = (
        context["sweep"].games[context["sweep"].baseline].game
        if "sweep" in context
        else outcomes[0].plan.game
    )
    varied = context["sweep"].variants[0].settings if "sweep" in context else {}
    page = templates(*packages).get_template(template)
    text = page.render(
        context,
        name=preface(game.name, game.rules.source.text).title,
        settings={name: value for name, value in settings_of(game).items() if name not in varied},
        seats=None if "seats" in varied else game.seats,
        outcomes=outcomes,
        stopped=[outcome for outcome in outcomes if outcome.tally.stops],
        files=list(tables),
        percent=percent,
        version=__version__,
    )
    return write_file(folder / "index.html", text)
