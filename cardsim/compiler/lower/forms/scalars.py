"""Expressions that give a number, a test, a name, a player or a team."""

from __future__ import annotations

from functools import reduce
from operator import and_, or_
from typing import assert_never

from cardsim.compiler.lower import names
from cardsim.compiler.lower.turns import over_of
from cardsim.compiler.lower.values import signed_sum
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.errors import Cause
from cardsim.jit.ir import Value
from cardsim.language import tree as t
from cardsim.language.arithmetic import calculate
from cardsim.language.limits import INT_MAX

_FIBONACCI = [*(calculate("fib", [index]) for index in range(47)), INT_MAX + 1]  # the rest overflow
_PREDICATES = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}


@lowers(t.Number)
def number(writer: Writer, node: t.Number) -> Value:
    return writer.f.constant(node.value)


@lowers(t.Name)
def name(writer: Writer, node: t.Name) -> Value:
    return writer.f.constant(writer.facts.places.name_numbers[node.value])


@lowers(t.Arithmetic)
def arithmetic(writer: Writer, node: t.Arithmetic) -> Value:
    first, *rest = map(writer.value, node.operands)
    match node.operator:
        case "+":
            first = sum(rest, first)
        case "-":
            first -= rest[0]
        case "*":
            for factor in rest[:-1]:
                first = writer.exits.checked(first * factor, node)
            first *= rest[-1]
        case "//" | "%":
            writer.exits.stop_if(rest[0].eq(0), Cause.DIVISION_BY_ZERO, node)
            first = first.apply("sdiv" if node.operator == "//" else "srem", rest[0])
        case "^":
            first = _power(writer, node, first, rest[0])
        case "least" | "greatest":
            first = reduce(Value.at_most if node.operator == "least" else Value.at_least, rest, first)
        case "tri":
            first = first * (first + 1) >> 1
        case "fib":
            writer.exits.stop_if(first < 0, Cause.OUT_OF_RANGE, node)
            first = writer.f.table(_FIBONACCI)[first.at_most(len(_FIBONACCI) - 1)]
        case unknown:
            assert_never(unknown)
    return writer.exits.checked(first, node)


@lowers(t.Random)
def random(writer: Writer, node: t.Random) -> Value:
    low, high = writer.value(node.low), writer.value(node.high)
    writer.exits.stop_if(low > high, Cause.OUT_OF_RANGE, node)
    return low + writer.draw(high - low + 1)


@lowers(t.Score)
def score(writer: Writer, node: t.Score) -> Value:
    card = writer.present_card(node.card, node)
    return writer.exits.checked(writer.points(node.points).score(card.number), node)


@lowers(t.NumberOf)
def number_of(writer: Writer, node: t.NumberOf) -> Value:
    return writer.value(node.who) + node.base


@lowers(t.Compare)
def compare(writer: Writer, node: t.Compare) -> Value:
    if node.left.type is t.Type.CARD:
        one, other = writer.card(node.left).number, writer.card(node.right).number
        same = one.eq(other) & (one < writer.layout.deck)
        return same if node.operator == "==" else ~same
    match node:
        case t.Compare(left=t.Size(collection=t.Distinct(cards=cards)), right=t.Number(value=0)):
            return (
                writer.unsorted(cards).count().compare(_PREDICATES[node.operator], 0)
            )  # copies are no matter
    return _side(writer, node.left).compare(_PREDICATES[node.operator], _side(writer, node.right))


@lowers(t.Logic)
def logic(writer: Writer, node: t.Logic) -> Value:
    is_and = node.operator == "and"
    if all(map(writer.hazards.is_cheap, node.operands[1:])):
        return reduce(and_ if is_and else or_, map(writer.value, node.operands))
    result = writer.f.variable(not is_and, 1)
    with writer.f.block() as settled:
        for operand in node.operands[:-1]:
            writer.f.goto_if(writer.value(operand) ^ is_and, settled)
        result.set(writer.value(node.operands[-1]))
    return result.get()


@lowers(t.Not)
def negation(writer: Writer, node: t.Not) -> Value:
    return ~writer.value(node.operand)


@lowers(t.Attribute)
def attribute(writer: Writer, node: t.Attribute) -> Value:
    key, card = writer.value(node.key), writer.card(node.card)
    return names.attribute(writer.layout, node.key, key, card.number)


@lowers(t.Turn)
def turn(writer: Writer, node: t.Turn) -> Value:
    which = {"current": writer.turns.current, "next": writer.turns.next, "previous": writer.turns.previous}
    return which[node.which](over_of(node))


@lowers(t.Numbered)
def numbered(writer: Writer, node: t.Numbered) -> Value:
    number = writer.value(node.number) - node.base
    return writer.exits.within(number, writer.turns.count(over_of(node)), node)


@lowers(t.OwnerOf)
def owner_of(writer: Writer, node: t.OwnerOf) -> Value:
    card, piles = writer.present_card(node.card, node), writer.facts.piles
    home = writer.home(card, node.card)
    family = home.family
    if family and len(family.places) == len(family.indexes) == 1 and family.places[0].owner == "player":
        return home.number - piles.first[family.places[0]]
    owners = [owner if place.owner == "player" else -1 for place, owner, _ in piles.names]
    owner = writer.f.table(owners)[home.number]
    writer.exits.stop_if(owner < 0, Cause.NO_OWNER, node)
    return owner


@lowers(t.TeamOf)
def team_of(writer: Writer, node: t.TeamOf) -> Value:
    teams = {seat: team for team, seats in enumerate(writer.rules.teams) for seat in seats}
    by_seat = writer.f.table([teams[seat] for seat in range(writer.rules.seats)])
    return by_seat[writer.value(node.player)]


def _power(writer: Writer, node: t.Arithmetic, base: Value, exponent: Value) -> Value:
    writer.exits.stop_if(base.eq(0) & (exponent < 0), Cause.DIVISION_BY_ZERO, node)
    is_unit = (base * base).eq(1)
    result = writer.f.variable((is_unit | (exponent >= 0)).choose(1, 0))
    with writer.f.loop(is_unit.choose(exponent & 1, exponent.at_most(32))):
        result.set(writer.exits.checked(result.get() * base, node))
    return result.get()


def _side(writer: Writer, side: t.Expr) -> Value:
    return signed_sum(writer.f, ((sign, writer.value(term)) for sign, term in t.terms(side)))
