"""The calls that weigh players against each other."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from cardsim.api.arguments import GameLike, one_or_more, writing_to
from cardsim.engine import load
from cardsim.language.decoding import decode, read_bytes
from cardsim.language.errors import UsageError
from cardsim.players import Player
from cardsim.ratings.progress import unwatched
from cardsim.records.files import path_of
from cardsim.runs.execute import Progress, Workers
from cardsim.runs.store import choose_seed

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.studies.club import ClubRatings
    from cardsim.studies.handicap import Handicap
    from cardsim.studies.tournament import Tournament

MOST_SHEET_BYTES = 50_000_000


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
    lower_wins: bool = False,
    dates: str | None = None,
    pairs: str = "signs",
    transpose: bool = False,
    out: str | PathLike[str] | None = None,
) -> ClubRatings:
    """Rate a club's players from a CSV file or a DataFrame of its results. With `out`, write the report.

    `columns` states what headings mean, as in {"Sieger": "winner", "Pot": "ignore"}. `dates` is "dmy", "mdy"
    or "ymd", for a file that leaves their order open. `pairs` is "signs" for partners written as Ada & Ben,
    "commas" for Ada, Ben too, or "none". `transpose` is for a row for each player and a column for each game.

    >>> import pandas as pd
    >>> list(rate(pd.DataFrame({"winner": ["Bo", "Bo"], "loser": ["Al", "Al"]})).standings.player)
    ['Bo', 'Al']
    """
    from cardsim.studies.club import ClubRatings
    from cardsim.studies.club.sheet import Table

    _check_reading(columns := {} if columns is None else columns, dates, pairs)
    if out is not None:
        from cardsim.report.ratings import check_club_folder, write_club

        check_club_folder(out)
    ratings = ClubRatings(Table(*_text_of(results), columns, lower_wins, dates, pairs, transpose, unwatched))
    if out is not None:
        write_club(ratings, out)
    return ratings


def _text_of(results: str | PathLike[str] | pd.DataFrame) -> tuple[str, str, str]:
    """Its name in messages, its text and its encoding."""
    import pandas as pd

    if isinstance(results, pd.DataFrame):
        return "table", results.to_csv(index=any(results.index.names)), ""
    if not isinstance(results, str | PathLike):
        raise UsageError(f"results are a CSV file's path or a DataFrame, not {type(results).__name__}")
    if len(data := read_bytes(path_of(results), MOST_SHEET_BYTES + 1)) > MOST_SHEET_BYTES:
        raise UsageError(f"{results} is larger than {MOST_SHEET_BYTES:,} bytes")
    if not (decoded := decode(data)):
        raise UsageError(f"{results} is a workbook or another binary file; save the sheet as CSV")
    return str(results), *decoded


def _check_reading(columns: Mapping[str, str], dates: str | None, pairs: str) -> None:
    from cardsim.studies.club.cells import JOINS
    from cardsim.studies.club.dates import ORDERS
    from cardsim.studies.club.headings import meaning

    if not isinstance(columns, Mapping) or not all(isinstance(x, str) for x in (*columns, *columns.values())):
        raise UsageError(
            f"columns are headings with their meanings, such as {{'Pot': 'ignore'}}: {columns!r}"
        )
    for stated in columns.values():
        if not (stated and meaning(stated)[0]):
            raise UsageError(f"a column cannot mean {stated!r}; `cardsim rate --help` lists the meanings")
    if dates not in (None, *ORDERS):
        raise UsageError(f"there is no order of dates {dates!r}; the orders are {', '.join(ORDERS)}")
    if pairs not in tuple(JOINS):
        raise UsageError(f"pairs cannot be {pairs!r}; the choices are {', '.join(JOINS)}")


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
