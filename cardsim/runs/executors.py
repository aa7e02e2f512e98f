"""Where tasks are performed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from cardsim.runs.tasks import Done, Job, Task, perform


class Executor(Protocol):
    """Performs tasks of the jobs that it was made with. Its workers need no access to the run's folder."""

    slots: int  # how many tasks it takes at once
    handover: float  # seconds of this process's time to allow for each task, where that is worth counting

    def submit(self, task: Task) -> None: ...

    def collect(self) -> Done:
        """Wait for any submitted task, and give its result or raise its error."""

    def close(self) -> None:
        """Stop at once, abandoning any task under way."""


class InProcess:
    slots = 1
    handover = 0.0

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs
        self._tasks: list[Task] = []

    def submit(self, task: Task) -> None:
        self._tasks.append(task)

    def collect(self) -> Done:
        task = self._tasks.pop()
        return perform(self._jobs[task.job], task)

    def close(self) -> None:
        self._tasks.clear()
