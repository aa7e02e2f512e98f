"""Working out a test for all the cards of a mask at once."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import partial

from cardsim.compiler.lower import names, sequences
from cardsim.compiler.lower.points import has_thresholds
from cardsim.compiler.lower.values import Card, Cards, signed_sum
from cardsim.compiler.lower.writer import Writer
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def is_maskable(writer: Writer, test: t.Expr, binding: t.Binding) -> bool:
    """Whether `passing` gives the same cards and the same stop as trying each card in turn."""
    if writer.facts.effects.draws(test):
        return False
    first, *others = _leaves(test, binding)
    parts = {leaf: _fixed_parts(writer, leaf, binding) for leaf in (first, *others)}
    if any(found is None and writer.hazards.can_stop(leaf) for leaf, found in parts.items()):
        return False
    risky = [[part for part in found or () if writer.hazards.can_stop(part)] for found in parts.values()]
    if any(writer.hazards.is_priced(part) for found in risky for part in found):
        return False
    # The first card meets the first leaf before anything else; among later ones, either could come first.
    met = {t.outline(part) for part in risky[0]}
    return sum(t.outline(part) not in met for found in risky[1:] for part in found) <= 1


def passing(writer: Writer, test: t.Expr, binding: t.Binding, cards: Cards) -> Value:
    """The mask of those cards for which a maskable test holds."""
    assert cards.mask is not None
    if not writer.hazards.can_stop(test):
        return _passing(writer, test, binding, cards, cards.mask, {})
    result = writer.f.variable(writer.mask(0))
    with writer.f.when(cards.mask.ne(0)):
        first = _fixed_parts(writer, next(_leaves(test, binding)), binding) or []
        known = {t.outline(part): _fixed(writer, part) for part in first}
        result.set(_passing(writer, test, binding, cards, cards.mask, known))
    return result.get()


def sought_by(test: t.Expr) -> t.Expr | None:
    """What a test looks for, if it asks whether any member of a collection is equal to something."""
    if isinstance(test, t.Quantifier) and test.operator == "any":
        match test.body:
            case t.Compare(operator="==", left=sought, right=t.Var(binding=test.binding)):
                return None if t.uses(sought, test.binding) else sought
    return None


def _fixed(writer: Writer, part: t.Expr) -> Value:
    if part.type in t.CARD_SEQUENCES:
        return sequences.support(writer, writer.unsorted(part))
    if part.type is t.Type.CARD:
        return writer.card(part).number
    return writer.value(part)


def _fixed_parts(writer: Writer, leaf: t.Expr, binding: t.Binding) -> list[t.Expr] | None:
    """The parts of a test that are the same for every card; None if it needs a look at each card."""
    if not t.uses(leaf, binding):
        return [leaf]
    if isinstance(leaf, t.Quantifier) and isinstance(sought := sought_by(leaf), t.Var):
        is_plain = sought.binding is binding and not writer.facts.steps.price(leaf)
        return [leaf.collection] if is_plain and not t.uses(leaf.collection, binding) else None
    if not isinstance(leaf, t.Compare):
        return None
    parts = [term for side in (leaf.left, leaf.right) for _, term in t.terms(side)]
    varying = [part for part in parts if t.uses(part, binding)]
    match varying:
        case [t.Var()]:
            pass
        case [t.Attribute(card=t.Var(), key=key) | t.Printed(card=t.Var(), key=key)] if not t.uses(
            key, binding
        ):
            if not writer.hazards.is_total(key):
                return None
        case [t.Score(card=t.Var(), points=points) as score] if not t.uses(points, binding):
            tables = writer.layout.maps[writer.layout.family(points)]
            if not (writer.hazards.is_total(score) and has_thresholds(tables)):
                return None
        case _:
            return None
    return [part for part in parts if part not in varying]


def _passing(
    writer: Writer, test: t.Expr, binding: t.Binding, cards: Cards, live: Value, known: dict[Hashable, Value]
) -> Value:
    """`live` holds the cards that get as far as this test."""
    if isinstance(test, t.Not) and t.uses(test, binding):
        return live ^ _passing(writer, test.operand, binding, cards, live, known)
    if isinstance(test, t.Logic) and t.uses(test, binding):
        found = writer.mask(0)
        for operand in test.operands:
            if test.operator == "and":
                found = live = _passing(writer, operand, binding, cards, live, known)
            else:
                untried = live if writer.hazards.is_total(operand) else live & ~found
                found |= _passing(writer, operand, binding, cards, untried, known)
        return found
    result = writer.f.variable(writer.mask(0))
    parts = _fixed_parts(writer, test, binding)
    if parts is None:
        with bits.each(live) as card:
            writer.variables[binding] = Card(card, cards.homes)
            result.set(result.get() | writer.value(test).choose(writer.storage.single(card), 0))
        return result.get()
    risky = any(writer.hazards.can_stop(part) and t.outline(part) not in known for part in parts)
    with writer.f.when(live.ne(0) if risky else writer.f.constant(1, 1)):
        values = {
            part: known[key] if (key := t.outline(part)) in known else _fixed(writer, part) for part in parts
        }
        result.set(live & _leaf_mask(writer, test, values))
    return result.get()


def _leaf_mask(writer: Writer, test: t.Expr, values: dict[t.Expr, Value]) -> Value:
    if test in values:
        return values[test].choose(writer.mask(-1), 0)
    if isinstance(test, t.Quantifier):
        return values[test.collection]
    assert isinstance(test, t.Compare)
    signed = t.terms(test.left) + t.terms(test.right, -1)
    sign, varying = next(term for term in signed if term[1] not in values)
    # With all else moved to the other side, the test reads: varying OPERATOR bound.
    bound = signed_sum(writer.f, [(-sign * own, values[term]) for own, term in signed if term in values])
    operator = test.operator if sign > 0 else _MIRRORED[test.operator]
    if isinstance(varying, t.Score | t.Printed):
        at_least = (
            writer.points(varying.points).at_least
            if isinstance(varying, t.Score)
            else partial(names.cards_from, writer.layout, varying.key)
        )
        if operator not in ("==", "!="):
            reaching = at_least(bound + (operator in (">", "<=")))
            return reaching if operator[0] == ">" else ~reaching
        equal = at_least(bound) ^ at_least(bound + 1)
    elif isinstance(varying, t.Attribute):
        equal = names.cards_with(writer.layout, varying.key, writer.value(varying.key), bound)
    else:
        is_card = bound < writer.layout.deck
        equal = is_card.choose(writer.storage.single(is_card.choose(bound, 0)), 0)
    return equal if operator == "==" else ~equal


def _leaves(test: t.Expr, binding: t.Binding) -> Iterator[t.Expr]:
    if isinstance(test, t.Logic | t.Not) and t.uses(test, binding):
        for operand in test.operands if isinstance(test, t.Logic) else [test.operand]:
            yield from _leaves(operand, binding)
    else:
        yield test
