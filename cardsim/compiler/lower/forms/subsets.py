"""Filtering subsets by a test that caps their sum, without looking at those that must pass the cap."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.compiler.legality import conjuncts
from cardsim.compiler.lower.points import has_thresholds
from cardsim.compiler.lower.values import Counted, MaskSubsets, Members, signed_sum
from cardsim.compiler.lower.writer import Writer
from cardsim.jit.ir import Value
from cardsim.language import tree as t

_NO_CAP = 2**62


class Cap(NamedTuple):
    """A subset passes only if its `total` is at most the sum of the `terms`."""

    total: t.Total
    terms: list[tuple[int, t.Expr]]


def cap_of(writer: Writer, node: t.Filter) -> Cap | None:
    """Only if nothing that is evaluated for a subset above the cap can matter, but for the cap itself."""
    for test in conjuncts(node.body):
        if isinstance(test, t.Compare) and test.left.type is t.Type.INT and (cap := _cap(writer, node, test)):
            return cap
        if not writer.hazards.is_total(test):
            break
    return None


def filtered(writer: Writer, node: t.Filter, subsets: MaskSubsets, cap: Cap) -> Members:
    f, points, most = writer.f, writer.points(cap.total.points), writer.f.variable(_NO_CAP)
    # A fault in the cap must wait for a subset whose test gets that far.
    with f.block() as unknown, writer.exits.caught(unknown):
        most.set(signed_sum(f, [(sign, writer.value(term)) for sign, term in cap.terms]))
    cards = subsets.mask
    if has_thresholds(writer.layout.maps[writer.layout.family(cap.total.points)]):
        cards &= ~points.at_least(most.get() + 1)
    passing, kept = writer.buffer(writer.facts.bounds.size(node) + 1, cards.bits), f.variable(0)
    passed_over = f.variable(0, cards.bits)
    with f.forever() as done:
        subset: Value = (passed_over.get() - cards) & cards
        f.goto_if(subset.eq(0), done)
        writer.variables.bind(node, subsets.cards.only(subset))
        passing[kept.get()] = subset
        # The subsets that come next add lower cards to this one, which cannot bring its sum down.
        is_over = points.total(subset) > most.get()
        passed_over.set(is_over.choose(subset | (subset - 1) & cards, subset))
        kept.add(writer.value(node.body).resized())
    return Counted(kept.get(), lambda place: subsets.cards.only(passing[place]))


def _cap(writer: Writer, node: t.Filter, test: t.Compare) -> Cap | None:
    terms = t.terms(test.left) + t.terms(test.right, -1)
    match [(sign, term) for sign, term in terms if t.uses(term, node.binding)]:
        case [(sign, t.Total(operator="sum", cards=t.Var(), points=points) as total)]:
            others = [(-sign * own, term) for own, term in terms if term is not total]
        case _:
            return None
    is_capped = test.operator == "==" or test.operator[0] == ("<" if sign > 0 else ">")
    is_rising = writer.facts.bounds.scores(points).low >= 0 and not t.uses(points, node.binding)
    is_plain = not (writer.facts.effects.draws(test) or writer.hazards.is_priced(test))
    return (
        Cap(total, others)
        if is_capped and is_rising and is_plain and writer.hazards.is_total(total)
        else None
    )
