"""Timing whole processes, from the start of Python to its exit."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from time import perf_counter
from typing import NamedTuple

from benchmarks.bench import ROOT, Bench, Missing, Row, Wrong, duration, figure


class Ran(NamedTuple):
    cpu: float
    wall: float
    output: str
    errors: str


class Probed(NamedTuple):
    cpu: float
    native: float
    report: float
    peak: int | None  # bytes, where the system tells


def python(*arguments: object) -> Ran:
    words = [str(argument) for argument in arguments]
    # An installed package has its bytecode; without any, every start would parse cardsim's source again.
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    cpu, wall = _children_cpu(), perf_counter()
    done = subprocess.run([sys.executable, *words], cwd=ROOT, env=variables, capture_output=True, text=True)
    if done.returncode:
        raise Wrong(f"`python {' '.join(words)}` ended with status {done.returncode}: {done.stderr.strip()}")
    return Ran(_children_cpu() - cpu, perf_counter() - wall, done.stdout, done.stderr)


def simulate(game: object, players: str, games: int, workers: int = 1) -> Ran:
    options = "--players", players, "--games", games, "--workers", workers, "--seed", 1, "--json"
    return python("-m", "cardsim", "simulate", game, *options)


def probed(bench: Bench, *arguments: object) -> Probed:
    """A cardsim command on one worker, so that one process does everything."""
    file = bench.scratch / "probe.json"
    ran = python("-m", "benchmarks.probe", file, *arguments, "--workers", 1, "--seed", 1)
    return Probed(ran.cpu, **json.loads(file.read_text()))


def tenfold(what: str, small: Probed, large: Probed) -> list[Row]:
    times = f"{duration(small.cpu)} to {duration(large.cpu)}"
    rows = [Row(f"{what}: time", f"{figure(large.cpu / small.cpu)}×", times)]
    if small.peak and large.peak:
        peaks = f"{small.peak / 1e6:.0f} MB to {large.peak / 1e6:.0f} MB"
        rows.append(Row(f"{what}: peak memory", f"{figure(large.peak / small.peak)}×", peaks))
    return rows


def _children_cpu() -> float:
    try:
        import resource
    except ImportError:
        raise Missing("this system does not tell the CPU time of other processes") from None
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
