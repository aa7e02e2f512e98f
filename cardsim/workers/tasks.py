"""The unit of work that an executor is given, and what a worker does with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.records.batch import Batch, joined
from cardsim.runs.heartbeat import COMPILING, NOBODY
from cardsim.runs.outcome import Tally
from cardsim.runs.plan import Plan
from cardsim.runs.play import play_batch, prepare
from cardsim.runs.referee import Referee, TimingEvent
from cardsim.workers.timed import TimedProcess

BATCH_GAMES = 2**14  # few enough for a batch's columns to stay in the processor's cache


@dataclass(frozen=True)
class Job:
    """A plan, and what to make of its batches. Each worker is given all the jobs once."""

    plan: Plan
    digest: Callable[[Batch], Any]
    merge: Callable[[Any, Any], Any] | None
    stamp: str = ""  # for its files, if it is stored
    timed: TimedProcess | None = None  # if the plan has a time limit and players of the user's own

    @cached_property
    def referee(self) -> Referee:
        """It lasts from batch to batch, so that it stops waiting for a player that always hangs."""
        return Referee(self.plan.players, self.plan.move_timeout, self.timed)


class Check(NamedTuple):
    """What a worker needs in order to tell whether its results are those of a single process."""

    trial: tuple[tuple[int, int], ...]  # games played elsewhere, with the hashes of their moves
    is_first: bool  # nothing of the job has been played anywhere, so the players may yet have to load


@dataclass(frozen=True)
class Task:
    job: int
    games: range
    keep_decisions: bool
    check: Check | None = None


@dataclass(frozen=True)
class Done:
    task: Task
    digests: list[Any]
    tally: Tally
    files: dict[str, bytes]  # its shard, if the job is stored
    rows: int  # recorded, over all tables
    seconds: float  # without the time to compile
    hashes: dict[int, int] = field(default_factory=dict)
    events: Sequence[TimingEvent] = ()
    checking: float = 0.0  # seconds


@dataclass(frozen=True)
class Objection:
    """Why a worker's games might differ from those of a single process."""

    task: Task
    reason: str
    is_lasting: bool


def perform(job: Job, task: Task) -> Done:
    plan, referee = job.plan, job.referee
    referee.heartbeat.show(COMPILING)
    prepare(plan.game, plan.players, task.keep_decisions)
    referee.heartbeat.show(NOBODY)
    referee.events, referee.hashes = [], {}
    # Once glibc has freed a large block it keeps its heap, rather than faulting in each batch's pages anew.
    np.empty(2**24, np.uint8)
    began = perf_counter()
    digests, tally, batches, rows = [], Tally(), [], 0
    for start in task.games[::BATCH_GAMES]:
        numbers = np.arange(start, min(start + BATCH_GAMES, task.games.stop), dtype=np.int64)
        batch = played(job, numbers, keep_decisions=task.keep_decisions)
        digests.append(job.digest(batch))
        tally += Tally.of(batch)
        rows += len(numbers) + len(batch.decisions.game) + len(batch.estimates.rollouts)
        if job.stamp:
            batches.append(batch)
    if job.merge:
        digests = [reduce(job.merge, digests)]
    seconds = perf_counter() - began
    files = {}
    if job.stamp:
        from cardsim.records.shards import encode

        files = encode(joined(batches), task.keep_decisions, job.stamp, job.plan.game.tracked)
    return Done(task, digests, tally, files, rows, seconds, referee.hashes, referee.events)


def played(job: Job, numbers: NDArray[np.int64], *, keep_decisions: bool) -> Batch:
    plan = job.plan
    deals, seating = plan.deals(numbers), plan.seating(numbers)
    return play_batch(
        plan.game, plan.players, plan.seed, numbers, deals, seating, keep_decisions, job.referee
    )
