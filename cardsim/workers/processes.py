"""Starting child processes safely."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType


def start_method(*, is_foreign: bool) -> str:
    """The program's choice, else the platform's, unless a fork would be unsafe.

    A fork leaves every other thread behind, and a library such as JAX or OpenMP then waits for its threads
    for ever. Only code that `is_foreign` to cardsim can call such a library.
    """
    # Asking so does not fix the choice, as `get_context()` would.
    usual = multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]
    return "spawn" if usual == "fork" and is_foreign and not _is_only_thread() else usual


@contextmanager
def starting(method: str) -> Iterator[None]:
    """Start every child process within this."""
    if method == "fork":
        with _interrupts_held(method):
            yield
        return
    main, chosen = sys.modules["__main__"], multiprocessing.get_start_method(allow_none=True)
    # Or the child would run the user's script again, which may lack a `__main__` guard.
    sys.modules["__main__"] = ModuleType("__main__")
    # Or a set of strings would have another order in each child.
    is_unseeded = "PYTHONHASHSEED" not in os.environ
    os.environ.setdefault("PYTHONHASHSEED", "0")
    try:
        with _interrupts_held(method):
            yield
    finally:
        sys.modules["__main__"] = main
        if is_unseeded:
            os.environ.pop("PYTHONHASHSEED", None)
        multiprocessing.set_start_method(chosen, force=True)  # spawning fixes it


def leave_signals_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def flush_output() -> None:
    """What a player printed would be lost when its process is killed."""
    with suppress(Exception):
        sys.stdout.flush()


@contextmanager
def _interrupts_held(method: str) -> Iterator[None]:
    """A child inherits the blocked signal, so Ctrl-C cannot catch it while it starts up."""
    if sys.platform == "win32":
        yield
        return
    if method != "fork":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # starting it would unblock the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _is_only_thread() -> bool:
    """Threads of C libraries count too, and only Linux tells of them."""
    for _ in range(3):
        with suppress(OSError):
            names = [(thread / "comm").read_bytes() for thread in Path("/proc/self/task").iterdir()]
            # Arrow's allocator has a thread, and is made to be forked.
            if sum(not name.startswith(b"jemalloc") for name in names) == 1:
                return True
        time.sleep(0.001)  # a thread that has just been joined takes a moment to go
    return False
