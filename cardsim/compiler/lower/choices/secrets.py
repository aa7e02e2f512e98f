"""The picks of a `together`. Each seat has a row in the state: a `Picked`, and then the option's own row."""

from __future__ import annotations

from cardsim.compiler.layout import Picked
from cardsim.compiler.lower.choices import forks
from cardsim.compiler.lower.writer import Writer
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
    row = _own_row(writer, choice)
    row[0] = Picked.YES
    with writer.f.loop(option[1] + 2) as place:
        row[place + 1] = option[place]


def reveal(writer: Writer, choice: t.Choice) -> None:
    """Run the current player's pick, as far as it still can."""
    f, row = writer.f, _own_row(writer, choice)
    row[0] = Picked.ABSENT
    statements = [f.label() for _ in choice.statements]
    with f.block() as done:
        f.switch(row[1], statements)
        for start, statement in zip(statements, choice.statements, strict=True):
            f.place(start)
            forks.follow(writer, statement, row.at(3), row[2], lambda is_gone: f.goto_if(is_gone, done))
            f.goto(done)


def _own_row(writer: Writer, choice: t.Choice) -> Array:
    return _row(writer, choice, writer.turns.current("player"))


def _row(writer: Writer, node: t.Together | t.Choice, seat: Value) -> Array:
    rows = writer.storage.field(f"picks {writer.facts.slots.round_numbers[node]}")
    return rows.at(seat * (1 + writer.layout.key_width))
