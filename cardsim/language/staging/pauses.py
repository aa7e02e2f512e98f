"""Where statements stop for the blocks that stand in them."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.language import tree as t
from cardsim.language.surface import Nested


class Pausing(NamedTuple):
    """The nested blocks are numbered from 1 in written order, so those of a statement form a range."""

    first: int
    last: int
    resumes: bool  # whether play can come back from one of them
    is_certain: bool  # whether one of them is always reached


class Pauses:
    def __init__(self) -> None:
        self._found: dict[t.Node, Pausing | None] = {}
        self._count = 0

    def of(self, statement: t.Node) -> Pausing | None:
        """Ask of a whole statement before any of its parts."""
        if statement not in self._found:
            self._found[statement] = self._find(statement)
        return self._found[statement]

    def _find(self, statement: t.Node) -> Pausing | None:
        if isinstance(statement, Nested):
            self._count += 1
            return Pausing(self._count, self._count, not isinstance(statement.block, t.Leave), True)
        parts = (child for child in t.children(statement) if isinstance(child, t.Stmt))
        if not (inner := [found for part in parts if (found := self.of(part))]):
            return None
        is_certain = isinstance(statement, t.Do | t.Let) and any(one.is_certain for one in inner)
        return Pausing(inner[0].first, inner[-1].last, any(one.resumes for one in inner), is_certain)


def holds_decision(statement: t.Node) -> bool:
    """Whether play can stop in it for a decision, and then go on."""
    if isinstance(statement, Nested):
        return not isinstance(statement.block, t.Leave)
    return any(holds_decision(child) for child in t.children(statement) if isinstance(child, t.Stmt))
