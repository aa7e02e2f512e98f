"""`cardsim.sweep`"""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.studies.arguments import GameLike
from cardsim.studies.compare.baseline import Sweep, against_baseline
from cardsim.studies.measuring.own_measures import Given
from cardsim.studies.runner import running
from cardsim.studies.sweep.study import grid
from cardsim.studies.variants import Vary, original
from cardsim.workers.execute import Progress, Workers


def sweep(
    game: GameLike,
    vary: Vary,
    *,
    games: int = 1000,
    seed: int | None = None,
    convention: str = "default",
    player: str | Player | None = None,
    skill_trace: int = 0,
    measures: Given = None,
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
    `skill_trace` and `measures` are as in `compare`.

    >>> list(sweep("agram", {"HAND_SIZE": [5, 6]}, games=10, seed=1).table.index)
    ['HAND_SIZE=5', 'HAND_SIZE=6']
    """
    base = original(load(game, seats, settings, engine=engine, limits=limits), convention, player)
    variants, baseline = grid(base, vary)
    with running("sweep", seed, workers, out, progress) as runner:
        swept = against_baseline(
            runner, variants, baseline, count=games, skill_trace=skill_trace, measures=measures
        )
        return runner.publish(swept)
