"""The usual conditions under which a node can fault. Each says whether what is known leaves it possible."""

from __future__ import annotations

from dataclasses import dataclass

from cardsim.language.tree.base import Expr, Known
from cardsim.language.tree.types import GROUP_SEQUENCES


def always(known: Known) -> bool:
    return True


class Missing:
    """One of these gives no card."""

    def __init__(self, *cards: Expr) -> None:
        self.cards = cards

    def __call__(self, known: Known) -> bool:
        return not all(map(known.is_sure, self.cards))


@dataclass(frozen=True)
class Overflows:
    number: Expr

    def __call__(self, known: Known) -> bool:
        return not known.raw_span(self.number).fits


@dataclass(frozen=True)
class Outgrows:
    """A collection passes the limit on members."""

    collection: Expr

    def __call__(self, known: Known) -> bool:
        if self.collection.type in GROUP_SEQUENCES and known.volume(self.collection) >= known.most_volume:
            return True
        return known.size(self.collection) >= known.members
