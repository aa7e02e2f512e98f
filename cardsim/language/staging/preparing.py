"""Putting the loops and variables around a decision in the shape in which they can be kept.

A loop becomes a `while` with a counter. A value that only depends on other values is taken apart, so that
those are kept and it is worked out again. A card's cost then follows the card through a redeal. So does a
sum over a hand, if no card moves meanwhile.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from cardsim.errors import Position
from cardsim.language import tree as t
from cardsim.language.building import first_draw
from cardsim.language.copying import Copier, with_children
from cardsim.language.staging.pauses import holds_decision
from cardsim.language.tree import Type

_SINGLE = (*t.SCALARS, Type.CARD)
_MOST_PARTS = 12  # each is a further `let`
_Regrouping = t.Partition | t.Subsets | t.Tuples | t.Runs


class Preparer(Copier):
    def __init__(self, labels: dict[t.Stmt, str]) -> None:
        super().__init__(labels)
        self.recomputed: set[t.Binding] = set()  # variables that need no slot
        self.of_loops: set[t.Binding] = set()  # their members and counts, and the parts of those
        self.counters: dict[t.Binding, t.Slot] = {}  # of loops, by the variable for their members or count

    def finish(self, node: Any) -> Any:
        if not (isinstance(node, t.Let | t.Repeat | t.ForEach) and holds_decision(node)):
            return node
        if isinstance(node, t.Let):
            return self._let(node)
        return self._repeat(node) if isinstance(node, t.Repeat) else self._for_each(node)

    def _let(self, let: t.Let) -> t.Stmt:
        sets_maps = any(isinstance(node, t.SetMap) for node in t.walk(let.body))
        parts: list[tuple[t.Expr, t.Binding]] = []

        def part(expr: t.Expr) -> t.Expr:
            parts.append((expr, t.Binding(let.binding.name, expr.type)))
            return t.Var(expr.position, expr.type, parts[-1][1])

        def without_turn(node: Any) -> Any:
            if isinstance(node, t.Turn):
                return part(node)
            return with_children(node, {child: without_turn(child) for child in t.children(node)})

        def spread(expr: t.Expr) -> t.Expr:
            if isinstance(expr, _Regrouping) and _is_timeless(expr, sets_maps):
                cards = {expr.cards: part(_as_they_are(expr.cards))}
                return with_children(expr, {one: cards.get(one) or spread(one) for one in _operands(expr)})
            if _is_timeless(expr, sets_maps):
                return with_children(expr, {child: spread(child) for child in _operands(expr)})
            return without_turn(expr) if _reads_faces_at_rest(expr, let.body) else part(expr)

        if not (_is_timeless(let.value, sets_maps) or _reads_faces_at_rest(let.value, let.body)):
            return let
        result = replace(let, value=spread(let.value))
        if len(parts) > _MOST_PARTS:
            return let
        self.recomputed.add(let.binding)
        for value, binding in reversed(parts):
            result = t.Let(let.position, value, binding, result)
        return result

    def _repeat(self, loop: t.Repeat) -> t.Stmt:
        at, count = loop.position, t.Binding("", Type.INT)
        return self._counted(at, loop.count, count, t.Var(at, Type.INT, count), None, loop.body)

    def _for_each(self, loop: t.ForEach) -> t.Stmt:
        at, source = loop.position, _as_they_are(loop.collection)
        members = t.Binding(loop.binding.name, source.type)
        size = t.Size(at, Type.INT, t.Var(at, source.type, members))
        return self._counted(at, source, members, size, loop.binding, loop.body)

    def _counted(
        self,
        at: Position,
        head: t.Expr,
        held: t.Binding,
        count: t.Expr,
        member: t.Binding | None,
        body: t.Stmt,
    ) -> t.Stmt:
        counter = self.counters[held] = t.Slot("", Type.INT, is_counter=True)

        def done() -> t.Expr:
            return t.Kept(at, Type.INT, counter)

        more = t.Arithmetic(at, Type.INT, "+", (done(), t.Number(at, Type.INT, 1)))
        body = t.Do(at, (t.Keep(at, more, counter), body))
        if member:
            kind = t.CardAt if member.type is Type.CARD else t.GroupAt
            body = t.Let(at, kind(at, member.type, t.Var(at, held.type, held), done()), member, body)
        loop = t.While(at, t.Compare(at, Type.BOOL, "<", done(), count), body)
        result = inner = self._let(t.Let(at, head, held, t.Do(at, (loop, t.Release(at, counter)))))
        while isinstance(inner, t.Let):
            self.of_loops.add(inner.binding)
            inner = inner.body
        self.of_loops.update(filter(None, [member]))
        return result


def _as_they_are(collection: t.Expr) -> t.Expr:
    """A variable for a pile would follow its changes."""
    if collection.type is not Type.PILE:
        return collection
    at = collection.position
    return t.Combine(at, Type.CARDS, "union", t.GroupList(at, Type.GROUPS, (collection,)))


def _is_timeless(expr: t.Expr, sets_maps: bool) -> bool:
    """Whether the same operands always give the same value."""
    match expr:
        case t.Var():
            return expr.type in (*_SINGLE, Type.PILE)
        case t.Pile():
            return True
        case t.Cell():
            return expr.type is Type.MAP
        case t.Partition() | t.Subsets():  # of the cards as they were
            return True
        case t.Score() | t.Tuples() | t.Runs():
            return not sets_maps
        case t.Compare():  # its sums are exact only in place
            return not any(map(t.is_sum, _operands(expr)))
        case t.Logic() | t.Select() | t.LetValue():  # not all operands are always evaluated
            return False
    return not expr.facts.reads and all(operand.type in _SINGLE for operand in _operands(expr))


def _reads_faces_at_rest(expr: t.Expr, body: t.Stmt) -> bool:
    """Whether it looks at cards, and nothing in the body can change it but by changing the turn."""
    nodes = list(t.walk(expr))
    if expr.type is Type.CARD or not any(
        isinstance(one, t.Faces) for node in nodes for one in node.facts.shows
    ):
        return False
    if first_draw(expr) or any(isinstance(node, t.Everyone) and node.others for node in nodes):
        return False
    cells = [node for node in nodes if isinstance(node, t.Cell)]
    for written in (one for node in t.walk(body) for one in node.facts.writes):
        if isinstance(written, t.Cell):
            if any(_may_be_one(written, cell) for cell in cells):
                return False
        elif not isinstance(written, str | t.Slot):
            return False
    return True


def _may_be_one(cell: t.Cell, other: t.Cell) -> bool:
    names = [one.key.value for one in (cell, other) if isinstance(one.key, t.Name)]
    return cell.type is other.type and len(set(names)) < 2


def _operands(expr: t.Expr) -> list[t.Expr]:
    return [child for child in t.children(expr) if isinstance(child, t.Expr)]
