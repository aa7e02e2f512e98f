"""Statements that steer others or the turn, and the plainest of the checks that `legality` makes."""

from __future__ import annotations

from dataclasses import dataclass

from cardsim.compiler import legality
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import lowers
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.lower.statements import Statements
from cardsim.compiler.lower.turns import Turns
from cardsim.compiler.lower.variables import Variables
from cardsim.language import tree as t


@dataclass
class ControlForms(Writer):
    turns: Turns
    variables: Variables
    expressions: Expressions
    loops: Loops
    statements: Statements

    @lowers(t.Do)
    def do(self, node: t.Do) -> None:
        for statement in node.body:
            self.statements.perform(statement)

    @lowers(t.Guard)
    def guard(self, node: t.Guard) -> None:
        with self.f.when(self.expressions.value(node.test)):
            self.statements.perform(node.body)

    @lowers(t.Let)
    def let(self, node: t.Let) -> None:
        self.expressions.bind_let(node)
        self.statements.perform(node.body)

    @lowers(t.ForEach)
    def for_each(self, node: t.ForEach) -> None:
        members = self.loops.rounds(node, lasting=self.variables.is_disturbed(node))
        self.loops.each(node, members, lambda *_: self.statements.perform(node.body))

    @lowers(t.Repeat)
    def repeat(self, node: t.Repeat) -> None:
        count = self.expressions.value(node.count).at_least(0)
        self.loops.pay(node, lambda: count)
        if count.known is not None and count.known <= 3 and self.loops.unrolls(count.known, node.body):
            with self.loops.copied(count.known):
                for _ in range(count.known):
                    self.statements.perform(node.body)
        else:
            with self.f.loop(count):
                self.statements.perform(node.body)

    @lowers(t.Cycle)
    def cycle(self, node: t.Cycle) -> None:
        hand_turn_to = self.turns.set_current if node.which == "current" else self.turns.set_next
        hand_turn_to(self.expressions.value(node.player))

    @lowers(t.Pass)
    def nothing(self, node: t.Pass) -> None:
        pass

    @lowers(legality.Evaluate)
    def evaluate(self, node: legality.Evaluate) -> None:
        if isinstance(node.expr, t.Cell):
            self.expressions.address(node.expr)
        else:
            self.expressions.evaluate(node.expr)

    @lowers(legality.NeedCard)
    def need_card(self, node: legality.NeedCard) -> None:
        self.expressions.present_card(node.card, node)
