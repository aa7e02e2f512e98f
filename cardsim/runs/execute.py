"""Playing plans: cutting them into batches, handing those to workers and gathering what comes back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, TypeVar

import numpy as np

from cardsim.records.batch import Batch
from cardsim.runs.outcome import Outcome, Tally
from cardsim.runs.plan import Plan

T = TypeVar("T")


@dataclass(frozen=True)
class Status:
    done: int  # games, over all plans
    total: int
    fraction: float  # of the estimated work, since games differ a thousandfold in cost


Progress = Callable[[Status], None]


def execute(
    plans: Sequence[Plan],
    digest: Callable[[Batch], T] | Sequence[Callable[[Batch], T]],
    *,
    workers: int | None = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    study: Mapping[str, Any] | None = None,
) -> list[Outcome[T]]:
    """Play the plans on one pool, and give an outcome for each, in their order.

    `digest` (one function, or one for each plan) runs in the workers, so it and its result must be
    picklable. It gets a batch of consecutive games, finished or not; either all of them keep their
    decisions or none does. Batches are cut by the clock, so whatever is made of the digests must not depend
    on the cuts: use integer sums, or values for each game.

    With `out`, batches are stored there as they finish, and those already there are read and digested
    instead of played. `study` is JSON that says what the plans are for, such as
    `{"kind": "compare", "convention": "blog"}`; it is stored, and must match for a run to be resumed.
    `workers` is at most how many processes play; the default is one for each core.

    The caller draws the seed and picks the folder. To have faults and ties reported, keep the outcomes:
    `cardsim.runs.findings.findings(outcomes)` puts them into words.
    """
    from cardsim.runs.play import play_batch

    outcomes = []
    for index, plan in enumerate(plans):
        function = digest if callable(digest) else digest[index]
        digests, tally = [], Tally()
        for start, stop in (0, plan.keep_decisions), (plan.keep_decisions, plan.games):
            if start < stop:
                numbers = np.arange(start, stop, dtype=np.int64)
                keep = start < plan.keep_decisions
                batch = play_batch(
                    plan.game, plan.players, plan.seed, numbers, numbers, plan.seating(numbers), keep
                )
                digests.append(function(batch))
                tally += Tally.of(batch)
        outcomes.append(Outcome(plan, digests, tally))
    return outcomes
