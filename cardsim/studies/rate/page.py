"""The page and the CSV files of a club's results."""

from __future__ import annotations

import json
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from cardsim.errors import UsageError
from cardsim.ratings.progress import Advance, unwatched
from cardsim.records.files import path_of
from cardsim.records.manifest import MANIFEST
from cardsim.records.report_names import check_report, report_paths
from cardsim.report.files import write_file
from cardsim.studies.standings.page import _TABLES, PAGE, _write_report

if TYPE_CHECKING:
    from cardsim.studies.rate.study import ClubRatings

SUMMARY = "ratings.json"  # it also marks a folder as one that `rate` may write again
SUMMARY_FORMAT = {"format": "cardsim-ratings", "version": 1}


def check_club_folder(out: str | PathLike[str]) -> Path:
    """A club's report replaces an earlier one, and nothing else."""
    folder = path_of(out)
    taken = [path for path in (folder / MANIFEST, folder / SUMMARY, folder / PAGE) if path.exists()]
    if taken and taken[0].name != SUMMARY:
        raise UsageError(f"{folder} holds other work ({taken[0].name}); use another folder")
    check_report(folder, "rate")
    return folder


def write_club(club: ClubRatings, out: str | PathLike[str], advance: Advance = unwatched) -> Path:
    """As for a tournament, with `ratings.json`."""
    folder = check_club_folder(out)
    outputs = report_paths(folder, "rate", ())
    if Path(club.source).expanduser().resolve() in (path.resolve() for path in outputs):
        raise UsageError(f"the report would replace {club.source}; use another folder")
    write_file(folder / SUMMARY, json.dumps(SUMMARY_FORMAT | club.to_json(), indent=2) + "\n")
    return _write_report("cardsim.studies.rate", club, folder, _TABLES, "club.html", advance)
