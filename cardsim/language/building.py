"""The small trees that the checker and staging make by themselves, and questions about them."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.errors import Position
from cardsim.language import tree as t


def constant(at: Position, value: int) -> t.Expr:
    return t.Number(at, t.Type.INT, value)


def any_of(at: Position, tests: Sequence[t.Expr]) -> t.Expr:
    return t.Logic(at, t.Type.BOOL, "or", tuple(tests)) if tests[1:] else tests[0]


def current_player(at: Position) -> t.Expr:
    return t.Turn(at, t.Type.PLAYER, "current")


def is_current_player(node: t.Node | None) -> bool:
    return isinstance(node, t.Turn) and node.type is t.Type.PLAYER and node.which == "current"


def first_draw(value: t.Expr) -> t.Node | None:
    """The first part that takes a random number. The gaps that errors leave have no facts."""
    parts = (node for node in t.walk(value) if type(node) is not t.Expr)
    return next((node for node in parts if "chance" in node.facts.reads), None)
