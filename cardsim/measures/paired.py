"""Differences between measures taken on the same deals, with intervals that hold for many at once.

The intervals are Student's, from each deal's pull on the difference. The bootstrap's 2,000 samples would
not reach far enough into the tails for a hundred comparisons.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import sqrt
from typing import Any, Literal

import numpy as np

from cardsim.measures.intervals import ALPHA, GROUPS, Floats, Mean, Value

FEWEST_DEALS = 20  # fewer can agree by luck alone, and would then claim certainty
_ROUNDING = 1e-9

Verdict = Literal["real", "noise", "same", "unknown"]


@dataclass(frozen=True)
class Reading:
    """A measure, and how far each group of deals pulls it. The squares of the pulls sum to its variance.

    It is the lowest of its pieces. Fairness has one for each seat, and a smooth measure has just one.
    """

    pieces: Floats
    pulls: Floats  # pieces by groups
    deals: int  # the groups that it rests on

    @classmethod
    def of(cls, mean: Mean) -> Reading:
        """It needs a mean that is not empty."""
        deals, pulls = len(mean.groups), np.zeros((1, GROUPS))
        residuals = (mean.totals - mean.value * mean.counts) / mean.counts.sum()
        pulls[0, mean.groups] = residuals * sqrt(deals / max(deals - 1, 1))
        return cls(np.array([mean.value]), pulls, deals)

    @classmethod
    def lowest(cls, readings: list[Reading]) -> Reading:
        return cls(
            np.concatenate([reading.pieces for reading in readings]),
            np.concatenate([reading.pulls for reading in readings]),
            min(reading.deals for reading in readings),
        )

    @property
    def value(self) -> float:
        return float(self.pieces.min())

    def scaled(self, factor: float, offset: float = 0.0) -> Reading:
        """For a smooth measure, as is `over`."""
        return Reading(factor * self.pieces + offset, factor * self.pulls, self.deals)

    def over(self, divisor: Reading) -> Reading:
        ratio = self.pieces / divisor.value
        pulls = (self.pulls - ratio * divisor.pulls) / divisor.value
        return Reading(ratio, pulls, min(self.deals, divisor.deals))

    def estimate(self) -> Value:
        """With its own 95% interval."""
        nothing = Reading(np.zeros(1), np.zeros((1, GROUPS)), self.deals)
        return Value.of(self.value, _bounds(nothing, self, 1, 0.0) if self.deals > 1 else None)


@dataclass(frozen=True)
class Difference:
    """A change in a measure. `noise` means that the change may be none at all, not that it is none."""

    change: Value
    verdict: Verdict

    def to_json(self) -> dict[str, Any] | None:
        numbers = self.change.to_json()
        return numbers and {**numbers, "verdict": self.verdict}


def difference(before: Reading, after: Reading, among: int = 1, least_error: float = 0.0) -> Difference:
    """`after` less `before`. The intervals of `among` such differences all hold at once, 19 times in 20."""
    change = after.value - before.value
    if min(before.deals, after.deals) < FEWEST_DEALS:
        return Difference(Value.of(change, None), "unknown")
    low, high = _bounds(before, after, among, least_error)
    if max(abs(low), abs(high)) < _ROUNDING:
        return Difference(Value.of(0, (0, 0)), "same")
    real = low > _ROUNDING or high < -_ROUNDING
    return Difference(Value.of(change, (low, high)), "real" if real else "noise")


def _bounds(before: Reading, after: Reading, among: int, least_error: float) -> tuple[float, float]:
    """The difference of two lowest pieces is min max, and also max min, of the differences of all pairs.

    Only the pairs with the truly lowest piece of one side can make a bound wrong, so each bound allows for
    the pieces of the other side alone.
    """
    from scipy.special import stdtrit

    gaps = after.pieces[:, None] - before.pieces
    errors = np.sqrt([np.square(pulls - before.pulls).sum(axis=1) for pulls in after.pulls])
    errors = np.maximum(errors, least_error)
    freedom = min(before.deals, after.deals) - 1
    down, up = (-stdtrit(freedom, ALPHA / (2 * among * len(side.pieces))) for side in (before, after))
    return float((gaps - down * errors).max(axis=1).min()), float((gaps + up * errors).min(axis=0).max())
