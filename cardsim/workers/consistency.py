"""A worker's checks that a user's players play there just as they would in one process, game after game."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import TypeVar

import numpy as np

from cardsim.runs.heartbeat import LOADING, Heartbeat
from cardsim.runs.inventory import Inventory, first_change
from cardsim.workers.tasks import Done, Job, Objection, Task, perform, played

T = TypeVar("T")


class ConsistencyChecker:
    """Performs the tasks of one job in one worker."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._is_tried = False
        self._seconds = 0.0  # that one check takes
        self._objection: Objection | None = None

    def perform(self, task: Task, heartbeat: Heartbeat) -> Done | Objection:
        # A cluster may bring an earlier task after a later one, so what play has changed taints them all.
        if self._objection:
            return replace(self._objection, task=task)
        if isinstance(reply := self._checked(task, heartbeat), Objection):
            self._objection = reply
        return reply

    def _checked(self, task: Task, heartbeat: Heartbeat) -> Done | Objection:
        self.job.referee.heartbeat = heartbeat
        if task.check is None:
            return perform(self.job, task)
        if task.check.trial and not self._is_tried:
            self._is_tried = True
            if objection := self._try(task, dict(task.check.trial)):
                return objection
        done, changed = self._observed(lambda: perform(self.job, task), may_load=task.check.is_first)
        return _keeps(task, changed) if changed else replace(done, checking=self._seconds)

    def rest(self) -> None:
        """End the process of any timed players."""
        if self.job.timed:
            self.job.timed.close()
            self._is_tried = False

    def _try(self, task: Task, expected: dict[int, int]) -> Objection | None:
        """Play some games that have been played elsewhere. A player may load what it needs meanwhile."""
        referee = self.job.referee

        def play() -> dict[int, int]:
            lateness, referee.hashes = referee.lateness, {}
            played(self.job, np.array(list(expected), np.int64), keep_decisions=False)
            referee.lateness = lateness
            return expected | referee.hashes

        first, changed = self._observed(play, may_load=True)
        if changed or first == expected:
            return _keeps(task, changed) if changed else None
        second, changed = self._observed(play, may_load=False)
        if changed:
            return _keeps(task, changed)
        # One that never plays alike twice, as when it searches by the clock, may as well be quick.
        reason = "a player plays otherwise in a new process"
        return Objection(task, reason, is_lasting=True) if second == first else None

    def _observed(self, play: Callable[[], T], *, may_load: bool) -> tuple[T, str | None]:
        """The result of play, and the name of anything that it has changed for later games."""
        self.job.referee.heartbeat.show(LOADING)
        before = _checksums(self.job)
        result = play()
        began = perf_counter()
        after = _checksums(self.job)
        # Timed players lose what they held when their process is stopped.
        if before[0] != after[0]:
            return result, None
        self._seconds = 2 * (perf_counter() - began)
        return result, first_change(before[1], after[1], may_fill=may_load)


def _checksums(job: Job) -> tuple[int, dict[str, int]]:
    return job.timed.checksums() if job.timed else (0, Inventory.of(job.plan.players).checksums)


def _keeps(task: Task, name: str) -> Objection:
    return Objection(task, f"play changes {name}, which later games may read", is_lasting=False)
