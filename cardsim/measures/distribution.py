"""How a quantity is spread over games: its percentiles, and a histogram with round edges."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_MOST_BINS = 24


class Bin(NamedTuple):
    low: float
    high: float  # which it does not include
    games: int


@dataclass(frozen=True, eq=False)
class Distribution:
    """Of at least one game. Each has a whole number, so that no rounding can put it in the wrong bin."""

    numbers: NDArray[np.int64]  # ascending
    unit: int = 1  # so many of them make one of the quantity's own
    is_share: bool = False

    @classmethod
    def of(cls, numbers: NDArray[Any], unit: int = 1, *, is_share: bool = False) -> Distribution:
        return cls(np.sort(numbers).astype(np.int64), unit, is_share)

    def quantile(self, share: float) -> float:
        """The least value that this share of the games does not exceed. Some game had it."""
        place = ceil(round(share * len(self.numbers), 9)) - 1
        return round(int(self.numbers[min(max(place, 0), len(self.numbers) - 1)]) / self.unit, 6)

    @property
    def median(self) -> float:
        return self.quantile(0.5)

    @property
    def usual(self) -> tuple[float, float]:
        """The 10th and the 90th percentile."""
        return self.quantile(0.1), self.quantile(0.9)

    @property
    def varies(self) -> bool:
        return bool(self.numbers[0] != self.numbers[-1])

    @property
    def bins(self) -> list[Bin]:
        least, most = map(int, self.numbers[[0, -1]])
        step = self.unit // 10 if self.is_share else self._step(least, most)
        if self.is_share:
            least, most = 0, max(most, self.unit - self.unit // 100)  # all the tenths, however few occur
        first = least // step
        counts = np.bincount(self.numbers // step - first, minlength=most // step - first + 1).tolist()
        edges = [round((first + place) * step / self.unit, 6) for place in range(len(counts) + 1)]
        return list(map(Bin, edges, edges[1:], counts))

    def _step(self, least: int, most: int) -> int:
        steps = (self.unit * digit * 10**power // 10 for power in count() for digit in (1, 2, 5))
        return int(next(step for step in steps if step and most // step - least // step < _MOST_BINS))

    def to_json(self) -> dict[str, Any]:
        return {
            "games": len(self.numbers),
            "least": self.quantile(0),
            "percentile_10": self.usual[0],
            "median": self.median,
            "percentile_90": self.usual[1],
            "most": self.quantile(1),
            "bins": [{"from": low, "below": high, "games": games} for low, high, games in self.bins],
        }
