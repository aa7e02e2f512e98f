"""Writing a stored study's report again, from its records alone."""

from __future__ import annotations

from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any

from cardsim.errors import UsageError
from cardsim.records.files import path_of
from cardsim.records.folder import claimed
from cardsim.records.gaps import name_gaps
from cardsim.records.manifest import Manifest
from cardsim.runs.compatibility import check_moves, name_other_searches
from cardsim.studies.registry import names, report_of
from cardsim.studies.runner import check_report


def rebuild(folder: str | PathLike[str], *, figures: bool = False, **options: Any) -> Path:
    """Write the report of the study in `folder`, and return the page's path. `options` go to `reopen`."""
    path = path_of(folder)
    manifest = Manifest.read(path)
    kind = manifest.study.get("kind")
    report = report_of(kind)
    if not (report and report.reopen):
        raise UsageError(
            f"{path} holds a run of {kind!r}, which has no report; these have one: {', '.join(rebuildable())}"
        )
    if options.keys() - signature(report.reopen).parameters.keys():
        raise UsageError(f"{path} holds a {kind}, whose report takes no {' or '.join(options)}")
    if figures and not report.save_figures:
        raise UsageError(f"{path} holds a {kind}, whose report has no figures to save")
    with claimed(path):
        check_report(path, manifest)
        runs = {path: manifest, **report.parts(path, manifest)}
        for place, run in runs.items():
            name_gaps(place, run.experiments)
            check_moves(place, run)
        page = report.write(result := report.reopen(path, **options), path)
        if figures and report.save_figures:
            report.save_figures(result, path)
        name_other_searches(runs)
    return page


def rebuildable() -> list[str]:
    return [kind for kind in names() if (report := report_of(kind)) and report.reopen]
