"""Timing several sides in turns, so that the machine's drift falls on all alike."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import partial
from statistics import median
from time import process_time
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.bench import Bench
from cardsim.core.world import World
from cardsim.engine import Game
from cardsim.engine.native.code import compiled
from cardsim.engine.native.snapshot import NativeSnapshot
from cardsim.engine.native.workspace import Workspace
from cardsim.jit.types import INT
from cardsim.players import parse_player
from cardsim.runs.play import play_batch

# Does an amount of work that grows with its argument, and says how many units (such as decisions) that was.
Side = Callable[[int], float]

DEALS = 64
RANDOM_GAMES, SKILLED_GAMES = 1000, 2


def race(bench: Bench, *sides: Side, turns: int = 15, seconds: float = 0.04) -> list[float]:
    """Each side's CPU seconds for a unit of work: the median over turns of about `seconds` each."""
    sizes = [size_for(side, bench.size(seconds, 0.01)) for side in sides]
    timed = [partial(cost, side, size) for side, size in zip(sides, sizes, strict=True)]
    return in_turns(bench.size(turns, 3), *timed)


def in_turns(turns: int, *measures: Callable[[], float]) -> list[float]:
    """The median of each measure, when they are taken one after another so many times."""
    rounds = [[measure() for measure in measures] for _ in range(turns)]
    return [median(values) for values in zip(*rounds, strict=True)]


def cost(side: Side, size: int) -> float:
    began = process_time()
    units = side(size)
    return (process_time() - began) / units


def size_for(side: Side, seconds: float) -> int:
    side(1)  # compiles, and warms the caches
    size = 1
    while True:
        began = process_time()
        side(size)
        spent = process_time() - began
        if spent > seconds / 4:
            return max(1, round(size * seconds / spent))
        size *= 4


@dataclass
class _Replays:
    """Plays one state out many times, as native code."""

    start: World
    world: World

    def play(self, times: int) -> int:
        decisions = 0
        for _ in range(times):
            self.world.copy_from(self.start)
            self.world.play_out()
            decisions += self.world.decisions
        return decisions


def playouts(game: Game) -> Side:
    """Random playouts after the deal, from each of many deals with fresh streams. Counts decisions."""
    space, source = Workspace(compiled(game.rules).program), random.Random(1)
    snapshots = [game.new_state(1, deal).snapshot for deal in range(DEALS)]
    states = [
        snapshot.state for snapshot in snapshots if isinstance(snapshot, NativeSnapshot) and snapshot.keys
    ]
    space.sample.link_playout()
    replays = space.heap.place(_Replays(space.real.world, space.sample.world))

    def play(each: int) -> int:
        decisions = 0
        for state in states:
            space.real.load(state, 0)
            space.sample.load(state, source.getrandbits(64))
            space.sample.streams[:] = [source.getrandbits(64) for _ in range(game.seats)]
            decisions += replays.call("play", each, result=INT)
        return decisions

    return play


def records(game: Game) -> list[Any]:
    """Every column of the records of some random games and some skilled ones."""
    columns: list[Any] = []
    for player, count in ("random", RANDOM_GAMES), ("mc", SKILLED_GAMES):
        numbers, seating = np.arange(count, dtype=np.int64), np.zeros((count, game.seats), np.int16)
        batch = play_batch(game, [parse_player(player)], 1, numbers, numbers, seating, player == "mc")
        for table in batch.games, batch.decisions, batch.estimates:
            columns += astuple(table)
    return columns


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def one_core() -> Iterator[None]:
    """Keep this thread, and whatever it starts, on one core, where the system allows that."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


@contextmanager
def environment(name: str, value: str) -> Iterator[None]:
    with patch.dict(os.environ, {name: value}):
        yield
