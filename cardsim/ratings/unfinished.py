"""How far the games that did not finish could have moved each rating."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.special import expit

from cardsim.ratings.bradley_terry import PRIOR, Fit, fit, strengths, wins_of
from cardsim.ratings.elo import POINTS, START
from cardsim.ratings.results import Floats, Results


def covering_fit(results: Results, unfinished: Results) -> Fit:
    """A fit whose intervals cover any places in the `unfinished` games, which are given as ties."""
    found, open_pairs = fit(results), 2 * wins_of(unfinished)
    if not (len(rated := found.rated) and open_pairs.any()):
        return found
    wins = wins_of(results)
    # One who finished no game has no rating, but may still link those who have.
    field = np.flatnonzero((wins + wins.T + open_pairs).any(axis=1))
    among = np.ix_(field, field)
    wins, open_pairs, is_rated = (
        wins[among] + PRIOR / (len(rated) - 1),
        open_pairs[among],
        np.isin(field, rated),
    )
    even = wins + open_pairs / 2
    middle = strengths(even[None], np.zeros(len(field)))[0]
    pulls = _pulls(even, middle)[is_rated]
    pulls -= pulls.mean(axis=0)
    swings = np.zeros((2, len(results.names)))
    for entrant, place, pull in zip(rated, np.flatnonzero(is_rated), pulls, strict=True):
        # A rating is highest when each open pair goes to the one whose wins lift it more.
        helpful = (np.sign(np.subtract.outer(pull, pull).round(12)) + 1) / 2
        ends = strengths(wins + open_pairs * np.stack([helpful.T, helpful]), middle)
        low, high = START + POINTS * (ends[:, place] - ends[:, is_rated].mean(axis=1))
        swings[:, entrant] = found.ratings[entrant] - low, high - found.ratings[entrant]
    return replace(found, swings=np.maximum(swings, 0))


def _pulls(wins: Floats, found: Floats) -> Floats:
    """How much each column's win would lift each row's strength, but for a constant."""
    chances = expit(np.subtract.outer(found, found))
    curvature = (wins + wins.T) * chances * chances.T
    return np.linalg.inv(np.diag(curvature.sum(axis=1)) - curvature + 1)
