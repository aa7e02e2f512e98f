"""`cardsim.handicap`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.studies.arguments import GameLike
from cardsim.studies.handicap import study
from cardsim.studies.handicap.match import Match
from cardsim.studies.handicap.result import Handicap
from cardsim.studies.runner import running
from cardsim.workers.execute import Progress, Workers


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

    >>> handicap("garbage", vary={"HANDICAP": "0..60:15"}, games=300, seed=1).value
    30
    """
    loaded = load(game, seats, settings, engine=engine, limits=limits)
    match = Match(loaded, players, vary, ratio, seat, move_timeout)
    with running("handicap", seed, workers, out, progress) as runner:
        return runner.publish(study.handicap(runner, match, games=games))
