"""Measure cardsim's speed, and print a Markdown table. Name sections to run only those."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from benchmarks import (
    cluster,
    comparison,
    growth,
    lanes,
    levels,
    library,
    openspiel,
    players,
    portable,
    public_games,
    simulation,
    solving,
    stepping,
    waiting,
    yardstick,
)
from benchmarks.bench import PUBLIC, Bench, Row
from benchmarks.table import print_table
from benchmarks.timing import one_core

# To add a section, list here a function that yields its rows.
SECTIONS: dict[str, Callable[[Bench], Iterable[Row]]] = {
    "openspiel": openspiel.measure,
    "yardstick": yardstick.measure,
    "lanes": lanes.measure,
    "mc": simulation.monte_carlo,
    "games": public_games.measure,
    "modern": public_games.modern,
    "vector": stepping.vector,
    "stepping": stepping.single,
    "simulate": simulation.overhead,
    "workers": simulation.workers,
    "compare": comparison.measure,
    "levels": levels.measure,
    "compile": waiting.compiling,
    "start": waiting.starting,
    "scale": simulation.scale,
    "growth": growth.measure,
    "portable": portable.measure,
    "library": library.measure,
    "cluster": cluster.measure,
    "players": players.costs,
    "strength": players.strength,
    "solve": solving.measure,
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

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.quick, options.public, Path(scratch))

        def rows(name: str) -> Iterator[Row]:
            with nullcontext() if name in ON_EVERY_CORE else one_core():
                yield from SECTIONS[name](bench)

        return print_table(options.sections or SECTIONS, rows, quick=options.quick)


if __name__ == "__main__":
    sys.exit(main())
