"""`python -m benchmarks.probe FILE ARGUMENTS…` runs cardsim's command line, and tells FILE what it used."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import process_time, thread_time
from typing import Any


@contextmanager
def clocked(owner: object, name: str, clock: Callable[[], float]) -> Iterator[list[float]]:
    """Add up the time spent in a function, in the one item of a list."""
    function, total = getattr(owner, name), [0.0]

    def timed(*arguments: Any) -> Any:
        began = clock()
        try:
            return function(*arguments)
        finally:
            total[0] += clock() - began

    setattr(owner, name, timed)
    try:
        yield total
    finally:
        setattr(owner, name, function)


@contextmanager
def native_time() -> Iterator[list[float]]:
    """CPU seconds inside the compiled games. NumPy, Arrow and LLVM do not count."""
    from cardsim.jit.machine import Library

    with clocked(Library, "call", thread_time) as total:
        yield total


def _peak_bytes() -> int | None:
    # Not getrusage, whose figure starts at the size of the parent process.
    status = Path("/proc/self/status")
    found = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return 1024 * int(found[1]) if found else None


def main(file: str, *arguments: str) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before NumPy is imported
    from cardsim import cli
    from cardsim.report.files import Report

    with native_time() as native, clocked(Report, "write", process_time) as reporting:
        try:
            cli.main(list(arguments))
        finally:
            used = {"native": native[0], "report": reporting[0], "peak": _peak_bytes()}
            Path(file).write_text(json.dumps(used))


if __name__ == "__main__":
    main(*sys.argv[1:])
