"""The rollouts that a record does not hold, because they did not finish."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from cardsim.core.strategy import Strategy
from cardsim.engine.snapshot import Estimate
from cardsim.errors import UsageError
from cardsim.players.builtin import strategy_of
from cardsim.players.names import parse_built_in


class Failures(NamedTuple):
    counts: list[int]  # for each option
    are_exact: bool  # a tree search tells only their total, so each option is given all of them


def failures(player: str, estimates: Sequence[Estimate]) -> Failures:
    """At one decision. The player's name gives its budget; with another name, none are known of."""
    strategy, finished = _strategy(player), [one.rollouts for one in estimates]
    if strategy.rollouts or strategy.playouts:
        return Failures([max(strategy.rollouts_for(len(finished)) - one, 0) for one in finished], True)
    total = max(strategy.iterations_for(len(finished)) - sum(finished), 0)
    return Failures([total] * len(finished), not total)


@lru_cache(maxsize=64)
def _strategy(name: str) -> Strategy:
    with suppress(UsageError):
        player = parse_built_in(name.partition(" (")[0])  # a tournament numbers its namesakes
        return (player and strategy_of(player)) or Strategy()
    return Strategy()
