"""`cardsim simulate`, as a user runs it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from benchmarks.bench import HEARTS, Bench, Missing, Row, Wrong, at_least, at_most, duration, figure
from benchmarks.commands import probed, simulate, tenfold
from benchmarks.openspiel import Rival
from benchmarks.probe import native_time
from benchmarks.timing import cores, in_turns, race
from cardsim.compiler import program_for
from cardsim.engine import Game
from cardsim.runs.tasks import BATCH_GAMES


def monte_carlo(bench: Bench) -> Iterator[Row]:
    file, rival, games = bench.public_file(HEARTS), Rival(HEARTS), bench.size(2000, 500)
    simulate(file, "mc", 1)
    start, playout, whole = in_turns(
        bench.size(3, 1),
        lambda: simulate(file, "mc", 1).cpu,
        lambda: race(bench, rival.playouts, turns=9)[0],
        lambda: simulate(file, "mc", games + 1).cpu,
    )
    yield at_most(
        "A Hearts game of four `mc` players, in OpenSpiel playouts",
        (whole - start) / games / playout,
        f"{duration((whole - start) / games)} against {duration(playout)}; "
        f"{figure(whole / games / playout)} with start-up spread over {games:,} games",
        120,
        50,
        unit="",
    )


def overhead(bench: Bench) -> Iterator[Row]:
    file, game, batches = bench.public_file(HEARTS), bench.public_game(HEARTS), bench.size(128, 32)
    games = batches * BATCH_GAMES
    _bare_loop(game, 1)
    start, bare, whole = in_turns(
        bench.size(3, 1),
        lambda: simulate(file, "random", 1).cpu,
        lambda: _bare_loop(game, batches),
        lambda: simulate(file, "random", games + 1).cpu,
    )
    yield at_most(
        "`simulate` with random players, cost against the bare native loop",
        (whole - start) / bare,
        f"{duration((whole - start) / games)} against {duration(bare / games)} a game with its deal; "
        f"{figure(whole / bare)}× with start-up spread over {games:,} games",
        1.25,
    )


def _bare_loop(game: Game, batches: int) -> float:
    """Seconds inside the native loop that deals, plays at random and writes each game's result."""
    program, seating = program_for(game.rules), np.zeros((BATCH_GAMES, game.seats), np.int16)
    np.empty(2**24, np.uint8)  # as in a worker: spares the loop the page faults of fresh columns
    with native_time() as native:
        for numbers in np.arange(batches * BATCH_GAMES).reshape(batches, -1):
            program.play([0], 1, numbers, numbers, seating, False)
    return native[0]


def workers(bench: Bench) -> Iterator[Row]:
    if cores() < 2:
        raise Missing("two workers need two cores")
    simulate("hearts", "mc", 1)
    games, seconds = 2000, bench.size(10, 2)
    while (one := simulate("hearts", "mc", games)).wall < seconds:
        games = round(1.25 * games * seconds / one.wall)
    # One, two, two, one: a steady drift cancels.
    runs = [one, *(simulate("hearts", "mc", games, count) for count in bench.size([2, 2, 1], [2]))]
    if len({run.output for run in runs}) > 1:
        raise Wrong("one worker and two give different results")
    alone, together = (float(np.mean([run.wall for run in part])) for part in (runs[::3], runs[1:3]))
    yield at_least(
        "Two workers, speed against one",
        alone / together,
        f"{duration(together)} against {duration(alone)} of wall time for {games:,} `mc` games of `hearts`",
        1.8,
    )


def scale(bench: Bench) -> Iterator[Row]:
    games = bench.size(1_000_000, 100_000)
    simulate("hearts", "random", 1)
    small, large = (probed(bench, "simulate", "hearts", "--games", count) for count in (games, 10 * games))
    yield from tenfold(f"`simulate hearts`, {games:,} to {10 * games:,} random games", small, large)
