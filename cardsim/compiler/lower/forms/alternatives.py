"""Values that are chosen by tests, or worked out with a variable."""

from __future__ import annotations

from typing import Any

from cardsim.compiler.lower.values import Card
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.compiler.storage import Pile
from cardsim.jit.ir import Value
from cardsim.language import tree as t


@lowers(t.Select)
def select(writer: Writer, node: t.Select) -> Value | Card | Pile:
    def number(expr: t.Expr) -> Value:
        value: Any = writer.evaluate(expr)
        return value.number if isinstance(value, Card | Pile) else value

    result = writer.f.variable(0, 1 if node.type is t.Type.BOOL else 64)
    with writer.f.block() as chosen:
        for test, value in zip(node.tests, node.values, strict=False):
            with writer.f.when(writer.value(test)):
                result.set(number(value))
                writer.f.goto(chosen)
        result.set(number(node.values[-1]))
    if node.type is t.Type.PILE:
        return Pile(result.get(), writer.layout.family(node))
    return Card(result.get()) if node.type is t.Type.CARD else result.get()


@lowers(t.LetValue)
def let_value(writer: Writer, node: t.LetValue, lasting: bool = False) -> object:
    writer.variables.bind(node, writer.evaluate(node.value, lasting=lasting))
    return writer.evaluate(node.body, lasting=lasting)
