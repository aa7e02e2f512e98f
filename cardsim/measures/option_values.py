"""How far apart the options of a decision lie: Spread, clarity, and decision spread."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.finished import finished, game_rows
from cardsim.measures.intervals import Floats, Mean, Unknown, Value
from cardsim.measures.sums import KEY, Sums
from cardsim.records.batch import Batch

Budget = Callable[[int], int]  # the rollouts that each of so many options gets

NEAR_BEST = 0.75
MOST_VARIANCE = 0.25  # of values from 0 to 1
_ROUNDING = 1e-9  # keeps an option that lies exactly on the line from counting as above it
_SCORE_UNIT = 10_000  # gaps are summed as integer multiples of 1 over this, to add up in any order


@dataclass(frozen=True)
class Weighed:
    """The decisions of finished games at which any option has a finished rollout, and those options."""

    game: NDArray[np.int64]  # for each game
    deal: NDArray[np.int64]
    rows: NDArray[np.intp]  # for each decision, its game's row
    options: NDArray[Any]  # for each decision
    firsts: NDArray[Any]  # for each decision, its first option
    ranks: Floats  # for each option, the mover's mean raw rank
    scores: Floats  # and its mean score
    seats: int

    @classmethod
    def of(cls, batch: Batch, budget: Budget | None = None) -> Weighed:
        """Given the budget of the `mc` player whose estimates these are, a failed rollout is a last place."""
        batch = finished(batch)
        decisions, estimates, seats = batch.decisions, batch.estimates, batch.games.ranks.shape[1]
        rows, options, movers = game_rows(batch), decisions.options, decisions.mover
        if not decisions.estimated.all():
            kept = np.flatnonzero(decisions.estimated)
            rows, options, movers = rows[kept], options[kept], movers[kept]
        rollouts, score_sums = estimates.rollouts, estimates.score_sum
        rank_sums = estimates.rank_sums.take(
            np.arange(0, len(rollouts) * seats, seats) + movers.repeat(options)
        )
        tried = rollouts
        if budget and batch.games.failed_rollouts.any():
            counts, which = np.unique(options, return_inverse=True)
            tried = np.array([budget(count) for count in counts.tolist()], np.int32)[which].repeat(options)
            rank_sums = rank_sums + (tried - rollouts) * seats
        ranks, scores = rank_sums / np.maximum(tried, 1), score_sums / np.maximum(rollouts, 1)
        if not rollouts.all():
            usable = rollouts > 0
            options = np.add.reduceat(usable.astype(np.int32), np.cumsum(options) - options)
            rows, options = rows[options > 0], options[options > 0]
            ranks, scores = ranks[usable], scores[usable]
        firsts = np.cumsum(options) - options
        return cls(batch.games.game, batch.games.deal, rows, options, firsts, ranks, scores, seats)

    def gaps(self, values: Floats) -> Floats:
        """For each decision, its highest value less its lowest."""
        return np.maximum.reduceat(values, self.firsts) - np.minimum.reduceat(values, self.firsts)

    def by_game(self, values: NDArray[Any] | None = None) -> NDArray[Any]:
        """Each game's total over its decisions, or their number."""
        return np.bincount(self.rows, values, len(self.game))

    def spread(self) -> Mean:
        """At each decision, the mover's best option less its worst, in mean scaled rank."""
        return Mean.of(
            self.deal, self.by_game(self.gaps(self.ranks)) / max(self.seats - 1, 1), self.by_game()
        )


def clarity(weighed: Weighed) -> tuple[Mean, Mean]:
    """Narrowness, and the variance of the options' values, over decisions with a real choice."""
    ranks, firsts, options = weighed.ranks, weighed.firsts, weighed.options
    mean = np.add.reduceat(ranks, firsts) / options
    line = mean + NEAR_BEST * (np.minimum.reduceat(ranks, firsts) - mean) - _ROUNDING
    # A decision with one option adds 0 to both totals, so only the count must leave it out.
    near = np.add.reduceat((ranks < line.repeat(options)).astype(np.int32), firsts) / options
    variance = np.maximum(np.add.reduceat(ranks * ranks, firsts) / options - mean * mean, 0)
    choices = weighed.by_game(options > 1)
    chose = choices > 0
    narrowness, unevenness = (
        Mean.of(weighed.deal[chose], weighed.by_game(values)[chose] / choices[chose])
        for values in (near, variance / max(weighed.seats - 1, 1) ** 2)
    )
    return narrowness, unevenness


@dataclass(frozen=True)
class DecisionSpread(Sums):
    """The gap between the best and the worst option's estimated final score, against the largest such gap."""

    gaps: Mean
    largest: Annotated[int, max]
    numbers: Annotated[NDArray[np.intp], KEY]  # of decisions within a game
    games: NDArray[np.intp]  # that reach each
    totals: Floats  # of their gaps there
    lines: dict[int, NDArray[np.int64]]  # the gaps of the first games, by game

    @classmethod
    def of(cls, weighed: Weighed, drawn: int) -> DecisionSpread:
        gaps = np.rint(weighed.gaps(weighed.scores) * _SCORE_UNIT).astype(np.int64)
        lengths = weighed.by_game()
        starts = np.cumsum(lengths) - lengths
        numbers = np.arange(len(gaps)) - starts.repeat(lengths)
        return cls(
            Mean.of(weighed.deal, weighed.by_game(gaps).astype(np.int64), lengths),
            int(gaps.max(initial=0)),
            np.arange(lengths.max(initial=0)),
            np.bincount(numbers),
            np.bincount(numbers, gaps).astype(np.float64),
            {
                int(weighed.game[row]): gaps[starts[row] : starts[row] + lengths[row]].copy()
                for row in np.flatnonzero(weighed.game < drawn)
            },
        )

    @property
    def largest_gap(self) -> float:
        """In points of score."""
        return self.largest / _SCORE_UNIT

    def estimate(self, if_empty: str) -> Value:
        """The interval takes the largest gap as given."""
        if self.gaps.count and not self.largest:
            return Value(reason="no option ever promised a different score from another")
        return self.in_units_of(self.largest_gap or 1).estimate(if_empty)

    def lacking(self, unknown: Unknown) -> DecisionSpread:
        return replace(self, gaps=self.gaps.lacking(unknown))

    def in_units_of(self, points: float) -> Mean:
        """The mean gap."""
        return self.gaps.scaled(1 / (points * _SCORE_UNIT))

    def curve(self) -> Floats:
        """The mean at each decision number. It needs a gap above 0."""
        curve: Floats = self.totals / self.games / self.largest
        return curve
