"""Piles, cards and sequences of cards."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cardsim.analysis.places import Place, owner_kind
from cardsim.compiler.layout import Shape, cell_field
from cardsim.compiler.lower import grouping
from cardsim.compiler.lower.draws import draw
from cardsim.compiler.lower.scalars import Scalars
from cardsim.compiler.lower.values import Card, Cards, Homes, Listing
from cardsim.compiler.storage import Pile
from cardsim.jit import bits
from cardsim.jit.ir import Value, Variable
from cardsim.language import tree as t
from cardsim.language.limits import INT_MAX, Cause

_MOST_HOMES = 16


class ShrinkingView:
    """A view in a variable, which loses the cards that are moved off its ends."""

    def __init__(self, cards: Cards) -> None:
        self._cards = cards
        if cards.mask is not None:
            self.parts: list[Variable] = [cards.mask.f.variable(cards.mask)]
        else:
            count = cards.count()
            self.parts = [count.f.variable(count), count.f.variable(0)]

    def now(self) -> Cards:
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


class Sequences(Scalars):
    @abstractmethod
    def each_group(self, groups: t.Expr, body: Callable[[Cards], None]) -> None:
        """Write `body` for each group in turn. It must not change the state."""

    def card(self, expr: t.Expr) -> Card:
        card: Card = self.variables[expr.binding] if isinstance(expr, t.Var) else self.lower(expr)
        return card

    def pile(self, expr: t.Expr) -> Pile:
        pile: Pile = self.variables[expr.binding] if isinstance(expr, t.Var) else self.lower(expr)
        return pile

    def cards(self, expr: t.Expr) -> Cards:
        """By number, unless the rules read the order."""
        return self.normal(self.unsorted(expr), expr)

    def unsorted(self, expr: t.Expr) -> Cards:
        """The cards, for a use that does not depend on their order."""
        if expr.type is t.Type.PILE:
            return self.contents(self.pile(expr))
        cards: Cards | ShrinkingView = (
            self.variables[expr.binding] if isinstance(expr, t.Var) else self.lower(expr)
        )
        return cards.now() if isinstance(cards, ShrinkingView) else cards

    def contents(self, pile: Pile) -> Cards:
        shape = self.storage.shape(pile)
        if shape is Shape.MEMORY:
            references, count = self.storage.memory(pile)
            return Cards(None, Listing(references, count[0]))
        return Cards(self.storage.mask(pile), None if shape is Shape.SET else pile, homes=(pile,))

    def normal(self, cards: Cards, expr: t.Expr) -> Cards:
        """Cards of this expression (or one of its groups) in the form that its uses expect."""
        if cards.mask is None and self.facts.provenance.is_distinct(expr):
            cards = replace(cards, mask=self.support(cards))
        if expr in self.facts.order.cards:
            return cards
        if cards.mask is not None:
            return Cards(cards.mask, homes=cards.homes)
        listing, result = self.listed(cards, expr), self.card_buffer(self.room(expr))
        grouping.sort_by_number(self.layout, listing, result, self.buffer(self.layout.deck + 1))
        return Cards(None, Listing(result, listing.count), homes=cards.homes)

    def room(self, expr: t.Expr) -> int:
        """The most cards in the expression, or in one of its groups."""
        return (
            self.facts.bounds.width(expr) if expr.type in t.GROUP_SEQUENCES else self.facts.bounds.size(expr)
        )

    def support(self, cards: Cards) -> Value:
        """The mask of the cards that occur at all."""
        if cards.mask is not None:
            return cards.mask
        mask = self.f.variable(self.mask(0))
        self.each_card(cards, lambda card: mask.set(mask.get() | self.storage.single(card)))
        return mask.get()

    def each_card(self, cards: Cards, body: Callable[[Value], None]) -> None:
        """In no particular order."""
        if cards.mask is not None:
            with bits.each(cards.mask) as card:
                body(card)
        else:
            assert isinstance(cards.order, Listing)
            with self.f.loop(cards.order.count) as place:
                body(cards.order.cards[place])

    def listed(self, cards: Cards, expr: t.Expr) -> Listing:
        """The cards in memory, bottom first. A `mem` pile stays where it is."""
        order, mask = cards.order, cards.mask
        if isinstance(order, Listing) and (cards.whole or mask is None):
            return order
        assert mask is not None
        result, place = self.card_buffer(self.room(expr) + 1).at(1), self.f.variable(0)
        count = bits.count(mask)
        if order is None:
            with bits.each(mask) as card:
                result[place.get()] = card
                place.add(1)
        elif isinstance(order, Pile):
            with self.f.block() as done, self.storage.downward(self.storage.top(order)) as card:
                self.f.goto_if(place.get().eq(count), done)
                result[count - 1 - place.get()] = card
                place.add(1 if cards.whole else bits.has(mask, card).resized())
        else:
            with self.f.loop(order.count) as index:
                result[place.get()] = order.cards[index]
                place.add(bits.has(mask, order.cards[index]).resized())
        return Listing(result, count)

    def lasting(self, cards: Cards, expr: t.Expr) -> Cards:
        """The same cards, in a form that stays right when piles change."""
        if isinstance(cards.order, Pile):
            return Cards(cards.mask, self.listed(cards, expr), homes=cards.homes)
        if cards.mask is None and isinstance(cards.order, Listing) and cards.order.cards.tag == "memories":
            copy = self.card_buffer(self.room(expr))
            with self.f.loop(cards.order.count) as place:
                copy[place] = cards.order.cards[place]
            return Cards(None, Listing(copy, cards.order.count))
        return cards

    def bind(self, binder: t.Loop | t.Let, member: Any) -> None:
        if isinstance(member, Cards):
            if self.outlives_piles(binder):
                member = self.lasting(member, self.facts.places.source(binder.binding))
            if binder.binding in self.facts.provenance.consumed:
                member = ShrinkingView(member)
        super().bind(binder, member)

    def outlives_piles(self, binder: t.Loop | t.Let) -> bool:
        """Whether a pile that lends its order to the variable may change before the variable is read."""
        source = self.facts.places.source(binder.binding)
        origins = self.facts.provenance.origin_places(source)
        # A view that has been moved from may lie anywhere, but it borrowed its order before that.
        if origins.isdisjoint(self.facts.effects.writes(binder.body)):
            return False
        if isinstance(binder, t.ForEach) or any(place.kind == "mem" for place in origins):
            return True
        return any(
            isinstance(node, t.Shuffle)
            or (
                isinstance(node, t.Var)
                and node.binding is binder.binding
                and not self.facts.provenance.is_fresh(node)
            )
            for node in t.walk(binder.body)
        )

    def Pile(self, node: t.Pile) -> Pile:
        first = self.first_pile(node)
        assert first.family
        allowed = self.facts.piles.index_ranges[node]
        offset = self.f.constant(0) if node.index is None else self.value(node.index) - allowed.start
        if self.hazards.can_stop(node):
            self.stop_if(~offset.is_index_into(len(allowed)), Cause.PILE_INDEX, node)
        slot = offset + first.family.indexes.index(allowed.start)
        if first.family in self.layout.scanned:
            reach = self.storage.field(f"reach {cell_field(first.family)}")
            reach[0], reach[1] = (
                reach[0].at_least(len(first.family.indexes) - slot),
                reach[1].at_least(slot + 1),
            )
        return Pile(first.number + slot, first.family)

    def first_pile(self, node: t.Pile | t.Indexed) -> Any:
        """The pile with the lowest index among those of this owner, kind and name."""
        piles, owner = self.facts.piles, self.owner(node.owner)
        family = piles.families[next(iter(self.facts.places.of(node)))]
        first = self.by_name(
            node.name,
            self.value(node.name),
            lambda name: piles.first[Place(owner_kind(node.owner), node.kind, name)],
        )
        return Pile(first + owner * len(family.indexes), family)

    def CardAt(self, node: t.CardAt) -> Card:
        cards = self.cards(node.cards)
        if isinstance(node.at, str):
            return Card(self._end(cards, node), cards.homes)
        listing = self.listed(cards, node.cards)
        return Card(listing.cards[self.within(self.value(node.at), listing.count, node)], cards.homes)

    def BestCard(self, node: t.BestCard) -> Card:
        cards = self.unsorted(node.cards)
        mask, points = self.support(cards), self.points(node.points)
        self.stop_if(mask.eq(0), Cause.NO_CARD, node)
        tied = points.best(mask, highest=node.operator == "max")
        best = self.f.variable(bits.lowest(tied))
        with self.f.when((tied & (tied - 1)).ne(0)):
            best.set(bits.nth(tied, draw(self.chance, bits.count(tied))))
        return Card(best.get(), cards.homes)

    def Total(self, node: t.Total) -> Value:
        cards, points = self.unsorted(node.cards), self.points(node.points)
        if node.operator == "sum" and cards.mask is not None:
            return self.checked(points.total(cards.mask), node)
        total = self.f.variable({"sum": 0, "max": -1, "min": INT_MAX}[node.operator])
        if node.operator == "sum":
            self.each_card(cards, lambda card: total.add(points.score(card)))
        else:
            mask = self.support(cards)
            with self.f.when(mask.ne(0)):
                total.set(points.score(bits.lowest(points.best(mask, highest=node.operator == "max"))))
        return self.checked(total.get(), node)

    def Combine(self, node: t.Combine) -> Cards:
        if (
            node.operator == "union"
            and self.facts.provenance.is_distinct(node)
            and node not in self.facts.order.cards
        ):
            return self._union_of_masks(node)
        joined, count = self.card_buffer(self.facts.bounds.volume(node.groups)), self.f.variable(0)
        groups = self.f.variable(0)

        def append(group: Cards) -> None:
            listing = self.listed(group, node.groups)
            with self.f.loop(listing.count) as place:
                joined[count.get() + place] = listing.cards[place]
            count.add(listing.count)
            groups.add(1)

        self.each_group(node.groups, append)
        if node.operator == "union":
            self.stop_if(count.get() > self.facts.bounds.members, Cause.MEMBERS, node)
        else:
            times = groups.get() if node.operator == "intersect" else self.f.constant(1)
            tally = self.buffer(self.layout.deck)
            count.set(grouping.keep_by_tally(self.layout, Listing(joined, count.get()), times, tally))
        return Cards(None, Listing(joined, count.get()))

    def Slice(self, node: t.Slice) -> Cards:
        count, cards = self.value(node.count), self.cards(node.cards)
        self.within(count, cards.count() + 1, node)
        result = self.card_buffer(self.room(node))
        if node.end == "top" and cards.whole and isinstance(cards.order, Pile):
            card = self.f.variable(self.storage.ring(cards.order))
            with self.f.loop(count) as place:
                card.set(self.storage.field("below")[card.get()])
                result[place] = card.get()
        else:
            listing = self.listed(cards, node.cards)
            with self.f.loop(count) as place:
                result[place] = listing.cards[listing.count - 1 - place if node.end == "top" else place]
        return Cards(None, Listing(result, count), homes=cards.homes)

    def RunAtEnd(self, node: t.RunAtEnd) -> Cards:
        least, cards = self.value(node.length), self.cards(node.cards)
        listing, points = self.listed(cards, node.cards), self.points(node.points)
        result = self.card_buffer(self.room(node))

        def card_at(place: Value) -> Value:
            return listing.cards[listing.count - 1 - place if node.end == "top" else place]

        count = grouping.run_at_start(card_at, listing.count, least, points.score, result)
        return Cards(None, Listing(result, count), homes=cards.homes)

    def _end(self, cards: Cards, node: t.CardAt) -> Value:
        f, order, mask, on_top = self.f, cards.order, cards.mask, node.at == "top"
        if isinstance(order, Pile) and cards.whole and (on_top or self.storage.shape(order) is Shape.LIST):
            return self.storage.top(order) if on_top else self.storage.bottom(order)
        card = f.variable(self.layout.deck)
        with f.when(~cards.is_empty()):
            if isinstance(order, Pile) and on_top and mask is not None:
                with f.block() as found, self.storage.downward(self.storage.top(order)) as upper:
                    card.set(upper)
                    f.goto_if(bits.has(mask, upper), found)
            else:
                listing = self.listed(cards, node.cards)
                card.set(listing.cards[listing.count - 1 if on_top else 0])
        return card.get()

    def _union_of_masks(self, node: t.Combine) -> Cards:
        mask = self.f.variable(self.mask(0))
        found: list[Homes] = []

        def add(group: Cards) -> None:
            mask.set(mask.get() | self.support(group))
            found.append(group.homes)

        self.each_group(node.groups, add)
        # The piles of a group that was written inside a loop cannot be named after it.
        groups = node.groups
        flat = isinstance(groups, t.GroupList) or (
            isinstance(groups, t.GroupEach) and self.unrolls(self.fixed_count(groups.collection), groups.body)
        )
        homes = tuple(pile for piles in found for pile in piles or ())
        known = flat and all(found) and len(homes) <= _MOST_HOMES
        return Cards(mask.get(), homes=homes if known else None)
