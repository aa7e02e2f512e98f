"""Forms that give a number or a test."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, cast

from cardsim.errors import Position
from cardsim.language import tree
from cardsim.language.arithmetic import calculate
from cardsim.language.checker import advice
from cardsim.language.checker.core import Checker, as_name
from cardsim.language.findings import Mistake
from cardsim.language.syntax import Form, Item, sketch
from cardsim.language.templates import expression_form
from cardsim.language.tree import Cell, Expr, Type

_COMPARABLE = (Type.INT, Type.STR, Type.CARD, Type.PLAYER, Type.TEAM)


@expression_form("(+|* NUMBER NUMBER ...)", "(-|//|%|^ NUMBER NUMBER)", "(tri|fib NUMBER)")
def arithmetic(checker: Checker, form: Form, *operands: Expr) -> Expr:
    values = [operand.value for operand in operands if isinstance(operand, tree.Number)]
    if len(values) == len(operands):
        with suppress(ArithmeticError):  # a fault only if play comes this way
            return tree.Number(form.position, Type.INT, calculate(form.head, values))
    return tree.Arithmetic(form.position, Type.INT, cast(Any, form.head), operands)


@expression_form("(random NUMBER .. NUMBER)")
def random(checker: Checker, form: Form, low: Expr, high: Expr) -> Expr:
    return tree.Random(form.position, Type.INT, low, high)


@expression_form("(size COLLECTION)")
def size(checker: Checker, form: Form, collection: Item) -> Expr:
    return tree.Size(form.position, Type.INT, checker.collection(collection, "size"))


@expression_form("(score CARD using MAP)")
def score(checker: Checker, form: Form, card: Expr, points: Cell) -> Expr:
    return tree.Score(form.position, Type.INT, card, points)


@expression_form("(sum|scoremax|scoremin CARDS using MAP)")
def total(checker: Checker, form: Form, cards: Expr, points: Cell) -> Expr:
    return tree.Total(form.position, Type.INT, cast(Any, form.head.removeprefix("score")), cards, points)


@expression_form("(pid PLAYER)", "(tid TEAM)")
def number_of(checker: Checker, form: Form, who: Expr) -> Expr:
    return tree.NumberOf(form.position, Type.INT, who, checker.dialect.base)


@expression_form("(<|<=|>|>= NUMBER NUMBER)")
def order(checker: Checker, form: Form, left: Expr, right: Expr) -> Expr:
    return tree.Compare(form.position, Type.BOOL, cast(Any, form.head), left, right)


@expression_form("(==|!= VALUE VALUE)")
def equality(checker: Checker, form: Form, first: Item, second: Item) -> Expr:
    sides = []
    for item in (first, second):
        with checker.recovering():
            sides.append(checker.expression(item))
    if len(sides) < 2:
        return Expr(form.position, Type.BOOL)
    return compared(form.head, form.position, form.head, (first, sides[0]), (second, sides[1]))


def compared(
    user: str, at: Position, operator: str, one: tuple[Item, Expr], other: tuple[Item, Expr]
) -> Expr:
    """Two values, each with the item that gave it, tested for being equal or not."""
    first, second = one[0], other[0]
    left, right = _as_name(*one, other[1]), _as_name(*other, one[1])
    if left.type is not right.type:
        raise Mistake(
            at,
            f"{user} compares two of a kind, but {sketch(first)} is {left.type.value} "
            f"and {sketch(second)} is {right.type.value}"
            + (advice.conversion(left.type, right.type) or advice.conversion(right.type, left.type)),
        )
    if left.type not in _COMPARABLE:
        message = f"{user} compares numbers, names, cards, players or teams"
        raise Mistake(at, f"{message}, but {sketch(first)} is {left.type.value}")
    return tree.Compare(at, Type.BOOL, cast(Any, operator), left, right)


def _as_name(item: Item, value: Expr, other: Expr) -> Expr:
    """Digits that are compared with a name are a name, as in (== (cardatt RANK 'C) 7)."""
    return as_name(item, value) if other.type is Type.STR else value


@expression_form("(and|or TEST ...)")
def logic(checker: Checker, form: Form, *tests: Expr) -> Expr:
    return tree.Logic(form.position, Type.BOOL, cast(Any, form.head), tests) if tests[1:] else tests[0]


@expression_form("(not TEST)")
def negation(checker: Checker, form: Form, test: Expr) -> Expr:
    return tree.Not(form.position, Type.BOOL, test)
