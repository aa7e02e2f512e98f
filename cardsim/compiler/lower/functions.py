"""The three native functions that run a game.

`playout` plays at random to the end. `advance` runs to the next decision and lists its options, and
`apply` carries one out by its key. Each resumes wherever the state says it stands, and returns a
`Status` or a stop code.
"""

from __future__ import annotations

from cardsim.compiler.layout import CallFrame, Layout
from cardsim.compiler.lower.choices import forks, options, secrets
from cardsim.compiler.lower.choices.random import choose_at_random
from cardsim.compiler.lower.stages import choice_number, resume_point, whole_game
from cardsim.compiler.lower.writer import ListenerMaker, Writer
from cardsim.core.world import Status
from cardsim.jit.ir import Array, Module
from cardsim.language import tree as t


def write_playout(module: Module, layout: Layout) -> None:
    """It leaves the scores, the decisions and the sum of their options in the call frame."""
    f = module.function("playout", "*state", "*frame", "*scratch", attributes="noinline")
    f.is_hot = True
    writer = Writer(f, layout)
    options_seen = f.variable(0)
    whole_game(writer, lambda choice: options_seen.add(choose_at_random(writer, choice)))

    # Only a finished game's state is brought up to date: that keeps dead values out of the registers.
    writer.write_back()
    writer.exits.leave(Status.FINISHED)

    def report() -> None:
        counts = writer.storage.field("decisions")[0], options_seen.get()
        writer.frame[CallFrame.DECISIONS], writer.frame[CallFrame.OPTION_SUM] = counts

    writer.exits.finish(report)


def write_advance(module: Module, layout: Layout, listener: ListenerMaker | None = None) -> None:
    f = module.function("advance", "*state", "*frame", "*scratch", "*rows", attributes="noinline")
    writer = Writer(f, layout, listener)

    def offer(choice: t.Choice) -> None:
        writer.frame[CallFrame.OPTION_COUNT] = options.list_options(writer, choice, f.array("rows"))
        writer.frame[CallFrame.SEAT] = writer.turns.current("player")
        writer.frame[CallFrame.CHOICE] = choice_number(layout, choice)
        writer.storage.field("resume")[0] = resume_point(layout, choice)
        writer.announce(lambda listener: listener.offer())
        writer.exits.leave(Status.DECIDING)

    writer.announce(lambda listener: listener.start())
    whole_game(writer, offer)
    writer.exits.leave(Status.FINISHED)
    writer.exits.finish(writer.write_back)


def write_apply(module: Module, layout: Layout, listener: ListenerMaker | None = None) -> None:
    f = module.function("apply", "*state", "*frame", "*scratch", "*row", attributes="noinline")
    writer = Writer(f, layout, listener)
    row = f.array("row")
    writer.storage.field("decisions")[0] += 1
    resume = writer.storage.field("resume")
    resume[0] += 1
    choices = [f.label() for _ in layout.decisions]
    f.switch((resume[0] >> 1) - 1, choices)
    for label, (choice, around, _) in zip(choices, layout.decisions, strict=True):
        f.place(label)
        writer.frame[CallFrame.CHOICE] = choice_number(layout, choice)
        with writer.turns.inside(around):
            _take(writer, choice, row)
    writer.exits.finish(writer.write_back)


def _take(writer: Writer, choice: t.Choice, row: Array) -> None:
    if choice.is_secret:
        secrets.note(writer, choice, row)
        writer.exits.leave(Status.APPLIED)
        return
    statements = [writer.f.label() for _ in choice.statements]
    writer.f.switch(row[0], statements)
    for start, statement in zip(statements, choice.statements, strict=True):
        writer.f.place(start)
        forks.follow(writer, statement, row.at(2), row[1])
        writer.exits.leave(Status.APPLIED)
