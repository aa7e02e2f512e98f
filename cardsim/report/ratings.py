"""The page and the CSV files of a tournament, or of a club's results."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from cardsim._version import __version__
from cardsim.errors import UsageError
from cardsim.ratings.progress import Advance, unwatched, watched
from cardsim.ratings.systems import SYSTEMS
from cardsim.records.files import path_of
from cardsim.records.manifest import MANIFEST
from cardsim.records.report_names import check_report, report_paths
from cardsim.report import words
from cardsim.report.files import write_csv, write_file
from cardsim.report.page import templates
from cardsim.report.rating_figures import COLOURS, history_panels
from cardsim.studies.standings import Ratings, records

if TYPE_CHECKING:
    from cardsim.studies.club import ClubRatings
    from cardsim.studies.tournament import Tournament

PAGE = "index.html"
SUMMARY = "ratings.json"  # it also marks a folder as one that `rate` may write again
SUMMARY_FORMAT = {"format": "cardsim-ratings", "version": 1}
MOST_IN_MATRIX = 12

_TABLES = ("standings", "head_to_head", "gaps", "history", "form", "judge")
_TOURNAMENT_TABLES = (*_TABLES, "by_game", "seat_effects", "games")


def write_tournament(tournament: Tournament, folder: Path) -> Path:
    """Write `index.html` and the CSV files into `folder`, and return the page's path."""
    seats = records(tournament.seat_effects)
    reach = max((abs(seat[end] or 0) for seat in seats for end in ("low", "high")), default=0)
    by_game = records(tournament.by_game)
    return _write_report(
        tournament,
        folder,
        _TOURNAMENT_TABLES,
        "tournament.html",
        games=records(tournament.games),
        by_game=by_game,
        along_game=_scale([row[end] for row in by_game for end in ("low", "high")]),
        seats=seats,
        along_seat=_scale([-reach, reach]),
    )


def rebuild_tournament(folder: Path) -> Path:
    from cardsim.studies.tournament import reopen

    return write_tournament(reopen(folder), folder)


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
    return _write_report(club, folder, _TABLES, "club.html", advance)


def _write_report(
    ratings: Ratings,
    folder: Path,
    tables: tuple[str, ...],
    template: str,
    advance: Advance = unwatched,
    **more: Any,
) -> Path:
    for name in watched(tables, "writing the report", advance):
        write_csv(folder / f"{name}.csv", _rows(getattr(ratings, name)))
    advance("drawing the page", 0)
    standings = records(ratings.standings)
    shown = min(MOST_IN_MATRIX, int(ratings.standings.rating.count()))
    environment = templates()
    environment.filters.update(percent=words.percent, points=_points, span=_span)
    page = environment.get_template(template).render(
        ratings=ratings,
        standings=standings,
        along=_scale([row[end] for row in standings for end in ("low", "high")]),
        matrix=[list(row.values()) for row in records(ratings.head_to_head.iloc[:shown, :shown])],
        panels=history_panels(ratings),
        followed=int(ratings.history.games.max()),
        colours=COLOURS,
        judge=records(ratings.judge),
        systems={system.name: system for system in SYSTEMS},
        files=[f"{name}.csv" for name in tables],
        version=__version__,
        **more,
    )
    return write_file(folder / PAGE, page)


def _rows(table: pd.DataFrame) -> list[list[Any]]:
    rows = [list(table.columns), *(list(row.values()) for row in records(table))]
    if table.index.name:
        rows = [[label, *row] for label, row in zip([table.index.name, *table.index], rows, strict=True)]
    return rows


def _scale(values: list[float | None]) -> Callable[[float], float]:
    """From a value to its place along a bar that spans them all, in per cent."""
    known = [value for value in values if value is not None] or [0.0]
    low, width = min(known), (max(known) - min(known)) or 1
    return lambda value: round(3 + 94 * (value - low) / width, 1)


def _points(value: float, signed: bool = False) -> str:
    return "+" * (signed and round(value) > 0) + words.fixed(value, 0).replace(",", "")


def _span(row: Mapping[str, float], signed: bool = False) -> str:
    return f"{_points(row['low'], signed)} to {_points(row['high'], signed)}"
