"""Worker processes on this machine.

Each worker has a pipe of its own. The standard pools share one queue, and can wait for ever once a worker
has died while writing to it.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import sys
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from time import monotonic
from typing import Any

import cloudpickle

from cardsim.errors import WorkerError
from cardsim.players.guard import in_brief
from cardsim.players.patience import TICK_SECONDS
from cardsim.runs.heartbeat import LOADING, Activity, Heartbeat
from cardsim.runs.inventory import Holding
from cardsim.workers.consistency import ConsistencyChecker
from cardsim.workers.executors import NeedsOneProcess
from cardsim.workers.pickling import dump_with_globals, load_with_globals, pickled_error
from cardsim.workers.processes import flush_output, leave_signals_to_parent, starting
from cardsim.workers.tasks import Done, Job, Objection, Task
from cardsim.workers.watchdog import Watchdog

ATTEMPTS = 3  # at a task whose worker dies


@dataclass
class _Worker:
    process: BaseProcess
    pipe: Connection
    heartbeat: Heartbeat
    task: Task | None = None
    is_ready: bool = False  # sending to a worker that is starting up would keep the others from starting


class Pool:
    """An executor that starts workers as tasks need them, and replaces any that die."""

    handover = 0.0

    def __init__(self, jobs: Sequence[Job], slots: int, method: str, holdings: Mapping[str, Holding]) -> None:
        # Before Python 3.13, Windows can wait on only some sixty pipes at once.
        self.slots = min(slots, 60) if sys.platform == "win32" else slots
        self._jobs, self._method = jobs, method
        self._workers: list[_Worker] = []
        self._busy: dict[Task, _Worker] = {}  # the oldest task first
        self._deaths: Counter[Task] = Counter()
        self._watchdog, self._watched = Watchdog(jobs), monotonic()
        if multiprocessing.current_process().daemon:
            raise NeedsOneProcess("a daemon process cannot start workers")
        try:
            self._pickled = dump_with_globals(jobs, {} if method == "fork" else holdings)
        except Exception as error:
            raise NeedsOneProcess(f"a player or a measure cannot be pickled ({in_brief(error)})") from error

    def submit(self, task: Task) -> None:
        worker = next((worker for worker in self._workers if worker.task is None), None) or self._start()
        worker.task, self._busy[task] = task, worker
        if worker.is_ready:
            _send(worker, task)

    def collect(self) -> Done | Objection:
        while True:
            worker = self._heard()
            try:
                reply = worker.pipe.recv_bytes()
            except (EOFError, OSError):
                self._replace(worker)
                continue
            if not worker.is_ready:
                worker.is_ready = True
                _send(worker, self._pickled, worker.task)
                continue
            assert worker.task
            del self._busy[worker.task]
            worker.task = None
            # To the back of the line, so that quick workers cannot keep a slow one waiting.
            self._workers.sort(key=lambda other: other is worker)
            result: Done | Objection | BaseException = pickle.loads(reply)
            if isinstance(result, BaseException):
                raise result
            return result

    def close(self) -> None:
        for worker in self._workers:
            worker.process.kill()
        while self._workers:
            worker = self._workers.pop()
            worker.process.join()
            worker.pipe.close()

    def _heard(self) -> _Worker:
        """Wait for a busy worker to send something or to die."""
        busy = [worker for worker in self._workers if worker.task]
        while True:
            if monotonic() - self._watched > TICK_SECONDS:
                task, oldest = next(iter(self._busy.items()))
                self._watchdog.check(task, oldest.heartbeat.read())
                self._watched = monotonic()
            if ready := wait([worker.pipe for worker in busy], TICK_SECONDS):
                return next(worker for worker in busy if worker.pipe in ready)

    def _start(self) -> _Worker:
        context: Any = multiprocessing.get_context(self._method)
        try:
            (ours, theirs), cells = context.Pipe(), context.RawArray("q", Activity(player=LOADING))
            process = context.Process(target=_serve, args=(theirs, cells), daemon=True)
            worker = _Worker(process, ours, Heartbeat(cells))
            with theirs, starting(self._method):
                worker.process.start()
                self._workers.append(worker)
        except OSError as error:
            raise WorkerError(f"cannot start a worker: {error.strerror}; use fewer workers") from error
        return worker

    def _replace(self, worker: _Worker) -> None:
        task = worker.task
        assert task is not None
        self._workers.remove(worker)
        worker.pipe.close()
        worker.process.kill()
        worker.process.join()
        self._deaths[task] += 1
        if self._deaths[task] == ATTEMPTS:
            plan = self._jobs[task.job].plan
            raise WorkerError(
                f"{ATTEMPTS} workers died on games {task.games[0]} to {task.games[-1]} of {plan.name} "
                f"with seed {plan.seed} (exit code {worker.process.exitcode})"
            )
        self.submit(task)


def _send(worker: _Worker, *messages: object) -> None:
    with suppress(OSError):  # `collect` will find it dead
        for message in messages:
            worker.pipe.send(message)


def _serve(pipe: Connection, cells: Any) -> None:
    leave_signals_to_parent()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        pipe.send_bytes(b"")
        pickled, task = pipe.recv(), pipe.recv()
        try:
            checkers = [ConsistencyChecker(job) for job in load_with_globals(pickled)]
        except (Exception, SystemExit) as error:
            reason = f"a worker cannot load a player or a measure ({in_brief(error)})"
            return pipe.send(NeedsOneProcess(reason))
        del pickled
        while True:
            try:
                reply = cloudpickle.dumps(checkers[task.job].perform(task, Heartbeat(cells)))
            except Exception as error:
                reply = pickled_error(error)
            flush_output()
            pipe.send_bytes(reply)
            task = pipe.recv()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
