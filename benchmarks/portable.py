"""Code for a processor without BMI2 or other recent instructions, against code for this one."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

import numpy as np

from benchmarks.bench import HEARTS, Bench, Missing, Row, Wrong, figure, measured
from benchmarks.timing import Side, environment, playouts, race, records
from cardsim.jit.machine import host


def measure(bench: Bench) -> Iterator[Row]:
    with environment("CARDSIM_PORTABLE", "0"):
        if not host().has_pdep:
            raise Missing("this processor has no fast `pdep`, so it runs the portable routines anyway")
    ratios = {}
    for name in dict.fromkeys([HEARTS, *(name for name in bench.public_names() if name.startswith("2026/"))]):
        (portable, records), (usual, expected) = (_built(bench, name, setting) for setting in "10")
        if not all(map(np.array_equal, records, expected)):
            raise Wrong(f"portable code plays {name} differently")
        slow, fast = race(bench, portable, usual, turns=5, seconds=0.02)
        ratios[name] = slow / fast
    worst = max(ratios, key=ratios.__getitem__)
    yield measured(
        f"Portable code, cost against this processor's: worst of {len(ratios)} games",
        ratios[worst],
        f"{worst}; Hearts {figure(ratios[HEARTS])}×, "
        f"geometric mean {figure(geometric_mean(ratios.values()))}×; identical records",
    )


def _built(bench: Bench, name: str, portable: str) -> tuple[Side, list[Any]]:
    with environment("CARDSIM_PORTABLE", portable):
        game = bench.public_game(name)
        return playouts(game), records(game)
