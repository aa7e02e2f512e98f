"""What a skilled player gains over a random one in the same seats: in score, and in first places."""

from __future__ import annotations

from math import hypot, sqrt
from operator import sub
from typing import NamedTuple

from cardsim.measures.counts import Numbers, Share
from cardsim.measures.definitions.scores import seat_cells, seat_scores
from cardsim.measures.estimate import Estimate
from cardsim.measures.experiments import LONE, RANDOM, SKILLED
from cardsim.measures.games import Games
from cardsim.measures.histogram import Histogram, student
from cardsim.measures.intervals import Bounds, covering, share_interval
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.paired import Reading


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


def score_gain(skilled: Numbers, random: Numbers) -> Estimate:
    reading = Reading.combined(sub, skilled.mean().reading, random.mean().reading)

    def interval() -> Bounds:
        if skilled.unknown or random.unknown or min(skilled.histogram.count, random.histogram.count) < 2:
            return None
        test = t_test(skilled.histogram, random.histogram)
        reach = student(test.freedom) * test.error if test else 0
        return reading.value - reach, reading.value + reach

    return Estimate(reading, interval)


SCORE_GAIN = Measure(
    "score_gain",
    "Score gain",
    "A lone thinking player's average score, less a random player's in the same seats.",
    Formula(score_gain, [(LONE, seat_scores), (RANDOM, seat_scores)]),
    by_score=Formula(score_gain, [(SKILLED, seat_scores), (RANDOM, seat_scores)]),
    form="amount",
)


def seat_firsts(games: Games) -> Share:
    """A shared first place counts whole."""
    return Share.of(games, games.finished.ranks.take(games.shared(seat_cells)) == 1)


def win_gain(skilled: Share, random: Share) -> Estimate:
    """Its interval joins those of the two rates, as Newcombe does."""

    def bounds(ours_won: bool) -> Bounds:
        """If the unfinished games were all first places for the one, and none for the other."""
        (a, a_low, a_high), (b, b_low, b_high) = _rate(skilled, ours_won), _rate(random, not ours_won)
        return a - b - hypot(a - a_low, b_high - b), a - b + hypot(a_high - a, b - b_low)

    reading = Reading.combined(sub, skilled.estimate().reading, random.estimate().reading)
    return Estimate(reading, lambda: covering((False, True), bounds), limits=(-1, 1), counts_games=True)


def _rate(firsts: Share, unknown_won: bool) -> tuple[float, float, float]:
    hits, games = firsts.hits + firsts.unknown * unknown_won, firsts.games + firsts.unknown
    return hits / games, *share_interval(hits, hits, games)


WIN_GAIN = Measure(
    "win_gain",
    "First-place gain",
    "A lone thinking player's rate of first places, less a random player's in the same seats.",
    Formula(win_gain, [(LONE, seat_firsts), (RANDOM, seat_firsts)], compares_places=True),
    form="share",
)
