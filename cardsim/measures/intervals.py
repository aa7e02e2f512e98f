"""Means over games that add up exactly across batches, and their 95% intervals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf, isfinite, sqrt
from statistics import NormalDist
from typing import Annotated, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.sums import KEY, Sums, same

Floats = NDArray[np.float64]
Bounds = tuple[float, float] | None
T = TypeVar("T")

ALPHA = 0.05
RESAMPLES = 2000
# Games are pooled by deal into at most this many groups, so memory and bootstrap time stay flat. It is
# a prime, so that no group falls into step with the rotation of seats.
GROUPS = 1009
# Multiples of this add without rounding, and so to the same total in any order.
_GRID = 2.0**-36
_DECIMALS = 9

MOST_VARIANCE = 0.25  # of values from 0 to 1
NONE_FINISHED = "no game finished"


@dataclass(frozen=True)
class Value:
    """A measure with its 95% interval, or the reason why it is undefined.

    One game gives no interval, and nor does an unbounded measure of games that did not all finish.
    """

    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: str | None = None

    @classmethod
    def of(cls, value: float, bounds: Bounds) -> Value:
        if bounds is None:
            return cls(_tidy(value))
        return cls(_tidy(value), _tidy(min(value, *bounds)), _tidy(max(value, *bounds)))

    def rounded(self, decimals: int) -> Value:
        numbers = self.value, self.low, self.high
        value, low, high = (number and round(number, decimals) + 0.0 for number in numbers)
        return Value(value, low, high, self.reason)

    def within(self, least: float, most: float) -> Value:
        value, low, high = (end and min(max(end, least), most) for end in (self.value, self.low, self.high))
        return Value(value, low, high, self.reason)

    def to_json(self) -> dict[str, float | None] | None:
        return None if self.value is None else {"value": self.value, "low": self.low, "high": self.high}


@dataclass(frozen=True)
class Unknown(Sums):
    """The games that a mean lacks because they did not finish, and the values that each could have given."""

    finished: int
    groups: Floats  # the games that did not, in each group; a single 0 if there are none
    low: Annotated[float, same] = -inf
    high: Annotated[float, same] = inf
    # Whether the mean is over decisions, of which each game could have had any number.
    is_long: Annotated[bool, same] = False

    @classmethod
    def of(cls, deals: NDArray[np.int64], finished: int, weights: Floats | None = None) -> Unknown:
        """From the deals of the games that did not finish."""
        if not len(deals):
            return cls(finished, np.zeros(1))
        return cls(finished, np.bincount(deals % GROUPS, _on_grid(weights), GROUPS).astype(np.float64))

    @property
    def count(self) -> int:
        return round(float(self.groups.sum()))

    @property
    def by_decision(self) -> Unknown:
        return replace(self, is_long=True)


@dataclass(frozen=True)
class Mean(Sums):
    """A total over a count, both kept for each group of whole games so that games can be resampled."""

    groups: Annotated[NDArray[np.int16], KEY]  # those that hold anything
    totals: Floats
    counts: Floats
    unknown: Unknown | None = None

    @classmethod
    def of(cls, deals: NDArray[np.int64], totals: NDArray[Any], counts: NDArray[Any] | None = None) -> Mean:
        """From a total for each game, and the number of things it sums: one, unless `counts` is given."""
        groups = deals - deals // GROUPS * GROUPS  # NumPy's % is slower
        return cls._pooled(groups, _on_grid(totals), _on_grid(counts))

    @classmethod
    def _pooled(cls, groups: NDArray[Any], totals: NDArray[Any], counts: NDArray[Any] | None) -> Mean:
        sizes = np.bincount(groups, counts)
        used = np.flatnonzero(sizes)
        sums = np.bincount(groups, totals)
        return cls(used.astype(np.int16), sums[used].astype(np.float64), sizes[used].astype(np.float64))

    def lacking(self, unknown: Unknown, low: float = -inf, high: float = inf) -> Mean:
        """The same mean, knowing that it lacks some games whose values would lie from `low` to `high`."""
        return replace(self, unknown=replace(unknown, low=low, high=high))

    def scaled(self, factor: float, offset: float = 0.0) -> Mean:
        mean = replace(self, totals=factor * self.totals + offset * self.counts)
        if unknown := self.unknown:
            return mean.lacking(
                unknown, *sorted(factor * end + offset for end in (unknown.low, unknown.high))
            )
        return mean

    def ends(self) -> tuple[Mean, Mean] | None:
        """The lowest and the highest that the mean of all the games could be; None if there is no bound."""
        unknown = self.unknown
        if unknown is None or not unknown.groups.any():
            return self, self
        if not (isfinite(unknown.low) and isfinite(unknown.high)):
            return None
        if unknown.is_long:
            low, high = (
                Mean(self.groups, end * self.counts, self.counts) for end in (unknown.low, unknown.high)
            )
            return low, high
        groups = np.flatnonzero(unknown.groups)
        # A game may count several times, as for each of its seats.
        counts = unknown.groups[groups] * max(self.count / max(unknown.finished, 1), 1)
        known = replace(self, unknown=None)
        low, high = (
            known + self._pooled(groups, end * counts, counts) for end in (unknown.low, unknown.high)
        )
        return low, high

    @property
    def count(self) -> int:
        return round(float(self.counts.sum()))

    @property
    def value(self) -> float:
        return float(self.totals.sum() / self.counts.sum())

    def resampled(self) -> Floats:
        """The mean of each bootstrap sample. Means over the same deals draw the same samples."""
        weights = _weights(len(self.groups))
        # einsum, since a matrix product wakes a pool of spinning BLAS threads.
        alike = self.counts.min(initial=np.inf) == self.counts.max(initial=0)
        counts = self.counts.sum() if alike else np.einsum("rg,g->r", weights, self.counts)
        means: Floats = np.einsum("rg,g->r", weights, self.totals) / counts
        return means

    def estimate(self, if_empty: str) -> Value:
        if not self.count:
            return Value(reason=if_empty)
        return Value.of(self.value, self.interval())

    def interval(self) -> Bounds:
        """The bootstrap's, which covers the games that it lacks too."""
        return covering(self.ends(), Mean.bounds)

    def bounds(self) -> Bounds:
        """The 95% interval of the games that it holds."""
        return percentiles(self.resampled(), len(self.groups))


