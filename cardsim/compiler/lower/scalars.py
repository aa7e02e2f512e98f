"""Numbers, tests, names, players and teams."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import and_, or_
from typing import Any

from cardsim.analysis.piles import Family
from cardsim.compiler.hazards import terms
from cardsim.compiler.layout import cell_field
from cardsim.compiler.lower.context import Context
from cardsim.compiler.lower.draws import draw
from cardsim.compiler.lower.points import Points
from cardsim.compiler.lower.values import Card
from cardsim.compiler.storage import Pile
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t
from cardsim.language.arithmetic import calculate
from cardsim.language.limits import INT_MAX, Cause

FIBONACCI = [*(calculate("fib", [index]) for index in range(47)), INT_MAX + 1]  # the rest overflow
PREDICATES = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}


class Scalars(Context):
    """As in the interpreter, each kind of expression has a method named after it."""

    def value(self, expr: t.Expr) -> Value:
        value: Value = self.variables[expr.binding] if isinstance(expr, t.Var) else self.lower(expr)
        return value

    def lower(self, node: t.Node) -> Any:
        return getattr(self, type(node).__name__)(node)

    def present_card(self, expr: t.Expr, user: t.Node) -> Card:
        card = self.card(expr)
        if not self.hazards.is_sure(expr):
            self.stop_if(card.number >= self.layout.deck, Cause.NO_CARD, user)
        return card

    def owner(self, owner: t.Expr | None) -> Value:
        return self.f.constant(0) if owner is None else self.value(owner)

    def address(self, cell: t.Cell) -> tuple[Family, Value]:
        """A cell's family, and its index in that family's fields."""
        family = self.layout.cell_families[next(iter(self.facts.places.of(cell)))]
        owner, names = self.owner(cell.owner), [place.name for place in family.places]
        rank = self.by_name(cell.key, self.value(cell.key), names.index)
        return family, rank * self.facts.piles.owners[family.places[0].owner] + owner

    def points(self, cell: t.Cell) -> Points:
        return Points(self.storage, *self.address(cell))

    def home(self, card: Card, expr: t.Expr) -> Pile:
        """The pile that a real card lies in."""
        if not (card.homes and self.facts.provenance.is_fresh(expr)):
            return self.storage.home(card.number)
        number = card.homes[0].number
        for pile in card.homes[1:]:
            number = bits.has(self.storage.mask(pile), card.number).choose(pile.number, number)
        families = {pile.family for pile in card.homes}
        return Pile(number, families.pop() if len(families) == 1 else None)

    def seat(self) -> Value:
        return self.storage.field(f"seat {self.player_depth}")[0]

    def team(self) -> Value:
        return self.storage.field(f"team {self.team_depth}")[0]

    def next_seat(self) -> Value:
        following = self.turned(self.seat(), 1, self.rules.seats)
        if not self.may_queue:
            return following
        queued = self.storage.field(f"queued {self.player_depth}")[0]
        return queued.ne(0).choose(queued - 1, following)

    def turned(self, current: Value, by: int, count: int) -> Value:
        if count & (count - 1) == 0:
            return (current + by) & count - 1
        return (
            current.eq(count - 1).choose(0, current + 1)
            if by > 0
            else current.eq(0).choose(count - 1, current - 1)
        )

    def exact(self, side: list[tuple[int, t.Expr]], value: Callable[[t.Expr], Value]) -> Value:
        total = self.f.constant(0)
        for sign, term in side:
            total = total + value(term) if sign > 0 else total - value(term)
        return total

    def Cell(self, node: t.Cell) -> Value:
        family, index = self.address(node)
        return self.storage.field(cell_field(family))[index]

    def Number(self, node: t.Number) -> Value:
        return self.f.constant(node.value)

    def Name(self, node: t.Name) -> Value:
        return self.f.constant(self.facts.places.name_numbers[node.value])

    def Arithmetic(self, node: t.Arithmetic) -> Value:
        first, *rest = map(self.value, node.operands)
        match node.operator:
            case "+":
                first = sum(rest, first)
            case "-":
                first -= rest[0]
            case "*":
                for factor in rest[:-1]:
                    first = self.checked(first * factor, node)
                first *= rest[-1]
            case "//" | "%":
                self.stop_if(rest[0].eq(0), Cause.DIVISION_BY_ZERO, node)
                first = first.apply("sdiv" if node.operator == "//" else "srem", rest[0])
            case "^":
                first = self._power(node, first, rest[0])
            case "tri":
                first = first * (first + 1) >> 1
            case "fib":
                self.stop_if(first < 0, Cause.OUT_OF_RANGE, node)
                first = self.f.table(FIBONACCI)[first.at_most(len(FIBONACCI) - 1)]
        return self.checked(first, node)

    def Random(self, node: t.Random) -> Value:
        low, high = self.value(node.low), self.value(node.high)
        self.stop_if(low > high, Cause.OUT_OF_RANGE, node)
        return low + draw(self.chance, high - low + 1)

    def Score(self, node: t.Score) -> Value:
        card = self.present_card(node.card, node)
        return self.checked(self.points(node.points).score(card.number), node)

    def NumberOf(self, node: t.NumberOf) -> Value:
        return self.value(node.who) + node.base

    def SumOver(self, node: t.SumOver) -> Value:
        members, total = self.rounds(node), self.f.variable(0)
        self.each(
            node, members, lambda *_: total.set(self.checked(self.value(node.body) + total.get(), node))
        )
        return total.get()

    def Compare(self, node: t.Compare) -> Value:
        if node.left.type is t.Type.CARD:
            one, other = self.card(node.left).number, self.card(node.right).number
            same = one.eq(other) & (one < self.layout.deck)
            return same if node.operator == "==" else ~same
        left, right = (self.exact(terms(side), self.value) for side in (node.left, node.right))
        return left.compare(PREDICATES[node.operator], right)

    def Logic(self, node: t.Logic) -> Value:
        is_and = node.operator == "and"
        if all(map(self.hazards.is_cheap, node.operands[1:])):
            return reduce(and_ if is_and else or_, map(self.value, node.operands))
        result = self.f.variable(not is_and, 1)
        with self.f.block() as settled:
            for operand in node.operands[:-1]:
                self.f.goto_if(self.value(operand) ^ is_and, settled)
            result.set(self.value(node.operands[-1]))
        return result.get()

    def Not(self, node: t.Not) -> Value:
        return ~self.value(node.operand)

    def Attribute(self, node: t.Attribute) -> Value:
        key, card = self.value(node.key), self.card(node.card)
        return self.attribute(node.key, key, card.number)

    def attribute(self, key: t.Expr, key_value: Value, card: Value) -> Value:
        numbers, blanks = self.facts.places.name_numbers, [0] * (self.layout.nodes - self.layout.deck)
        return self.by_attribute(
            key,
            key_value,
            lambda name: [numbers[one.attributes.get(name, "")] for one in self.rules.cards] + blanks,
        )[card]

    def Turn(self, node: t.Turn) -> Value:
        of_players = node.type is t.Type.PLAYER
        if of_players and node.which == "next":
            return self.next_seat()
        current, count = (
            (self.seat(), self.rules.seats) if of_players else (self.team(), len(self.rules.teams))
        )
        return (
            current
            if node.which == "current"
            else self.turned(current, 1 if node.which == "next" else -1, count)
        )

    def Numbered(self, node: t.Numbered) -> Value:
        count = self.rules.seats if node.type is t.Type.PLAYER else len(self.rules.teams)
        return self.within(self.value(node.number) - node.base, count, node)

    def OwnerOf(self, node: t.OwnerOf) -> Value:
        card, piles = self.present_card(node.card, node), self.facts.piles
        home = self.home(card, node.card)
        family = home.family
        if family and len(family.places) == len(family.indexes) == 1 and family.places[0].owner == "player":
            return home.number - piles.first[family.places[0]]
        owner = self.f.table([owner if place.owner == "player" else -1 for place, owner, _ in piles.names])[
            home.number
        ]
        self.stop_if(owner < 0, Cause.NO_OWNER, node)
        return owner

    def TeamOf(self, node: t.TeamOf) -> Value:
        teams = {seat: team for team, seats in enumerate(self.rules.teams) for seat in seats}
        return self.f.table([teams[seat] for seat in range(self.rules.seats)])[self.value(node.player)]

    def _power(self, node: t.Arithmetic, base: Value, exponent: Value) -> Value:
        self.stop_if(base.eq(0) & (exponent < 0), Cause.DIVISION_BY_ZERO, node)
        is_unit = (base * base).eq(1)
        result = self.f.variable((is_unit | (exponent >= 0)).choose(1, 0))
        with self.f.loop(is_unit.choose(exponent & 1, exponent.at_most(32))):
            result.set(self.checked(result.get() * base, node))
        return result.get()
