"""Statements that steer others or the turn, and the plainest of the checks that `legality` makes."""

from __future__ import annotations

from itertools import zip_longest

from cardsim.compiler import legality
from cardsim.compiler.lower.forms import moves
from cardsim.compiler.lower.values import MaskPartition
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.language import tree as t


@lowers(t.Do)
def do(writer: Writer, node: t.Do) -> None:
    for statement, following in zip_longest(node.body, node.body[1:]):
        if (
            isinstance(statement, t.MoveAll)
            and not writer.is_heard
            and _is_shuffled_by(writer, statement, following)
        ):
            moves.move_all(writer, statement, keeps_order=False)
        else:
            writer.perform(statement)


@lowers(t.Guard)
def guard(writer: Writer, node: t.Guard) -> None:
    with writer.f.when(writer.value(node.test)):
        writer.perform(node.body)


@lowers(t.Let)
def let(writer: Writer, node: t.Let) -> None:
    writer.bind_let(node)
    writer.perform(node.body)


@lowers(t.ForEach)
def for_each(writer: Writer, node: t.ForEach) -> None:
    members = writer.rounds(node, lasting=writer.variables.is_disturbed(node))
    if isinstance(members, MaskPartition) and not writer.is_heard:
        members = members.of_at_least(_least_size(node))
    writer.loops.each(node, members, lambda *_: writer.perform(node.body))


@lowers(t.Repeat)
def repeat(writer: Writer, node: t.Repeat) -> None:
    count = writer.value(node.count).at_least(0)
    writer.loops.pay(node, lambda: count)
    if count.known is not None and count.known <= 3 and writer.loops.unrolls(count.known, node.body):
        with writer.loops.copied(count.known):
            for _ in range(count.known):
                writer.perform(node.body)
    else:
        with writer.f.loop(count):
            writer.perform(node.body)


@lowers(t.While)
def while_loop(writer: Writer, node: t.While) -> None:
    with writer.f.forever() as ended:
        writer.f.goto_if(~writer.value(node.test), ended)
        writer.loops.pay(node, lambda: writer.f.constant(1))
        writer.perform(node.body)


@lowers(t.Cycle)
def cycle(writer: Writer, node: t.Cycle) -> None:
    hand_turn_to = writer.turns.set_current if node.which == "current" else writer.turns.set_next
    hand_turn_to(writer.value(node.player))


@lowers(t.Pass)
def nothing(writer: Writer, node: t.Pass) -> None:
    pass


@lowers(legality.Evaluate)
def evaluate(writer: Writer, node: legality.Evaluate) -> None:
    if isinstance(node.expr, t.Cell):
        writer.address(node.expr)
    else:
        writer.evaluate(node.expr)


@lowers(legality.NeedCard)
def need_card(writer: Writer, node: legality.NeedCard) -> None:
    writer.present_card(node.card, node)


def _is_shuffled_by(writer: Writer, statement: t.MoveAll, following: t.Stmt | None) -> bool:
    """Whether the pile that it lays cards on is shuffled next."""
    return (
        isinstance(following, t.Shuffle)
        and not writer.facts.effects.draws(statement)
        and t.outline(statement.to.cards) == t.outline(following.pile)
        and writer.facts.effects.writes(statement).isdisjoint(
            writer.facts.effects.address_reads(following.pile)
        )
    )


def _least_size(loop: t.ForEach) -> int:
    """A loop over groups does nothing for any group that is smaller than this."""
    tests, _ = legality.leading_guards(loop.body)
    match legality.conjuncts(tests[0])[0] if tests else None:
        case t.Compare(
            operator="==" | ">=" | ">" as operator,
            left=t.Size(collection=t.Var(binding=loop.binding)),
            right=t.Number(value=size),
        ):
            return size + (operator == ">")
    return 0
