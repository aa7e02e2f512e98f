"""Every collection as members to count, loop over or pick from."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cardsim.compiler.layout import cell_field
from cardsim.compiler.lower import grouping
from cardsim.compiler.lower.filters import Filters
from cardsim.compiler.lower.values import (
    Card,
    Cards,
    CardsByNumber,
    Counted,
    Listing,
    MaskPartition,
    MaskSubsets,
    Members,
)
from cardsim.compiler.point_maps import mask_of
from cardsim.compiler.storage import Pile
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t
from cardsim.language.limits import Cause


class Collections(Filters):
    def members(self, expr: t.Expr, *, lasting: bool = False) -> Members:
        if expr.type in t.CARD_SEQUENCES:
            cards = self.cards(expr)
            if cards.order is None:
                return CardsByNumber(self.support(cards), cards.homes)
            listing = self.listed(self.lasting(cards, expr) if lasting else cards, expr)
            return Counted(listing.count, lambda place: Card(listing.cards[place], cards.homes), cards.homes)
        members: Members
        match expr:
            case t.Var():
                members = self.variables[expr.binding]
            case t.Filter():
                members = self.filtered_members(expr, lasting=lasting)
            case t.Partition() | t.Subsets():
                members = getattr(self, type(expr).__name__)(expr, lasting)
            case _:
                members = self.lower(expr)
        if (
            isinstance(expr, t.Var | t.Filter)
            and expr.type is t.Type.GROUPS
            and expr not in self.facts.order.cards
        ):
            return Counted(members.count(), lambda place: self.normal(members.at(place), expr))
        return members

    def each_group(self, groups: t.Expr, body: Callable[[Cards], None]) -> None:
        volume = self.f.variable(0)

        def within_limit(group: Cards) -> None:
            if self.facts.bounds.volume(groups) >= self.facts.bounds.most_volume:
                volume.add(group.count())
                self.stop_if(volume.get() > self.facts.bounds.most_volume, Cause.MEMBERS, groups)
            body(group)

        if isinstance(groups, t.GroupList):
            for group in groups.groups:
                within_limit(self.cards(group))
        elif isinstance(groups, t.GroupEach):
            self.each(groups, self.rounds(groups), lambda *_: within_limit(self.cards(groups.body)))
        elif groups.type is t.Type.PILES:
            self.members(groups).each(lambda pile, _: within_limit(self.normal(self.contents(pile), groups)))
        else:
            self.members(groups).each(lambda group, _: body(group))

    def Size(self, node: t.Size) -> Value:
        collection = node.collection
        if collection.type in t.CARD_SEQUENCES:
            return self.unsorted(collection).count()
        return self.checked(self.members(collection).count(), node)

    def Everyone(self, node: t.Everyone) -> Members:
        count = self.f.constant(self.facts.bounds.size(node))
        if not node.others:
            return Counted(count, lambda place: place)
        current = self.seat() if node.type is t.Type.PLAYERS else self.team()
        return Counted(count, lambda place: place + (place >= current).resized())

    def Members(self, node: t.Members) -> Any:
        teams, team = self.rules.teams, self.value(node.team)
        width = self.facts.bounds.size(node)
        seats = self.f.table([seat for one in teams for seat in (*one, *[0] * (width - len(one)))])
        return Counted(
            self.f.table([len(one) for one in teams])[team], lambda place: seats[team * width + place]
        )

    def Names(self, node: t.Names) -> Any:
        names = self.f.table([self.facts.places.name_numbers[name] for name in node.values])
        return Counted(self.f.constant(len(node.values)), names.__getitem__)

    def Range(self, node: t.Range) -> Any:
        low, high = self.value(node.low), self.value(node.high)
        return Counted((high - low + 1).at_least(0), lambda place: low + place)

    def Indexed(self, node: t.Indexed) -> Any:
        first = self.first_pile(node)
        used, count = self.buffer(len(first.family.indexes) + 1, 32), self.f.variable(0)
        start, stop = self.f.constant(0), self.f.constant(len(first.family.indexes))
        if first.family in self.layout.scanned:
            reach = self.storage.field(f"reach {cell_field(first.family)}")
            start, stop = stop - reach[0], reach[1]
        with self.f.loop(stop, start) as place:
            used[count.get()] = first.number + place
            count.add((~self.contents(Pile(first.number + place, first.family)).is_empty()).resized())
        return Counted(count.get(), lambda place: Pile(used[place], first.family))

    def GroupAt(self, node: t.GroupAt) -> Any:
        groups = self.members(node.groups)
        count = groups.count()
        if isinstance(node.at, str):
            place = self.f.constant(0) if node.at == "top" else count - 1
        else:
            place = self.value(node.at)
        return groups.at(self.within(place, count, node))

    def GroupList(self, node: t.GroupList | t.GroupEach) -> Any:
        if self._as_masks(node):
            masks, count = (
                self.buffer(self.facts.bounds.size(node), self.layout.mask_bits),
                self.f.variable(0),
            )

            def keep_mask(group: Cards) -> None:
                masks[count.get()] = self.support(group)
                count.add(1)

            self.each_group(node, keep_mask)
            return Counted(count.get(), lambda place: Cards(masks[place]))
        store = self._group_store(node)

        def keep(group: Cards) -> None:
            listing = self.listed(group, node)
            store.append(listing.count, listing.cards.__getitem__)

        self.each_group(node, keep)
        return self._stored(store, node, None)

    GroupEach = GroupList

    def Partition(self, node: t.Partition, lasting: bool) -> Any:
        key, cards = self.value(node.key), self._source(node, lasting)
        if cards.mask is not None and node not in self.facts.order.groups:

            def alike(name: str) -> list[int]:
                values = [card.attributes.get(name, "") for card in self.rules.cards]
                masks = {
                    value: mask_of(n for n, own in enumerate(values) if own == value) for value in set(values)
                }
                return [masks[value] for value in values]

            table = self.by_attribute(node.key, key, alike, self.layout.mask_bits)
            return MaskPartition(cards, cards.mask, table.__getitem__)
        store = self._group_store(node)
        listing, values = self.listed(cards, node.cards), self.buffer(self.facts.bounds.size(node) + 1)
        grouping.partition(listing, lambda card: self.attribute(node.key, key, card), values, store)
        return self._stored(store, node, cards)

    def Subsets(self, node: t.Subsets, lasting: bool) -> Any:
        cards = self._source(node, lasting)
        count = (self.f.constant(1) << cards.count().at_most(62)) - 1
        if self.hazards.may_outgrow(node):
            self.stop_if(count > self.facts.bounds.members, Cause.MEMBERS, node)
        self.pay(node, lambda: count)
        if cards.mask is not None and node not in self.facts.order.groups:
            return MaskSubsets(cards, cards.mask)
        listing = self.listed(cards, node.cards)

        def subset(place: Value) -> Cards:
            result, kept = self.card_buffer(self.room(node)), self.f.variable(0)
            with bits.each(place + 1) as chosen:
                result[kept.get()] = listing.cards[chosen]
                kept.add(1)
            return self.normal(Cards(None, Listing(result, kept.get()), homes=cards.homes), node)

        return Counted(count, subset)

    def Tuples(self, node: t.Tuples | t.Runs) -> Any:
        length = self.value(node.count if isinstance(node, t.Tuples) else node.length)
        cards, points = self.cards(node.cards), self.points(node.points)
        room, store = self.room(node.cards), self._group_store(node)
        levels = grouping.Levels(self.card_buffer(room), *(self.buffer(room + 2) for _ in range(4)))
        with self.f.when(points.may_group(cards.mask, length, in_runs=isinstance(node, t.Runs))):
            levels.fill(self.listed(cards, node.cards), points.score)
            if isinstance(node, t.Tuples):
                levels.tuples(length, store)
            else:
                levels.runs(length, store, largest=node.largest)
        self.pay(node, store.groups.get)
        return self._stored(store, node, cards)

    Runs = Tuples

    def _as_masks(self, groups: t.Expr) -> bool:
        return self.facts.provenance.is_distinct(groups) and groups not in self.facts.order.cards

    def _source(self, node: t.Partition | t.Subsets, lasting: bool) -> Cards:
        """The cards that groups are made of. They lend their order only to groups that need one."""
        cards = self.cards(node.cards)
        if self._as_masks(node) and node not in self.facts.order.groups:
            return Cards(cards.mask, homes=cards.homes)
        return self.lasting(cards, node.cards) if lasting else cards

    def _group_store(self, node: t.Expr) -> grouping.GroupStore:
        bounds = self.facts.bounds

        def check(groups: Value, volume: Value) -> None:
            if self.hazards.may_outgrow(node) and isinstance(node, t.Tuples | t.Runs):
                self.stop_if((groups > bounds.members) | (volume > bounds.most_volume), Cause.MEMBERS, node)

        return grouping.GroupStore(
            self.card_buffer(bounds.volume(node)), self.buffer(bounds.size(node) + 1, 32), check
        )

    def _stored(self, store: grouping.GroupStore, node: t.Expr, source: Cards | None) -> Any:
        homes = source.homes if source else None
        return Counted(
            store.groups.get(), lambda place: self.normal(Cards(None, store.at(place), homes=homes), node)
        )
