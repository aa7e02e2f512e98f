"""Expressions that make groups of cards, or join them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from cardsim.compiler.lower import grouping, names, sequences
from cardsim.compiler.lower.values import Cards, Counted, Homes, Listing, MaskPartition, MaskSubsets, Members
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_MOST_HOMES = 16


@lowers(t.Combine)
def combine(writer: Writer, node: t.Combine) -> Cards:
    if node.operator == "union" and _as_masks(writer, node):
        return _union_of_masks(writer, node)
    joined, count = writer.card_buffer(writer.facts.bounds.volume(node.groups)), writer.f.variable(0)
    groups, mask = writer.f.variable(0), writer.f.variable(writer.mask(0))
    found: list[Cards] = []

    def append(group: Cards) -> None:
        found.append(group)
        if group.mask is not None:
            mask.set(mask.get() | group.mask)
        listing = sequences.listed(writer, group, node.groups)
        with writer.f.loop(listing.count) as place:
            joined[count.get() + place] = listing.cards[place]
        count.add(listing.count)
        groups.add(1)

    each_group(writer, node.groups, append)
    if node.operator == "union":
        writer.exits.stop_if(count.get() > writer.facts.bounds.members, Cause.MEMBERS, node)
        if writer.facts.provenance.is_distinct(node) and all(group.mask is not None for group in found):
            return Cards(mask.get(), Listing(joined, count.get()), homes=_homes(writer, node.groups, found))
    else:
        times = groups.get() if node.operator == "intersect" else writer.f.constant(1)
        tally = writer.buffer(writer.layout.deck)
        count.set(grouping.keep_by_tally(writer.layout, Listing(joined, count.get()), times, tally))
    return Cards(None, Listing(joined, count.get()))


@lowers(t.GroupList, t.GroupEach)
def group_list(writer: Writer, node: t.GroupList | t.GroupEach, lasting: bool) -> Members:
    if _as_masks(writer, node):
        masks = writer.buffer(writer.facts.bounds.size(node), writer.layout.mask_bits)
        count = writer.f.variable(0)

        def keep_mask(group: Cards) -> None:
            masks[count.get()] = sequences.support(writer, group)
            count.add(1)

        each_group(writer, node, keep_mask)
        return Counted(count.get(), lambda place: Cards(masks[place]))
    store = _group_store(writer, node)

    def keep(group: Cards) -> None:
        listing = sequences.listed(writer, group, node)
        store.append(listing.count, listing.cards.__getitem__)

    each_group(writer, node, keep)
    return _stored(writer, store, node, None)


@lowers(t.Partition)
def partition(writer: Writer, node: t.Partition, lasting: bool) -> Members:
    key, cards = writer.value(node.key), _source(writer, node, lasting)
    if cards.mask is not None and node not in writer.facts.order.groups:
        alike = names.cards_alike(writer.layout, node.key, key).__getitem__
        return MaskPartition(cards, cards.mask, alike, names.later_alike(writer.layout, node.key))
    store = _group_store(writer, node)
    listing = sequences.listed(writer, cards, node.cards)
    values = writer.buffer(writer.facts.bounds.size(node) + 1)
    grouping.partition(listing, partial(names.attribute, writer.layout, node.key, key), values, store)
    return _stored(writer, store, node, cards)


@lowers(t.Subsets)
def subsets(writer: Writer, node: t.Subsets, lasting: bool) -> Members:
    cards = _source(writer, node, lasting)
    count = (writer.f.constant(1) << cards.count().at_most(62)) - 1
    if writer.hazards.may_outgrow(node):
        writer.exits.stop_if(count > writer.facts.bounds.members, Cause.MEMBERS, node)
    writer.loops.pay(node, lambda: count)
    if cards.mask is not None and node not in writer.facts.order.groups:
        return MaskSubsets(cards, cards.mask)
    listing = sequences.listed(writer, cards, node.cards)

    def subset(place: Value) -> Cards:
        result, kept = sequences.buffer(writer, node), writer.f.variable(0)
        with bits.each(place + 1) as chosen:
            result[kept.get()] = listing.cards[chosen]
            kept.add(1)
        return sequences.normal(writer, Cards(None, Listing(result, kept.get()), homes=cards.homes), node)

    return Counted(count, subset)


@lowers(t.Tuples, t.Runs)
def tuples_or_runs(writer: Writer, node: t.Tuples | t.Runs, lasting: bool) -> Members:
    length = writer.value(node.count if isinstance(node, t.Tuples) else node.length)
    cards, points = writer.cards(node.cards), writer.points(node.points)
    most, store = sequences.capacity(writer, node.cards), _group_store(writer, node)
    buffers = sequences.buffer(writer, node.cards), *(writer.buffer(most + 2) for _ in range(4))
    levels = grouping.Levels(*buffers)
    if cards.mask is not None:
        cards = cards.only(points.groupable(cards.mask, length, in_runs=isinstance(node, t.Runs)))
    with writer.f.when(~cards.is_empty()):
        levels.fill(sequences.listed(writer, cards, node.cards), points.score)
        if isinstance(node, t.Tuples):
            levels.tuples(length, store)
        else:
            levels.runs(length, store, largest=node.largest)
    writer.loops.pay(node, store.groups.get)
    return _stored(writer, store, node, cards)


def each_group(writer: Writer, groups: t.Expr, body: Callable[[Cards], None]) -> None:
    """Write `body` for each group in turn. It must not change the state."""
    volume = writer.f.variable(0)

    def within_limit(group: Cards) -> None:
        if writer.facts.bounds.volume(groups) >= writer.facts.bounds.most_volume:
            volume.add(group.count())
            writer.exits.stop_if(volume.get() > writer.facts.bounds.most_volume, Cause.MEMBERS, groups)
        body(group)

    if isinstance(groups, t.GroupList):
        for group in groups.groups:
            within_limit(writer.cards(group))
    elif isinstance(groups, t.GroupEach):
        members = writer.rounds(groups)
        writer.loops.each(
            groups,
            members,
            lambda *_: within_limit(writer.cards(groups.body)),
        )
    elif groups.type is t.Type.PILES:
        writer.members(groups).each(
            lambda pile, _: within_limit(sequences.normal(writer, sequences.contents(writer, pile), groups))
        )
    else:
        writer.members(groups).each(lambda group, _: body(group))


def _union_of_masks(writer: Writer, node: t.Combine) -> Cards:
    mask = writer.f.variable(writer.mask(0))
    found: list[Cards] = []

    def add(group: Cards) -> None:
        mask.set(mask.get() | sequences.support(writer, group))
        found.append(group)

    each_group(writer, node.groups, add)
    return Cards(mask.get(), homes=_homes(writer, node.groups, found))


def _homes(writer: Writer, groups: t.Expr, written: list[Cards]) -> Homes:
    """Of all the groups. The piles of a group that was written inside a loop cannot be named after it."""
    flat = isinstance(groups, t.GroupList) or (
        isinstance(groups, t.GroupEach)
        and writer.loops.unrolls(writer.loops.fixed_count(groups.collection), groups.body)
    )
    homes = tuple(pile for group in written for pile in group.homes or ())
    return homes if flat and all(group.homes for group in written) and len(homes) <= _MOST_HOMES else None


def _as_masks(writer: Writer, groups: t.Expr) -> bool:
    return writer.facts.provenance.is_distinct(groups) and groups not in writer.facts.order.cards


def _source(writer: Writer, node: t.Partition | t.Subsets, lasting: bool) -> Cards:
    """The cards that groups are made of. They lend their order only to groups that need one."""
    cards = writer.cards(node.cards)
    if _as_masks(writer, node) and node not in writer.facts.order.groups:
        return Cards(cards.mask, homes=cards.homes)
    return sequences.lasting(writer, cards, node.cards) if lasting else cards


def _group_store(writer: Writer, node: t.Expr) -> grouping.GroupStore:
    bounds = writer.facts.bounds

    def check(groups: Value, volume: Value) -> None:
        if writer.hazards.may_outgrow(node) and isinstance(node, t.Tuples | t.Runs):
            too_many = (groups > bounds.members) | (volume > bounds.most_volume)
            writer.exits.stop_if(too_many, Cause.MEMBERS, node)

    cards = writer.card_buffer(bounds.volume(node))
    return grouping.GroupStore(cards, writer.buffer(bounds.size(node) + 1, 32), check)


def _stored(writer: Writer, store: grouping.GroupStore, node: t.Expr, source: Cards | None) -> Members:
    homes = source.homes if source else None

    def group(place: Value) -> Cards:
        return sequences.normal(writer, Cards(None, store.at(place), homes=homes), node)

    return Counted(store.groups.get(), group)
