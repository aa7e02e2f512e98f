"""Finding out whether a path is an option without running it.

Its statements are reduced to checks, which change nothing, yet fork, act and stop exactly as the
statements would. That can be done when nothing that matters reads what an earlier action wrote.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from cardsim.analysis import Analysis
from cardsim.analysis.effects import Resource
from cardsim.analysis.places import Place
from cardsim.compiler.hazards import Hazards
from cardsim.errors import Cause
from cardsim.language import tree as t


class _Check(t.Action):
    """It stands for part of an action that is not run. It is never what makes a path an option."""

    always_acts = False


@t.node
class Evaluate(_Check):
    """Evaluate an expression for its faults alone."""

    expr: t.Expr

    def declare(self) -> t.Facts:
        return t.Facts()


@t.node
class NeedCard(_Check):
    card: t.Expr

    def declare(self) -> t.Facts:
        return t.Facts(faults={Cause.NO_CARD: t.Missing(self.card)})


@t.node
class NeedRoom(_Check):
    """Stop if this `mem` pile is full."""

    pile: t.Expr

    def declare(self) -> t.Facts:
        return t.Facts(faults={Cause.REMEMBERED: t.always})


@t.node
class NeedNoOverflow(_Check):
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
    if isinstance(statement, t.Let) or (isinstance(statement, t.Repeat) and written_count(statement)):
        return surely_acts(statement.body)
    return statement.always_acts


def written_count(repeat: t.Repeat) -> int | None:
    return max(repeat.count.value, 0) if isinstance(repeat.count, t.Number) else None


def is_every_seat(collection: t.Expr) -> bool:
    return isinstance(collection, t.Everyone) and collection.type is t.Type.PLAYERS and not collection.others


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


def conjuncts(test: t.Expr) -> list[t.Expr]:
    """The tests that must all hold for this one to, in the order in which they are made."""
    if isinstance(test, t.Logic) and test.operator == "and":
        return [part for operand in test.operands for part in conjuncts(operand)]
    return [test]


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
            return self._branches(node, acted) if node.is_exclusive else self.sequence(node.body, acted)
        if isinstance(node, t.Guard | t.Let | t.Fork | t.ForEach | t.Repeat):
            return self._enclosing(node, acted)
        if isinstance(node, t.While):
            raise _NeedsTrial
        if not isinstance(node, t.Action):
            raise t.UnknownNode(node, "what the checks are")
        steps = self._action(node, acted)
        self._note_writes(node)
        for handling in node.facts.handlings:
            if handling.manner in ("move", "remember"):
                self._filled[t.outline(handling.onto)] = self._facts.places.of(handling.onto)
        return steps

    def _branches(self, node: t.Do, acted: bool) -> list[t.Stmt]:
        """At most one of them runs, so none sees what another wrote."""
        before, written = self._written, set(self._written)
        steps = []
        for branch in node.body:
            is_apart = isinstance(branch, t.Guard) and written.isdisjoint(
                self._facts.effects.reads(branch.test)
            )
            self._written = set(before if is_apart else written)
            steps += self.sequence([branch], acted)
            written |= self._written
        self._written = written
        return steps

    def _enclosing(self, node: t.Guard | t.Let | t.Fork | t.ForEach | t.Repeat, acted: bool) -> list[t.Stmt]:
        head = next(t.children(node))
        assert isinstance(head, t.Expr)
        head_is_known, head_can_stop = self._is_unchanged(head), self._can_stop(head)
        comes_round = isinstance(node, t.ForEach) or (isinstance(node, t.Repeat) and written_count(node) != 1)
        self._note_writes(node if comes_round else head)
        before = self._filled.copy()
        body = self.sequence([node.body], acted)
        self._filled = {pile: places for pile, places in self._filled.items() if pile in before}
        is_priced = self._facts.steps.price(node) > 0
        if is_priced and isinstance(node, t.Repeat):
            raise _NeedsTrial  # a copy of a `repeat` would lose its price
        if body or isinstance(node, t.Fork) or is_priced:
            if not head_is_known:
                raise _NeedsTrial
            return [replace(node, body=body[0] if len(body) == 1 else t.Do(node.position, tuple(body)))]
        if head_can_stop and not head_is_known:
            raise _NeedsTrial
        return [Evaluate(head.position, head)] if head_can_stop else []

    def _action(self, node: t.Action, acted: bool) -> list[t.Stmt]:
        operands = list(_operands(node))
        # Within one action too, an unmade draw would change the next one.
        draws = sum(map(self._facts.effects.draws, operands))
        if draws > 1 or (draws and any(isinstance(target, t.Cell) for target in node.facts.targets)):
            self._written.add("chance")
        match node:
            case t.Remember():
                self._require(node.to.cards)
                return [*self._card(node.card, node), NeedRoom(node.position, node.to.cards)]
            case t.Forget(place=t.CardAt(at=t.Expr())):
                raise _NeedsTrial
            case t.Increase():
                self._require(node.cell, node.amount)
                return [NeedNoOverflow(node.position, node.cell, node.sign, node.amount)]
            case t.Track():
                return self._faults(node.amount)
            case t.MoveAll():
                return self._any_card(node.source.cards, acted) + self._faults(node.to.cards)
            case t.Keep():
                return self._faults(node.value)
            case t.Release():
                return []
            case t.ForgetAll():
                return self._any_card(node.pile, acted)
        return self._declared(node, operands)

    def _declared(self, node: t.Action, operands: list[t.Expr]) -> list[t.Stmt]:
        """The facts give the checks of an action that always acts, and whose only fault is a missing card."""
        faults = node.facts.faults.values()
        missing = [fault for fault in faults if isinstance(fault, t.Missing)]
        needed = {card for fault in missing for card in fault.cards}
        if not node.always_acts or len(missing) < len(faults) or not needed <= set(operands):
            raise _NeedsTrial
        checks = (self._card(one, node) if one in needed else self._faults(one) for one in operands)
        return [check for some in checks for check in some]

    def _card(self, card: t.Expr, user: t.Stmt) -> list[t.Stmt]:
        if self._facts.bounds.is_sure(card) or self._is_present(card):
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

    def _faults(self, expr: t.Expr) -> list[t.Stmt]:
        if not self._can_stop(expr):
            return []
        effects = self._facts.effects
        # Only the naming of a pile or cell can go wrong, whatever it holds.
        reads = effects.address_reads(expr) if isinstance(expr, t.Pile | t.Cell) else effects.reads(expr)
        if not self._written.isdisjoint(reads):
            raise _NeedsTrial
        return [Evaluate(expr.position, expr)]

    def _can_stop(self, expr: t.Expr) -> bool:
        present = {node for node in t.walk(expr) if self._is_present(node)} if self._filled else set()
        return self._hazards.can_stop(expr, present)

    def _is_present(self, card: t.Node) -> bool:
        return (
            isinstance(card, t.CardAt)
            and isinstance(card.at, str)
            and t.outline(card.cards) in self._filled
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


def _operands(node: t.Node) -> Iterator[t.Expr]:
    """The expressions that an action evaluates, in order. For an end of a pile, that is the pile."""
    for child in t.children(node):
        if isinstance(child, t.CardAt) and child in node.facts.targets:
            if not isinstance(child.at, str):
                raise _NeedsTrial  # the index is checked against the pile as the action leaves it
            yield child.cards
        elif isinstance(child, t.Expr):
            yield child
        else:
            yield from _operands(child)
