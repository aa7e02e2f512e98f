"""`cardsim.balance`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

from cardsim.engine import load
from cardsim.players import Player
from cardsim.studies.arguments import GameLike
from cardsim.studies.balance import study
from cardsim.studies.balance.study import Balance
from cardsim.studies.measuring.own_measures import Given
from cardsim.studies.runner import running
from cardsim.studies.variants import Vary, original
from cardsim.workers.execute import Progress, Workers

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
    measures: Given = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Balance:
    """Try at most `tries` combinations of the values in `vary`, and pick the one that best meets the targets.

    The pick then plays experiments of `games` games on fresh deals. `measures` are functions of your own,
    as in `compare`, and can be targets too.

    >>> balance("agram", {"HAND_SIZE": "4..6"}, ["decisions=18..22"], games=20, seed=1).settings
    {'HAND_SIZE': 5}
    """
    base = original(load(game, seats, settings, engine=engine, limits=limits), convention, player)
    with running("balance", seed, workers, out, progress) as runner:
        found = study.balance(runner, base, vary, targets, tries=tries, count=games, measures=measures)
        return runner.publish(found)
