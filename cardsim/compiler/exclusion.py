"""Proving that two statements of a choice never both give options, from what their tests demand."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from cardsim.analysis import Analysis
from cardsim.language import tree as t

_HOLDS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Demand(NamedTuple):
    """That comparing some value with a constant has a certain outcome."""

    subject: Hashable
    operator: str
    constant: int
    outcome: bool = True

    def allows(self, value: int) -> bool:
        return bool(_HOLDS[self.operator](value, self.constant)) == self.outcome


def demands(facts: Analysis, test: t.Expr, outcome: bool = True) -> Iterator[Demand]:
    """What follows if a test, which takes no chance, has this outcome."""
    match test:
        case t.Not():
            yield from demands(facts, test.operand, not outcome)
        case t.Logic() if outcome == (test.operator == "and"):
            for operand in test.operands:
                yield from demands(facts, operand, outcome)
        case t.Compare(right=t.Number(value=number)):
            yield Demand(_subject(test.left), test.operator, number, outcome)
        case t.Compare(right=t.Name(value=name)):
            yield Demand(_subject(test.left), test.operator, facts.places.name_numbers[name], outcome)
        case _:
            yield Demand(_subject(test), "!=", 0, outcome)


def has_members(collection: t.Expr) -> Demand:
    return Demand((t.Size, _subject(collection)), ">", 0)


def contradict(ones: Iterable[Demand], others: Iterable[Demand]) -> bool:
    def can_both_hold(one: Demand, other: Demand) -> bool:
        nearby = (demand.constant + step for demand in (one, other) for step in (-1, 0, 1))
        return one.subject != other.subject or any(one.allows(x) and other.allows(x) for x in nearby)

    return not all(can_both_hold(*pair) for pair in product(ones, others))


def _subject(expr: t.Expr) -> Hashable:
    if isinstance(expr, t.Size):
        return t.Size, _subject(expr.collection)
    return t.outline(expr, expr.binding if isinstance(expr, t.Loop) else None)
