"""The Monte Carlo player's rollouts and choice; the twins of those in `engine` and `players`."""

from __future__ import annotations

from collections.abc import Callable

from cardsim.compiler.ir import Array, Module, Value
from cardsim.compiler.layout import Layout, Outcome, Run
from cardsim.compiler.routines.random import draw_from, next_word, split
from cardsim.compiler.routines.redeal import Redeal
from cardsim.interpreter.redeal import SAMPLE_ATTEMPTS
from cardsim.records.rows import estimate_width


def each_rank(layout: Layout, run: Array, body: Callable[[Value, Value, Value], None]) -> None:
    """Write `body` for each seat, its score and its rank in a finished game."""
    f, seats = run.f, layout.rules.seats
    scores = run.at(Run.STREAMS + seats)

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
    chance = f.variable(run[Run.CHANCE])
    Redeal(f, layout, state, f.number("seat"), run).deal(state, chance)
    run[Run.CHANCE] = chance.get()
    f.give(0)


def write_estimate(module: Module, layout: Layout) -> None:
    """`estimate` fills a row of estimates for each listed option, drawing from the seat's stream."""
    f = module.function(
        "estimate",
        "*state",
        "*run",
        "*scratch",
        "*rows",
        "*estimates",
        "seat",
        "rollouts",
        attributes="noinline",
    )
    state, run, scratch, seat = f.array("state", 8), f.array("run"), f.array("scratch"), f.number("seat")
    width = estimate_width(layout.rules.seats)
    world, world_run = (
        module.scratch(scratch, layout.size, 8).viewed(8),
        module.scratch(scratch, layout.run_size).viewed(64),
    )
    redeal, stream = Redeal(f, layout, state, seat, run), f.variable(run[seat + Run.STREAMS])

    with f.loop(run[Run.OPTION_COUNT]) as option:
        row, estimate = f.array("rows").at(option * layout.key_width), f.array("estimates").at(option * width)
        with f.loop(width) as column:
            estimate[column] = 0
        with f.loop(f.number("rollouts")), f.block() as failed:
            with f.when(run.at(Run.INTERRUPTED).read_volatile().ne(0)):
                f.give(0)
            with f.block() as applied:
                with f.loop(SAMPLE_ATTEMPTS):
                    split(next_word(stream), world_run, layout.rules.seats)
                    world.copy_from(state, layout.size)
                    chance = f.variable(world_run[Run.CHANCE])
                    redeal.deal(world, chance)
                    world_run[Run.CHANCE] = chance.get()
                    outcome = f.call("apply", world, world_run, scratch, row)
                    f.goto_if(outcome.eq(Outcome.APPLIED), applied)
                    f.goto_if(outcome < 0, failed)
                f.goto(failed)
            outcome = f.call(run[Run.PLAYOUT], world, world_run, f.array_at(run[Run.PLAYOUT_SCRATCH]))
            f.goto_if(outcome.ne(Outcome.FINISHED), failed)
            estimate[0] += 1
            estimate[1] += world_run[seat + Run.STREAMS + layout.rules.seats]

            def add_rank(ranked: Value, score: Value, rank: Value) -> None:
                estimate[ranked + 2] += rank

            each_rank(layout, world_run, add_rank)
    run[seat + Run.STREAMS] = stream.get()
    f.give(0)


def best_option(layout: Layout, run: Array, estimates: Array, seat: Value) -> Value:
    """The option with the best mean, ties being drawn from the seat's stream."""
    f, rules = run.f, layout.rules
    tied = f.module.scratch(f.array("scratch"), layout.most_options + 1, 32)
    count, least = f.variable(0), f.variable(2**63 - 1)
    with f.loop(run[Run.OPTION_COUNT]) as option:
        estimate = estimates.at(option * estimate_width(rules.seats))
        total = estimate[seat + 2] if rules.seats > 1 else estimate[1] * (-1 if rules.higher_wins else 1)
        cost = estimate[0].eq(0).choose(2**63 - 1, f.ratio(total, estimate[0]))
        count.set((cost < least.get()).choose(0, count.get()))
        least.set(cost.at_most(least.get()))
        tied[count.get()] = option
        count.add(cost.eq(least.get()).resized())
    drawn = f.variable(0)
    with f.when(count.get() > 1):
        drawn.set(draw_from(run, seat + Run.STREAMS, count.get()))
    return tied[drawn.get()]
