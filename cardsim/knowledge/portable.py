"""The part of Python that `Mind` and `Sampler` are written in, so that the compiler can translate them.

Their methods keep to `if`, `while`, `for` over `range` or `each`, assignments, arithmetic on numbers and
masks, calls of methods, and the functions below. Each field is annotated in its class, and is a number, a
mask or a list whose length never changes. A local mask that starts as a literal is annotated too. Masks
are only ever compared for equality, and weights are never negative.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.language import tree as t

Mask = int  # a set of cards
Weight = float
FINENESS = 2**53  # of a draw among weights


class Capacities(NamedTuple):
    """The lengths of the lists. They are rounded up, so that most games share one translation."""

    cards: int
    piles: int

    @classmethod
    def of(cls, rules: t.Rules) -> Capacities:
        piles = analyse(rules).piles.real_count
        return cls(64 * max(1, -(-len(rules.cards) // 64)), max(64, 1 << piles.bit_length()))


def single(card: int) -> Mask:
    return 1 << card


def has(cards: Mask, card: int) -> bool:
    return bool(cards >> card & 1)


def count(cards: Mask) -> int:
    return cards.bit_count()


def lowest(cards: Mask) -> int:
    return (cards & -cards).bit_length() - 1


def nth(cards: Mask, place: int) -> int:
    return list(each(cards))[place]


def each(cards: Mask) -> Iterator[int]:
    while cards:
        yield lowest(cards)
        cards &= cards - 1


def precedes(one: Mask, other: Mask) -> bool:
    return one < other


def added(total: Weight, times: int, weight: Weight) -> Weight:
    return total + times * weight


def part(total: Weight, drawn: int) -> Weight:
    """A point from 0 to below the total, for a draw from FINENESS."""
    return total * (drawn / FINENESS)
