"""A whole game: its stages, the points at which it can resume, and its scoring."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cardsim.compiler.layout import CallFrame, Layout
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.loops import Loops
from cardsim.compiler.lower.statements import Statements
from cardsim.compiler.lower.turns import Turns
from cardsim.compiler.lower.variables import Variables
from cardsim.errors import Cause
from cardsim.language import tree as t

Decide = Callable[[t.Choice], None]  # writes what happens at a choice


@dataclass
class Stages(Writer):
    turns: Turns
    variables: Variables
    expressions: Expressions
    loops: Loops
    statements: Statements
    _entries: list[str] = field(default_factory=list)  # the label of each resume point

    def whole_game(self, decide: Decide) -> None:
        """Write the game from wherever the state stands to the scoring."""
        self._entries = [self.f.label() for _ in range(2 * len(self.layout.decisions) + 1)]
        self.f.switch(self.storage.field("resume")[0], self._entries)
        self.f.place(self._entries[0])
        with self.turns.inside(()):
            self._blocks(self.rules.blocks, (), decide)
        self._score()

    def _blocks(self, blocks: Sequence[t.Block], stages: tuple[t.Stage, ...], decide: Decide) -> None:
        for block in blocks:
            self.variables.clear()
            if isinstance(block, t.Stage):
                self._stage((*stages, block), decide)
            elif isinstance(block, t.Choice):
                spent = self.storage.field("decisions")[0] >= self.rules.limits.decisions
                self.exits.stop_if(spent, Cause.DECISIONS, stages[-1] if stages else block)
                waiting = resume_point(self.layout, block)
                self.f.place(self._entries[waiting])
                decide(block)
                self.f.place(self._entries[waiting + 1])
                self.context.steps.set(self.rules.limits.steps)
            else:
                self.statements.perform(block)

    def _stage(self, stages: tuple[t.Stage, ...], decide: Decide) -> None:
        stage = stages[-1]
        first = self.turns.current(stage.over)
        with self.turns.inside(stages), self.f.block() as ended:

            def end_or_pay() -> None:
                self.f.goto_if(self.expressions.value(stage.end), ended)
                self.loops.pay(stage, lambda: self.f.constant(1))

            self.turns.begin(stage.over, first)
            end_or_pay()
            with self.f.forever():
                self._blocks(stage.blocks, stages, decide)
                end_or_pay()
                self.turns.begin(stage.over, self.turns.next(stage.over))

    def _score(self) -> None:
        last, seats = self.turns.current("player"), self.rules.seats
        with self.f.loop(seats) as seat:
            self.turns.set_current(seat)
            self.context.frame[seat + CallFrame.STREAMS + seats] = self.expressions.value(self.rules.scoring)
        self.turns.set_current(last)
        self.storage.field("resume")[0] = 0


def resume_point(layout: Layout, choice: t.Choice) -> int:
    """What `resume` holds while a game waits at this choice. Once an option is taken, it is one more."""
    return 2 * [decision.choice for decision in layout.decisions].index(choice) + 1
