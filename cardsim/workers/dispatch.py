"""Choosing between this process and workers, and keeping either supplied with tasks."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from math import inf
from time import monotonic
from typing import TYPE_CHECKING

from cardsim.players.patience import LOG
from cardsim.runs.inventory import Inventory
from cardsim.workers.executors import Executor, InProcess, NeedsOneProcess
from cardsim.workers.ordered import OrderedExecutor, Trials
from cardsim.workers.schedule import Schedule
from cardsim.workers.tasks import Done, Job, Task
from cardsim.workers.watchdog import TaskStalled

if TYPE_CHECKING:
    from cardsim.workers.cluster import Cluster

RETRY_GROWTH = 4
# A run with less work than this, in seconds, is over sooner without a pool.
WORTH_FORKING = 0.25
WORTH_SPAWNING = 1.5


class Dispatcher:
    def __init__(self, jobs: Sequence[Job], schedule: Schedule, workers: int | Cluster) -> None:
        self._jobs, self._schedule, self._workers = jobs, schedule, workers
        self._here, self._trials = InProcess(jobs), Trials()
        self._began = monotonic()
        self._alone_until = inf if workers == 1 else 0.0
        self._has_own_players = any(job.referee.has_own_players for job in jobs)
        self._spawns = False  # as far as is known
        self._firsts: list[Task] = []  # of each job, if they were played on a cluster

    def results(self) -> Generator[Done]:
        """Begin in this process, and move to a pool once the run proves long enough to repay one."""
        try:
            while self._schedule.games_left:
                try:
                    with closing(self._executor()) as executor:
                        yield from self._drain(executor)
                except NeedsOneProcess as refusal:
                    self._stay_here(refusal)
        except TaskStalled as stalled:
            task = stalled.finished
            if task.games and self._jobs[task.job].stamp:
                # They were lost with their task, which lasts a second or two.
                self._here.submit(task)
                self._schedule.record(done := self._here.collect())
                yield done
            if self._jobs[task.job].stamp:
                stalled.args = *stalled.args[:-1], f"{stalled}\n  The games before it are stored."
            raise

    def _executor(self) -> Executor:
        if monotonic() < self._alone_until:
            return self._here
        if not isinstance(self._workers, int):
            from cardsim.workers.cluster import ClusterExecutor

            return self._checked(ClusterExecutor(self._jobs, self._workers), "cluster")
        if not self._is_time_for_pool():
            return self._here
        from cardsim.workers.pool import Pool
        from cardsim.workers.processes import start_method

        players = [player for job in self._jobs for player in job.plan.players]
        inventory = Inventory.of(players, [(job.digest, job.merge) for job in self._jobs])
        method = start_method(is_foreign=inventory.is_foreign)
        timed = next((job.timed for job in self._jobs if job.timed), None)
        self._spawns = method != "fork" or timed is not None
        if not self._is_time_for_pool():
            return self._here
        if timed:
            timed.hand_over()
        pool = Pool(self._jobs, self._workers, method, inventory.holdings)
        return self._checked(pool, method)

    def _is_time_for_pool(self) -> bool:
        if not self._trials.games or (self._spawns and self._has_own_players and not self._trials.are_enough):
            return False
        return self._schedule.seconds_left() > (WORTH_SPAWNING if self._spawns else WORTH_FORKING)

    def _checked(self, workers: Executor, kind: str) -> Executor:
        if self._has_own_players:
            return OrderedExecutor(workers, self._jobs, self._trials, kind)
        return workers

    def _stay_here(self, refusal: NeedsOneProcess) -> None:
        if not self._alone_until:
            LOG.info(f"note: playing in one process, because {refusal.reason}")
        # A cache fills and a model loads, so a pool is tried again, though ever more rarely.
        may_pass = isinstance(self._workers, int) and not refusal.is_lasting
        self._alone_until = self._began + RETRY_GROWTH * (monotonic() - self._began) if may_pass else inf
        self._trials = Trials()
        while self._firsts:  # for what the players took from them
            self._here.submit(self._firsts.pop(0))
            self._here.collect()

    def _drain(self, executor: Executor) -> Iterator[Done]:
        """One result from this process, or all from workers, who play on while the caller stores one."""
        running: dict[tuple[int, int], Task] = {}
        schedule, in_order = self._schedule, isinstance(executor, OrderedExecutor)

        def fill() -> None:
            while len(running) < executor.slots and (
                task := schedule.take(executor.slots, executor.handover, in_order=in_order)
            ):
                running[task.job, task.games.start] = task
                executor.submit(task)

        try:
            while schedule.games_left:
                fill()
                done = executor.collect()
                assert isinstance(done, Done)
                del running[done.task.job, done.task.games.start]
                schedule.record(done)
                self._trials.add(done)
                if done.task.check and done.task.check.is_first:
                    self._firsts.append(done.task)
                if executor is self._here:
                    yield done
                    return
                fill()
                yield done
        except NeedsOneProcess:
            schedule.give_back(list(running.values()))
            raise
