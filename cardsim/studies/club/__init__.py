"""A club's own results, from a spreadsheet's file to ratings."""

from __future__ import annotations

from datetime import date
from os import PathLike
from typing import Any

import pandas as pd

from cardsim.language.errors import UsageError
from cardsim.records.files import path_of
from cardsim.studies.club.dates import ORDERS
from cardsim.studies.club.games import Club, read_club
from cardsim.studies.club.sheet import find_table, read_text
from cardsim.studies.standings import Ratings


class ClubRatings(Ratings):
    """The ratings of a club's players. `reading` says how its table was understood."""

    def __init__(self, source: str, club: Club) -> None:
        super().__init__(club.results)
        self.source, self.reading = source, club.reading
        self._dated = club.dated

    def to_json(self) -> dict[str, Any]:
        return {"games": len(self._results), "reading": self.reading, **super().to_json()}

    def _day(self, number: int) -> object:
        return date.fromordinal(number + 1) if self._dated else number


def rate(
    results: str | PathLike[str] | pd.DataFrame, *, lower_wins: bool = False, dates: str | None = None
) -> ClubRatings:
    if dates is not None and dates not in ORDERS:
        raise UsageError(f"there is no order of dates {dates!r}; the orders are {', '.join(ORDERS)}")
    if isinstance(results, pd.DataFrame):
        source, text = "table", results.to_csv(index=any(results.index.names))
    elif isinstance(results, str | PathLike):
        source, text = str(results), read_text(path_of(results))
    else:
        raise UsageError(f"results are a CSV file's path or a DataFrame, not {type(results).__name__}")
    return ClubRatings(source, read_club(find_table(text, source), lower_wins, dates))
