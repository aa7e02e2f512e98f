"""`cardsim.coverage`"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.studies.arguments import GameLike
from cardsim.studies.publishing import _published
from cardsim.studies.variants import original
from cardsim.workers.execute import Progress, Workers

if TYPE_CHECKING:
    from cardsim.studies.coverage.study import Coverage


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
    from cardsim.studies.coverage.page import write_coverage
    from cardsim.studies.coverage.study import coverage

    base = original(load(game, seats, settings, engine=engine, limits=limits), "default", player)
    study = partial(
        coverage, base.game, player=base.player or base.convention.player, count=games, watch=watch
    )
    return _published(study, write_coverage, out, seed=seed, workers=workers, progress=progress)
