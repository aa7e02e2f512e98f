"""`cardsim.handicap`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.runs.writer import choose_seed
from cardsim.studies.arguments import GameLike, writing_to
from cardsim.workers.execute import Progress, Workers

if TYPE_CHECKING:
    from cardsim.studies.handicap.study import Handicap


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
    from cardsim.studies.handicap import study

    loaded = load(game, seats, settings, engine=engine, limits=limits)
    match = study.Match(loaded, players, vary, ratio, seat, move_timeout)
    with writing_to(out) as folder:
        seed = choose_seed(seed, out)
        found = study.handicap(match, games=games, seed=seed, workers=workers, out=out, progress=progress)
        if folder:
            from cardsim.studies.handicap.page import write_handicap

            write_handicap(found, folder)
    return found
