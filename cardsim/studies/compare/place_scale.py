"""The upright axis of a plot of places.

Tied sides share the better place, so where all the losers tie, the average place is close to first. The axis
therefore has first at its top, the average in its middle, and at its foot the worst place that is taken.
Without ties that is the scaled rank itself.
"""

from __future__ import annotations

from math import ceil
from typing import Any, NamedTuple

import numpy as np

from cardsim.measures.figures import LeadFigures
from cardsim.measures.intervals import Floats
from cardsim.report.scales import Scale
from cardsim.report.words import fixed, ordinal

_ROOM = 0.07  # of the axis, for a label
_TINY = 1e-6


def merged_places(places: Floats) -> tuple[Floats, list[str]]:
    """Moments by places, with one line for places that are shared in every game; and each line's label."""
    _, firsts, counts = np.unique(places[-1], return_index=True, return_counts=True)
    labels = ["=" * int(count > 1) + ordinal(first + 1) for first, count in zip(firsts, counts, strict=True)]
    return np.add.reduceat(places, firsts, axis=1) / counts, labels


class PlaceScale(NamedTuple):
    sides: int
    even: float  # the mean of all the sides' final places
    worst: int

    @classmethod
    def of(cls, leads: LeadFigures) -> PlaceScale:
        places = leads.trend.places()
        drawn = [places, *(history.mean_ranks for history in leads.histories.values())]
        worst = ceil(max(each.max() for each in drawn) - _TINY)
        return cls(places.shape[1], float(places[-1].mean()), max(worst, 2))

    def height(self, places: Any) -> Any:
        """From 0 to 1, of raw ranks or their means."""
        if self.even < 1 + _TINY:  # all always tie
            return np.interp(places, [1, self.worst], [1, 0])
        return np.interp(places, [1, self.even, self.worst], [1, 0.5, 0])

    @property
    def axis(self) -> Scale:
        ticks = {1.0: ordinal(1), 0.0: ordinal(self.worst)}
        between = [(self.even, "even"), *((place, ordinal(place)) for place in range(2, self.worst))]
        for place, label in between:
            height = float(self.height(place))
            if all(abs(height - other) >= _ROOM for other in ticks):
                ticks[height] = label
        return Scale(-0.03, 1.03, "Expected place", ticks)

    @property
    def key(self) -> str:
        """How to read the axis, if ties have moved its middle."""
        if not 1 + _TINY < self.even < (self.sides + 1) / 2 - 0.005:
            return ""
        return (
            f" Those who tie share the better place, so the average place is {fixed(self.even)}. The axis "
            "has that in its middle, and each half has a scale of its own."
        )
