"""Expressions that evaluate their body for each member: filters, quantifiers and sums."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import lowers
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.lower.masks import Masks
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.lower.values import Card, Cards, Counted, Listing, Members
from cardsim.jit.ir import Value
from cardsim.language import tree as t


@dataclass
class FilterForms(Writer):
    sequences: Sequences
    expressions: Expressions
    loops: Loops
    masks: Masks

    @lowers(t.Filter)
    def filter(self, node: t.Filter, lasting: bool = False) -> Cards | Members:
        return self._cards(node) if node.type is t.Type.CARDS else self._members(node, lasting)

    @lowers(t.Quantifier)
    def quantifier(self, node: t.Quantifier) -> Value:
        is_all = node.operator == "all"
        over_mask = node.binding.type is t.Type.CARD and self.hazards.is_total(node.body)
        if over_mask and self.masks.is_maskable(node.body, node.binding):
            cards = self.expressions.unsorted(node.collection)
            self.loops.pay(node, cards.count)
            mask = self.sequences.support(cards)
            passing = self.masks.passing(node.body, node.binding, Cards(mask, homes=cards.homes))
            return passing.eq(mask) if is_all else passing.ne(0)
        members, result = self.loops.rounds(node), self.f.variable(is_all, 1)
        branch_free = self.hazards.is_cheap(node)
        with self.f.block() as settled:

            def test(*_: object) -> None:
                holds = self.expressions.value(node.body)
                result.set(holds & result.get() if is_all else holds | result.get())
                if not branch_free:
                    self.f.goto_if(holds ^ is_all, settled)

            self.loops.each(node, members, test)
        return result.get()

    @lowers(t.SumOver)
    def sum_over(self, node: t.SumOver) -> Value:
        members, total = self.loops.rounds(node), self.f.variable(0)

        def add(*_: object) -> None:
            total.set(self.exits.checked(self.expressions.value(node.body) + total.get(), node))

        self.loops.each(node, members, add)
        return total.get()

    def _cards(self, node: t.Filter) -> Cards:
        if self.facts.provenance.is_distinct(node) and self.masks.is_maskable(node.body, node.binding):
            cards = self.expressions.cards(node.collection)
            self.loops.pay(node, cards.count)
            return cards.only(self.masks.passing(node.body, node.binding, cards))
        members, kept = self.loops.rounds(node), self.f.variable(0)
        result, mask = self.sequences.buffer(node), self.f.variable(self.context.mask(0))

        def test(card: Card, _: Value) -> None:
            passes = self.expressions.value(node.body)
            mask.set(mask.get() | passes.choose(self.storage.single(card.number), 0))
            result[kept.get()] = card.number
            kept.add(passes.resized())

        self.loops.each(node, members, test)
        distinct = self.facts.provenance.is_distinct(node)
        return Cards(mask.get() if distinct else None, Listing(result, kept.get()), homes=members.homes)

    def _members(self, node: t.Filter, lasting: bool) -> Members:
        members, kept = self.loops.rounds(node, lasting=lasting), self.f.variable(0)
        places = self.context.buffer(self.facts.bounds.size(node) + 1, 32)

        def test(member: Any, place: Value) -> None:
            with self.f.block() as dropped:
                if node.type in t.GROUP_SEQUENCES:
                    group = member if isinstance(member, Cards) else self.sequences.contents(member)
                    self.f.goto_if(group.is_empty(), dropped)
                passes = self.expressions.value(node.body)
                places[kept.get()] = place
                kept.add(passes.resized())

        self.loops.each(node, members, test)
        return Counted(kept.get(), lambda place: members.at(places[place]))
