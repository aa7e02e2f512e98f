"""Who won, and how often.

Here and in the other measures of ranks, a batch has been through `by_side`, so each seat stands for a side.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.finished import finished, unknown_games
from cardsim.measures.intervals import (
    NONE_FINISHED,
    Bounds,
    Floats,
    Mean,
    Value,
    covering,
    share_interval,
)
from cardsim.measures.sums import Sums
from cardsim.records.batch import Batch


def scaled_rank(rank: Any, seats: int) -> Any:
    """1 for first place and 0 for last, from a raw rank or a mean of raw ranks."""
    return (seats - rank) / (seats - 1)


@dataclass(frozen=True)
class SeatWins(Sums):
    games: int
    firsts: NDArray[np.int64]  # [seat, k - 1]: the games in which the seat was one of k winners
    unknown: int = 0  # further games, which did not finish

    @classmethod
    def of(cls, batch: Batch) -> SeatWins:
        first = first_places(finished(batch))
        seats, games = first.shape
        winners = first.sum(axis=0, dtype=np.uint8)
        firsts = np.zeros((seats, seats), np.int64)
        for k in range(1, int(winners.max(initial=0)) + 1):
            shared_by_k = winners == k
            if shared_by_k.any():
                firsts[:, k - 1] = [np.count_nonzero(seat & shared_by_k) for seat in first]
        return cls(games, firsts, len(batch.games.game) - games)

    @property
    def seats(self) -> int:
        return len(self.firsts)

    def shares(self, *, split: bool, among: int | None = None) -> list[Value]:
        """Each seat's win share. The intervals hold for `among` seats at once: all, unless given."""
        if not self.games:
            return [Value(reason=NONE_FINISHED)] * self.seats
        worth = 1 / np.arange(1, self.seats + 1) if split else np.ones(self.seats)
        totals, squares = (self.firsts * worth).sum(axis=1), (self.firsts * worth**2).sum(axis=1)
        return [
            Value.of(
                total / self.games,
                share_interval(total, square, self.games, among or self.seats, self.unknown),
            )
            for total, square in zip(totals, squares, strict=True)
        ]


def game_mean(
    batch: Batch, values: NDArray[Any], low: float, high: float, weights: Floats | None = None
) -> Mean:
    """Of a value for each game, which for one that did not finish could be any from `low` to `high`."""
    rows = batch.games.cause == 0 if batch.games.cause.any() else slice(None)
    deals, values = batch.games.deal[rows], values[rows]
    mean = (
        Mean.of(deals, values) if weights is None else Mean.of(deals, values * weights[rows], weights[rows])
    )
    return mean.lacking(unknown_games(batch, weights), low, high)


def win_share(wins: Mean) -> Value:
    if not wins.count:
        return Value(reason=NONE_FINISHED)
    return Value.of(wins.value, win_interval(wins))


def win_interval(wins: Mean) -> Bounds:
    return covering(wins.ends(), _share_bounds)


def _share_bounds(wins: Mean) -> Bounds:
    bounds = wins.bounds()
    if bounds is None or bounds[1] - bounds[0] < 1e-9:
        # When all games ended alike, so does every resample, which would claim certainty.
        total = wins.value * wins.count
        return share_interval(total, total * wins.value, wins.count)
    return bounds


def are_won(scores: Any, winning: int, higher_wins: bool) -> Any:
    """In a game with one side: of one score, or of an array."""
    return scores >= winning if higher_wins else scores <= winning


def first_places(batch: Batch) -> NDArray[np.bool_]:
    """Seats by games, since NumPy is slow to reduce along a short last axis."""
    return np.ascontiguousarray((batch.games.ranks == 1).T)


def player_ranks(batch: Batch) -> NDArray[Any]:
    """Of the plan's first player, wherever it sits."""
    ranks: NDArray[Any] = batch.games.ranks[batch.games.seating == 0]
    return ranks
