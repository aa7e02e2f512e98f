"""The unit of work that an executor is given, and what a worker does with it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from time import perf_counter
from typing import Any

import numpy as np

from cardsim.records.batch import Batch, joined
from cardsim.runs.outcome import Tally
from cardsim.runs.plan import Plan
from cardsim.runs.play import play_batch, prepare

BATCH_GAMES = 2**14  # few enough for a batch's columns to stay in the processor's cache


@dataclass(frozen=True)
class Job:
    """A plan, and what to make of its batches. Each worker is given all the jobs once."""

    plan: Plan
    digest: Callable[[Batch], Any]
    merge: Callable[[Any, Any], Any] | None
    stamp: str = ""  # for its files, if it is stored


@dataclass(frozen=True)
class Task:
    job: int
    games: range
    keep_decisions: bool


@dataclass(frozen=True)
class Done:
    task: Task
    digests: list[Any]
    tally: Tally
    files: dict[str, bytes]  # its shard, if the job is stored
    rows: int  # recorded, over all tables
    seconds: float  # without the time to compile


def perform(job: Job, task: Task) -> Done:
    plan = job.plan
    prepare(plan.game, plan.players, task.keep_decisions)
    # Once glibc has freed a large block it keeps its heap, rather than faulting in each batch's pages anew.
    np.empty(2**24, np.uint8)
    began = perf_counter()
    digests, tally, batches, rows = [], Tally(), [], 0
    for start in task.games[::BATCH_GAMES]:
        numbers = np.arange(start, min(start + BATCH_GAMES, task.games.stop), dtype=np.int64)
        deals, seating = plan.deals(numbers), plan.seating(numbers)
        batch = play_batch(
            plan.game, plan.players, plan.seed, numbers, deals, seating, task.keep_decisions, plan.referee
        )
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

        files = encode(joined(batches), task.keep_decisions, job.stamp)
    return Done(task, digests, tally, files, rows, seconds)
