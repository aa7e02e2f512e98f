"""The rollouts that a record does not hold, because they did not finish."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from cardsim.engine.snapshot import Estimate
from cardsim.errors import UsageError
from cardsim.players.built_in_player import BuiltInPlayer
from cardsim.players.names import parse_built_in
from cardsim.players.registry import is_native


class Failures(NamedTuple):
    counts: list[int]  # for each option
    are_exact: bool  # a tree search tells only their total, so each option is given all of them


def failures(player: str, estimates: Sequence[Estimate]) -> Failures:
    """At one decision. The player's name gives its budget; with another name, none are known of."""
    known, finished = _built_in(player), [one.rollouts for one in estimates]
    if known and (each := known.rollouts_each(len(finished))):
        return Failures([max(each - one, 0) for one in finished], True)
    total = max(known.rollouts_in_all(len(finished)) - sum(finished), 0) if known else 0
    return Failures([total] * len(finished), not total)


@lru_cache(maxsize=64)
def _built_in(name: str) -> BuiltInPlayer | None:
    with suppress(UsageError):
        player = parse_built_in(name.partition(" (")[0])  # a tournament numbers its namesakes
        return player if player and is_native(player) else None
    return None
