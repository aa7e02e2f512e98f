"""`cardsim.simulate`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.runs.plan import Plan
from cardsim.runs.writer import choose_seed
from cardsim.studies.arguments import GameLike
from cardsim.studies.simulate import study as simulation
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
    keep_decisions: int = simulation.KEPT_DECISIONS,
    move_timeout: float | None = None,
    progress: Progress | None = None,
) -> simulation.Simulation:
    """Play a game many times. The last of `players` fills the remaining seats.

    The first `keep_decisions` games also record their decisions. With `out`, games are stored there as they
    finish, and the same call carries on from those already stored.

    >>> run = simulate("hearts", ["mc", "random"], games=10, seed=1)
    >>> len(run.games), len(run.decisions)
    (10, 520)
    """
    loaded = load(game, seats, settings, engine=engine, limits=limits)
    plan = Plan(
        loaded.name,
        loaded,
        simulation.seated(loaded, players),
        games,
        choose_seed(seed, out),
        keep_decisions=keep_decisions,
        move_timeout=move_timeout,
    )
    return simulation.simulate(plan, workers=workers, out=out, progress=progress)
