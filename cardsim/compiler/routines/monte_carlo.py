"""The Monte Carlo player's rollouts and choice; the twins of those in `engine` and `players`."""

from __future__ import annotations

from collections.abc import Callable

from cardsim.compiler.layout import CallFrame, Layout, Status
from cardsim.compiler.lower.draws import draw_from, next_word, split
from cardsim.compiler.routines.redeal import Redeal
from cardsim.interpreter.sides import Goal
from cardsim.jit.ir import Array, Function, Module, Value
from cardsim.jit.reals import Real
from cardsim.knowledge.redeal import SAMPLE_ATTEMPTS
from cardsim.records.rows import estimate_width


def each_rank(layout: Layout, run: Array, body: Callable[[Value, Value, Value], None]) -> None:
    """Write `body` for each seat, its score and its rank in a finished game."""
    f, seats = run.f, layout.rules.seats
    scores = run.at(CallFrame.STREAMS + seats)

    def rank(seat: Value) -> None:
        own, total = scores[seat], f.constant(1)
        for other in range(seats):
            total += (scores[other] > own if layout.rules.higher_wins else scores[other] < own).resized()
        body(seat, own, total)

    if seats <= 6:
        for seat in range(seats):
            rank(f.constant(seat))
    else:
        with f.loop(seats) as looped:
            rank(looped)


def write_sample(module: Module, layout: Layout) -> None:
    """`sample` redeals a state in place for a seat, drawing from the chance stream."""
    f = module.function("sample", "*state", "*run", "*scratch", "seat")
    state, run = f.array("state"), f.array("run")
    chance = f.variable(run[CallFrame.CHANCE])
    Redeal(f, layout, state, f.number("seat"), run).deal(state, chance)
    run[CallFrame.CHANCE] = chance.get()
    f.give(0)


class Rollouts:
    """Worlds sampled for a seat and played to their end, in a function that fills `estimates` for `rows`."""

    def __init__(self, f: Function, layout: Layout) -> None:
        self._f, self._layout = f, layout
        self._state, self._run, self._seat = f.array("state", 8), f.array("run"), f.number("seat")
        self.world = f.module.scratch(f.array("scratch"), layout.size, 8).viewed(8)
        self.world_run = f.module.scratch(f.array("scratch"), layout.run_size).viewed(64)
        self._redeal = Redeal(f, layout, self._state, self._seat, self._run)
        self.stream = f.variable(self._run[self._seat + CallFrame.STREAMS])
        with f.loop(self._run[CallFrame.OPTION_COUNT] * estimate_width(layout.rules.seats)) as word:
            f.array("estimates")[word] = 0

    def leave_if_interrupted(self) -> None:
        with self._f.when(self._run.at(CallFrame.INTERRUPTED).read_volatile().ne(0)):
            self._f.give(0)

    def open(self, option: Value, failed: str) -> None:
        """Sample a world that has this option, and carry the option out there."""
        f, row = self._f, self._f.array("rows").at(option * self._layout.key_width)
        with f.block() as applied:
            with f.loop(SAMPLE_ATTEMPTS):
                split(next_word(self.stream), self.world_run, self._layout.rules.seats)
                self.world.copy_from(self._state, self._layout.size)
                chance = f.variable(self.world_run[CallFrame.CHANCE])
                self._redeal.deal(self.world, chance)
                self.world_run[CallFrame.CHANCE] = chance.get()
                outcome = f.call("apply", self.world, self.world_run, f.array("scratch"), row)
                f.goto_if(outcome.eq(Status.APPLIED), applied)
                f.goto_if(outcome < 0, failed)
            f.goto(failed)

    def play_out(self, failed: str) -> None:
        f, run = self._f, self._run
        outcome = f.call(
            run[CallFrame.PLAYOUT], self.world, self.world_run, f.array_at(run[CallFrame.PLAYOUT_SCRATCH])
        )
        f.goto_if(outcome.ne(Status.FINISHED), failed)

    def tally(self, option: Value) -> None:
        """Add the finished world to the option's estimate."""
        seats = self._layout.rules.seats
        estimate = self._f.array("estimates").at(option * estimate_width(seats))
        estimate[0] += 1
        estimate[1] += self.world_run[self._seat + CallFrame.STREAMS + seats]

        def add_rank(ranked: Value, score: Value, rank: Value) -> None:
            estimate[ranked + 2] += rank

        each_rank(self._layout, self.world_run, add_rank)

    def finish(self) -> None:
        self._run[self._seat + CallFrame.STREAMS] = self.stream.get()


def write_estimate(module: Module, layout: Layout) -> None:
    """`estimate` fills a row of estimates for each listed option, drawing from the seat's stream."""
    parameters = "*state", "*run", "*scratch", "*rows", "*estimates", "seat", "rollouts"
    f = module.function("estimate", *parameters, attributes="noinline")
    rollouts = Rollouts(f, layout)
    with (
        f.loop(f.array("run")[CallFrame.OPTION_COUNT]) as option,
        f.loop(f.number("rollouts")),
        f.block() as failed,
    ):
        rollouts.leave_if_interrupted()
        rollouts.open(option, failed)
        rollouts.play_out(failed)
        rollouts.tally(option)
    rollouts.finish()
    f.give(0)


def failure_cost(goal: Goal, low: Value, high: Value) -> Value:
    """As `Goal.within`. If no rollout has finished, `low` is above `high`."""
    if not goal.by_score:
        return low.f.constant(goal.worst)
    return (low > high).choose(goal.worst, (high + high.at_least(0 - low) + 1).at_most(goal.worst))


def best_option(layout: Layout, run: Array, estimates: Array, seat: Value, tried: Value) -> Value:
    """The option with the lowest mean cost, ties being drawn from the seat's stream."""
    f, rules = run.f, layout.rules
    tied = f.module.scratch(f.array("scratch"), layout.most_options + 1, 32)
    count, least = f.variable(0), f.variable(2**63 - 1)
    goal, low, high = Goal.of(rules), f.variable(2**40), f.variable(-(2**40))
    if goal.by_score:
        with f.loop(run[CallFrame.OPTION_COUNT]) as option:
            estimate = estimates.at(option * estimate_width(rules.seats))
            with f.when(estimate[0] > 0):
                mean = (estimate[1] * goal.sign).apply("sdiv", estimate[0])
                low.set(mean.at_most(low.get()))
                high.set(mean.at_least(high.get()))
    worst = failure_cost(goal, low.get(), high.get())
    with f.loop(run[CallFrame.OPTION_COUNT]) as option:
        estimate = estimates.at(option * estimate_width(rules.seats))
        total = goal.cost(estimate[seat + 2], estimate[1]) + (tried - estimate[0]) * worst
        cost = estimate[0].eq(0).choose(2**63 - 1, (Real.of(total) / Real.of(tried)).sortable())
        count.set((cost < least.get()).choose(0, count.get()))
        least.set(cost.at_most(least.get()))
        tied[count.get()] = option
        count.add(cost.eq(least.get()).resized())
    drawn = f.variable(0)
    with f.when(count.get() > 1):
        drawn.set(draw_from(run, seat + CallFrame.STREAMS, count.get()))
    return tied[drawn.get()]
