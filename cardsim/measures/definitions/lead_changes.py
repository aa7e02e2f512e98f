"""How the lead moves during a game: lead change, decisiveness and stability."""

from __future__ import annotations

import numpy as np

from cardsim.measures.games import Games
from cardsim.measures.intervals import MOST_VARIANCE, Floats, Mean
from cardsim.measures.measure import Measure, average_of_estimates
from cardsim.measures.wins import scaled_rank

_NO_LOSER = "nobody ever lost"


def _mean_ranks(games: Games) -> Floats:
    """Raw, and sides by points, since NumPy is slow to reduce along a short last axis."""
    ranks: Floats = np.divide(games.leads.rank_sums.T, games.leads.rollouts, order="C")
    return ranks


def lead_change(games: Games) -> Mean:
    leads, ranks = games.leads, games.shared(_mean_ranks)
    leading = ranks == ranks.min(axis=0)
    changed = np.zeros(ranks.shape[1], np.int64)
    changed[1:] = (leading[:, 1:] != leading[:, :-1]).any(axis=0)
    changed[leads.starts] = 0
    stepped = leads.lengths > 1
    changes = np.add.reduceat(changed, leads.starts)[stepped] / (leads.lengths[stepped] - 1)
    return games.mean(changes, 0, 1, deals=leads.deal[stepped])


LEAD_CHANGE = Measure(
    "lead_change",
    "Lead change",
    "The share of decisions at which the lead changes hands.",
    average_of_estimates(lead_change, "no game had two decisions"),
    form="share",
)


def _losers_best(games: Games) -> Floats:
    """For each game, the best mean rank that a loser ever had. It is infinite if nobody lost."""
    best = np.minimum.reduceat(games.shared(_mean_ranks), games.leads.starts, axis=1)
    level: Floats = np.where(games.leads.ranks.T == 1, np.inf, best).min(axis=0)
    return level


def decisiveness(games: Games) -> Mean:
    leads, ranks, level = games.leads, games.shared(_mean_ranks), games.shared(_losers_best)
    starts, lengths, lost = leads.starts, leads.lengths, np.isfinite(level)
    # A winner that passes the level is ahead of every loser, so the leader is then a winner.
    passed = np.append(np.flatnonzero(ranks.min(axis=0) < np.repeat(level, lengths)), ranks.shape[1])
    left = np.maximum(starts + lengths - passed[np.searchsorted(passed, starts)], 0) / lengths
    return games.mean(left[lost], 0, 1, deals=leads.deal[lost])


DECISIVENESS = Measure(
    "decisiveness",
    "Decisiveness",
    "The share of the game still to play when a winner first stands higher than any loser ever does.",
    average_of_estimates(decisiveness, _NO_LOSER),
    form="share",
)


def decisive_level(games: Games) -> Mean:
    leads, level = games.leads, games.shared(_losers_best)
    lost = np.isfinite(level)
    return games.mean(scaled_rank(level[lost], leads.seats), 0, 1, deals=leads.deal[lost])


DECISIVE_LEVEL = Measure(
    "decisive_level",
    "Decisive level",
    "The highest that any loser ever stands, from 0 to 1.",
    average_of_estimates(decisive_level, _NO_LOSER),
)


def stability(games: Games) -> Mean:
    leads, ranks = games.leads, games.shared(_mean_ranks)
    means = np.add.reduceat(ranks, leads.starts, axis=1) / leads.lengths
    variances = np.add.reduceat(ranks * ranks, leads.starts, axis=1) / leads.lengths - means * means
    unsteadiness = sum(np.maximum(variances, 0), np.zeros(len(leads.deal))) / leads.seats
    return games.mean(unsteadiness / (leads.seats - 1) ** 2, 0, MOST_VARIANCE, deals=leads.deal)


STABILITY = Measure(
    "stability",
    "Stability",
    "The variance of a player's standing over a game. High is unsteady.",
    average_of_estimates(stability),
)
