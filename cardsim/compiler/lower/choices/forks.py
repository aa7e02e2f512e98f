"""Running a statement of a choice along one path, given by its keys or by an odometer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from cardsim.analysis.forks import Key
from cardsim.compiler.lower import sequences
from cardsim.compiler.lower.choices import undo
from cardsim.compiler.lower.values import Card, Cards, CardsByNumber, Members, number_of
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.compiler.storage import Pile
from cardsim.core.world import Status
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t

GiveUp = Callable[[Value], None]  # leaves the path if a test shows that it is no option


@lowers(t.Fork)
def fork(writer: Writer, node: t.Fork) -> None:
    writer.pick_member(node)


def follow(
    writer: Writer, statement: t.Stmt, keys: Array, count: Value | None, give_up: GiveUp | None = None
) -> None:
    """Carry out the path with these keys. Without their count, it is trusted to be an option."""
    f, depth = writer.f, writer.f.variable(0)
    give_up_if = give_up or partial(writer.exits.leave_if, result=Status.NO_SUCH_OPTION)

    def pick(fork: t.Fork) -> None:
        members = writer.rounds(fork)
        with f.when(members.count().ne(0)):
            if count is not None:
                give_up_if(depth.get() >= count)
            writer.variables.bind(fork, with_key(writer, fork, members, keys[depth.get()], give_up_if))
            depth.add(1)
            writer.perform(fork.body)

    writer.pick_member = pick
    if count is None:
        statement, skipped = _skip_to_first_action(writer, statement, keys)
        depth.set(skipped)
        writer.perform(statement)
        return
    with writer.noting_actions() as acted:
        writer.perform(statement)
        give_up_if(~acted() | depth.get().ne(count))


def try_every_path(writer: Writer, statement: t.Stmt, add_option: Callable[[Array, Value], None]) -> None:
    """Run the statement again and again, turning its last fork fastest. This suits any statement."""
    f, most, steps = writer.f, writer.layout.most_picks, writer.steps
    places, counts, keys = (writer.buffer(most) for _ in range(3))
    known, depth = f.variable(0), f.variable(0)
    steps_at_start, steps_so_far = steps.get(), f.variable(steps.get())

    def pick(fork: t.Fork) -> None:
        members = writer.rounds(fork)
        count = members.count()
        with f.when(count.ne(0)):
            here = depth.get()
            writer.exits.stop_if(here >= writer.rules.limits.picks, Cause.PICKS, fork)
            place = (here < known.get()).choose(places[here], 0)
            member = members.at(place)
            places[here], counts[here], keys[here] = place, count, key_of(writer, fork, member, place)
            depth.add(1)
            # The part of the path that was run before has been paid for.
            steps.set(depth.get().eq(known.get()).choose(steps_so_far.get(), steps.get()))
            writer.variables.bind(fork, member)
            writer.perform(fork.body)

    writer.pick_member = pick
    restore = undo.saved(writer, writer.facts.effects.writes(statement))
    with f.forever() as done:
        with writer.noting_actions() as acted:
            writer.perform(statement)
            with f.when(acted()):
                add_option(keys, depth.get())
        restore()
        with f.forever() as turned:
            f.goto_if(depth.get().eq(0), done)
            last = depth.get() - 1
            places[last] += 1
            f.goto_if(places[last] < counts[last], turned)
            depth.set(last)
        known.set(depth.get())
        depth.set(0)
        steps_so_far.set(steps.get())
        steps.set(steps_at_start)


def key_of(writer: Writer, fork: t.Fork, member: Any, place: Value) -> Value:
    """What names this member of the fork in an option's key."""
    if writer.facts.forks.keys[fork.binding] is Key.POSITION:
        return place
    if isinstance(member, Cards):
        if writer.layout.mask_bits == 64:
            return sequences.support(writer, member)
        total, signatures = writer.f.variable(0), writer.f.table(writer.facts.forks.signatures)
        sequences.each_card(writer, member, lambda card: total.add(signatures[card]))
        return total.get()
    return number_of(member)


def named_by(writer: Writer, fork: t.Fork, key: Value) -> Any:
    """The member with this key, if that can be had without listing the members."""
    kind, source = writer.facts.forks.keys[fork.binding], fork.collection
    if kind is Key.POSITION or writer.facts.effects.draws(source):
        return None
    source = t.unfiltered(source)
    if fork.binding.type is t.Type.CARD:
        return Card(key, writer.unsorted(source).homes)
    if fork.binding.type is t.Type.PILE:
        return Pile(key, writer.layout.family(source))
    if kind is Key.VALUE:
        return key
    if isinstance(source, t.Partition | t.Subsets) and writer.layout.mask_bits == 64:
        return sequences.normal(writer, writer.cards(source.cards).only(key), fork.collection)
    return None


def with_key(writer: Writer, fork: t.Fork, members: Members, key: Value, give_up_if: GiveUp) -> Any:
    if writer.facts.forks.keys[fork.binding] is Key.POSITION:
        give_up_if(~key.is_index_into(members.count()))
        return members.at(key)
    if isinstance(members, CardsByNumber):
        give_up_if(~key.is_index_into(writer.layout.deck))
        give_up_if(~bits.has(members.mask, key))
        return Card(key, members.homes)
    found = writer.f.variable(0)
    with writer.f.block() as matched:

        def match(member: Any, place: Value) -> None:
            found.set(place)
            writer.f.goto_if(key_of(writer, fork, member, place).eq(key), matched)

        members.each(match)
        give_up_if(writer.f.constant(1, 1))
    return members.at(found.get())


def _skip_to_first_action(writer: Writer, statement: t.Stmt, keys: Array) -> tuple[t.Stmt, int]:
    """Bind the leading forks of a trusted path straight from their keys, and pass over its guards."""
    depth = 0
    while True:
        match statement:
            case t.Do(body=(only,)):
                statement = only
            case t.Guard() if not writer.facts.effects.draws(statement.test):
                statement = statement.body
            case t.Fork() if (member := named_by(writer, statement, keys[depth])) is not None:
                writer.variables.bind(statement, member)
                statement, depth = statement.body, depth + 1
            case _:
                return statement, depth
