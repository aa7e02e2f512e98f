"""Filters and quantifiers. Over a mask, a test is worked out for all the cards at once where it can be."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

from cardsim.compiler.hazards import outline, terms, uses
from cardsim.compiler.lower.points import has_thresholds
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.lower.values import Card, Cards, Counted, Listing, Members
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class Filters(Sequences):
    def Filter(self, node: t.Filter) -> Cards | Members:
        if node.type is not t.Type.CARDS:
            return self.filtered_members(node, lasting=False)
        if self.facts.provenance.is_distinct(node) and self.is_maskable(node.body, node.binding):
            cards = self.cards(node.collection)
            self.pay(node, cards.count)
            return cards.only(self.passing(node.body, node.binding, cards))
        members, kept = self.rounds(node), self.f.variable(0)
        result, mask = self.card_buffer(self.room(node)), self.f.variable(self.mask(0))

        def test(card: Card, _: Value) -> None:
            passes = self.value(node.body)
            mask.set(mask.get() | passes.choose(self.storage.single(card.number), 0))
            result[kept.get()] = card.number
            kept.add(passes.resized())

        self.each(node, members, test)
        distinct = self.facts.provenance.is_distinct(node)
        return Cards(mask.get() if distinct else None, Listing(result, kept.get()), homes=members.homes)

    def filtered_members(self, node: t.Filter, *, lasting: bool) -> Members:
        members, kept = self.rounds(node, lasting=lasting), self.f.variable(0)
        places = self.buffer(self.facts.bounds.size(node) + 1, 32)

        def test(member: Any, place: Value) -> None:
            with self.f.block() as dropped:
                if node.type in t.GROUP_SEQUENCES:
                    self.f.goto_if(
                        (member if isinstance(member, Cards) else self.contents(member)).is_empty(), dropped
                    )
                passes = self.value(node.body)
                places[kept.get()] = place
                kept.add(passes.resized())

        self.each(node, members, test)
        return Counted(kept.get(), lambda place: members.at(places[place]))

    def Quantifier(self, node: t.Quantifier) -> Value:
        is_all = node.operator == "all"
        over_mask = node.binding.type is t.Type.CARD and self.hazards.is_total(node.body)
        if over_mask and self.is_maskable(node.body, node.binding):
            cards = self.unsorted(node.collection)
            self.pay(node, cards.count)
            mask = self.support(cards)
            passing = self.passing(node.body, node.binding, Cards(mask, homes=cards.homes))
            return passing.eq(mask) if is_all else passing.ne(0)
        members, result = self.rounds(node), self.f.variable(is_all, 1)
        branch_free = self.hazards.is_cheap(node)
        with self.f.block() as settled:

            def test(*_: object) -> None:
                holds = self.value(node.body)
                result.set(holds & result.get() if is_all else holds | result.get())
                if not branch_free:
                    self.f.goto_if(holds ^ is_all, settled)

            self.each(node, members, test)
        return result.get()

    def is_maskable(self, test: t.Expr, binding: t.Binding) -> bool:
        """Whether `passing` gives the same cards and the same stop as trying each card in turn."""
        if self.facts.effects.draws(test):
            return False
        first, *others = _leaves(test, binding)
        parts = {leaf: self._fixed_parts(leaf, binding) for leaf in (first, *others)}
        if any(found is None and self.hazards.can_stop(leaf) for leaf, found in parts.items()):
            return False
        risky = [[part for part in found or () if self.hazards.can_stop(part)] for found in parts.values()]
        if any(self.is_priced(part) for found in risky for part in found):
            return False
        # The first card meets the first leaf before anything else; among later ones, either could come first.
        met = {outline(part) for part in risky[0]}
        return sum(outline(part) not in met for found in risky[1:] for part in found) <= 1

    def passing(self, test: t.Expr, binding: t.Binding, cards: Cards) -> Value:
        """The mask of those cards for which a maskable test holds."""
        assert cards.mask is not None
        if not self.hazards.can_stop(test):
            return self._passing(test, binding, cards, cards.mask, {})
        result = self.f.variable(self.mask(0))
        with self.f.when(cards.mask.ne(0)):
            first = self._fixed_parts(next(_leaves(test, binding)), binding) or []
            known = {outline(part): self._fixed(part) for part in first}
            result.set(self._passing(test, binding, cards, cards.mask, known))
        return result.get()

    def cards_with(self, key: t.Expr, key_value: Value, value: Value) -> Value:
        """The mask of all cards whose attribute has this value."""

        def masks(name: str) -> list[int]:
            found = [0] * len(self.facts.places.all_names)
            for number, card in enumerate(self.rules.cards):
                found[self.facts.places.name_numbers[card.attributes.get(name, "")]] |= 1 << number
            return found

        return self.by_attribute(key, key_value, masks, self.layout.mask_bits)[value]

    def is_priced(self, expr: t.Node) -> bool:
        prices = self.facts.steps.prices
        return any((node.binding if isinstance(node, t.Loop) else node) in prices for node in t.walk(expr))

    def _fixed(self, part: t.Expr) -> Value:
        return self.card(part).number if part.type is t.Type.CARD else self.value(part)

    def _fixed_parts(self, leaf: t.Expr, binding: t.Binding) -> list[t.Expr] | None:
        """The parts of a test that are the same for every card; None if it needs a look at each card."""
        if not uses(leaf, binding):
            return [leaf]
        if not isinstance(leaf, t.Compare):
            return None
        parts = [term for side in (leaf.left, leaf.right) for _, term in terms(side)]
        varying = [part for part in parts if uses(part, binding)]
        match varying:
            case [t.Var()]:
                pass
            case [t.Attribute(card=t.Var(), key=key)] if not uses(key, binding) and self.hazards.is_total(
                key
            ):
                pass
            case [t.Score(card=t.Var(), points=points) as score] if not uses(points, binding):
                family = self.layout.cell_families[next(iter(self.facts.places.of(points)))]
                if not (self.hazards.is_total(score) and has_thresholds(self.layout.maps[family])):
                    return None
            case _:
                return None
        return [part for part in parts if part not in varying]

    def _passing(
        self, test: t.Expr, binding: t.Binding, cards: Cards, live: Value, known: dict[Hashable, Value]
    ) -> Value:
        """`live` holds the cards that get as far as this test."""
        if isinstance(test, t.Not) and uses(test, binding):
            return live ^ self._passing(test.operand, binding, cards, live, known)
        if isinstance(test, t.Logic) and uses(test, binding):
            found = self.mask(0)
            for operand in test.operands:
                if test.operator == "and":
                    found = live = self._passing(operand, binding, cards, live, known)
                else:
                    untried = live if self.hazards.is_total(operand) else live & ~found
                    found |= self._passing(operand, binding, cards, untried, known)
            return found
        result = self.f.variable(self.mask(0))
        parts = self._fixed_parts(test, binding)
        if parts is None:
            with bits.each(live) as card:
                self.variables[binding] = Card(card, cards.homes)
                result.set(result.get() | self.value(test).choose(self.storage.single(card), 0))
            return result.get()
        risky = any(self.hazards.can_stop(part) and outline(part) not in known for part in parts)
        with self.f.when(live.ne(0) if risky else self.f.constant(1, 1)):
            values = {
                part: known[key] if (key := outline(part)) in known else self._fixed(part) for part in parts
            }
            result.set(live & self._leaf_mask(test, values))
        return result.get()

    def _leaf_mask(self, test: t.Expr, values: dict[t.Expr, Value]) -> Value:
        if test in values:
            return values[test].choose(self.mask(-1), 0)
        assert isinstance(test, t.Compare)
        signed = terms(test.left) + terms(test.right, -1)
        sign, varying = next(term for term in signed if term[1] not in values)
        # With all else moved to the other side, the test reads: varying OPERATOR bound.
        bound = self.exact(
            [(-sign * own, term) for own, term in signed if term in values], values.__getitem__
        )
        operator = test.operator if sign > 0 else _MIRRORED[test.operator]
        if isinstance(varying, t.Score):
            points = self.points(varying.points)
            if operator not in ("==", "!="):
                reaching = points.at_least(bound + (operator in (">", "<=")))
                return reaching if operator[0] == ">" else ~reaching
            equal = points.at_least(bound) ^ points.at_least(bound + 1)
        elif isinstance(varying, t.Attribute):
            equal = self.cards_with(varying.key, self.value(varying.key), bound)
        else:
            is_card = bound < self.layout.deck
            equal = is_card.choose(self.storage.single(is_card.choose(bound, 0)), 0)
        return equal if operator == "==" else ~equal


def _leaves(test: t.Expr, binding: t.Binding) -> Iterator[t.Expr]:
    if isinstance(test, t.Logic | t.Not) and uses(test, binding):
        for operand in test.operands if isinstance(test, t.Logic) else [test.operand]:
            yield from _leaves(operand, binding)
    else:
        yield test
