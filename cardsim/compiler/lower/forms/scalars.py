"""Expressions that give a number, a test, a name, a player or a team."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from operator import and_, or_
from typing import assert_never

from cardsim.compiler.hazards import terms
from cardsim.compiler.lower import names
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import lowers
from cardsim.compiler.lower.draws import draw
from cardsim.compiler.lower.expressions import Expressions, signed_sum
from cardsim.compiler.lower.turns import Turns, over_of
from cardsim.errors import Cause
from cardsim.jit.ir import Value
from cardsim.language import tree as t
from cardsim.language.arithmetic import calculate
from cardsim.language.limits import INT_MAX

_FIBONACCI = [*(calculate("fib", [index]) for index in range(47)), INT_MAX + 1]  # the rest overflow
_PREDICATES = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}


@dataclass
class ScalarForms(Writer):
    turns: Turns
    expressions: Expressions

    @lowers(t.Number)
    def number(self, node: t.Number) -> Value:
        return self.f.constant(node.value)

    @lowers(t.Name)
    def name(self, node: t.Name) -> Value:
        return self.f.constant(self.facts.places.name_numbers[node.value])

    @lowers(t.Arithmetic)
    def arithmetic(self, node: t.Arithmetic) -> Value:
        first, *rest = map(self.expressions.value, node.operands)
        match node.operator:
            case "+":
                first = sum(rest, first)
            case "-":
                first -= rest[0]
            case "*":
                for factor in rest[:-1]:
                    first = self.exits.checked(first * factor, node)
                first *= rest[-1]
            case "//" | "%":
                self.exits.stop_if(rest[0].eq(0), Cause.DIVISION_BY_ZERO, node)
                first = first.apply("sdiv" if node.operator == "//" else "srem", rest[0])
            case "^":
                first = self._power(node, first, rest[0])
            case "tri":
                first = first * (first + 1) >> 1
            case "fib":
                self.exits.stop_if(first < 0, Cause.OUT_OF_RANGE, node)
                first = self.f.table(_FIBONACCI)[first.at_most(len(_FIBONACCI) - 1)]
            case unknown:
                assert_never(unknown)
        return self.exits.checked(first, node)

    @lowers(t.Random)
    def random(self, node: t.Random) -> Value:
        low, high = self.expressions.value(node.low), self.expressions.value(node.high)
        self.exits.stop_if(low > high, Cause.OUT_OF_RANGE, node)
        return low + draw(self.context.chance, high - low + 1)

    @lowers(t.Score)
    def score(self, node: t.Score) -> Value:
        card = self.expressions.present_card(node.card, node)
        return self.exits.checked(self.expressions.points(node.points).score(card.number), node)

    @lowers(t.NumberOf)
    def number_of(self, node: t.NumberOf) -> Value:
        return self.expressions.value(node.who) + node.base

    @lowers(t.Compare)
    def compare(self, node: t.Compare) -> Value:
        if node.left.type is t.Type.CARD:
            one, other = self.expressions.card(node.left).number, self.expressions.card(node.right).number
            same = one.eq(other) & (one < self.layout.deck)
            return same if node.operator == "==" else ~same
        return self._side(node.left).compare(_PREDICATES[node.operator], self._side(node.right))

    @lowers(t.Logic)
    def logic(self, node: t.Logic) -> Value:
        is_and = node.operator == "and"
        if all(map(self.hazards.is_cheap, node.operands[1:])):
            return reduce(and_ if is_and else or_, map(self.expressions.value, node.operands))
        result = self.f.variable(not is_and, 1)
        with self.f.block() as settled:
            for operand in node.operands[:-1]:
                self.f.goto_if(self.expressions.value(operand) ^ is_and, settled)
            result.set(self.expressions.value(node.operands[-1]))
        return result.get()

    @lowers(t.Not)
    def negation(self, node: t.Not) -> Value:
        return ~self.expressions.value(node.operand)

    @lowers(t.Attribute)
    def attribute(self, node: t.Attribute) -> Value:
        key, card = self.expressions.value(node.key), self.expressions.card(node.card)
        return names.attribute(self.layout, node.key, key, card.number)

    @lowers(t.Turn)
    def turn(self, node: t.Turn) -> Value:
        which = {"current": self.turns.current, "next": self.turns.next, "previous": self.turns.previous}
        return which[node.which](over_of(node))

    @lowers(t.Numbered)
    def numbered(self, node: t.Numbered) -> Value:
        number = self.expressions.value(node.number) - node.base
        return self.exits.within(number, self.turns.count(over_of(node)), node)

    @lowers(t.OwnerOf)
    def owner_of(self, node: t.OwnerOf) -> Value:
        card, piles = self.expressions.present_card(node.card, node), self.facts.piles
        home = self.expressions.home(card, node.card)
        family = home.family
        if family and len(family.places) == len(family.indexes) == 1 and family.places[0].owner == "player":
            return home.number - piles.first[family.places[0]]
        owners = [owner if place.owner == "player" else -1 for place, owner, _ in piles.names]
        owner = self.f.table(owners)[home.number]
        self.exits.stop_if(owner < 0, Cause.NO_OWNER, node)
        return owner

    @lowers(t.TeamOf)
    def team_of(self, node: t.TeamOf) -> Value:
        teams = {seat: team for team, seats in enumerate(self.rules.teams) for seat in seats}
        by_seat = self.f.table([teams[seat] for seat in range(self.rules.seats)])
        return by_seat[self.expressions.value(node.player)]

    def _power(self, node: t.Arithmetic, base: Value, exponent: Value) -> Value:
        self.exits.stop_if(base.eq(0) & (exponent < 0), Cause.DIVISION_BY_ZERO, node)
        is_unit = (base * base).eq(1)
        result = self.f.variable((is_unit | (exponent >= 0)).choose(1, 0))
        with self.f.loop(is_unit.choose(exponent & 1, exponent.at_most(32))):
            result.set(self.exits.checked(result.get() * base, node))
        return result.get()

    def _side(self, side: t.Expr) -> Value:
        return signed_sum(self.f, ((sign, self.expressions.value(term)) for sign, term in terms(side)))
