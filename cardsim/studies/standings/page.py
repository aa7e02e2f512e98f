"""What the pages of a tournament and of a club share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from cardsim.ratings.systems import SYSTEMS
from cardsim.report import words
from cardsim.report.files import Rows
from cardsim.report.page import templates
from cardsim.studies.standings import forecasts
from cardsim.studies.standings.figures import COLOURS, history_panels
from cardsim.studies.standings.ratings import Ratings, records

MOST_IN_MATRIX = 12


def tables(*more: str) -> dict[str, Callable[[Ratings], Rows]]:
    """A CSV file for each of the result's DataFrames: those that all ratings have, and `more`."""
    names = "standings", "head_to_head", "gaps", "history", "form", "judge", *more
    return {f"{name}.csv": partial(_rows, name) for name in names}


def ratings_page(ratings: Ratings, package: str, template: str, **more: Any) -> str:
    """From a package's template that extends `ratings.html`."""
    standings = records(ratings.standings)
    shown = min(MOST_IN_MATRIX, int(ratings.standings.rating.count()))
    environment = templates(package, "cardsim.studies.standings")
    environment.filters.update(points=_points, span=_span)
    return environment.get_template(template).render(
        ratings=ratings,
        standings=standings,
        along=scale([row[end] for row in standings for end in ("low", "high")]),
        matrix=[list(row.values()) for row in records(ratings.head_to_head.iloc[:shown, :shown])],
        panels=history_panels(ratings),
        followed=int(ratings.history.games.max()),
        colours=COLOURS,
        neighbours=records(ratings.gaps.drop_duplicates("player").dropna()),
        forecasts=forecasts,
        judge=records(ratings.judge),
        systems={system.name: system for system in SYSTEMS},
        **more,
    )


def _rows(name: str, ratings: Ratings) -> Rows:
    table = getattr(ratings, name)
    rows = [list(table.columns), *(list(row.values()) for row in records(table))]
    if table.index.name:
        rows = [[label, *row] for label, row in zip([table.index.name, *table.index], rows, strict=True)]
    return rows


def scale(values: list[float | None]) -> Callable[[float], float]:
    """From a value to its place along a bar that spans them all, in per cent."""
    known = [value for value in values if value is not None] or [0.0]
    low, width = min(known), (max(known) - min(known)) or 1
    return lambda value: round(3 + 94 * (value - low) / width, 1)


def _points(value: float, signed: bool = False) -> str:
    return "+" * (signed and round(value) > 0) + words.fixed(value, 0).replace(",", "")


def _span(row: Mapping[str, float], signed: bool = False) -> str:
    return f"{_points(row['low'], signed)} to {_points(row['high'], signed)}"
