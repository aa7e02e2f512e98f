"""What a decision costs in every public game, and in the modern bundled games, against one in Hearts."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil
from statistics import geometric_mean, median

from benchmarks.bench import HEARTS, Bench, Row, duration, figure, measured
from benchmarks.timing import playouts, race
from cardsim.engine import load

MODERN = ("coup", "dominion", "gin-rummy", "hanabi", "love-letter", "no-thanks", "sushi-go")


def measure(bench: Bench) -> Iterator[Row]:
    hearts, games = playouts(bench.public_game(HEARTS)), []
    for name in bench.public_names():
        cost, unit = race(bench, playouts(bench.public_game(name)), hearts, turns=5, seconds=0.02)
        games.append((cost / unit, cost, name))
    games.sort()
    ratios = [ratio for ratio, _, _ in games]
    within = sum(ratio <= 10 for ratio in ratios)
    what = "A decision of the public games, cost against Hearts"
    yield measured(f"{what}: median", median(ratios), f"{len(games)} games")
    yield measured(f"{what}: nine in ten", ratios[ceil(0.9 * len(ratios)) - 1], f"{within} are within 10×")
    yield measured(f"{what}: worst", ratios[-1], "")
    for place, (ratio, cost, name) in enumerate(games[:-11:-1], start=1):
        yield Row(f"Slowest {place}: `{name}`", f"{figure(ratio)}×", f"{duration(cost)} a decision")


def modern(bench: Bench) -> Iterator[Row]:
    hearts, ratios = playouts(bench.public_game(HEARTS)), []
    for name in bench.size(MODERN, MODERN[3:6]):
        cost, unit = race(bench, playouts(load(name)), hearts, seconds=0.02)
        ratios.append(cost / unit)
        yield measured(
            f"A decision of `{name}`, cost against Hearts", ratios[-1], f"{duration(cost)} a decision"
        )
    yield measured(
        "A decision of the modern games, cost against Hearts: worst",
        max(ratios),
        f"geometric mean {figure(geometric_mean(ratios))}×",
    )