def covering(ends: tuple[T, T] | None, bounds_of: Callable[[T], Bounds]) -> Bounds:
    """From the low end of the lowest case's interval to the high end of the highest's."""
    if ends is None:
        return None
    lowest = bounds_of(ends[0])
    highest = lowest if ends[1] is ends[0] else bounds_of(ends[1])
    return lowest and highest and (lowest[0], highest[1])


def percentiles(resampled: Floats, groups: int) -> Bounds:
    """The 95% interval from bootstrap samples of so many groups."""
    if groups < 2:
        return None
    tail = ALPHA / 2
    if groups < 200:
        from scipy.special import stdtrit

        # Small samples understate their own spread: reach as far into the tails as Student's t would.
        tail = NormalDist().cdf(sqrt(groups / (groups - 1)) * stdtrit(groups - 1, tail))
    low, high = np.quantile(resampled, [tail, 1 - tail])
    return float(low), float(high)


def share_interval(
    total: float, squares: float, games: int, among: int = 1, unknown: int = 0
) -> tuple[float, float]:
    """An interval for the mean of shares between 0 and 1, which holds for `among` such means at once.

    It is Agresti and Coull's, with the observed variance so that split wins narrow it. It covers
    any shares that `unknown` further games could have had.
    """
    if unknown:
        every = games + unknown
        highest = share_interval(total + unknown, squares + unknown, every, among)
        return share_interval(total, squares, every, among)[0], highest[1]
    z = NormalDist().inv_cdf(1 - ALPHA / (2 * among))
    padded = games + z * z
    centre = (total + z * z / 2) / padded
    variance = (squares + z * z / 2) / padded - centre * centre
    reach = z * sqrt(variance / padded)
    return max(0.0, centre - reach), min(1.0, centre + reach)


@lru_cache(maxsize=4)
def _weights(groups: int) -> Floats:
    """Samples by groups: how often each group is drawn. Fixed, so intervals depend on the records alone."""
    rng = np.random.default_rng(groups)
    weights = np.empty((RESAMPLES, groups))
    for sample in weights:
        sample[:] = np.bincount(rng.integers(groups, size=groups), minlength=groups)
    return weights


def _on_grid(numbers: Any) -> Any:
    return numbers if numbers is None or numbers.dtype.kind != "f" else np.rint(numbers / _GRID) * _GRID


def _tidy(number: float) -> float:
    return round(float(number), _DECIMALS) + 0.0  # adding 0 turns -0.0 into 0.0
