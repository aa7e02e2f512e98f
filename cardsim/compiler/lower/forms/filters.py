"""Expressions that evaluate their body for each member: filters, quantifiers and sums."""

from __future__ import annotations

from typing import Any

from cardsim.compiler.lower import masks, names, sequences
from cardsim.compiler.lower.forms import subsets
from cardsim.compiler.lower.values import (
    MOST_CHOSEN,
    Card,
    Cards,
    CardsByNumber,
    Counted,
    Listing,
    MaskSubsets,
    Members,
)
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.errors import Cause
from cardsim.jit.ir import Value
from cardsim.language import tree as t
from cardsim.language.limits import INT_MAX, INT_MIN


@lowers(t.Filter)
def filtered(writer: Writer, node: t.Filter, lasting: bool = False) -> Cards | Members:
    return _cards(writer, node) if node.type is t.Type.CARDS else _members(writer, node, lasting)


@lowers(t.Quantifier)
def quantifier(writer: Writer, node: t.Quantifier) -> Value:
    is_all = node.operator == "all"
    over_mask = node.binding.type is t.Type.CARD and writer.hazards.is_total(node.body)
    if over_mask and masks.is_maskable(writer, node.body, node.binding):
        cards = writer.unsorted(node.collection)
        writer.loops.pay(node, cards.count)
        mask = sequences.support(writer, cards)
        passing = masks.passing(writer, node.body, node.binding, Cards(mask, homes=cards.homes))
        return passing.eq(mask) if is_all else passing.ne(0)
    members, result = writer.rounds(node), writer.f.variable(is_all, 1)
    sought = masks.sought_by(node)
    if sought and writer.hazards.is_total(sought) and isinstance(members, Counted) and members.has:
        return members.has(writer.value(sought))
    branch_free = writer.hazards.is_cheap(node)
    with writer.f.block() as settled:

        def test(*_: object) -> None:
            holds = writer.value(node.body)
            result.set(holds & result.get() if is_all else holds | result.get())
            if not branch_free:
                writer.f.goto_if(holds ^ is_all, settled)

        writer.loops.each(node, members, test)
    return result.get()


@lowers(t.SumOver)
def sum_over(writer: Writer, node: t.SumOver) -> Value:
    members, total = writer.rounds(node), writer.f.variable(0)
    match node.body:
        case t.Printed(key=t.Name() as key, card=t.Var(binding=node.binding)) if isinstance(
            members, CardsByNumber
        ):
            fits = writer.facts.bounds.raw_span(node).fits
            if fits and (whole := names.printed_total(writer.layout, key, members.mask)) is not None:
                return whole

    def add(*_: object) -> None:
        total.set(writer.exits.checked(writer.value(node.body) + total.get(), node))

    writer.loops.each(node, members, add)
    return total.get()


@lowers(t.Extreme)
def extreme(writer: Writer, node: t.Extreme) -> Value:
    members, is_least = writer.rounds(node), node.operator == "least"
    writer.exits.stop_if(members.count().eq(0), Cause.OUT_OF_RANGE, node)
    best, better = (
        writer.f.variable(INT_MAX if is_least else INT_MIN),
        Value.at_most if is_least else Value.at_least,
    )
    writer.loops.each(node, members, lambda *_: best.set(better(writer.value(node.body), best.get())))
    return best.get()


def _cards(writer: Writer, node: t.Filter) -> Cards:
    if writer.facts.provenance.is_distinct(node) and masks.is_maskable(writer, node.body, node.binding):
        cards = writer.cards(node.collection)
        writer.loops.pay(node, cards.count)
        return cards.only(masks.passing(writer, node.body, node.binding, cards))
    members, kept = writer.rounds(node), writer.f.variable(0)
    result, mask = sequences.buffer(writer, node), writer.f.variable(writer.mask(0))

    def test(card: Card, _: Value) -> None:
        passes = writer.value(node.body)
        mask.set(mask.get() | passes.choose(writer.storage.single(card.number), 0))
        result[kept.get()] = card.number
        kept.add(passes.resized())

    writer.loops.each(node, members, test)
    distinct = writer.facts.provenance.is_distinct(node)
    return Cards(mask.get() if distinct else None, Listing(result, kept.get()), homes=members.homes)


def _members(writer: Writer, node: t.Filter, lasting: bool) -> Members:
    members, most = writer.rounds(node, lasting=lasting), writer.facts.bounds.size(node.collection)
    if most <= MOST_CHOSEN and node.type not in t.GROUP_SEQUENCES:
        return writer.loops.chosen(node, members, node.body, writer.value)
    if isinstance(members, MaskSubsets) and (cap := subsets.cap_of(writer, node)):
        return subsets.filtered(writer, node, members, cap)
    places, kept = writer.buffer(writer.facts.bounds.size(node) + 1, 32), writer.f.variable(0)

    def test(member: Any, place: Value) -> None:
        with writer.f.block() as dropped:
            if node.type in t.GROUP_SEQUENCES:
                group = member if isinstance(member, Cards) else sequences.contents(writer, member)
                writer.f.goto_if(group.is_empty(), dropped)
            passes = writer.value(node.body)
            places[kept.get()] = place
            kept.add(passes.resized())

    writer.loops.each(node, members, test)
    return Counted(kept.get(), lambda place: members.at(places[place]))
