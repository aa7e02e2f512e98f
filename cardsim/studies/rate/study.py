"""Who is best at a club, from its own results."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from string import punctuation

import pandas as pd

from cardsim.errors import UsageError
from cardsim.ratings.progress import Advance, unwatched
from cardsim.studies.rate.games import ORDERS
from cardsim.studies.rate.result import ClubRatings
from cardsim.studies.rate.sheet import Table


def rate(
    results: str | PathLike[str] | pd.DataFrame,
    /,
    *,
    columns: Mapping[str, str] | None = None,
    lower_wins: bool | None = None,
    dates: str | None = None,
    pairs: str | None = None,
    transpose: bool = False,
    out: str | PathLike[str] | None = None,
    progress: Advance | None = None,
) -> ClubRatings:
    """Rate a club's players from a CSV file or a DataFrame of its results. With `out`, write the report.

    `columns` states what headings mean, as in {"Sieger": "winner", "Pot": "ignore"}. `dates` is "dmy", "mdy"
    or "ymd", for a file that leaves their order open. `pairs` is a further sign that joins partners in a
    cell, or "none". `transpose` is for a row for each player and a column for each game. `progress` is
    called with the step in hand and the part of it that is done.

    >>> import pandas as pd
    >>> list(rate(pd.DataFrame({"winner": ["Bo", "Bo"], "loser": ["Al", "Al"]})).standings.player)
    ['Bo', 'Al']
    """
    stated = {} if columns is None else columns
    if not isinstance(stated, Mapping) or not all(isinstance(x, str) for x in (*stated, *stated.values())):
        raise UsageError(f"columns are headings with their meanings, as in {{'Pot': 'ignore'}}: {columns!r}")
    if dates not in (None, *ORDERS):
        raise UsageError(f"there is no order of dates {dates!r}; the orders are {', '.join(ORDERS)}")
    if pairs not in (None, "none", "–", *punctuation):
        raise UsageError(f"pairs are joined by one sign, such as a comma, or by 'none', not by {pairs!r}")
    if out is not None:
        from cardsim.studies.rate.page import check_club_folder, write_club

        check_club_folder(out)
    advance = progress or unwatched
    ratings = ClubRatings(Table(results, stated, lower_wins, dates, pairs, transpose, advance))
    if out is not None:
        write_club(ratings, out, advance)
    return ratings
