"""What the pages of a tournament and of a club share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from cardsim._version import __version__
from cardsim.ratings.progress import Advance, unwatched, watched
from cardsim.ratings.systems import SYSTEMS
from cardsim.report import words
from cardsim.report.files import write_csv, write_file
from cardsim.report.page import templates
from cardsim.studies.standings.figures import COLOURS, history_panels
from cardsim.studies.standings.ratings import Ratings, records

PAGE = "index.html"
MOST_IN_MATRIX = 12
_TABLES = ("standings", "head_to_head", "gaps", "history", "form", "judge")


def _write_report(
    package: str,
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
    environment = templates(package, "cardsim.studies.standings")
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
