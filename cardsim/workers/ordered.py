"""Workers for a user's players, which may keep what they learn from one game to the next.

The right results are those of one process playing the games in order. A worker's result is the same as long
as no game before it has changed anything, so results are taken in order, up to the first objection.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from cardsim.runs.referee import HASHED_GAMES
from cardsim.workers.executors import Executor, NeedsOneProcess
from cardsim.workers.tasks import Check, Done, Job, Objection, Task

LEAD = 3  # tasks for each worker, so that the others play on while the oldest is awaited
TRIAL_SECONDS = 0.2
LONG_GAME_SECONDS = 2.0
CHECKING_SHARE = 0.1


class Trials:
    """For each job a few games that are known, for a new process to play first."""

    def __init__(self) -> None:
        self.games: dict[int, dict[int, int]] = {}
        self.are_enough = False  # to start workers on
        self._seconds: dict[int, float] = {}

    def add(self, done: Done) -> None:
        job, each = done.task.job, done.seconds / len(done.task.games)
        games = self.games.setdefault(job, {})
        for game, hashed in done.hashes.items():
            if not self._is_full(job):
                # The first game's time may have gone on loading, unless it is very long.
                self._seconds[job] = self._seconds.get(job, 0) + each * bool(
                    games or each > LONG_GAME_SECONDS
                )
                games[game] = hashed
        self.are_enough |= self._is_full(job)

    def _is_full(self, job: int) -> bool:
        return len(self.games[job]) >= HASHED_GAMES or self._seconds.get(job, -1) >= TRIAL_SECONDS


class OrderedExecutor:
    def __init__(self, workers: Executor, jobs: Sequence[Job], trials: Trials, kind: str) -> None:
        """The `kind` of the workers is their start method, or "cluster"."""
        self._workers, self._jobs, self._trials, self._kind = workers, jobs, trials, kind
        self._tasks: deque[Task] = deque()
        self._unsent: deque[Task] = deque()
        self._back: dict[Task, Done | Objection] = {}
        self._checking = 0.0

    @property
    def slots(self) -> int:
        return LEAD * self._workers.slots

    @property
    def handover(self) -> float:
        """Large models take long to check, so their tasks are longer."""
        return max(self._workers.handover / LEAD, self._checking / CHECKING_SHARE / self.slots)

    def submit(self, task: Task) -> None:
        job = self._jobs[task.job]
        if job.referee.has_own_players:
            known = self._trials.games.get(task.job)
            is_copy = self._kind == "fork" and not job.timed
            trial = tuple(known.items()) if known and not is_copy else ()
            task = replace(task, check=Check(trial, is_first=known is None and self._kind == "cluster"))
        self._tasks.append(task)
        self._unsent.append(task)
        self._send()

    def collect(self) -> Done:
        while self._tasks[0] not in self._back:
            reply = self._workers.collect()
            self._back[reply.task] = reply
            self._send()
        reply = self._back.pop(self._tasks[0])
        if isinstance(reply, Objection):
            raise NeedsOneProcess(reply.reason, is_lasting=reply.is_lasting)
        referee = self._jobs[reply.task.job].referee
        if (lateness := referee.lateness.after(reply.events)) is None:
            raise NeedsOneProcess("a player keeps running out of time", is_lasting=False)
        referee.lateness, self._checking = lateness, reply.checking or self._checking
        self._tasks.popleft()
        return reply

    def close(self) -> None:
        self._workers.close()

    def _send(self) -> None:
        while self._unsent and len(self._tasks) - len(self._unsent) - len(self._back) < self._workers.slots:
            self._workers.submit(self._unsent.popleft())
