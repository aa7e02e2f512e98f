"""Worker processes on this machine.

Each worker has a pipe of its own. The standard pools share one queue, and can wait for ever once a worker
has died while writing to it.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any

import cloudpickle

from cardsim.language.errors import CardsimError
from cardsim.runs.tasks import Done, Job, Task, perform

ATTEMPTS = 3  # at a task whose worker dies


class WorkerError(CardsimError):
    """Work that cannot be done in another process."""


def start_method() -> str:
    """The program's choice, else the platform's. Asking does not fix the choice, as `get_context()` would."""
    return multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]


@dataclass
class _Worker:
    process: BaseProcess
    pipe: Connection
    task: Task | None = None


class Pool:
    """An executor that starts workers as tasks need them, and replaces any that die."""

    handover = 0.0

    def __init__(self, jobs: Sequence[Job], slots: int) -> None:
        # Before Python 3.13, Windows can wait on only some sixty pipes at once.
        self.slots = min(slots, 60) if sys.platform == "win32" else slots
        self._jobs = jobs
        self._workers: list[_Worker] = []
        self._deaths: Counter[Task] = Counter()
        if multiprocessing.current_process().daemon:
            raise WorkerError("a daemon process cannot start workers; use one worker")
        try:
            # By value, so that a player defined in a script or a notebook arrives whole.
            self._payload = cloudpickle.dumps(jobs)
        except Exception as error:
            raise WorkerError(f"a player cannot be sent to workers ({error}); use one worker") from error

    def submit(self, task: Task) -> None:
        worker = next((worker for worker in self._workers if worker.task is None), None) or self._start()
        worker.task = task
        with suppress(OSError):  # `collect` will find it dead
            worker.pipe.send(task)

    def collect(self) -> Done:
        while True:
            busy = [worker for worker in self._workers if worker.task]
            ready = wait([worker.pipe for worker in busy])
            worker = next(worker for worker in busy if worker.pipe in ready)
            try:
                reply = worker.pipe.recv_bytes()
            except (EOFError, OSError):
                self._replace(worker)
                continue
            worker.task = None
            # To the back of the line, so that quick workers cannot keep a slow one waiting.
            self._workers.sort(key=lambda other: other is worker)
            result: Done | BaseException = pickle.loads(reply)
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

    def _start(self) -> _Worker:
        context: Any = multiprocessing.get_context(start_method())
        try:
            ours, theirs = context.Pipe()
            worker = _Worker(context.Process(target=_serve, args=(theirs,), daemon=True), ours)
            with theirs, starting():
                worker.process.start()
                self._workers.append(worker)
        except OSError as error:
            raise WorkerError(f"cannot start a worker: {error.strerror}; use fewer workers") from error
        with suppress(OSError):
            ours.send_bytes(self._payload)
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


@contextmanager
def starting() -> Iterator[None]:
    """Start every child process within this."""
    with _main_hidden(), _interrupts_held():
        yield


@contextmanager
def _main_hidden() -> Iterator[None]:
    """Keep a spawned worker from running the user's script again, which may lack a `__main__` guard."""
    main = sys.modules["__main__"]
    if start_method() != "fork":
        sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits the blocked signal, so Ctrl-C cannot catch it while it starts up."""
    if sys.platform == "win32":
        yield
        return
    if start_method() != "fork":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # starting it would unblock the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        payload, jobs = pipe.recv_bytes(), None
        while True:
            task = pipe.recv()
            try:
                jobs = jobs or pickle.loads(payload)
                reply = cloudpickle.dumps(perform(jobs[task.job], task))
            except Exception as error:
                reply = pickled_error(error)
            if sys.stdout:  # there is none under pythonw
                sys.stdout.flush()  # what a player printed would be lost when the worker is killed
            pipe.send_bytes(reply)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def pickled_error(error: Exception) -> bytes:
    """The error with its traceback as a note, or its words if it cannot cross between processes."""
    trace = "In a worker:\n" + "".join(traceback.format_exception(error))
    error.add_note(trace)
    try:
        reply: bytes = cloudpickle.dumps(error)
        pickle.loads(reply)
    except Exception:
        return pickle.dumps(WorkerError(trace))
    return reply
