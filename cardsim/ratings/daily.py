"""The formulas of the ratings that come from daily puzzle sites, with games per win for a solving time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import copysign, isclose, log2
from statistics import fmean, median

DAY_GAMES = 10  # about how many games an entrant plays in a day
FEWEST_ENTRANTS = 3  # for a day to count
CROCO_GAIN = 1 / 60
FASTEST_GAIN = 1 / 4
SMOOTHING = 0.05


def solve_time(games: float, wins: float) -> float:
    """Games needed for a win. Like a time it is positive, and lower is better."""
    return (games + 1) / (wins + 0.5)


def croco_performances(times: Sequence[float]) -> list[float]:
    """A day's form: 3000 for the best time, 1500 for the median, and half again for each such step."""
    best, middle = min(times), median(times)
    if isclose(max(times), best):
        return [1500.0] * len(times)
    if isclose(middle, best):
        middle = fmean(times)
    return [3000 * 2 ** (-(time - best) / (middle - best)) for time in times]


def duel_performances(times: Sequence[float]) -> list[float]:
    """2000 for the median time, and 500 more for each halving."""
    middle = median(times)
    return [2000 - 500 * log2(time / middle) for time in times]


def duel_change(rating: float, week: Sequence[float]) -> float:
    """What a week's performances add to a Puzzle Duel rating."""
    surplus = sum(performance - rating for performance in week) / 7
    return copysign(abs(surplus) ** 0.66, surplus)


@dataclass(frozen=True)
class Form:
    """Smoothed errors of a rating, after Trigg and Leach. A run of one sign brings `drift` up to `size`."""

    drift: float = 0.0
    size: float = 0.0

    @property
    def gain(self) -> float:
        signal = self.drift / self.size if self.size else 1.0
        return CROCO_GAIN + (FASTEST_GAIN - CROCO_GAIN) * signal**2

    def after(self, error: float) -> Form:
        return Form(
            self.drift + SMOOTHING * (error - self.drift), self.size + SMOOTHING * (abs(error) - self.size)
        )
