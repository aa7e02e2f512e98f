"""What is printed on cards: their numbers, and which of them look alike."""

from __future__ import annotations

import re
from collections.abc import Hashable

from cardsim.errors import Cause
from cardsim.language.limits import INT_MAX, INT_MIN
from cardsim.language.tree.base import Expr, Faces, Facts, Known, Lineage, node, scan
from cardsim.language.tree.faults import always
from cardsim.language.tree.rules import Rules, once_per_game
from cardsim.language.tree.types import Span


def is_number(value: str) -> bool:
    """Whether `value` can read this value of an attribute."""
    return bool(re.fullmatch("-?[0-9]{1,10}", value)) and INT_MIN <= int(value) <= INT_MAX


@node
class Printed(Expr):
    """`value`. The checker has made sure that the attribute is a number wherever a card has it."""

    key: Expr
    card: Expr

    def declare(self) -> Facts:
        return Facts(shows=[Faces(self.card)])

    def span(self, known: Known) -> Span:
        numbers = [int(value or 0) for tally in known.tallies(self.key) for value in tally]
        numbers += [0] * (not known.is_sure(self.card))
        return Span(min(numbers), max(numbers))


@node
class Distinct(Expr):
    """One card of each kind: the last one or, if all lie in `vloc` piles, that with the highest number."""

    cards: Expr

    def declare(self) -> Facts:
        return Facts(shows=[Faces(self.cards)], lineage=Lineage([self.cards], "never"), work=scan(self.cards))

    def size(self, known: Known) -> int:
        return min(known.size(self.cards), known.deck)


@node
class TooDeep(Expr):
    """A test that only ever faults. It stands for an effect that would pass the depth which is allowed."""

    card: Expr

    def declare(self) -> Facts:
        return Facts(faults={Cause.OUT_OF_RANGE: always})


@once_per_game
def kinds_of(rules: Rules) -> list[int]:
    """For each card, the first card that has the same face and back."""
    first: dict[Hashable, int] = {}
    looks = ((frozenset(card.face.items()), card.back) for card in rules.cards)
    return [first.setdefault(look, number) for number, look in enumerate(looks)]
