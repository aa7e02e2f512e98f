"""Games, players and child processes that the tests of runs, records and commands share."""

import multiprocessing
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from pandas.testing import assert_frame_equal

import cardsim

TESTS = Path(__file__).resolve().parents[1]
FERRY = TESTS / "cases" / "exact" / "Ferry3.rcy"
LEDGE = TESTS / "runs" / "Ledge.rcy"
MISTAKES = TESTS / "cases" / "mistakes"
# What a run says only when it is slow, as any is on a busy machine.
BY_THE_CLOCK = re.compile(r"(?m)^(\d+% of the work|note: (waiting for|still playing|.* so far reached)).*\n")


class Dawdler(cardsim.Player):
    """Plays at random. With DAWDLE set it is slow, and leaves its process's number in that folder."""

    def choose(self, view, rng):
        if folder := os.environ.get("DAWDLE"):
            if multiprocessing.parent_process():
                Path(folder, str(os.getpid())).touch()
            time.sleep(0.003)
        return rng.randrange(len(view.options))


class Fixed(cardsim.Player):
    def __init__(self, option=0):
        self.option = option

    def choose(self, view, rng):
        return self.option


def assert_same_records(one, other):
    for table in "games", "decisions", "estimates":
        assert_frame_equal(getattr(one, table), getattr(other, table))


def as_if_interrupted(folder):
    """Make the games that a test has deleted from a run count as never played, and not as lost."""
    for path in folder.rglob("manifest.json"):
        path.write_bytes(re.sub(rb'"stored": \d+', b'"stored": 0', path.read_bytes()))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if path.name != ".lock"}


def python(*arguments, env=None, **options):
    """A child process that can import cardsim and this module."""
    path = os.pathsep.join([str(TESTS), str(TESTS.parent)])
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
