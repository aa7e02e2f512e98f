"""Proving that it makes no difference to a statement's trial which members its forks take.

Each member then leads to as many options, costs as many steps and meets the same faults as any other, so
one trial stands for them all. The proof follows everything that can vary with the members.
"""

from __future__ import annotations

from cardsim.analysis import Analysis
from cardsim.analysis.effects import Resource
from cardsim.analysis.places import Place
from cardsim.compiler import headroom
from cardsim.compiler.hazards import Hazards
from cardsim.compiler.legality import has_fork
from cardsim.language import tree as t


class _Matters(Exception):
    pass


def must_be_small(statement: t.Stmt, facts: Analysis, hazards: Hazards) -> set[Place] | None:
    """The cells that must hold small numbers for the members to be interchangeable; None if none will do."""
    if _Trial(facts, hazards, can_overflow=True).is_alike(statement):
        return set()
    cells = headroom.cells_to_watch(statement, facts)
    return cells if cells and _Trial(facts, hazards, can_overflow=False).is_alike(statement) else None


class _Trial:
    def __init__(self, facts: Analysis, hazards: Hazards, *, can_overflow: bool) -> None:
        self._facts, self._hazards, self._can_overflow = facts, hazards, can_overflow
        self._varying: set[Resource] = {"chance"}  # for a pile, its cards or their order
        self._resized: set[Resource] = set()  # piles whose size varies too
        self._from_one_pile: set[t.Binding] = set()  # cards that vary, but whose home does not

    def is_alike(self, statement: t.Stmt) -> bool:
        try:
            self._run(statement, acted=False)
        except _Matters:
            return False
        return True

    def _run(self, node: t.Stmt, acted: bool) -> bool:
        """Give whether the path has surely acted after it."""
        if isinstance(node, t.Do):
            for statement in node.body:
                acted = self._run(statement, acted)
            return acted
        if isinstance(node, t.Action):
            self._act(node, acted)
            return acted or node.always_acts
        if not isinstance(node, t.Let | t.Guard | t.Fork | t.ForEach | t.Repeat | t.While):
            raise t.UnknownNode(node, "what the flow is")
        head = next(t.children(node))
        assert isinstance(head, t.Expr)
        if isinstance(node, t.Let):
            self._evaluate(head)
            self._varying |= {node.binding} if self._varies(head) else set()
            return self._run(node.body, acted)
        if self._size_varies(head):
            self._run_blindly(node, acted)
            return acted
        if isinstance(node, t.Fork) or (isinstance(node, t.ForEach) and self._varies(head)):
            self._varying.add(node.binding)
            if self._is_one_pile(t.unfiltered(head)):
                self._from_one_pile.add(node.binding)
        known = len(self._varying), len(self._resized)
        self._run(node.body, acted)
        if isinstance(node, t.Guard | t.Fork) or known == (len(self._varying), len(self._resized)):
            return acted
        return self._run(node, acted)  # a later round sees what an earlier one did

    def _act(self, action: t.Action, acted: bool) -> None:
        written = self._facts.effects.writes(action)
        if not self._varies(action) and self._varying.isdisjoint(written):
            return
        if self._keeps_sizes_alike(action):
            self._varying |= written
        else:
            self._run_blindly(action, acted or action.always_acts)

    def _keeps_sizes_alike(self, action: t.Action) -> bool:
        """Whether it always takes as many cards from the same pile. Where they go may vary."""
        if not isinstance(action, t.Move | t.MoveAll) or not isinstance(action.to.at, str):
            return False
        match action.card if isinstance(action, t.Move) else action.source:
            case t.CardAt(cards=pile, at=str()) if self._is_one_pile(pile) and not self._size_varies(pile):
                pass
            case t.Var() as card if card.binding in self._from_one_pile:
                if not self._facts.provenance.is_fresh(card):
                    return False
            case _:
                return False
        self._evaluate(action.to.cards)
        if not self._is_one_pile(action.to.cards):
            self._resized |= self._facts.places.of(action.to.cards)
        return True

    def _run_blindly(self, node: t.Stmt, acted: bool) -> None:
        """Nothing is known of what it does, so it must not be able to matter."""
        if not acted or has_fork(node) or self._can_stop(node):
            raise _Matters
        self._varying |= self._facts.effects.writes(node)
        self._resized |= self._facts.effects.writes(node)

    def _can_stop(self, node: t.Node) -> bool:
        if self._can_overflow:
            return self._hazards.can_stop(node)
        return headroom.can_still_stop(node, self._facts, self._hazards)

    def _evaluate(self, expr: t.Expr) -> None:
        # Only the naming of a pile or a cell can go wrong, whatever it holds.
        parts = t.children(expr) if isinstance(expr, t.Pile | t.Cell) else [expr]
        if self._hazards.can_stop(expr) and any(map(self._varies, parts)):
            raise _Matters

    def _varies(self, node: t.Node) -> bool:
        if isinstance(node, t.Size):
            return self._size_varies(node.collection)
        if isinstance(node, t.Var) and node.binding in self._varying:
            return True
        reads = self._facts.effects.own(node.facts.reads)
        return not self._varying.isdisjoint(reads) or any(map(self._varies, t.children(node)))

    def _size_varies(self, expr: t.Expr) -> bool:
        """For anything but a pile, whether it varies at all."""
        if self._is_one_pile(expr):
            return not self._resized.isdisjoint(self._facts.places.of(expr))
        return self._varies(expr)

    def _is_one_pile(self, expr: t.Expr) -> bool:
        return (
            isinstance(expr, t.Pile) and expr.kind != "mem" and not any(map(self._varies, t.children(expr)))
        )
