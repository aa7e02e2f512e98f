"""Values that are chosen by tests, or worked out with a variable."""

from __future__ import annotations

from cardsim.compiler.lower.values import Card, number_of
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.compiler.storage import Pile
from cardsim.jit.ir import Value
from cardsim.language import tree as t


@lowers(t.Select)
def select(writer: Writer, node: t.Select) -> Value | Card | Pile:
    result = writer.f.variable(0, 1 if node.type is t.Type.BOOL else 64)
    with writer.f.block() as chosen:
        for test, value in zip(node.tests, node.values, strict=False):
            with writer.f.when(writer.value(test)):
                result.set(number_of(writer.evaluate(value)))
                writer.f.goto(chosen)
        result.set(number_of(writer.evaluate(node.values[-1])))
    if node.type is t.Type.PILE:
        return Pile(result.get(), writer.layout.family(node))
    return Card(result.get()) if node.type is t.Type.CARD else result.get()


@lowers(t.LetValue)
def let_value(writer: Writer, node: t.LetValue, lasting: bool = False) -> object:
    writer.variables.bind(node, writer.evaluate(node.value, lasting=lasting))
    return writer.evaluate(node.body, lasting=lasting)
