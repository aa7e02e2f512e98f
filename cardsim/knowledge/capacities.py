"""The lengths of the lists in beliefs and samplers."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.language import tree as t


class Capacities(NamedTuple):
    """They are rounded up, so that most games share the same native code."""

    cards: int  # also the bits of a mask
    piles: int

    @classmethod
    def of(cls, rules: t.Rules) -> Capacities:
        piles = analyse(rules).piles.real_count
        return cls(64 * max(1, -(-len(rules.cards) // 64)), max(64, 1 << piles.bit_length()))
