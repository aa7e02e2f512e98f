"""How often each whole number occurred, such as a score or a game's length."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import comb, exp, sqrt
from statistics import NormalDist
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.intervals import ALPHA, Bounds
from cardsim.measures.sums import KEY, Sums, pooled

_KEPT_BITS = 10  # larger numbers are counted coarsely, so that memory stays flat
_NARROW = 4096  # a range that is quicker to count than to sort


@dataclass(frozen=True)
class Histogram(Sums):
    values: Annotated[NDArray[np.int64], KEY]
    counts: NDArray[np.int64]
    powers: tuple[int, ...]  # the exact sums of the numbers' powers 0 to 4

    @classmethod
    def of(cls, numbers: NDArray[Any]) -> Histogram:
        low, high = (int(numbers.min()), int(numbers.max())) if len(numbers) else (0, 0)
        if high - low < _NARROW:
            counts = np.bincount(numbers - low)
            values, counts = np.flatnonzero(counts) + low, counts[counts > 0]
        else:
            values, counts = np.unique(numbers.astype(np.int64), return_counts=True)
        exact = values.astype(object)
        powers = tuple(int((counts.astype(object) * exact**power).sum()) for power in range(5))
        values, counts = pooled(coarse(values), counts)
        return cls(values, counts, powers)

    @property
    def count(self) -> int:
        return self.powers[0]

    @property
    def mean(self) -> float:
        return self.powers[1] / self.count

    @property
    def variance(self) -> float:
        """Of the sample. It needs two numbers."""
        return float(self._about(Fraction(self.powers[1], self.count), 2) / (self.count - 1))

    def mean_interval(self) -> Bounds:
        """Student's."""
        if self.count < 2:
            return None
        reach = student(self.count - 1) * sqrt(self.variance / self.count)
        return self.mean - reach, self.mean + reach

    def sd_interval(self) -> Bounds:
        """Bonett's, which allows for long tails. It needs two numbers."""
        count, sd = self.count, sqrt(self.variance)
        if not sd or count < 5:
            return None if sd else (0, 0)
        z = NormalDist().inv_cdf(1 - ALPHA / 2)
        trim = count / (2 * sqrt(count - 4))
        kept = np.diff(np.cumsum(self.counts).clip(trim, count - trim), prepend=trim)
        # The fourth moment is about a trimmed mean, as a skewed sample understates it about its own mean.
        centre = Fraction(np.average(self.values, weights=kept) if kept.any() else self.mean)
        kurtosis = count * self._about(centre, 4) / ((count - 1) * self.variance) ** 2
        widening = count / (count - z)
        reach = z * widening * sqrt((kurtosis - (count - 3) / count) / (count - 1))
        return sd * sqrt(widening * exp(-reach)), sd * sqrt(widening * exp(reach))

    def _about(self, centre: Fraction, power: int) -> Fraction:
        """The sum of a power of the numbers' distances from `centre`."""
        terms = (comb(power, k) * self.powers[k] * (-centre) ** (power - k) for k in range(power + 1))
        return sum(terms, Fraction())


def coarse(numbers: NDArray[np.int64]) -> NDArray[np.int64]:
    """As a histogram counts them."""
    dropped = np.maximum(np.frexp(numbers)[1] - _KEPT_BITS, 0)
    rounded: NDArray[np.int64] = numbers >> dropped << dropped
    return rounded


def student(freedom: float) -> float:
    """How many standard errors a 95% interval reaches, by Student's t."""
    if freedom > 500:
        z = NormalDist().inv_cdf(1 - ALPHA / 2)
        return z + (z**3 + z) / (4 * freedom)  # right to five digits, and it spares importing SciPy
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 1 - ALPHA / 2))
