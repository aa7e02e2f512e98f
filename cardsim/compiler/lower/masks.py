"""Working out a test for all the cards of a mask at once."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from cardsim.compiler.hazards import outline, terms, uses
from cardsim.compiler.lower import names
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.expressions import Expressions, signed_sum
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.lower.points import has_thresholds
from cardsim.compiler.lower.values import Card, Cards
from cardsim.compiler.lower.variables import Variables
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


@dataclass
class Masks(Writer):
    variables: Variables
    expressions: Expressions
    loops: Loops

    def is_maskable(self, test: t.Expr, binding: t.Binding) -> bool:
        """Whether `passing` gives the same cards and the same stop as trying each card in turn."""
        if self.facts.effects.draws(test):
            return False
        first, *others = _leaves(test, binding)
        parts = {leaf: self._fixed_parts(leaf, binding) for leaf in (first, *others)}
        if any(found is None and self.hazards.can_stop(leaf) for leaf, found in parts.items()):
            return False
        risky = [[part for part in found or () if self.hazards.can_stop(part)] for found in parts.values()]
        if any(self.loops.is_priced(part) for found in risky for part in found):
            return False
        # The first card meets the first leaf before anything else; among later ones, either could come first.
        met = {outline(part) for part in risky[0]}
        return sum(outline(part) not in met for found in risky[1:] for part in found) <= 1

    def passing(self, test: t.Expr, binding: t.Binding, cards: Cards) -> Value:
        """The mask of those cards for which a maskable test holds."""
        assert cards.mask is not None
        if not self.hazards.can_stop(test):
            return self._passing(test, binding, cards, cards.mask, {})
        result = self.f.variable(self.context.mask(0))
        with self.f.when(cards.mask.ne(0)):
            first = self._fixed_parts(next(_leaves(test, binding)), binding) or []
            known = {outline(part): self._fixed(part) for part in first}
            result.set(self._passing(test, binding, cards, cards.mask, known))
        return result.get()

    def _fixed(self, part: t.Expr) -> Value:
        if part.type is t.Type.CARD:
            return self.expressions.card(part).number
        return self.expressions.value(part)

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
            case [t.Attribute(card=t.Var(), key=key)] if not uses(key, binding):
                if not self.hazards.is_total(key):
                    return None
            case [t.Score(card=t.Var(), points=points) as score] if not uses(points, binding):
                tables = self.layout.maps[self.layout.family(points)]
                if not (self.hazards.is_total(score) and has_thresholds(tables)):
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
            found = self.context.mask(0)
            for operand in test.operands:
                if test.operator == "and":
                    found = live = self._passing(operand, binding, cards, live, known)
                else:
                    untried = live if self.hazards.is_total(operand) else live & ~found
                    found |= self._passing(operand, binding, cards, untried, known)
            return found
        result = self.f.variable(self.context.mask(0))
        parts = self._fixed_parts(test, binding)
        if parts is None:
            with bits.each(live) as card:
                self.variables[binding] = Card(card, cards.homes)
                result.set(result.get() | self.expressions.value(test).choose(self.storage.single(card), 0))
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
            return values[test].choose(self.context.mask(-1), 0)
        assert isinstance(test, t.Compare)
        signed = terms(test.left) + terms(test.right, -1)
        sign, varying = next(term for term in signed if term[1] not in values)
        # With all else moved to the other side, the test reads: varying OPERATOR bound.
        bound = signed_sum(self.f, [(-sign * own, values[term]) for own, term in signed if term in values])
        operator = test.operator if sign > 0 else _MIRRORED[test.operator]
        if isinstance(varying, t.Score):
            points = self.expressions.points(varying.points)
            if operator not in ("==", "!="):
                reaching = points.at_least(bound + (operator in (">", "<=")))
                return reaching if operator[0] == ">" else ~reaching
            equal = points.at_least(bound) ^ points.at_least(bound + 1)
        elif isinstance(varying, t.Attribute):
            equal = names.cards_with(self.layout, varying.key, self.expressions.value(varying.key), bound)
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
