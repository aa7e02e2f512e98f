"""The headline rating: a Bradley–Terry fit on the Elo scale, with intervals from resampling whole deals.

A game of several sides counts as its pairs. That estimates the same strengths as a Plackett–Luce fit, and
takes ties as they come. The pairs of a deal are not independent, which is why deals are resampled.

The fit is written out because it is repeated for thousands of weightings at once, which no library offers.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import expit

from cardsim.ratings.elo import POINTS, START
from cardsim.ratings.progress import Advance, unwatched, watched
from cardsim.ratings.results import Floats, Integers, Results

PRIOR = 0.5  # imaginary wins, and as many losses, that each entrant has against the field
# Deals are pooled into at most this many groups. A prime does not fall into step with the line-ups.
GROUPS = 1009
QUANTILES = (0.025, 0.975)
DECIMALS = 1

_STEADY_PRIOR = 0.02  # the part of the prior that no resample takes away, so that each stays finite
_CELLS_AT_ONCE = 2**20
_TOLERANCE = 1e-6
_MOST_STEPS = 200


@dataclass(frozen=True)
class Fit:
    """Ratings that average 1500. An entrant who met nobody has NaN."""

    ratings: Floats
    resampled: Floats  # resamples by entrants
    # Entrants share a label in `circles` if games connect them, and in `tiers` if wins lead both ways.
    circles: Integers
    tiers: Integers
    swings: Floats  # two rows: how far unfinished games could have lowered, and raised, each rating

    def intervals(self) -> Floats:
        """Three rows: each entrant's rating, and the ends of its 95% interval."""
        return _with_interval(self.ratings, self.resampled, self.swings)

    def gaps(self, entrant: int) -> Floats:
        """Likewise for the lead of one entrant over each."""
        swings = self.swings[:, [entrant]] + self.swings[::-1]
        return _with_interval(
            self.ratings[entrant] - self.ratings, self.resampled[:, [entrant]] - self.resampled, swings
        )

    @property
    def rated(self) -> Integers:
        return np.flatnonzero(~np.isnan(self.ratings))

    @property
    def is_bounded(self) -> bool:
        """Whether the games alone, without the prior, would give finite ratings."""
        return len(set(self.tiers[self.rated])) == 1


def fit(results: Results, advance: Advance = unwatched) -> Fit:
    count = len(results.names)
    grouped = _wins_by_group(results)
    wins = np.asarray(grouped.sum(axis=0)).reshape(count, count)
    rated = np.flatnonzero((wins + wins.T).any(axis=1))
    ratings, resampled = np.full(count, np.nan), np.full((_resamples(len(rated)), count), np.nan)
    if len(rated):
        prior = PRIOR / (len(rated) - 1)
        best = strengths(wins[np.ix_(rated, rated)][None] + prior, np.zeros(len(rated)))[0]
        ratings[rated] = START + POINTS * best
        kept = grouped[:, (rated[:, None] * count + rated).ravel()]
        resampled[:, rated] = START + POINTS * _resampled(kept, prior, best, len(resampled), advance)
    circles, tiers = (
        connected_components(sparse.csr_array(wins), connection=kind)[1] for kind in ("weak", "strong")
    )
    return Fit(ratings, resampled, circles, tiers, np.zeros((2, count)))


def wins_of(results: Results) -> Floats:
    """Entrants by entrants: the row's wins over the column, as the fit weighs them."""
    return np.asarray(_wins_by_group(results).sum(axis=0)).reshape(len(results.names), -1)


def strengths(wins: Floats, start: Floats) -> Floats:
    """For each matrix of the rows' wins over the columns, the likeliest log strengths that sum to 0."""
    count = wins.shape[1]
    found = np.tile(start, (len(wins), 1))
    diagonal, unsettled = np.arange(count), np.arange(len(wins))
    wins = wins * (1 - np.eye(count))
    for _ in range(_MOST_STEPS):
        won, now = wins[unsettled], found[unsettled]
        met = won + won.transpose(0, 2, 1)
        chances = expit(now[:, :, None] - now[:, None])
        curvature = -met * chances * chances.transpose(0, 2, 1)
        curvature[:, diagonal, diagonal] = -curvature.sum(axis=2)
        # Only gaps matter, so the matrix is singular. Adding a constant picks the step that sums to 0.
        step = np.linalg.solve(curvature + 1, (won - met * chances).sum(axis=2, keepdims=True))[:, :, 0]
        # Newton's step, shortened so that the likelihood is sure to rise.
        reach = np.maximum(np.ptp(step, axis=1), _TOLERANCE / 2)
        found[unsettled] += step * (np.log1p(reach) / reach)[:, None]
        unsettled = unsettled[reach > _TOLERANCE]
        if not len(unsettled):
            break
    return np.asarray(found - found.mean(axis=1, keepdims=True))


def _wins_by_group(results: Results) -> Any:
    """A sparse matrix with a row for each group of deals, which is its matrix of wins laid flat."""
    count = len(results.names)
    total = sparse.csr_array((GROUPS, count**2))
    for part in results.parts():
        game, first, second, score, weight = part.pairs()
        cells = np.r_[first * count + second, second * count + first]
        wins = np.r_[weight * score, weight * (1 - score)]
        total += sparse.csr_array((wins, (np.tile(part.deals[game] % GROUPS, 2), cells)), shape=total.shape)
    return total[np.flatnonzero(np.diff(total.indptr))]


def _resampled(grouped: Any, prior: float, best: Floats, resamples: int, advance: Advance) -> Floats:
    """The Bayesian bootstrap: each deal gets a random weight, and so do the imaginary games.

    Drawing deals with replacement would give an unbeaten entrant an interval of no width. This way, two
    players with a game a deal get Jeffreys' interval.
    """
    random, count = np.random.default_rng(0), len(best)
    size = max(1, _CELLS_AT_ONCE // count**2)
    found = []
    for start in watched(range(0, resamples, size), "finding the intervals", advance):
        weights = random.standard_exponential((grouped.shape[0], min(size, resamples - start)))
        wins = (grouped.T @ weights).T.reshape(-1, count, count)
        imaginary = (1 - _STEADY_PRIOR) * random.standard_gamma(prior, wins.shape) + _STEADY_PRIOR * prior
        found.append(strengths(wins + imaginary, best))
    return np.concatenate(found)


def _resamples(entrants: int) -> int:
    """Fewer for a large field, where each is slow."""
    return 2000 if entrants <= 30 else 1000 if entrants <= 100 else 200


def _with_interval(values: Floats, resampled: Floats, swings: Floats) -> Floats:
    low, high = np.quantile(resampled, QUANTILES, axis=0)
    low, high = np.minimum(low, values) - swings[0], np.maximum(high, values) + swings[1]
    return np.array([values, low, high]).round(DECIMALS) + 0.0
