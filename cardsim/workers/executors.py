"""Where tasks are performed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from cardsim.players.patience import oversee
from cardsim.workers.tasks import Done, Job, Objection, Task, perform
from cardsim.workers.watchdog import Watchdog


class NeedsOneProcess(Exception):
    """Games that workers cannot play, or not with the same results. This process plays them instead."""

    def __init__(self, reason: str, is_lasting: bool = True) -> None:
        super().__init__(reason, is_lasting)
        self.reason, self.is_lasting = reason, is_lasting


class Executor(Protocol):
    """Performs tasks of the jobs that it was made with. Its workers need no access to the run's folder."""

    @property
    def slots(self) -> int:
        """How many tasks it takes at once."""

    @property
    def handover(self) -> float:
        """Seconds of this process's time to allow for each task, where that is worth counting."""

    def submit(self, task: Task) -> None: ...

    def collect(self) -> Done | Objection:
        """Wait for any submitted task, and give its result or raise its error."""

    def close(self) -> None:
        """Stop at once, abandoning any task under way."""


class InProcess:
    slots = 1
    handover = 0.0

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs
        self._tasks: list[Task] = []
        self._watchdog = Watchdog(jobs)

    def submit(self, task: Task) -> None:
        self._tasks.append(task)

    def collect(self) -> Done:
        task = self._tasks.pop()
        job = self._jobs[task.job]
        return oversee(
            lambda: perform(job, task), lambda: self._watchdog.check(task, job.referee.heartbeat.read())
        )

    def close(self) -> None:
        self._tasks.clear()
