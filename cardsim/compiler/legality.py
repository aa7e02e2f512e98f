"""Finding out whether a path is an option without running it.

Its statements are reduced to checks, which change nothing, yet fork, act and stop exactly as the
statements would. That can be done when nothing that matters reads what an earlier action wrote.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace

from cardsim.analysis import Analysis
from cardsim.analysis.effects import Resource
from cardsim.analysis.places import Place
from cardsim.compiler.hazards import Hazards, outline
from cardsim.language import tree as t
from cardsim.language.limits import Cause


@t.node
class Evaluate(t.Stmt):
    """Evaluate an expression for its faults alone."""

    expr: t.Expr

    def declare(self) -> t.Facts:
        return t.Facts()


@t.node
class NeedCard(t.Stmt):
    card: t.Expr

    def declare(self) -> t.Facts:
        return t.Facts(faults={Cause.NO_CARD: t.Missing(self.card)})


@t.node
class NeedRoom(t.Stmt):
    """Stop if this `mem` pile is full."""

    pile: t.Expr

    def declare(self) -> t.Facts:
        return t.Facts(faults={Cause.REMEMBERED: t.always})


@t.node
class NeedNoOverflow(t.Stmt):
    """Stop where an Increase with these fields would."""

    cell: t.Cell
    sign: int
    amount: t.Expr

    def declare(self) -> t.Facts:
        return t.Facts(faults={Cause.OVERFLOW: t.always})


class _NeedsTrial(Exception):
    pass


def as_checks(
    statements: Sequence[t.Stmt], facts: Analysis, hazards: Hazards, *, acted: bool
) -> list[t.Stmt] | None:
    """The statements with each action replaced by its checks, and by a Pass where that decides an option."""
    try:
        return _Reducer(facts, hazards).sequence(statements, acted)
    except _NeedsTrial:
        return None


def has_fork(statement: t.Node) -> bool:
    if isinstance(statement, t.Fork):
        return True
    return any(has_fork(child) for child in t.children(statement) if isinstance(child, t.Stmt))


def surely_acts(statement: t.Stmt) -> bool:
    if isinstance(statement, t.Do):
        return any(map(surely_acts, statement.body))
    return surely_acts(statement.body) if isinstance(statement, t.Let) else statement.always_acts


def flattened(statements: Sequence[t.Stmt]) -> list[t.Stmt]:
    return [part for one in statements for part in (flattened(one.body) if isinstance(one, t.Do) else [one])]


def leading_guards(statement: t.Stmt) -> tuple[list[t.Expr], t.Stmt]:
    """The tests that must hold for a statement to do anything, and what it then does."""
    match flattened([statement]):
        case [t.Guard() as guard]:
            tests, body = leading_guards(guard.body)
            return [guard.test, *tests], body
        case [only]:
            return [], only
    return [], statement


class _Reducer:
    def __init__(self, facts: Analysis, hazards: Hazards) -> None:
        self._facts, self._hazards = facts, hazards
        self._written: set[Resource] = set()
        self._filled: dict[Hashable, frozenset[Place]] = {}  # piles that have just been given a card

    def sequence(self, statements: Sequence[t.Stmt], acted: bool) -> list[t.Stmt]:
        sure = [statement for statement in statements if surely_acts(statement) and not acted]
        steps = [step for statement in statements for step in self._statement(statement, acted or bool(sure))]
        return [t.Pass(sure[0].position), *steps] if sure else steps

    def _statement(self, node: t.Stmt, acted: bool) -> list[t.Stmt]:
        if isinstance(node, t.Do):
            return self.sequence(node.body, acted)
        if isinstance(node, t.Guard | t.Let | t.Fork | t.ForEach | t.Repeat):
            return self._enclosing(node, acted)
        steps = self._action(node, acted)
        self._note_writes(node)
        if isinstance(node, t.Move | t.Remember):
            self._filled[outline(node.to.cards)] = self._facts.places.of(node.to.cards)
        return steps

    def _enclosing(self, node: t.Guard | t.Let | t.Fork | t.ForEach | t.Repeat, acted: bool) -> list[t.Stmt]:
        head = next(t.children(node))
        assert isinstance(head, t.Expr)
        head_is_known, head_can_stop = self._is_unchanged(head), self._can_stop(head)
        self._note_writes(node if isinstance(node, t.ForEach | t.Repeat) else head)
        before = self._filled.copy()
        body = self.sequence([node.body], acted)
        self._filled = {pile: places for pile, places in self._filled.items() if pile in before}
        prices = self._facts.steps.prices
        if node in prices:
            raise _NeedsTrial  # a copy of a `repeat` would lose its price
        if body or isinstance(node, t.Fork) or (isinstance(node, t.ForEach) and node.binding in prices):
            if not head_is_known:
                raise _NeedsTrial
            return [replace(node, body=body[0] if len(body) == 1 else t.Do(node.position, tuple(body)))]
        if head_can_stop and not head_is_known:
            raise _NeedsTrial
        return [Evaluate(head.position, head)] if head_can_stop else []

    def _action(self, node: t.Stmt, acted: bool) -> list[t.Stmt]:
        if isinstance(node, t.Move | t.MoveAll | t.Remember) and not isinstance(node.to.at, str):
            raise _NeedsTrial
        # Within one action too, an unmade draw would change the next one.
        drawing = [part for part in t.children(node) if self._facts.effects.draws(part)]
        if len(drawing) > 1 or (drawing and isinstance(node, t.SetCell | t.SetMap)):
            self._written.add("chance")
        match node:
            case t.Move():
                return self._card(node.card, node) + self._faults(node.to.cards)
            case t.Remember():
                self._require(node.to.cards)
                return [*self._card(node.card, node), NeedRoom(node.position, node.to.cards)]
            case t.Forget(place=t.CardAt(at=str())):
                return self._card(node.place, node)
            case t.SwapCards():
                return self._card(node.first, node) + self._card(node.second, node)
            case t.Increase():
                self._require(node.cell, node.amount)
                return [NeedNoOverflow(node.position, node.cell, node.sign, node.amount)]
            case t.MoveAll():
                return self._any_card(node.source.cards, acted) + self._faults(node.to.cards)
            case t.ForgetAll():
                return self._any_card(node.pile, acted)
            case t.SetMap():
                parts = [part for entry in node.entries for part in (*_tested(entry), entry.points)]
                return self._faults(node.cell, *parts)
            case t.SetCell() | t.Cycle() | t.Shuffle() | t.SwapPiles() | t.Pass():
                return self._faults(*(part for part in t.children(node) if isinstance(part, t.Expr)))
        raise _NeedsTrial

    def _card(self, card: t.Expr, user: t.Stmt) -> list[t.Stmt]:
        if self._hazards.is_sure(card) or self._is_present(card):
            return self._faults(card)
        self._require(card)
        return [NeedCard(user.position, card)]

    def _any_card(self, cards: t.Expr, acted: bool) -> list[t.Stmt]:
        if acted:
            return self._faults(cards)
        self._require(cards)
        at = cards.position
        some = t.Compare(at, t.Type.BOOL, ">", t.Size(at, t.Type.INT, cards), t.Number(at, t.Type.INT, 0))
        return [t.Guard(at, some, t.Pass(at))]

    def _faults(self, *exprs: t.Expr) -> list[t.Stmt]:
        risky = [expr for expr in exprs if self._can_stop(expr)]
        effects = self._facts.effects
        for expr in risky:
            # Only the naming of a pile or cell can go wrong, whatever it holds.
            reads = effects.address_reads(expr) if isinstance(expr, t.Pile | t.Cell) else effects.reads(expr)
            if not self._written.isdisjoint(reads):
                raise _NeedsTrial
        return [Evaluate(expr.position, expr) for expr in risky]

    def _can_stop(self, expr: t.Expr) -> bool:
        present = {node for node in t.walk(expr) if self._is_present(node)} if self._filled else set()
        return self._hazards.can_stop(expr, present)

    def _is_present(self, card: t.Node) -> bool:
        return (
            isinstance(card, t.CardAt)
            and isinstance(card.at, str)
            and outline(card.cards) in self._filled
            and self._written.isdisjoint(self._facts.effects.address_reads(card.cards))
        )

    def _is_unchanged(self, expr: t.Expr) -> bool:
        return self._written.isdisjoint(self._facts.effects.reads(expr))

    def _require(self, *exprs: t.Expr) -> None:
        if not all(map(self._is_unchanged, exprs)):
            raise _NeedsTrial

    def _note_writes(self, node: t.Node) -> None:
        written = self._facts.effects.writes(node)
        self._written |= written
        self._filled = {pile: places for pile, places in self._filled.items() if places.isdisjoint(written)}


def _tested(entry: t.MapEntry) -> list[t.Expr]:
    return [side for test in entry.tests for side in (test.key, test.value)]
