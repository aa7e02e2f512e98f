"""Ruling out overflow ahead of a statement, by one test that the numbers it works on are small."""

from __future__ import annotations

from cardsim.analysis import Analysis
from cardsim.analysis.places import Place
from cardsim.compiler.hazards import Hazards
from cardsim.language import tree as t
from cardsim.language.limits import INT_MAX

SMALL = 2**16  # a number is small from -SMALL up to SMALL - 1


def cells_to_watch(statement: t.Stmt, facts: Analysis) -> set[Place] | None:
    """Cells such that no sum that the statement stores can overflow, if they all start small."""
    cells: set[Place] = set()
    most = SMALL  # in any of them, on either side of 0

    def magnitude(number: t.Expr) -> int:
        if isinstance(number, t.Cell):
            cells.update(facts.places.of(number))
            return most
        if t.is_sum(number):
            return sum(magnitude(term) for _, term in t.terms(number))
        return max(map(abs, facts.bounds.span(number)))

    for node in t.walk(statement):
        if isinstance(node, t.ForEach | t.Repeat | t.While):
            if any(map(_stored, t.walk(node))):
                return None
        elif stored := _stored(node):
            most = max(most, sum(map(magnitude, stored)))
    return cells if most <= INT_MAX else None


def can_still_stop(node: t.Node, facts: Analysis, hazards: Hazards) -> bool:
    """Whether part of a statement can stop the game even while its watched cells are small."""
    if isinstance(node, t.Increase | t.SetCell) and (stored := _stored(node)):
        terms = (term for number in stored for _, term in t.terms(number))
        return any(map(hazards.can_stop, (node.cell, *terms)))
    if isinstance(node, t.Plain):
        return hazards.can_stop(node)
    return bool(facts.steps.price(node)) or any(
        can_still_stop(one, facts, hazards) for one in t.children(node)
    )


def _stored(node: t.Node) -> list[t.Expr]:
    """The numbers whose sum or difference an action puts in a cell."""
    if isinstance(node, t.Increase):
        return [node.cell, node.amount]
    return [node.value] if isinstance(node, t.SetCell) and node.cell.type is t.Type.INT else []
