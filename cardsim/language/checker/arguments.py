"""Evaluating a value once, for several uses: the arguments of named rules, and the like."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TypeVar

from cardsim.language import tree as t
from cardsim.language.building import first_draw, is_current_player
from cardsim.language.checker.current import as_current
from cardsim.language.copying import copied, with_children
from cardsim.language.findings import Mistake
from cardsim.language.tree import Binding, Expr, Stmt, Type

_Node = TypeVar("_Node", bound=t.Node)


@dataclass
class Arguments:
    """`hold` each value, build the body from copies of what that gives, and then wrap the body.

    A value is written out in place wherever that means the same, so that named rules cost nothing in play.
    """

    keeps_turn: bool  # nothing in the body changes whose turn it is
    is_for_value: bool  # so the body changes nothing at all
    _bound: list[tuple[Expr, Binding]] = field(default_factory=list)

    def hold(self, value: Expr, name: str = "") -> Expr:
        if isinstance(value := as_cell(value), t.Cell):
            owner = value.owner and self.hold(value.owner, name)
            return replace(value, owner=owner, key=self._part(value.key, name))
        if isinstance(value, t.Pile):
            owner, key = value.owner and self.hold(value.owner, name), self._part(value.name, name)
            return replace(value, owner=owner, name=key, index=value.index and self._part(value.index, name))
        return value if self._is_steady(value) else self._bind(value, name)

    def around_statement(self, body: Stmt, labels: dict[Stmt, str] | None = None) -> Stmt:
        for value, binding in reversed(self._bound):
            if labels is not None and is_current_player(value):
                body = as_current(t.Var(value.position, value.type, binding), body, labels)
            if labels is not None and (made := _in_place(value, binding, body)):
                if body in labels:
                    labels[made] = labels.pop(body)
                body = made
            else:
                body = t.Let(body.position, value, binding, body)
        return body

    def around_value(self, body: Expr) -> Expr:
        for value, binding in reversed(self._bound):
            body = _in_place(value, binding, body) or let_value(value, binding, body)
        return body

    def _part(self, value: Expr, name: str) -> Expr:
        """A part of an address. If it is a cell, that is read now."""
        is_read_now = isinstance(value, t.Cell) and not self.is_for_value
        return self._bind(value, name) if is_read_now else self.hold(value, name)

    def _bind(self, value: Expr, name: str) -> Expr:
        self._bound.append((value, Binding(name, value.type)))
        return t.Var(value.position, value.type, self._bound[-1][1])

    def _is_steady(self, value: Expr) -> bool:
        """Whether it is cheap, cannot fault, and is the same throughout the body."""
        match value:
            case t.Number() | t.Name() | t.Names() | t.Var() | t.Everyone(others=False):
                return True
            case t.Turn() | t.Everyone():
                return self.keeps_turn
            case t.Range(low=t.Number(), high=t.Number()) | t.Numbered(number=t.Number()):
                return True
            case t.TeamOf():
                return self._is_steady(value.player)
            case t.Attribute() | t.Printed():
                return self._is_steady(value.key) and self._is_steady(value.card)
        return False


def _in_place(value: Expr, binding: Binding, body: _Node) -> _Node | None:
    """The body with these cards written out, if it reads them once and before anything else."""
    if value.type not in t.CARD_OR_CARDS or not (first := _read_first(body)):
        return None
    if any(t.uses(part, binding) for part in t.children(body) if part is not first):
        return None
    made = (
        value if isinstance(first, t.Var) and first.binding is binding else _in_place(value, binding, first)
    )
    return with_children(body, {first: made}) if made else None


def _read_first(node: t.Node) -> Expr | None:
    match node:
        case t.Loop() | t.Size():
            return node.collection
        case t.Attribute(key=t.Name()) | t.Printed(key=t.Name()):
            return node.card
        case t.Compare():
            return node.left
    return None


def as_cell(value: Expr) -> Expr:
    """An `if` among cells of one kind of owner is the cell whose owner and name it chooses."""
    if not isinstance(value, t.Select) or first_draw(value):
        return value
    cells = [cell for one in value.values if isinstance(cell := as_cell(one), t.Cell)]
    kinds = {cell.owner and cell.owner.type for cell in cells}
    if len(cells) < len(value.values) or len(kinds) > 1:
        return value
    owners = tuple(cell.owner for cell in cells if cell.owner)
    owner = copied(replace(value, type=owners[0].type, values=owners)) if owners else None
    return t.Cell(
        value.position, value.type, owner, replace(value, type=Type.STR, values=tuple(c.key for c in cells))
    )


def let_value(value: Expr, binding: Binding, body: Expr) -> Expr:
    """A cell, a pile or a place in one stays that, if only one of its parts needs the variable."""
    if isinstance(body, t.Cell | t.Pile | t.CardAt):
        users = [part for part in t.children(body) if isinstance(part, Expr) and t.uses(part, binding)]
        if len(users) == 1:
            return with_children(body, {users[0]: let_value(value, binding, users[0])})
        if not first_draw(value):  # then it may as well be worked out for each part, or for none
            return copied(body, {binding: lambda _: copied(value)})
    if body.type is Type.MAP:
        raise Mistake(body.position, "this point map's owner or name must be worked out in it, just once")
    if isinstance(body, t.Var) and body.binding is binding:
        return value
    return t.LetValue(body.position, body.type, value, binding, body)
