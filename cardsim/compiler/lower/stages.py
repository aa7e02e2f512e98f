"""A whole game: its stages, the points at which it can resume, and its scoring."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from cardsim.compiler.layout import CallFrame, Layout
from cardsim.compiler.lower.writer import Writer
from cardsim.errors import Cause
from cardsim.language import tree as t

Decide = Callable[[t.Choice], None]  # writes what happens at a choice


def whole_game(writer: Writer, decide: Decide) -> None:
    """Write the game from wherever the state stands to the scoring."""
    entries = [writer.f.label() for _ in range(2 * len(writer.layout.decisions) + 1)]

    def decide_and_resume(choice: t.Choice) -> None:
        waiting = resume_point(writer.layout, choice)
        writer.f.place(entries[waiting])
        decide(choice)
        writer.f.place(entries[waiting + 1])

    writer.f.switch(writer.storage.field("resume")[0], entries)
    writer.f.place(entries[0])
    with writer.turns.inside(()):
        _blocks(writer, writer.rules.blocks, (), decide_and_resume)
    _score(writer)


def _blocks(writer: Writer, blocks: Sequence[t.Block], stages: tuple[t.Stage, ...], decide: Decide) -> None:
    for block in blocks:
        writer.variables.clear()
        if isinstance(block, t.Stage):
            _stage(writer, (*stages, block), decide)
        elif isinstance(block, t.Choice):
            spent = writer.storage.field("decisions")[0] >= writer.rules.limits.decisions
            writer.exits.stop_if(spent, Cause.DECISIONS, stages[-1] if stages else block)
            decide(block)
            writer.steps.set(writer.rules.limits.steps)
        else:
            writer.perform(block)


def _stage(writer: Writer, stages: tuple[t.Stage, ...], decide: Decide) -> None:
    stage = stages[-1]
    first = writer.turns.current(stage.over)
    with writer.turns.inside(stages), writer.f.block() as ended:

        def end_or_pay() -> None:
            writer.f.goto_if(writer.value(stage.end), ended)
            writer.loops.pay(stage, lambda: writer.f.constant(1))

        writer.turns.begin(stage.over, first)
        end_or_pay()
        with writer.f.forever():
            _blocks(writer, stage.blocks, stages, decide)
            end_or_pay()
            writer.turns.begin(stage.over, writer.turns.next(stage.over))


def _score(writer: Writer) -> None:
    last, seats = writer.turns.current("player"), writer.rules.seats
    with writer.f.loop(seats) as seat:
        writer.turns.set_current(seat)
        writer.frame[seat + CallFrame.STREAMS + seats] = writer.value(writer.rules.scoring)
    writer.turns.set_current(last)
    writer.storage.field("resume")[0] = 0


def resume_point(layout: Layout, choice: t.Choice) -> int:
    """What `resume` holds while a game waits at this choice. Once an option is taken, it is one more."""
    return 2 * [decision.choice for decision in layout.decisions].index(choice) + 1
