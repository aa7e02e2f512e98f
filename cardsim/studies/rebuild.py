"""Writing a stored study's report again, from its records alone."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from cardsim.errors import UsageError
from cardsim.records.files import path_of
from cardsim.records.folder import claimed
from cardsim.records.gaps import name_gaps
from cardsim.records.manifest import Manifest
from cardsim.records.parts import checked_parts
from cardsim.records.report_names import check_report_of
from cardsim.runs.compatibility import check_moves, name_other_searches

# By the `kind` of study in the manifest: a function that takes the folder, writes its report and returns
# the page's path. `cardsim.runs.reader` reads the plans and outcomes back for it.
REBUILDERS = {
    "compare": "cardsim.studies.compare.page:rebuild_comparison",
    "sweep": "cardsim.studies.compare.baseline_page:rebuild_sweep",
    "balance": "cardsim.studies.balance.page:rebuild_balance",
    "coverage": "cardsim.studies.coverage.page:rebuild_coverage",
    "handicap": "cardsim.studies.handicap.page:rebuild_handicap",
    "tournament": "cardsim.studies.tournament.page:rebuild_tournament",
}


def rebuild(folder: str | PathLike[str], **options: Any) -> Path:
    """Write the report of the study in `folder`, and return the page's path. `options` go to its function."""
    path = path_of(folder)
    manifest = Manifest.read(path)
    kind = manifest.study.get("kind")
    if not isinstance(kind, str) or kind not in REBUILDERS:
        raise UsageError(
            f"{path} holds a run of {kind!r}, which has no report; these have one: {', '.join(REBUILDERS)}"
        )
    if options and kind != "compare":
        raise UsageError(f"only a comparison takes {' or '.join(options)}, and {path} holds a {kind}")
    with claimed(path):
        check_report_of(path, manifest)
        runs = {path: manifest, **checked_parts(path, manifest)}
        for place, run in runs.items():
            name_gaps(place, run.experiments)
            check_moves(place, run)
        page: Path = resolve_name(REBUILDERS[kind])(path, **options)
        name_other_searches(runs)
    return page
