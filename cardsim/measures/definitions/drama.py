"""How the winner stood along the way: Drama and Security."""

from __future__ import annotations

from math import sqrt

import numpy as np

from cardsim.measures.games import Games
from cardsim.measures.intervals import Floats, Mean
from cardsim.measures.leads import threshold
from cardsim.measures.measure import Measure, average_of_estimates


def drama_and_security(games: Games) -> tuple[Floats, Floats]:
    """Over each game's winner's points below the threshold: the mean root depth, and 1 less their share."""
    leads, convention = games.leads, games.terms.convention
    won = leads.ranks == 1
    rows, seats = np.nonzero(won) if convention.every_winner else (np.arange(len(won)), won.argmax(axis=1))
    lengths = leads.lengths[rows]
    firsts = np.cumsum(lengths) - lengths
    points = np.arange(lengths.sum()) + np.repeat(leads.starts[rows] - firsts, lengths)
    sums = leads.rank_sums.ravel()[points * leads.seats + np.repeat(seats, lengths)].astype(np.float64)
    rollouts = leads.rollouts[points].astype(np.int64)

    # The threshold is a mean rank of 3/2, so exact sums decide on which side a point lies.
    excess = 2 * sums - 3 * rollouts
    below = np.flatnonzero(excess >= 0 if convention.counts_level_as_behind(leads.seats) else excess > 0)
    roots = np.sqrt(excess[below] / (2 * rollouts[below] * (leads.seats - 1)))
    lines = np.repeat(np.arange(len(rows)), lengths)[below]
    behind = np.bincount(lines, minlength=len(rows))
    drama = np.bincount(lines, roots, len(rows)) / np.maximum(behind, 1)
    security = 1 - behind / lengths

    winners = np.bincount(rows)
    return np.bincount(rows, drama) / winners, np.bincount(rows, security) / winners


def drama(games: Games) -> Mean:
    deepest = sqrt(threshold(games.leads.seats))  # that of a winner who always seemed sure to come last
    return games.mean(games.shared(drama_and_security)[0], 0, deepest, deals=games.leads.deal)


DRAMA = Measure(
    "drama",
    "Drama",
    "How far behind the eventual winner seemed to be, at the moments when they were behind.",
    average_of_estimates(drama),
    question="Do winners come from behind?",
    guide="0 means that the winner never trailed; higher values mean deeper comebacks. "
    "It rises with the number of sides.",
)


def security(games: Games) -> Mean:
    return games.mean(games.shared(drama_and_security)[1], 0, 1, deals=games.leads.deal)


SECURITY = Measure(
    "security",
    "Security",
    "The share of the game during which the eventual winner already looked like the winner.",
    average_of_estimates(security),
    question="Does a lead hold?",
    guide="Near 1 the result is plain from the start; near 0 it stays open until the last moves.",
)
