"""The picks of a `together`. Each seat has a row in the state: a `Picked`, and then the option's own row."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from cardsim.analysis.picks import guards_supply, look_alikes, opening_of, stock_of
from cardsim.compiler.layout import Picked
from cardsim.compiler.lower import sequences
from cardsim.compiler.lower.choices import forks
from cardsim.compiler.lower.values import Card
from cardsim.compiler.lower.writer import Writer
from cardsim.compiler.storage import Pile
from cardsim.core.world import Status
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t


def invite(writer: Writer, together: t.Together) -> None:
    def add(seat: Value, *_: object) -> None:
        _row(writer, together, seat)[0] = Picked.NOT_YET

    if together.players.type is t.Type.PLAYER:
        add(writer.value(together.players))
    else:
        writer.members(together.players).each(add)


def dismiss(writer: Writer, together: t.Together) -> None:
    with writer.f.loop(writer.rules.seats) as seat:
        _row(writer, together, seat)[0] = Picked.ABSENT


def next_picker(writer: Writer, together: t.Together) -> Value:
    """The first who has yet to pick, or else the first whose pick has yet to run; -1 if there is none."""
    seats = writer.rules.seats
    waiting, picked = writer.f.variable(-1), writer.f.variable(-1)
    with writer.f.loop(seats) as place:
        seat = seats - 1 - place
        status = _row(writer, together, seat)[0]
        waiting.set(status.eq(Picked.NOT_YET).choose(seat, waiting.get()))
        picked.set(status.eq(Picked.YES).choose(seat, picked.get()))
    return (waiting.get() < 0).choose(picked.get(), waiting.get())


def has_picked(writer: Writer, choice: t.Choice) -> Value:
    return _own_row(writer, choice)[0].eq(Picked.YES)


def note(writer: Writer, choice: t.Choice, option: Array) -> None:
    """A card that is picked by its place is noted as that card."""
    f, row = writer.f, _own_row(writer, choice)
    give_up_if = partial(writer.exits.leave_if, result=Status.NO_SUCH_OPTION)
    with f.loop(option[1] + 2) as place:
        row[place + 1] = option[place]
    for number, statement in enumerate(choice.statements):
        steps, _, blind = opening_of(writer.facts, statement)
        if blind:
            with f.when(option[0].eq(number)):
                _bind(writer, steps[: steps.index(blind[-1]) + 1], row.at(3), give_up_if, blind)
    row[0] = Picked.YES


def reveal(writer: Writer, choice: t.Choice) -> None:
    """Run the current player's pick, as `interpreter.picks.run` does."""
    f, row = writer.f, _own_row(writer, choice)
    row[0] = Picked.ABSENT
    statements = [f.label() for _ in choice.statements]
    with f.block() as done:
        give_up_if = partial(f.goto_if, label=done)
        f.switch(row[1], statements)
        for start, statement in zip(statements, choice.statements, strict=True):
            f.place(start)
            steps, rest, _ = opening_of(writer.facts, statement)
            depth = _bind(writer, steps, row.at(3), give_up_if)
            forks.follow(writer, rest, row.at(3 + depth), row[2] - depth, give_up_if)
            f.goto(done)


def _bind(
    writer: Writer,
    steps: Sequence[t.Stmt],
    keys: Array,
    give_up_if: forks.GiveUp,
    blind: Sequence[t.Fork] = (),
) -> int:
    """Bind the variables of an opening, and give the number of keys that it took."""
    depth = 0
    for step in steps:
        if isinstance(step, t.Guard) and not blind and guards_supply(writer.facts, step):
            give_up_if(~writer.value(step.test))
        elif isinstance(step, t.Let):
            writer.bind_let(step)
        elif isinstance(step, t.Fork):
            if step in blind or step.binding.type is t.Type.CARDS:
                member = forks.with_key(
                    writer, step, writer.members(step.collection), keys[depth], give_up_if
                )
            else:
                member = _member(writer, step, keys[depth], give_up_if)
            if step in blind:
                keys[depth] = member.number
            writer.variables.bind(step, member)
            depth += 1
    return depth


def _member(writer: Writer, fork: t.Fork, key: Value, give_up_if: forks.GiveUp) -> Any:
    if fork.binding.type is not t.Type.CARD:
        return Pile(key, writer.layout.family(fork.collection)) if fork.binding.type is t.Type.PILE else key
    source, is_of_a_kind = stock_of(fork)
    cards = writer.cards(source)
    left = sequences.support(writer, cards)
    if is_of_a_kind:
        alike = left & writer.f.table(look_alikes(writer.rules), writer.layout.mask_bits)[key]
        give_up_if(alike.eq(0))
        return Card(bits.has(left, key).choose(key, bits.lowest(alike)), cards.homes)
    give_up_if(~bits.has(left, key))
    return Card(key, cards.homes)


def _own_row(writer: Writer, choice: t.Choice) -> Array:
    return _row(writer, choice, writer.turns.current("player"))


def _row(writer: Writer, node: t.Together | t.Choice, seat: Value) -> Array:
    rows = writer.storage.field(f"picks {writer.facts.slots.round_numbers[node]}")
    return rows.at(seat * (1 + writer.layout.key_width))
