"""`cardsim.coverage`"""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.studies.arguments import GameLike
from cardsim.studies.coverage import study
from cardsim.studies.coverage.study import Coverage
from cardsim.studies.runner import running
from cardsim.studies.variants import original
from cardsim.workers.execute import Progress, Workers


def coverage(
    game: GameLike,
    *,
    games: int = 1000,
    watch: int = 200,
    seed: int | None = None,
    player: str | Player | None = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Coverage:
    """Count what the rules do, and which cards go with winning, in `games` games between thinking players.

    The first `watch` of them, and as many random games, are replayed rule by rule.

    >>> coverage("agram", games=5, seed=1).table.query("kind == 'choice'")["decisions"].sum().item()
    240
    """
    base = original(load(game, seats, settings, engine=engine, limits=limits), "default", player)
    thinking = base.player or base.convention.player
    with running("coverage", seed, workers, out, progress) as runner:
        return runner.publish(study.coverage(runner, base.game, player=thinking, count=games, watch=watch))
