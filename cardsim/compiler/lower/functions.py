"""The three native functions that run a game.

`playout` plays at random to the end. `advance` runs to the next decision and lists its options, and
`apply` carries one out by its key. Each resumes wherever the state says it stands, and returns a
`Status` or a stop code.
"""

from __future__ import annotations

from cardsim.compiler.layout import CallFrame, Layout
from cardsim.compiler.lower.assembly import ListenerMaker, Lowering
from cardsim.compiler.lower.stages import resume_point
from cardsim.core.world import Status
from cardsim.jit.ir import Module
from cardsim.language import tree as t


def write_playout(module: Module, layout: Layout) -> None:
    """It leaves the scores, the decisions and the sum of their options in the call frame."""
    f = module.function("playout", "*state", "*frame", "*scratch", attributes="noinline")
    lowering = Lowering(f, layout)
    context, options = lowering.context, f.variable(0)
    lowering.stages.whole_game(lambda choice: options.add(lowering.random.choose(choice)))

    # Only a finished game's state is brought up to date: that keeps dead values out of the registers.
    context.write_back()
    context.exits.leave(Status.FINISHED)

    def report() -> None:
        counts = context.storage.field("decisions")[0], options.get()
        context.frame[CallFrame.DECISIONS], context.frame[CallFrame.OPTION_SUM] = counts

    context.exits.finish(report)


def write_advance(module: Module, layout: Layout, listener: ListenerMaker | None = None) -> None:
    f = module.function("advance", "*state", "*frame", "*scratch", "*rows", attributes="noinline")
    lowering = Lowering(f, layout, listener)
    context = lowering.context

    def offer(choice: t.Choice) -> None:
        context.frame[CallFrame.OPTION_COUNT] = lowering.rows.list_options(choice, f.array("rows"))
        context.frame[CallFrame.SEAT] = lowering.turns.current("player")
        context.frame[CallFrame.CHOICE] = context.storage.field("resume")[0] = resume_point(layout, choice)
        context.exits.leave(Status.DECIDING)

    lowering.stages.whole_game(offer)
    context.exits.leave(Status.FINISHED)
    context.exits.finish(context.write_back)


def write_apply(module: Module, layout: Layout, listener: ListenerMaker | None = None) -> None:
    f = module.function("apply", "*state", "*frame", "*scratch", "*row", attributes="noinline")
    lowering = Lowering(f, layout, listener)
    context, row = lowering.context, f.array("row")
    context.storage.field("decisions")[0] += 1
    resume = context.storage.field("resume")
    resume[0] += 1
    choices = [f.label() for _ in layout.decisions]
    f.switch((resume[0] >> 1) - 1, choices)
    for label, (choice, stages, _) in zip(choices, layout.decisions, strict=True):
        f.place(label)
        statements = [f.label() for _ in choice.statements]
        f.switch(row[0], statements)
        with lowering.turns.inside(stages):
            for start, statement in zip(statements, choice.statements, strict=True):
                f.place(start)
                lowering.forks.follow(statement, row.at(2), row[1])
                context.exits.leave(Status.APPLIED)
    context.exits.finish(context.write_back)
