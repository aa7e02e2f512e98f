"""The report of a club's results. There is no run beside it, so it guards its folder itself."""

from __future__ import annotations

import json
from os import PathLike
from pathlib import Path

from cardsim.errors import UsageError
from cardsim.ratings.progress import Advance
from cardsim.records.files import path_of
from cardsim.records.manifest import MANIFEST
from cardsim.records.outputs import write_file
from cardsim.report.files import PAGE, Report
from cardsim.studies.rate.result import ClubRatings
from cardsim.studies.standings.page import ratings_page, tables

SUMMARY = "ratings.json"  # it also marks a folder as one that `rate` may write again
SUMMARY_FORMAT = {"format": "cardsim-ratings", "version": 1}


def check_club_folder(out: str | PathLike[str]) -> Path:
    """A club's report replaces an earlier one, and nothing else."""
    folder = path_of(out)
    taken = [path for path in (folder / MANIFEST, folder / SUMMARY, folder / PAGE) if path.exists()]
    if taken and taken[0].name != SUMMARY:
        raise UsageError(f"{folder} holds other work ({taken[0].name}); use another folder")
    REPORT.check(folder)
    return folder


def write_club(club: ClubRatings, out: str | PathLike[str], advance: Advance) -> Path:
    folder = check_club_folder(out)
    if Path(club.source).expanduser().resolve() in (path.resolve() for path in REPORT.paths(folder)):
        raise UsageError(f"the report would replace {club.source}; use another folder")
    write_file(folder / SUMMARY, json.dumps(SUMMARY_FORMAT | club.to_json(), indent=2) + "\n")
    return REPORT.write(club, folder, advance)


def _page(club: ClubRatings, folder: Path) -> str:
    return ratings_page(club, "cardsim.studies.rate", "club.html", files=REPORT.tables)


REPORT = Report[ClubRatings](tables=tables(), page=_page, further_paths=lambda folder, _: [folder / SUMMARY])
