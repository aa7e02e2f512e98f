"""How long a user's code is waited for, and stopping it where it runs in this very process."""

from __future__ import annotations

import ctypes
import logging
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from math import inf
from time import monotonic
from typing import TypeVar

from cardsim.errors import Stalled, UsageError
from cardsim.players.guard import own_frames

T = TypeVar("T")

LOG = logging.getLogger("cardsim")
TICK_SECONDS = 0.25
PATIENCE_SECONDS = 300.0
FIRST_WORD_SECONDS = 5.0
LAST_WORD_SECONDS = 60.0  # the most between two
DEAF_SECONDS = 10.0  # for code that has been interrupted to give way


class Stopwatch:
    """It must be read every second or so. Time for which the whole program was suspended does not count."""

    def __init__(self) -> None:
        self._seconds, self._read = 0.0, monotonic()

    def read(self) -> float:
        before, self._read = self._read, monotonic()
        self._seconds += min(self._read - before, 5.0)
        return self._seconds


class Backoff:
    """Spaces out the words about a wait, ever more widely."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._spoke = seconds, -inf

    def is_due(self, waited: float) -> bool:
        if min(waited, monotonic() - self._spoke) < self._seconds:
            return False
        self._seconds, self._spoke = min(2 * self._seconds, LAST_WORD_SECONDS), monotonic()
        return True


class Patience:
    """Says what is being waited for, and in the end gives up."""

    def __init__(self) -> None:
        given = os.environ.get("CARDSIM_PATIENCE") or PATIENCE_SECONDS
        self._seconds = 0.0
        with suppress(ValueError):
            self._seconds = float(given)
        if not self._seconds > 0:
            raise UsageError(f"CARDSIM_PATIENCE must be a number of seconds above 0, or inf, not {given!r}")
        self._backoff = Backoff(min(FIRST_WORD_SECONDS, self._seconds / 2))
        self._awaited: object = None
        self._watch = Stopwatch()

    def waited_for(self, awaited: object) -> float:
        """The seconds since it was last asked about anything else."""
        if awaited != self._awaited:
            self._awaited, self._watch = awaited, Stopwatch()
        return self._watch.read()

    def wait(self, what: str, waited: float, more: float = 0.0) -> None:
        """Raises Stalled once it has waited long enough, and `more` seconds."""
        limit = self._seconds + more
        if self._backoff.is_due(waited):
            ending = f"; the run stops at {limit:,.0f} s" if limit < inf else ""
            LOG.warning(f"note: waiting for {what}: {waited:,.0f} s so far{ending}")
        elif waited > limit:
            raise Stalled(
                f"stopped after waiting {limit:,g} s for {what}. "
                "If it needs longer, set CARDSIM_PATIENCE to more seconds"
            )


def patiently(work: Callable[[], T], what: str) -> T:
    patience = Patience()
    return oversee(work, lambda: patience.wait(what, patience.waited_for(what)))


def oversee(work: Callable[[], T], check: Callable[[], None]) -> T:
    """Work on this thread, which the user's code may rely on, while another checks now and then.

    An error from `check` interrupts the work and is raised here, with the lines at which the work stood.
    """
    overseer = _Overseer(check)
    with overseer.watching():
        try:
            try:
                overseer.is_working = True
                result = work()
            finally:
                overseer.is_working = False
        except (_Halt, Exception):
            if overseer.error is None:
                raise
    # Also if the work caught the interruption, since what it then gave would depend on the clock.
    if overseer.error:
        raise overseer.error
    return result


def frames_of(thread: int, within: Callable[..., object]) -> str:
    """The lines of the user's code at which a thread stands, inside its latest call of `within`."""
    stack = traceback.walk_stack(sys._current_frames()[thread])
    return own_frames(reversed(list(takewhile(lambda entry: entry[0].f_code is not within.__code__, stack))))


class _Halt(BaseException):
    """No `except Exception` catches it."""


_ON_MAIN_THREAD: list[_Overseer] = []


class _Overseer:
    def __init__(self, check: Callable[[], None]) -> None:
        self.is_working = False
        self.error: Exception | None = None
        self._check, self._worker, self._over = check, threading.get_ident(), threading.Event()

    @contextmanager
    def watching(self) -> Iterator[None]:
        thread = threading.Thread(target=self._watch, daemon=True)
        with _ticking(self):
            try:
                thread.start()
                yield
            finally:
                self._over.set()
                thread.join()

    def _watch(self) -> None:
        try:
            while not self._over.wait(TICK_SECONDS):
                self._check()
        except Exception as error:
            *rest, words = error.args or ("",)
            error.args = *rest, f"{words}{frames_of(self._worker, oversee)}"
            self.error = error
            self._interrupt()

    def _interrupt(self) -> None:
        watch, is_told = Stopwatch(), False
        while self.is_working:
            if sys.platform != "win32" and self in _ON_MAIN_THREAD:
                signal.pthread_kill(self._worker, signal.SIGVTALRM)  # unlike the other way, it ends a sleep
            else:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self._worker), ctypes.py_object(_Halt)
                )
            if not self._over.wait(TICK_SECONDS) and watch.read() > DEAF_SECONDS and not is_told:
                LOG.critical(f"error: {self.error}\n  That code cannot be interrupted.")
                is_told = True


@contextmanager
def _ticking(overseer: _Overseer) -> Iterator[None]:
    """Where signals can be had, they interrupt the work.

    They also come unasked while the processor is busy, because C code such as a regular expression lets
    no other thread run until it handles one. The handler stays, as a late signal would end the process.
    """
    if sys.platform == "win32":
        yield
        return
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGVTALRM) not in (signal.SIG_DFL, _halt_if_asked):
        yield
        return
    signal.signal(signal.SIGVTALRM, _halt_if_asked)
    before = signal.setitimer(signal.ITIMER_VIRTUAL, TICK_SECONDS, TICK_SECONDS)
    _ON_MAIN_THREAD.append(overseer)
    try:
        yield
    finally:
        _ON_MAIN_THREAD.remove(overseer)
        signal.setitimer(signal.ITIMER_VIRTUAL, *before)


def _halt_if_asked(*_: object) -> None:
    if any(overseer.error and overseer.is_working for overseer in _ON_MAIN_THREAD):
        raise _Halt
