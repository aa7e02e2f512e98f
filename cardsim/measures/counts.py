"""Sums of whole numbers and of yes-or-no answers, whose intervals need no bootstrap.

They are kept deal by deal only for pairing, since that would slow the many games of random play.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.estimate import NO_VARIATION, Estimate, Undefined
from cardsim.measures.games import Games
from cardsim.measures.histogram import Histogram
from cardsim.measures.intervals import GROUPS, NONE_FINISHED, Bounds, Mean, Unknown, share_interval
from cardsim.measures.paired import Reading
from cardsim.measures.sums import Sums, summable


@dataclass(frozen=True)
class Numbers(Sums):
    """A whole number for each finished game, such as its length or a score."""

    histogram: Histogram
    unknown: int = 0  # further games, which did not finish and could have given any number
    by_deal: Mean | None = None
    squares: NDArray[Any] | None = None  # for each group of deals, as Python's integers

    @classmethod
    def of(cls, games: Games, numbers: NDArray[Any]) -> Numbers:
        whole = cls(Histogram.of(numbers), games.unknown.count)
        if not games.terms.is_paired:
            return whole
        exact = summable(numbers, len(numbers))
        squares = np.zeros(GROUPS, exact.dtype)
        np.add.at(squares, games.finished.deal % GROUPS, exact * exact)
        return replace(whole, by_deal=games.mean(numbers), squares=_integers(squares))

    def mean(self) -> Estimate:
        if not self.histogram.count:
            raise Undefined(NONE_FINISHED)
        reading = Reading.of(self.by_deal) if self.by_deal else Reading.alone(self.histogram.mean)
        return Estimate(reading, lambda: None if self.unknown else self.histogram.mean_interval())

    def variance(self) -> Reading:
        count, total = self.histogram.powers[:2]
        if count < 2:
            raise Undefined(NO_VARIATION if count else NONE_FINISHED)
        if self.by_deal is None or self.squares is None:
            return Reading.alone(self.histogram.variance)
        # Each group's squared distances from the mean, in whole numbers so that nothing cancels away.
        groups = self.by_deal
        distances = count**2 * self.squares[groups.groups] - 2 * count * total * _integers(groups.totals)
        distances += total**2 * _integers(groups.counts)
        return Reading.of(replace(groups, totals=(distances / (count * (count - 1))).astype(np.float64)))

    def deviation(self) -> Estimate:
        reading, bounds = Reading.combined(np.sqrt, self.variance()), self.histogram.sd_interval()
        if bounds:
            # A sample that has missed a long tail understates its own error, and Bonett's allows for that.
            reading = reading.reaching(bounds[1])
        return Estimate(reading, lambda: None if self.unknown else bounds, limits=(0, np.inf))


@dataclass(frozen=True)
class Share(Sums):
    """How many games were of some kind."""

    hits: int
    games: int
    unknown: int = 0  # further games, which could have been of either kind
    by_deal: Mean | None = None

    @classmethod
    def of(cls, games: Games, hits: NDArray[np.bool_], among: NDArray[np.bool_] | None = None) -> Share:
        """`hits` has an answer for each finished game, or else for each game that `among` marks."""
        deals, unknown, every = games.finished.deal, games.unknown, games.batch.games.deal
        if among is not None:
            deals, unknown = every[among], Unknown.of(every[~among], len(hits))
        by_deal = Mean.of(deals, hits).lacking(unknown, 0, 1) if games.terms.is_paired else None
        return cls(int(np.count_nonzero(hits)), len(hits), unknown.count, by_deal)

    def estimate(self) -> Estimate:
        if not self.games:
            raise Undefined(NONE_FINISHED)
        reading = Reading.of(self.by_deal) if self.by_deal else Reading.alone(self.hits / self.games)
        return Estimate(reading, self.interval, limits=(0, 1), counts_games=True)

    def interval(self) -> Bounds:
        return share_interval(self.hits, self.hits, self.games, unknown=self.unknown)


def _integers(numbers: NDArray[Any]) -> NDArray[Any]:
    return np.array([int(number) for number in numbers.tolist()], object)
