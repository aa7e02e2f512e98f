"""`cardsim.tournament`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.studies.arguments import GameLike, one_or_more
from cardsim.studies.runner import running
from cardsim.studies.tournament import study
from cardsim.studies.tournament.result import Tournament
from cardsim.workers.execute import Progress, Workers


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
    loaded = [load(game, seats, settings, engine=engine, limits=limits) for game in one_or_more(rules)]
    with running("tournament", seed, workers, out, progress) as runner:
        result = study.tournament(
            runner,
            loaded,
            players,
            count=games,
            precision=precision,
            format=format,
            move_timeout=move_timeout,
        )
        return runner.publish(result)
