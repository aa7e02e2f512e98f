"""The calls that weigh players against each other."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from string import punctuation
from typing import TYPE_CHECKING, Any, Literal

from cardsim.api.arguments import GameLike, one_or_more, writing_to
from cardsim.engine import load
from cardsim.errors import UsageError
from cardsim.players import Player
from cardsim.ratings.progress import Advance, unwatched
from cardsim.runs.execute import Progress, Workers
from cardsim.runs.writer import choose_seed

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.studies.club import ClubRatings
    from cardsim.studies.handicap import Handicap
    from cardsim.studies.tournament import Tournament


def tournament(
    rules: GameLike | Iterable[GameLike],
    /,
    players: str | Iterable[str | Player],
    *,
    games: int | None = None,
    precision: float | None = None,
    format: str = "round-robin",
    seed: int | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    move_timeout: float | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Tournament:
    """Rate any number of players by duplicate play: `games` games (1,000) of each game, in whole rotations.

    With `precision`, play goes on until no rating's interval is wider than that, and `games` is the most.
    With `out`, the records and the report are written there, and the same call carries on a stored run.

    >>> list(tournament("hearts", ["random", "mc"], games=100, seed=1).standings.player)
    ['mc', 'random']
    """
    from cardsim.studies.tournament import tournament as play

    loaded = [load(game, seats, settings, engine=engine, limits=limits) for game in one_or_more(rules)]
    with writing_to(out) as folder:
        result = play(
            loaded,
            players,
            count=games,
            precision=precision,
            format=format,
            seed=choose_seed(seed, out),
            move_timeout=move_timeout,
            workers=workers,
            out=folder,
            progress=progress,
        )
        if folder:
            from cardsim.report.ratings import write_tournament

            write_tournament(result, folder)
    return result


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
    from cardsim.studies.club import ClubRatings
    from cardsim.studies.club.games import ORDERS
    from cardsim.studies.club.sheet import Table

    stated = {} if columns is None else columns
    if not isinstance(stated, Mapping) or not all(isinstance(x, str) for x in (*stated, *stated.values())):
        raise UsageError(f"columns are headings with their meanings, as in {{'Pot': 'ignore'}}: {columns!r}")
    if dates not in (None, *ORDERS):
        raise UsageError(f"there is no order of dates {dates!r}; the orders are {', '.join(ORDERS)}")
    if pairs not in (None, "none", "–", *punctuation):
        raise UsageError(f"pairs are joined by one sign, such as a comma, or by 'none', not by {pairs!r}")
    if out is not None:
        from cardsim.report.ratings import check_club_folder, write_club

        check_club_folder(out)
    advance = progress or unwatched
    ratings = ClubRatings(Table(results, stated, lower_wins, dates, pairs, transpose, advance))
    if out is not None:
        write_club(ratings, out, advance)
    return ratings


def handicap(
    game: GameLike,
    players: str | Iterable[str | Player] = ("mc", "random"),
    *,
    vary: Mapping[str, str | Iterable[int]],
    ratio: float | str = 2,
    seat: int | str | None = None,
    games: int = 1000,
    seed: int | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    move_timeout: float | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Handicap:
    """Find the value of one setting at which the first player wins `ratio` games to the second's one.

    The setting is a declared constant or a player's budget. The first player sits in `seat`: by default 0
    for a constant, and "all" in turn for a budget. With `out`, the records and the report are written there,
    and the same call carries on from the games already stored.

    >>> handicap("garbage", vary={"HANDICAP": "0..5"}, games=100, seed=1).verdict
    'out_of_reach'
    """
    from cardsim.studies import handicap as study

    loaded = load(game, seats, settings, engine=engine, limits=limits)
    match = study.Match(loaded, players, vary, ratio, seat, move_timeout)
    with writing_to(out) as folder:
        seed = choose_seed(seed, out)
        found = study.handicap(match, games=games, seed=seed, workers=workers, out=out, progress=progress)
        if folder:
            from cardsim.report.handicap import write_handicap

            write_handicap(found, folder)
    return found
