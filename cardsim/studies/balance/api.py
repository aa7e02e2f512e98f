"""`cardsim.balance`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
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
    from cardsim.studies.balance.study import Balance

FAIREST = "fairness=max"


def balance(
    game: GameLike,
    vary: Vary,
    targets: str | Iterable[str] = FAIREST,
    *,
    tries: int = 40,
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
) -> Balance:
    """Try at most `tries` combinations of the values in `vary`, and pick the one that best meets the targets.

    The pick then plays experiments of `games` games on fresh deals.

    >>> balance("agram", {"HAND_SIZE": "4..6"}, ["decisions=18..22"], games=20, seed=1).settings
    {'HAND_SIZE': 5}
    """
    from cardsim.studies.balance.page import write_balance
    from cardsim.studies.balance.study import balance

    base = original(load(game, seats, settings, engine=engine, limits=limits), convention, player)
    study = partial(
        balance, base, vary, targets, tries=tries, count=games, workers=workers, progress=progress
    )
    return _published(study, write_balance, out, seed=seed)
