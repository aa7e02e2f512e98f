"""The score distribution: one seat's results as a random player and as a skilled one."""

from __future__ import annotations

from dataclasses import dataclass
from math import hypot, sqrt
from typing import NamedTuple

import numpy as np

from cardsim.measures.conventions import Convention
from cardsim.measures.finished import finished
from cardsim.measures.histogram import Histogram, student
from cardsim.measures.intervals import Value, covering, share_interval
from cardsim.measures.sums import Sums
from cardsim.measures.wins import NONE_FINISHED
from cardsim.records.batch import Batch


@dataclass(frozen=True)
class SeatResults(Sums):
    """What came to the seat that the convention gives to the lone skilled player, whoever sat there."""

    scores: Histogram
    firsts: int  # shared ones count whole
    unknown: int = 0  # further games, which did not finish

    @classmethod
    def of(cls, batch: Batch, convention: Convention) -> SeatResults:
        games = finished(batch).games
        count, seats = games.ranks.shape
        cells = np.arange(0, count * seats, seats)
        if convention.every_seat:
            cells += games.game - games.game // seats * seats  # NumPy's % is slower
        firsts = int(np.count_nonzero(games.ranks.take(cells) == 1))
        return cls(Histogram.of(games.scores.take(cells)), firsts, len(batch.games.game) - count)


class TTest(NamedTuple):
    """Welch's test of a difference between two means."""

    difference: float
    error: float
    freedom: float

    @property
    def t(self) -> float:
        return self.difference / self.error

    @property
    def is_beyond_doubt(self) -> bool:
        """Whether p is surely under 0.001, which is usual and can be known without importing SciPy."""
        return abs(self.t) > 3.7 and self.freedom >= 30

    @property
    def p(self) -> float:
        from scipy.special import stdtr

        return float(2 * stdtr(self.freedom, -abs(self.t)))


def t_test(skilled: Histogram, random: Histogram) -> TTest | None:
    """None without two games of each, or if no score varies."""
    if min(skilled.count, random.count) < 2 or not (skilled.variance or random.variance):
        return None
    ours, theirs = skilled.variance / skilled.count, random.variance / random.count
    freedom = (ours + theirs) ** 2 / (ours**2 / (skilled.count - 1) + theirs**2 / (random.count - 1))
    return TTest(skilled.mean - random.mean, sqrt(ours + theirs), freedom)


def score_gain(skilled: Histogram, random: Histogram) -> Value:
    """The skilled player's mean score less the random one's."""
    if not skilled.count or not random.count:
        return Value(reason=NONE_FINISHED)
    difference, test = skilled.mean - random.mean, t_test(skilled, random)
    if min(skilled.count, random.count) < 2:
        return Value.of(difference, None)
    reach = student(test.freedom) * test.error if test else 0
    return Value.of(difference, (difference - reach, difference + reach))


def win_gain(skilled: SeatResults, random: SeatResults) -> Value:
    """The difference in first-place rates. Its interval joins those of the two rates, as Newcombe does."""
    if not skilled.scores.count or not random.scores.count:
        return Value(reason=NONE_FINISHED)

    def gain(ours_won: bool) -> tuple[float, float]:
        """If the unfinished games were all first places for the one, and none for the other."""
        (a, a_low, a_high), (b, b_low, b_high) = _rate(skilled, ours_won), _rate(random, not ours_won)
        return a - b - hypot(a - a_low, b_high - b), a - b + hypot(a_high - a, b - b_low)

    difference = skilled.firsts / skilled.scores.count - random.firsts / random.scores.count
    return Value.of(difference, covering((False, True), gain))


def _rate(results: SeatResults, unknown_won: bool) -> tuple[float, float, float]:
    firsts, games = results.firsts + results.unknown * unknown_won, results.scores.count + results.unknown
    return firsts / games, *share_interval(firsts, firsts, games)
