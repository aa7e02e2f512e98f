"""Measure cardsim's speed, and print a Markdown table. Name sections to run only those."""

from __future__ import annotations

import argparse
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from time import perf_counter

from benchmarks import (
    cluster,
    comparison,
    growth,
    library,
    openspiel,
    players,
    portable,
    public_games,
    simulation,
    waiting,
    yardstick,
)
from benchmarks.bench import PUBLIC, Bench, Missing, Row, Wrong
from benchmarks.timing import one_core
from cardsim.jit.machine import host

# To add a section, list here a function that yields its rows.
SECTIONS: dict[str, Callable[[Bench], Iterable[Row]]] = {
    "openspiel": openspiel.measure,
    "yardstick": yardstick.measure,
    "mc": simulation.monte_carlo,
    "games": public_games.measure,
    "simulate": simulation.overhead,
    "workers": simulation.workers,
    "compare": comparison.measure,
    "compile": waiting.compiling,
    "start": waiting.starting,
    "scale": simulation.scale,
    "growth": growth.measure,
    "portable": portable.measure,
    "library": library.measure,
    "cluster": cluster.measure,
    "players": players.costs,
    "strength": players.strength,
}
ON_EVERY_CORE = {"workers", "cluster"}


def main(arguments: list[str] | None = None) -> int:
    """The status is 1 if two sides that must agree did not."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--quick", action="store_true", help="small sizes, for a rough look")
    parser.add_argument("--public", type=Path, default=PUBLIC, metavar="DIR", help="the public game files")
    options = parser.parse_args(arguments)
    for name in options.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name!r}; the sections are {', '.join(SECTIONS)}")

    print(_machine() + (" A quick run, at small sizes." if options.quick else ""))
    print("\n| Measure | Result | Detail |\n|---|--:|---|", flush=True)
    began, notes, status = perf_counter(), [], 0
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.quick, options.public, Path(scratch))
        for name in options.sections or SECTIONS:
            try:
                with nullcontext() if name in ON_EVERY_CORE else one_core():
                    for row in SECTIONS[name](bench):
                        print(f"| {' | '.join(row)} |", flush=True)
            except Missing as missing:
                notes.append(f"Section `{name}` was not measured: {missing}.")
            except Wrong as wrong:
                notes.append(f"Section `{name}` failed: {wrong}.")
                status = 1
    print("", *notes, f"The run took {perf_counter() - began:.0f} s.", sep="\n")
    return status


def _machine() -> str:
    target = host()
    return (
        f"{platform.system()} on {platform.machine()} ({target.cpu}), {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, LLVM {target.llvm_version[0]}."
    )


if __name__ == "__main__":
    sys.exit(main())
