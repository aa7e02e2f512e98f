"""Timing several sides in turns, so that the machine's drift falls on all alike."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count as counting
from statistics import median
from time import process_time

import numpy as np

from benchmarks.bench import Bench
from cardsim.compiler import program_for
from cardsim.engine import Game
from cardsim.engine.native import NativeMoment
from cardsim.runs.tasks import BATCH_GAMES

# Does an amount of work that grows with its argument, and says how many units (such as decisions) that was.
Side = Callable[[int], float]

DEALS = 64


def race(bench: Bench, *sides: Side, turns: int = 15) -> list[float]:
    """Each side's CPU seconds for a unit of work: the median over its turns."""
    sizes = [_size_for(side, bench.size(0.04, 0.01)) for side in sides]
    costs: list[list[float]] = [[] for _ in sides]
    for _ in range(bench.size(turns, 3)):
        for side, size, measured in zip(sides, sizes, costs, strict=True):
            began = process_time()
            units = side(size)
            measured.append((process_time() - began) / units)
    return [median(measured) for measured in costs]


def _size_for(side: Side, seconds: float) -> int:
    side(1)  # compiles, and warms the caches
    size = 1
    while True:
        began = process_time()
        side(size)
        spent = process_time() - began
        if spent > seconds / 4:
            return max(1, round(size * seconds / spent))
        size *= 4


def playouts(game: Game) -> Side:
    """Random playouts after the deal, from each of many deals with fresh streams. Counts decisions."""
    program, source = program_for(game.rules), random.Random(1)
    moments = [game.new_state(1, deal).moment for deal in range(DEALS)]
    states = [moment.state for moment in moments if isinstance(moment, NativeMoment) and moment.keys]

    def play(each: int) -> int:
        return sum(
            program.repeat_playouts(state, [source.getrandbits(64) for _ in range(game.seats + 1)], each)
            for state in states
        )

    return play


def whole_games(game: Game) -> Side:
    """The native loop that deals, plays at random and fills in the records. Counts games."""
    program, seeds = program_for(game.rules), counting()
    numbers = np.arange(BATCH_GAMES, dtype=np.int64)
    seating = np.zeros((BATCH_GAMES, game.seats), np.int16)

    def play(games: int) -> int:
        for start in range(0, games, BATCH_GAMES):
            part = slice(min(BATCH_GAMES, games - start))
            program.play([0], next(seeds), numbers[part], numbers[part], seating[part], False)
        return games

    return play


@contextmanager
def one_core() -> Iterator[None]:
    """Keep this thread, and whatever it starts, on one core, where the system allows that."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
