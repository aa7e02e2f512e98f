"""Naming a player as the current one wherever that is so. Only then does its own hand count as seen."""

from __future__ import annotations

from typing import Any, TypeVar

from cardsim.language import tree as t
from cardsim.language.building import current_player
from cardsim.language.copying import Copier, Meanings

_Node = TypeVar("_Node", bound=t.Node)


def as_current(player: t.Expr, node: _Node, labels: dict[t.Stmt, str]) -> _Node:
    """The player must be fixed, and be the current one when the node begins."""
    if any(isinstance(inner, t.Cycle) for inner in t.walk(node)):
        return node
    made: _Node = _Naming(player, labels).copy(node, {})
    return made


class _Naming(Copier):
    def __init__(self, player: t.Expr, labels: dict[t.Stmt, str]) -> None:
        super().__init__(labels)
        self._player, self._is_current = t.outline(player), True

    def copy(self, node: Any, meanings: Meanings) -> Any:
        if self._is_current and isinstance(node, t.Var | t.Numbered) and t.outline(node) == self._player:
            return current_player(node.position)
        before, self._is_current = self._is_current, self._is_current and not isinstance(node, t.Compound)
        made = super().copy(node, meanings)
        self._is_current = before
        return made
