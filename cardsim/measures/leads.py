"""Lead histories, which follow the players' estimates of their places through a game, and their trend."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.finished import finished, game_rows
from cardsim.measures.intervals import Floats
from cardsim.measures.sums import Sums
from cardsim.measures.wins import scaled_rank
from cardsim.records.batch import Batch, decision_numbers

TREND_POINTS = 100
_TREND_UNIT = 2**24  # mean ranks are summed as integer multiples of 1 over this, to add up in any order


def threshold(seats: int) -> float:
    """The scaled rank midway between first and second place."""
    return 1 - 1 / (2 * (seats - 1))


class History(NamedTuple):
    game: int
    x: Floats  # the share of the game played; the last point, at 1, is the true result
    mean_ranks: Floats  # points by seats, raw
    ranks: NDArray[np.int16]


@dataclass(frozen=True)
class Leads:
    """The lead histories of the finished games that have any: a point for each estimated decision."""

    game: NDArray[np.int64]
    deal: NDArray[np.int64]
    ranks: NDArray[np.int16]  # games by seats
    lengths: NDArray[np.intp]  # points in each game
    rollouts: NDArray[np.int32]  # for each point, those of the chosen option
    rank_sums: NDArray[Any]  # points by seats

    @classmethod
    def of(cls, batch: Batch) -> Leads:
        batch = finished(batch)
        games, decisions, estimates = batch.games, batch.decisions, batch.estimates
        options = decisions.options[decisions.estimated]
        chosen = np.cumsum(options) - options + decisions.choice[decisions.estimated]
        usable = estimates.rollouts[chosen] > 0
        chosen = chosen[usable]
        lengths = np.bincount(game_rows(batch)[decisions.estimated][usable], minlength=len(games.game))
        kept = lengths > 0
        return cls(
            games.game[kept],
            games.deal[kept],
            games.ranks[kept],
            lengths[kept],
            estimates.rollouts[chosen],
            estimates.rank_sums.take(chosen, axis=0),
        )

    @property
    def seats(self) -> int:
        return int(self.ranks.shape[1])

    @property
    def starts(self) -> NDArray[np.intp]:
        """Each game's first point."""
        return np.cumsum(self.lengths) - self.lengths

    def histories(self, below: int, most_points: int = 200) -> tuple[History, ...]:
        """The games numbered below `below`, for drawing. Longer ones are thinned evenly."""
        found = []
        for row in np.flatnonzero(self.game < below):
            length = self.lengths[row]
            steps = np.arange(0, length, -(-length // most_points))
            points = self.starts[row] + steps
            means = np.vstack([self.rank_sums[points] / self.rollouts[points, None], self.ranks[row]])
            found.append(
                History(int(self.game[row]), np.append(steps / length, 1), means, self.ranks[row].copy())
            )
        return tuple(found)


@dataclass(frozen=True)
class Trend(Sums):
    """The mean lead history of each final place, at evenly spaced moments from start to result."""

    games: int
    sums: NDArray[np.int64]  # moments by places

    @classmethod
    def of(cls, leads: Leads) -> Trend:
        games, seats = leads.ranks.shape
        lengths, last = leads.lengths, TREND_POINTS - 1
        # Among tied seats, the higher takes the better place.
        places = seats - 1 - np.argsort(leads.ranks[:, ::-1], axis=1, kind="stable")
        estimates = (leads.rank_sums * (_TREND_UNIT / leads.rollouts)[:, None] + 0.5).astype(np.int64)
        points = np.concatenate([estimates, leads.ranks.astype(np.int64) * _TREND_UNIT])

        # Games of one length share their interpolation, so sum them first.
        sums = np.zeros((TREND_POINTS, seats), np.int64)
        distinct, kind = np.unique(lengths, return_inverse=True)
        offsets = np.cumsum(distinct + 1) - (distinct + 1)
        rows = np.concatenate([np.repeat(np.arange(games), lengths), np.arange(games)])
        steps = np.concatenate([decision_numbers(lengths), lengths])
        cells = (offsets[kind][rows] + steps)[:, None] * seats + np.argsort(places, axis=1).take(rows, axis=0)
        by_length = np.zeros((int((distinct + 1).sum()), seats), np.int64)
        np.add.at(by_length.ravel(), cells.ravel(), points.ravel())

        before, part = np.divmod(distinct[:, None] * np.arange(TREND_POINTS), last)
        before += offsets[:, None]
        sums += np.einsum("kmp,km->mp", by_length.take(before, axis=0), last - part)
        sums += np.einsum("kmp,km->mp", by_length.take(before + (part > 0), axis=0), part)
        return cls(games, sums)

    def places(self) -> Floats:
        """Moments by places, in raw rank. It needs at least one game."""
        return self.sums / (self.games * (TREND_POINTS - 1) * _TREND_UNIT)

    def curves(self) -> Floats:
        """The same in scaled rank. It needs two seats."""
        curves: Floats = scaled_rank(self.places(), self.sums.shape[1])
        return curves
