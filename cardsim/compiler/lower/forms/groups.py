"""Expressions that make groups of cards, or join them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from cardsim.compiler.lower import grouping, names
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import lowers
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.lower.values import Cards, Counted, Homes, Listing, MaskPartition, MaskSubsets, Members
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_MOST_HOMES = 16


@dataclass
class GroupForms(Writer):
    sequences: Sequences
    expressions: Expressions
    loops: Loops

    @lowers(t.Combine)
    def combine(self, node: t.Combine) -> Cards:
        if node.operator == "union" and self._as_masks(node):
            return self._union_of_masks(node)
        joined, count = self.context.card_buffer(self.facts.bounds.volume(node.groups)), self.f.variable(0)
        groups = self.f.variable(0)

        def append(group: Cards) -> None:
            listing = self.sequences.listed(group, node.groups)
            with self.f.loop(listing.count) as place:
                joined[count.get() + place] = listing.cards[place]
            count.add(listing.count)
            groups.add(1)

        self._each_group(node.groups, append)
        if node.operator == "union":
            self.exits.stop_if(count.get() > self.facts.bounds.members, Cause.MEMBERS, node)
        else:
            times = groups.get() if node.operator == "intersect" else self.f.constant(1)
            tally = self.context.buffer(self.layout.deck)
            count.set(grouping.keep_by_tally(self.layout, Listing(joined, count.get()), times, tally))
        return Cards(None, Listing(joined, count.get()))

    @lowers(t.GroupList, t.GroupEach)
    def group_list(self, node: t.GroupList | t.GroupEach, lasting: bool) -> Members:
        if self._as_masks(node):
            masks = self.context.buffer(self.facts.bounds.size(node), self.layout.mask_bits)
            count = self.f.variable(0)

            def keep_mask(group: Cards) -> None:
                masks[count.get()] = self.sequences.support(group)
                count.add(1)

            self._each_group(node, keep_mask)
            return Counted(count.get(), lambda place: Cards(masks[place]))
        store = self._group_store(node)

        def keep(group: Cards) -> None:
            listing = self.sequences.listed(group, node)
            store.append(listing.count, listing.cards.__getitem__)

        self._each_group(node, keep)
        return self._stored(store, node, None)

    @lowers(t.Partition)
    def partition(self, node: t.Partition, lasting: bool) -> Members:
        key, cards = self.expressions.value(node.key), self._source(node, lasting)
        if cards.mask is not None and node not in self.facts.order.groups:
            return MaskPartition(cards, cards.mask, names.cards_alike(self.layout, node.key, key).__getitem__)
        store = self._group_store(node)
        listing = self.sequences.listed(cards, node.cards)
        values = self.context.buffer(self.facts.bounds.size(node) + 1)
        grouping.partition(listing, partial(names.attribute, self.layout, node.key, key), values, store)
        return self._stored(store, node, cards)

    @lowers(t.Subsets)
    def subsets(self, node: t.Subsets, lasting: bool) -> Members:
        cards = self._source(node, lasting)
        count = (self.f.constant(1) << cards.count().at_most(62)) - 1
        if self.hazards.may_outgrow(node):
            self.exits.stop_if(count > self.facts.bounds.members, Cause.MEMBERS, node)
        self.loops.pay(node, lambda: count)
        if cards.mask is not None and node not in self.facts.order.groups:
            return MaskSubsets(cards, cards.mask)
        listing = self.sequences.listed(cards, node.cards)

        def subset(place: Value) -> Cards:
            result, kept = self.sequences.buffer(node), self.f.variable(0)
            with bits.each(place + 1) as chosen:
                result[kept.get()] = listing.cards[chosen]
                kept.add(1)
            return self.sequences.normal(Cards(None, Listing(result, kept.get()), homes=cards.homes), node)

        return Counted(count, subset)

    @lowers(t.Tuples, t.Runs)
    def tuples_or_runs(self, node: t.Tuples | t.Runs, lasting: bool) -> Members:
        length = self.expressions.value(node.count if isinstance(node, t.Tuples) else node.length)
        cards, points = self.expressions.cards(node.cards), self.expressions.points(node.points)
        most, store = self.sequences.capacity(node.cards), self._group_store(node)
        buffers = self.sequences.buffer(node.cards), *(self.context.buffer(most + 2) for _ in range(4))
        levels = grouping.Levels(*buffers)
        with self.f.when(points.may_group(cards.mask, length, in_runs=isinstance(node, t.Runs))):
            levels.fill(self.sequences.listed(cards, node.cards), points.score)
            if isinstance(node, t.Tuples):
                levels.tuples(length, store)
            else:
                levels.runs(length, store, largest=node.largest)
        self.loops.pay(node, store.groups.get)
        return self._stored(store, node, cards)

    def _each_group(self, groups: t.Expr, body: Callable[[Cards], None]) -> None:
        """Write `body` for each group in turn. It must not change the state."""
        volume = self.f.variable(0)

        def within_limit(group: Cards) -> None:
            if self.facts.bounds.volume(groups) >= self.facts.bounds.most_volume:
                volume.add(group.count())
                self.exits.stop_if(volume.get() > self.facts.bounds.most_volume, Cause.MEMBERS, groups)
            body(group)

        if isinstance(groups, t.GroupList):
            for group in groups.groups:
                within_limit(self.expressions.cards(group))
        elif isinstance(groups, t.GroupEach):
            members = self.loops.rounds(groups)
            self.loops.each(
                groups,
                members,
                lambda *_: within_limit(self.expressions.cards(groups.body)),
            )
        elif groups.type is t.Type.PILES:
            self.expressions.members(groups).each(
                lambda pile, _: within_limit(self.sequences.normal(self.sequences.contents(pile), groups))
            )
        else:
            self.expressions.members(groups).each(lambda group, _: body(group))

    def _union_of_masks(self, node: t.Combine) -> Cards:
        mask = self.f.variable(self.context.mask(0))
        found: list[Homes] = []

        def add(group: Cards) -> None:
            mask.set(mask.get() | self.sequences.support(group))
            found.append(group.homes)

        self._each_group(node.groups, add)
        # The piles of a group that was written inside a loop cannot be named after it.
        groups = node.groups
        flat = isinstance(groups, t.GroupList) or (
            isinstance(groups, t.GroupEach)
            and self.loops.unrolls(self.loops.fixed_count(groups.collection), groups.body)
        )
        homes = tuple(pile for piles in found for pile in piles or ())
        known = flat and all(found) and len(homes) <= _MOST_HOMES
        return Cards(mask.get(), homes=homes if known else None)

    def _as_masks(self, groups: t.Expr) -> bool:
        return self.facts.provenance.is_distinct(groups) and groups not in self.facts.order.cards

    def _source(self, node: t.Partition | t.Subsets, lasting: bool) -> Cards:
        """The cards that groups are made of. They lend their order only to groups that need one."""
        cards = self.expressions.cards(node.cards)
        if self._as_masks(node) and node not in self.facts.order.groups:
            return Cards(cards.mask, homes=cards.homes)
        return self.sequences.lasting(cards, node.cards) if lasting else cards

    def _group_store(self, node: t.Expr) -> grouping.GroupStore:
        bounds = self.facts.bounds

        def check(groups: Value, volume: Value) -> None:
            if self.hazards.may_outgrow(node) and isinstance(node, t.Tuples | t.Runs):
                too_many = (groups > bounds.members) | (volume > bounds.most_volume)
                self.exits.stop_if(too_many, Cause.MEMBERS, node)

        cards = self.context.card_buffer(bounds.volume(node))
        return grouping.GroupStore(cards, self.context.buffer(bounds.size(node) + 1, 32), check)

    def _stored(self, store: grouping.GroupStore, node: t.Expr, source: Cards | None) -> Members:
        homes = source.homes if source else None

        def group(place: Value) -> Cards:
            return self.sequences.normal(Cards(None, store.at(place), homes=homes), node)

        return Counted(store.groups.get(), group)
