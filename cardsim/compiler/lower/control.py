"""Stages and scoring, and the three native functions that run a game.

`playout` plays at random to the end. `advance` runs to the next decision and lists its options, and
`apply` carries one out by its key. Each resumes wherever the state says it stands.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from cardsim.compiler.layout import CallFrame, Layout, Status
from cardsim.compiler.lower.choices import Choices
from cardsim.jit.ir import Module
from cardsim.language import tree as t
from cardsim.language.limits import Cause


def write_playout(module: Module, layout: Layout) -> None:
    """It leaves the scores, the decisions and the sum of their options in `run`."""
    game = Control(module.function("playout", "*state", "*run", "*scratch", attributes="noinline"), layout)
    options = game.f.variable(0)
    game.whole_game(lambda choice: options.add(game.choose_at_random(choice)))

    # Only a finished game's state is brought up to date: that keeps dead values out of the registers.
    game.write_back()
    game.leave(Status.FINISHED)

    def report() -> None:
        game.run[CallFrame.DECISIONS], game.run[CallFrame.OPTION_SUM] = (
            game.storage.field("decisions")[0],
            options.get(),
        )

    game.finish(report)


def write_advance(module: Module, layout: Layout, lowering: type[Control]) -> None:
    game = lowering(
        module.function("advance", "*state", "*run", "*scratch", "*rows", attributes="noinline"), layout
    )

    def offer(choice: t.Choice) -> None:
        game.run[CallFrame.OPTION_COUNT] = game.list_options(choice, game.f.array("rows"))
        game.run[CallFrame.SEAT] = game.seat()
        game.storage.field("resume")[0] = 2 * game.number(choice) + 1
        game.leave(Status.DECIDING)

    game.whole_game(offer)
    game.leave(Status.FINISHED)
    game.finish(game.write_back)


def write_apply(module: Module, layout: Layout, lowering: type[Control]) -> None:
    game = lowering(
        module.function("apply", "*state", "*run", "*scratch", "*row", attributes="noinline"), layout
    )
    f, row, resume = game.f, game.f.array("row"), game.storage.field("resume")
    game.storage.field("decisions")[0] += 1
    resume[0] += 1
    choices = [f.label() for _ in layout.decisions]
    f.switch((resume[0] >> 1) - 1, choices)
    for label, (choice, stages, _) in zip(choices, layout.decisions, strict=True):
        f.place(label)
        statements = [f.label() for _ in choice.statements]
        f.switch(row[0], statements)
        with game.inside(stages):
            for start, statement in zip(statements, choice.statements, strict=True):
                f.place(start)
                game.follow(statement, row.at(2), row[1])
                game.leave(Status.APPLIED)
    game.finish(game.write_back)


class Control(Choices):
    def number(self, choice: t.Choice) -> int:
        return [decision.choice for decision in self.layout.decisions].index(choice)

    def write_back(self) -> None:
        self.storage.write_back()
        self.run[CallFrame.CHANCE] = self.chance.get()

    def whole_game(self, decide: Callable[[t.Choice], None]) -> None:
        self._entries = [self.f.label() for _ in range(2 * len(self.layout.decisions) + 1)]
        self.f.switch(self.storage.field("resume")[0], self._entries)
        self.f.place(self._entries[0])
        with self.inside(()):
            self._blocks(self.rules.blocks, (), decide)
        self._score()

    @contextmanager
    def inside(self, stages: Sequence[t.Stage]) -> Iterator[None]:
        """Write code that stands in these stages."""
        before = self.player_depth, self.team_depth, self.may_queue
        players = [stage for stage in stages if stage.over == "player"]
        self.player_depth, self.team_depth = len(players), len(stages) - len(players)
        self.may_queue = _queues((players[-1] if players else self.rules).blocks)
        yield
        self.player_depth, self.team_depth, self.may_queue = before

    def _blocks(
        self, blocks: Sequence[t.Block], stages: tuple[t.Stage, ...], decide: Callable[[t.Choice], None]
    ) -> None:
        for block in blocks:
            self.variables.clear()
            if isinstance(block, t.Stage):
                self._stage((*stages, block), decide)
            elif isinstance(block, t.Choice):
                spent = self.storage.field("decisions")[0] >= self.rules.limits.decisions
                self.stop_if(spent, Cause.DECISIONS, stages[-1] if stages else block)
                self.f.place(self._entries[2 * self.number(block) + 1])
                decide(block)
                self.f.place(self._entries[2 * self.number(block) + 2])
                self.steps.set(self.rules.limits.steps)
            else:
                self.perform(block)

    def _stage(self, stages: tuple[t.Stage, ...], decide: Callable[[t.Choice], None]) -> None:
        stage, of_players = stages[-1], stages[-1].over == "player"
        current = self.seat() if of_players else self.team()
        with self.inside(stages), self.f.block() as over:
            turn = self.storage.field(
                f"seat {self.player_depth}" if of_players else f"team {self.team_depth}"
            )
            queued = self.storage.field(f"queued {self.player_depth}")
            turn[0] = current
            if of_players:
                queued[0] = 0
            self.f.goto_if(self.value(stage.end), over)
            self.pay(stage, lambda: self.f.constant(1))
            with self.f.forever():
                self._blocks(stage.blocks, stages, decide)
                self.f.goto_if(self.value(stage.end), over)
                self.pay(stage, lambda: self.f.constant(1))
                turn[0] = (
                    self.next_seat() if of_players else self.turned(self.team(), 1, len(self.rules.teams))
                )
                if of_players:
                    queued[0] = 0

    def _score(self) -> None:
        seat = self.storage.field("seat 0")
        last, self.may_queue = seat[0], False
        with self.f.loop(self.rules.seats) as scored:
            seat[0] = scored
            self.run[scored + CallFrame.STREAMS + self.rules.seats] = self.value(self.rules.scoring)
        seat[0] = last
        self.storage.field("resume")[0] = 0


def _queues(blocks: Sequence[t.Block]) -> bool:
    """Whether a `cycle next` acts on the frame that these blocks run in."""
    return any(
        block.over == "team" and _queues(block.blocks)
        if isinstance(block, t.Stage)
        else any(isinstance(node, t.Cycle) and node.which == "next" for node in t.walk(block))
        for block in blocks
    )
