"""What cards and collections are while code is being written."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from cardsim.compiler.lower import shifts
from cardsim.compiler.storage import Pile
from cardsim.jit import bits
from cardsim.jit.ir import Array, Function, Value, Variable

Homes = tuple[Pile, ...] | None  # the piles that cards were read from, if those are few and known
Body = Callable[[Any, Value], None]  # given a member and its place

MOST_CHOSEN = 64


@dataclass(frozen=True)
class Card:
    """A card, or a number past the deck's for no card."""

    number: Value
    homes: Homes = None


@dataclass(frozen=True)
class Listing:
    cards: Array
    count: Value

    def at(self, place: Value, *, from_top: bool) -> Value:
        return self.cards[self.count - 1 - place if from_top else place]

    @contextmanager
    def each(self, *, downward: bool = False) -> Iterator[Value]:
        with self.count.f.loop(self.count) as place:
            yield self.at(place, from_top=downward)


@dataclass(frozen=True)
class Cards:
    """A sequence of cards. It has a mask unless a card may repeat.

    Without an order the cards go by number. With both, they are those of the order that are in the
    mask, and `whole` says that this is all of them. A pile serves as an order only until it changes.
    """

    mask: Value | None
    order: Listing | Pile | None = None
    whole: bool = True
    homes: Homes = None

    def count(self) -> Value:
        if self.mask is not None:
            return bits.count(self.mask)
        assert isinstance(self.order, Listing)
        return self.order.count

    def is_empty(self) -> Value:
        return self.count().eq(0) if self.mask is None else self.mask.eq(0)

    def only(self, mask: Value) -> Cards:
        return Cards(mask, self.order, whole=False, homes=self.homes)


class ShrinkingView:
    """A view in a variable, which loses the cards that are moved off its ends, perhaps all `at_once`."""

    def __init__(self, cards: Cards, *, at_once: bool) -> None:
        self._cards, self._at_once = cards, at_once
        if cards.mask is not None:
            self.parts: list[Variable] = [cards.mask.f.variable(cards.mask)]
        else:
            count = cards.count()
            self.parts = [count.f.variable(count), count.f.variable(0)]

    def now(self) -> Cards:
        if self._at_once:  # it is read only before that
            return self._cards
        if self._cards.mask is not None:
            return self._cards.only(self.parts[0].get())
        assert isinstance(self._cards.order, Listing)
        count, start = (part.get() for part in self.parts)
        return replace(self._cards, order=Listing(self._cards.order.cards.at(start), count))

    def lose(self, card: Value, *, from_top: bool) -> None:
        first = self.parts[0]
        if self._cards.mask is not None:
            first.set(first.get() ^ bits.single(card, first.bits))
        else:
            first.add(-1)
            self.parts[1].add(0 if from_top else 1)

    def lose_all(self) -> None:
        self.parts[0].set(0)


class Members(ABC):
    """A collection that has been evaluated: later changes to the state do not touch it."""

    homes: Homes = None

    @abstractmethod
    def count(self) -> Value: ...

    @abstractmethod
    def at(self, place: Value) -> Any: ...

    def each(self, body: Body) -> None:
        count = self.count()
        with count.f.loop(count) as place:
            body(self.at(place), place)


class Counted(Members):
    """`has`, if it is given, tells whether a value is a member."""

    def __init__(
        self,
        count: Value,
        at: Callable[[Value], Any],
        homes: Homes = None,
        has: Callable[[Value], Value] | None = None,
    ) -> None:
        self._count, self._at, self.homes, self.has = count, at, homes, has

    def count(self) -> Value:
        return self._count

    def at(self, place: Value) -> Any:
        return self._at(place)


class CardsByNumber(Members):
    def __init__(self, mask: Value, homes: Homes) -> None:
        self.mask, self.homes = mask, homes

    def count(self) -> Value:
        return bits.count(self.mask)

    def at(self, place: Value) -> Card:
        return Card(bits.nth(self.mask, place), self.homes)

    def each(self, body: Body) -> None:
        place = self.mask.f.variable(0)
        with bits.each(self.mask) as card:
            body(Card(card, self.homes), place.get())
            place.add(1)


class Chosen(Members):
    """Some of at most `most` members, by a mask of their places."""

    def __init__(self, among: Members, mask: Value, most: int) -> None:
        self.among, self.mask, self.most = among, mask, most

    def count(self) -> Value:
        return bits.count(self.mask)

    def at(self, place: Value) -> Any:
        return self.among.at(bits.nth(self.mask, place, self.most))

    def each(self, body: Body) -> None:
        place = self.mask.f.variable(0)
        with bits.each(self.mask) as chosen:
            body(self.among.at(chosen), place.get())
            place.add(1)


class MaskSubsets(Members):
    def __init__(self, cards: Cards, mask: Value) -> None:
        self.cards, self.mask = cards, mask

    def count(self) -> Value:
        return (self.mask.f.constant(1) << bits.count(self.mask)) - 1

    def at(self, place: Value) -> Cards:
        return self.cards.only(bits.deposit(place + 1, self.mask))

    def each(self, body: Body) -> None:
        f = self.mask.f
        subset = f.variable(0, self.mask.bits)
        with f.loop(self.count()) as place:
            subset.set((subset.get() - self.mask) & self.mask)
            body(self.cards.only(subset.get()), place)


class MaskPartition(Members):
    """`alike` gives the mask of a card's group, and `later` leads from each card to those above it there."""

    def __init__(
        self, cards: Cards, mask: Value, alike: Callable[[Value], Value], later: shifts.Shifts | None
    ) -> None:
        self._cards, self._mask, self._alike, self._later = cards, mask, alike, later

    def of_at_least(self, size: int) -> MaskPartition:
        """The same groups, less some that are smaller."""
        if self._later is None or not 2 <= size <= shifts.LONGEST_CHAIN:
            return self
        return MaskPartition(self._cards, shifts.in_chains(self._mask, self._later, size), self._alike, None)

    def count(self) -> Value:
        count = self._mask.f.variable(0)
        self.each(lambda group, place: count.add(1))
        return count.get()

    def at(self, place: Value) -> Cards:
        f = self._mask.f
        rest = f.variable(self._mask)
        with f.loop(place):
            rest.set(rest.get() & ~self._alike(bits.lowest(rest.get())))
        return self._cards.only(rest.get() & self._alike(bits.lowest(rest.get())))

    def each(self, body: Body) -> None:
        f = self._mask.f
        rest, place = f.variable(self._mask), f.variable(0)
        with f.forever() as end:
            left = rest.get()
            f.goto_if(left.eq(0), end)
            group = left & self._alike(bits.lowest(left))
            rest.set(left ^ group)
            body(self._cards.only(group), place.get())
            place.add(1)


def number_of(member: Any) -> Value:
    """A card or a pile by its number, and any other single value as it is."""
    number: Value = member.number if isinstance(member, Card | Pile) else member
    return number


def signed_sum(f: Function, values: Iterable[tuple[int, Value]]) -> Value:
    """The sum of the `terms` of a comparison. It is exact, so nothing checks it for overflow."""
    total = f.constant(0)
    for sign, value in values:
        total = total + value if sign > 0 else total - value
    return total
