"""How the lead moves during a game: lead change, decisiveness and stability."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cardsim.measures.intervals import Mean, Unknown
from cardsim.measures.leads import Leads
from cardsim.measures.option_values import MOST_VARIANCE
from cardsim.measures.sums import Sums
from cardsim.measures.wins import scaled_rank


@dataclass(frozen=True)
class Swings(Sums):
    lead_change: Mean  # over games of two points or more
    decisiveness: Mean  # this and the next, over games that somebody lost
    decisive_level: Mean
    stability: Mean

    @classmethod
    def of(cls, leads: Leads) -> Swings:
        """It needs at least two seats."""
        lengths, starts, deal = leads.lengths, leads.starts, leads.deal
        # Mean raw ranks, seats by points, since NumPy is slow to reduce along a short last axis.
        ranks = np.divide(leads.rank_sums.T, leads.rollouts, order="C")

        leading = ranks == ranks.min(axis=0)
        changed = np.zeros(ranks.shape[1], np.int64)
        changed[1:] = (leading[:, 1:] != leading[:, :-1]).any(axis=0)
        changed[starts] = 0
        stepped = lengths > 1
        changes = np.add.reduceat(changed, starts)[stepped] / (lengths[stepped] - 1)

        won = leads.ranks.T == 1
        lost = ~won.all(axis=0)
        level = np.where(won, np.inf, np.minimum.reduceat(ranks, starts, axis=1)).min(axis=0)
        # A winner that passes the level is ahead of every loser, so the leader is then a winner.
        passed = np.append(np.flatnonzero(ranks.min(axis=0) < np.repeat(level, lengths)), ranks.shape[1])
        left = np.maximum(starts + lengths - passed[np.searchsorted(passed, starts)], 0) / lengths

        means = np.add.reduceat(ranks, starts, axis=1) / lengths
        variances = np.add.reduceat(ranks * ranks, starts, axis=1) / lengths - means * means
        unsteadiness = sum(np.maximum(variances, 0), np.zeros(len(deal))) / leads.seats
        return cls(
            Mean.of(deal[stepped], changes),
            Mean.of(deal[lost], left[lost]),
            Mean.of(deal[lost], scaled_rank(level[lost], leads.seats)),
            Mean.of(deal, unsteadiness / (leads.seats - 1) ** 2),
        )

    def lacking(self, unknown: Unknown) -> Swings:
        shares = (
            mean.lacking(unknown, 0, 1) for mean in (self.lead_change, self.decisiveness, self.decisive_level)
        )
        return Swings(*shares, self.stability.lacking(unknown, 0, MOST_VARIANCE))  # type: ignore[call-arg]
