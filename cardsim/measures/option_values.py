"""What the mover expected of each option of each decision."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.finished import finished, game_rows
from cardsim.measures.intervals import Floats
from cardsim.records.batch import Batch

Budget = Callable[[int], int]  # the rollouts that each of so many options gets


@dataclass(frozen=True)
class OptionValues:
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
    def of(cls, batch: Batch, budget: Budget | None = None) -> OptionValues:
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
