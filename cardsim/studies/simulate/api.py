"""`cardsim.simulate`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.studies.arguments import GameLike
from cardsim.studies.runner import Runner
from cardsim.studies.simulate import study
from cardsim.studies.simulate.study import KEPT_DECISIONS, Simulation
from cardsim.workers.execute import Progress, Workers


def simulate(
    game: GameLike,
    players: str | Player | Iterable[str | Player] = "random",
    *,
    games: int = 1000,
    seed: int | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    keep_decisions: int = KEPT_DECISIONS,
    move_timeout: float | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play a game many times. The last of `players` fills the remaining seats.

    The first `keep_decisions` games also record their decisions. With `out`, games are stored there as they
    finish, and the same call carries on from those already stored.

    >>> run = simulate("hearts", ["mc", "random"], games=10, seed=1)
    >>> len(run.games), len(run.decisions)
    (10, 520)
    """
    loaded = load(game, seats, settings, engine=engine, limits=limits)
    runner = Runner.of(study.KIND, seed, workers, out, progress)
    plan = study.plan_for(loaded, players, games, runner.seed, keep_decisions, move_timeout)
    return study.simulate(runner, plan)
