"""`cardsim.sweep`"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.studies.arguments import GameLike
from cardsim.studies.publishing import _published
from cardsim.studies.variants import Vary, original
from cardsim.workers.execute import Progress, Workers

if TYPE_CHECKING:
    from cardsim.studies.compare.baseline import Sweep


def sweep(
    game: GameLike,
    vary: Vary,
    *,
    games: int = 1000,
    seed: int | None = None,
    convention: str = "default",
    player: str | Player | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Measure every combination of the values in `vary` on the same deals, against a baseline.

    `vary` names declared constants, `seats` or `rollouts`. The baseline has the game's own value of each
    where that is listed, and else the first. With `out`, the records and the page are written there.

    >>> list(sweep("agram", {"HAND_SIZE": [5, 6]}, games=10, seed=1).table.index)
    ['HAND_SIZE=5', 'HAND_SIZE=6']
    """
    from cardsim.studies.compare.baseline import grid, sweep
    from cardsim.studies.compare.baseline_page import write_sweep

    base = original(load(game, seats, settings, engine=engine, limits=limits), convention, player)
    study = partial(sweep, *grid(base, vary), count=games, workers=workers, progress=progress)
    return _published(study, write_sweep, out, seed=seed)
