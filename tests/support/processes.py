"""Child processes, for what one process cannot show."""

import os
import re
import subprocess
import sys
import time

from support.paths import PROJECT, TESTS

# What a run says only when it is slow, as any is on a busy machine.
BY_THE_CLOCK = re.compile(r"(?m)^(\d+% of the work|note: (waiting for|still playing|.* so far reached)).*\n")


def python(*arguments, env=None, **options):
    """A child process that can import cardsim and these helpers."""
    path = os.pathsep.join([str(TESTS), str(PROJECT)])
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, "PYTHONPATH": path, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def finish(process, *, is_whole=False):
    """The status, output and errors of a child. It also waits for all who share its pipes: its workers."""
    try:
        output, errors = process.communicate(timeout=120)
    finally:
        process.kill()
    return process.returncode, output, errors if is_whole else BY_THE_CLOCK.sub("", errors)


def wait_until(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.01)
