"""Loops that play whole batches of games and fill in their records."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from cardsim.compiler.codec import empty_state
from cardsim.compiler.knowledge.watch import Watch
from cardsim.compiler.layout import BatchArgs, CallFrame, Layout, Status, stop_parts
from cardsim.compiler.lower.draws import deal_key, draw_from, split
from cardsim.compiler.routines.monte_carlo import best_option, each_rank
from cardsim.core.strategy import FORCED_ITERATIONS, PATIENCE, Strategy
from cardsim.jit import bits
from cardsim.jit.ir import Array, Function, Module, Value
from cardsim.records.rows import DECISION_WIDTH, GAME_COLUMN_BITS, estimate_width


class _Games:
    """The games of a job, and the state that each is played in."""

    def __init__(self, f: Function, layout: Layout) -> None:
        self.f, self.layout = f, layout
        self.job, self.run, self.scratch = f.array("job"), f.array("run"), f.array("scratch")
        self.state = f.module.scratch(self.scratch, layout.size, 8).viewed(8)
        self.columns = {
            name: f.array_at(self.job[BatchArgs.COLUMNS + place], width)
            for place, (name, width) in enumerate(GAME_COLUMN_BITS.items())
        }

    @contextmanager
    def each(self) -> Iterator[Value]:
        """Set up each game from the first that is still to play."""
        f, job = self.f, self.job
        with f.block() as interrupted, f.loop(job[BatchArgs.GAMES], job[BatchArgs.PLAYED]) as game:
            f.goto_if(self.run.at(CallFrame.INTERRUPTED).read_volatile().ne(0), interrupted, rarely=True)
            split(
                deal_key(job[BatchArgs.SEED], self.columns["deal"][game]), self.run, self.layout.rules.seats
            )
            self.state.copy_from(f.table(empty_state(self.layout), 8), self.layout.size)
            yield game
            job[BatchArgs.PLAYED] = game + 1
        f.give(0)

    def strategy(self, game: Value, seat: Value) -> dict[str, Value]:
        player = self.columns["seating"][game * self.layout.rules.seats + seat]
        words = self.f.array_at(self.job[BatchArgs.STRATEGIES]).at(player * len(Strategy._fields))
        return {name: words[place] for place, name in enumerate(Strategy._fields)}

    def record(self, game: Value, outcome: Value, decisions: Value, options: Value) -> None:
        columns, first = self.columns, game * self.layout.rules.seats
        columns["decisions"][game], columns["options"][game] = decisions, options

        def result(seat: Value, score: Value, rank: Value) -> None:
            columns["scores"][first + seat], columns["ranks"][first + seat] = score, rank

        def stop() -> None:
            for name, part in zip(("cause", "line", "column"), stop_parts(outcome), strict=True):
                columns[name][game] = part

        self.f.either(outcome.eq(Status.FINISHED), lambda: each_rank(self.layout, self.run, result), stop)


def write_random_games(module: Module, layout: Layout) -> None:
    games = _Games(module.function("random_games", "*job", "*run", "*scratch"), layout)
    with games.each() as game:
        outcome = games.f.call("playout", games.state, games.run, games.scratch)
        games.record(game, outcome, games.run[CallFrame.DECISIONS], games.run[CallFrame.OPTION_SUM])


def write_repeat_playouts(module: Module, layout: Layout) -> None:
    """`repeat_playouts` plays one state out many times, and gives the decisions made; it is for timing."""
    f = module.function("repeat_playouts", "*state", "*run", "*scratch", "count")
    run, decisions = f.array("run"), f.variable(0)
    world = module.scratch(f.array("scratch"), layout.size, 8).viewed(8)
    with f.loop(f.number("count")):
        world.copy_from(f.array("state"), layout.size)
        f.call("playout", world, run, f.array("scratch"))
        decisions.add(run[CallFrame.DECISIONS])
    f.give(decisions.get())


def write_games(module: Module, layout: Layout) -> None:
    """`games` seats any built-in players. It returns early when the rows for its records run out."""
    f = module.function("games", "*job", "*run", "*scratch", "*rows")
    games, rows, seats = _Games(f, layout), f.array("rows"), layout.rules.seats
    job, run, state, columns = games.job, games.run, games.state, games.columns
    width, keeping = estimate_width(seats), job[BatchArgs.KEEPING]
    fruitless = module.scratch(games.scratch, seats)
    with games.each() as game:
        with f.loop(seats) as seat:
            fruitless[seat] = 0
        decisions, options, rollouts, finished = (f.variable(0) for _ in range(4))
        decision_rows, estimate_rows = (
            f.variable(job[BatchArgs.DECISIONS]),
            f.variable(job[BatchArgs.ESTIMATES]),
        )
        outcome, watch = f.variable(0), Watch(layout, run)
        with f.when(watch.is_on):
            watch.drop_event()
            with f.loop(seats) as seat:
                watch.seat_afresh(seat, games.strategy(game, seat)["memory"])
        with f.forever() as over:
            outcome.set(f.call("advance", state, run, games.scratch, rows))
            f.goto_if(outcome.get().ne(Status.DECIDING), over)
            count, seat = run[CallFrame.OPTION_COUNT], run[CallFrame.SEAT]
            is_full = (decision_rows.get() >= job[BatchArgs.DECISION_ROOM]) | (
                estimate_rows.get() + count > job[BatchArgs.ESTIMATE_ROOM]
            )
            with f.when(is_full | run.at(CallFrame.INTERRUPTED).read_volatile().ne(0)):
                f.give(0)
            estimates = f.array_at(job[BatchArgs.ESTIMATE_ROWS]).at(estimate_rows.get() * width)
            choice, tried = _decide(games, games.strategy(game, seat), estimates, fruitless[seat])
            fruitless[seat] += 1
            with f.when(tried.ne(0)):
                rollouts.add(tried)
                finished_before = finished.get()
                with f.loop(count) as option:
                    finished.add(estimates[option * width])
                fruitless[seat] *= finished.get().eq(finished_before).resized()
                estimate_rows.add(count * keeping)
            row = f.array_at(job[BatchArgs.DECISION_ROWS]).at(decision_rows.get() * DECISION_WIDTH)
            for place, value in enumerate(
                [columns["game"][game], seat, count, choice, tried.ne(0).resized()]
            ):
                row[place] = value
            decision_rows.add(keeping)
            decisions.add(1)
            options.add(count)
            f.call("take", state, run, games.scratch, rows.at(choice * layout.key_width))
        games.record(game, outcome.get(), decisions.get(), options.get())
        columns["rollouts"][game], columns["failed_rollouts"][game] = (
            rollouts.get(),
            rollouts.get() - finished.get(),
        )
        job[BatchArgs.DECISIONS], job[BatchArgs.ESTIMATES] = decision_rows.get(), estimate_rows.get()


def _decide(
    games: _Games, strategy: dict[str, Value], estimates: Array, fruitless: Value
) -> tuple[Value, Value]:
    """The mover's choice, and how many rollouts it tried."""
    f, run, rows = games.f, games.run, games.f.array("rows")
    count, seat, iterations = run[CallFrame.OPTION_COUNT], run[CallFrame.SEAT], strategy["iterations"]
    choice, tried = f.variable(0), f.variable(0)
    # The twin of `strategy.is_worth_searching`.
    searches = (fruitless & (f.constant(1) << bits.highest(fruitless.apply("sdiv", PATIENCE) | 1)) - 1).eq(0)
    with f.block() as decided:
        with f.when(searches & iterations.ne(0)):
            tried.set((count > 1).choose(iterations, iterations.at_most(FORCED_ITERATIONS)))
            shared = games.state, run, f.array_at(run[CallFrame.SEARCH_SCRATCH]), rows, estimates
            choice.set(f.call(run[CallFrame.SEARCH], *shared, seat, tried.get(), strategy["exploration"]))
            f.goto(decided)
        with f.when(searches & (strategy["rollouts"] | strategy["playouts"]).ne(0)):
            share = strategy["playouts"].apply("sdiv", count).at_least(1)
            each = strategy["rollouts"].ne(0).choose(strategy["rollouts"], share)
            f.call("estimate", games.state, run, games.scratch, rows, estimates, seat, each)
            choice.set(best_option(games.layout, run, estimates, seat, each))
            tried.set(each * count)
            f.goto(decided)
        choice.set(draw_from(run, seat + CallFrame.STREAMS, count))
    return choice.get(), tried.get()
