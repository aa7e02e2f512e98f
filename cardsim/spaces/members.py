"""What a fork can pick, and the name of each pick."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from itertools import product

from cardsim.analysis import analyse
from cardsim.analysis.forks import Key
from cardsim.core.naming import Naming
from cardsim.language import tree as t
from cardsim.spaces.owners import Owners

DIGITS = 10
SIGNS = "negative", "not negative"


class Spelt(IntEnum):
    """How a pick is given, in an option that takes several actions."""

    WHOLE = 0
    BY_DIGITS = 1
    BY_CARDS = 2


class Members:
    """Of one fork. With `by_kind`, the cards that look alike are one member."""

    def __init__(self, rules: t.Rules, fork: t.Fork, owners: Owners, *, by_kind: bool) -> None:
        self._rules, self._facts, self._owners = rules, analyse(rules), owners
        self.fork, self.by_kind = fork, by_kind
        self.key = self._facts.forks.keys[fork.binding]
        self.type = t.Type.INT if self.key is Key.POSITION else fork.binding.type
        self.all = self._all()
        self.is_by_card = self.type in (t.Type.CARD, t.Type.CARDS) and not by_kind
        is_long = self.type is t.Type.INT and len(self.all) > DIGITS**2
        self.spelt = (
            Spelt.BY_CARDS if self.key is Key.CONTENT else Spelt.BY_DIGITS if is_long else Spelt.WHOLE
        )
        self.places = len(str(max(-self.all[0], self.all[-1]))) if is_long else 0

    def codes(self, seat: int) -> list[int]:
        """By key, the member's place in `all`. A number needs no such table."""
        places = {member: place for place, member in enumerate(self.all)}
        if self.type in (t.Type.CARD, t.Type.CARDS):
            cards = t.kinds_of(self._rules) if self.by_kind else range(len(self._rules.cards))
            return [places[card] for card in cards]
        keys = range(max(self.all, default=-1) + 1)
        return [places[self._owners.counted(seat, self.type, key)] if key in places else 0 for key in keys]

    def name(self, member: int) -> str:
        if self.key is Key.POSITION:
            return f"number {member + 1}"
        if self.type is t.Type.STR:
            return self._facts.places.all_names[member] or "nothing"
        words = Naming(self._rules).value(self.type, member)
        return words if self.type is t.Type.CARD else self._owners.named(words)

    def parts(self) -> list[str]:
        """The actions that its picks are spelt with."""
        if self.spelt is Spelt.BY_DIGITS:
            digits = product(range(self.places), range(DIGITS))
            return [*(f"is {sign}" for sign in SIGNS), *(f"has {n} in the {DIGITS**at}s" for at, n in digits)]
        if self.spelt is Spelt.BY_CARDS:
            return [*(f"has {Naming(self._rules).card(card)}" for card in self.all), "has no more"]
        return [f"is {self.name(member)}" for member in self.all]

    def _all(self) -> Sequence[int]:
        """Every key that a member can have, or for a group every card."""
        rules, facts, collection = self._rules, self._facts, self.fork.collection
        if self.key is Key.POSITION:
            return range(facts.bounds.size(collection))
        match self.type:
            case t.Type.INT:
                low, high = facts.bounds.span(collection)
                return range(low, high + 1)
            case t.Type.STR:
                return tuple(sorted(facts.places.name_numbers[one] for one in facts.places.names(collection)))
            case t.Type.PLAYER:
                return range(rules.seats)
            case t.Type.TEAM:
                return range(len(rules.teams))
            case t.Type.PILE:
                places = facts.places.of(collection)
                return tuple(sorted(pile for place in places for pile in facts.piles.numbers(place)))
        return tuple(sorted(set(t.kinds_of(rules)))) if self.by_kind else tuple(range(len(rules.cards)))
