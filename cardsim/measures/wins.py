"""Measures of how games end: win shares, Fairness, Order and skill gain.

Here and in the other measures of ranks, a batch has been through `by_side`, so each seat stands for a side.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.conventions import Convention
from cardsim.measures.finished import finished, unknown_games
from cardsim.measures.intervals import Bounds, Floats, Mean, Value, covering, percentiles, share_interval
from cardsim.measures.sums import Sums
from cardsim.records.batch import Batch

ONE_SIDE = "a game with one side has no places to compare"
NONE_FINISHED = "no game finished"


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
        first = _first_places(finished(batch))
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


def seat_fairness(share: float, seats: int) -> float:
    """1 at an even share of the wins, falling in straight lines to 0 at none and at all of them."""
    return seats * share if share * seats <= 1 else seats * (1 - share) / (seats - 1)


def fairness(wins: SeatWins, convention: Convention) -> Value:
    """The lowest `seat_fairness` in all-random games.

    A bootstrap would never reach 1, so the interval is the image of the intervals on the win shares.
    """
    seats = wins.seats
    if seats == 1 or not wins.games:
        return Value(reason=ONE_SIDE if seats == 1 else NONE_FINISHED)
    judged = seats if convention.every_seat else 1
    values, lows, highs = [], [], []
    for share in wins.shares(split=convention.split_wins, among=judged)[:judged]:
        assert share.value is not None and share.low is not None and share.high is not None
        values.append(seat_fairness(share.value, seats))
        lows.append(min(seat_fairness(share.low, seats), seat_fairness(share.high, seats)))
        highs.append(seat_fairness(min(max(1 / seats, share.low), share.high), seats))
    # The shares come rounded, which an even split of thirds would show as 0.999999999.
    return Value.of(round(min(values), 6), (round(min(lows), 6), round(min(highs), 6)))


def player_wins(batch: Batch, convention: Convention, weights: Floats | None = None) -> Mean:
    """The win share of the plan's first player, wherever it sits."""
    won = _own(batch, batch.games.ranks) == 1
    winners = np.maximum(_first_places(batch).sum(axis=0), 1) if convention.split_wins else 1
    return game_mean(batch, won / winners, 0, 1, weights)


def player_rank(batch: Batch, weights: Floats | None = None) -> Mean:
    """The raw rank of the plan's first player."""
    return game_mean(batch, _own(batch, batch.games.ranks), 1, batch.games.ranks.shape[1], weights)


def seat_rank(batch: Batch, convention: Convention) -> Mean:
    """The raw rank over the seats that the convention gives to the lone skilled player."""
    games = finished(batch).games
    seats = games.ranks.shape[1] if convention.every_seat else 1
    ranks = games.ranks[:, 0].astype(np.int32)
    for seat in range(1, seats):
        ranks += games.ranks[:, seat]
    sums = Mean.of(games.deal, ranks)
    # The mean rank of all the seats is highest when none tie.
    most = (seats + 1) / 2 if convention.every_seat else games.ranks.shape[1]
    return Mean(sums.groups, sums.totals, sums.counts * seats).lacking(unknown_games(batch), 1, most)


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
    return Value.of(wins.value, covering(wins.ends(), _share_bounds))


def _share_bounds(wins: Mean) -> Bounds:
    bounds = wins.bounds()
    if bounds is None or bounds[1] - bounds[0] < 1e-9:
        # When all games ended alike, so does every resample, which would claim certainty.
        total = wins.value * wins.count
        return share_interval(total, total * wins.value, wins.count)
    return bounds


def order(wins: Mean, seats: int) -> Value:
    """(a - 1/n)/(1 - 1/n), where a is the win share of one skilled player among random ones."""
    if seats == 1:
        return Value(reason=ONE_SIDE)
    share = win_share(wins)
    if share.value is None:
        return share

    def scaled(a: float) -> float:
        return round((a * seats - 1) / (seats - 1), 6)

    bounds = None if share.low is None or share.high is None else (scaled(share.low), scaled(share.high))
    return Value.of(scaled(share.value), bounds)


def skill_gain(skilled: Mean, random: Mean, seats: int) -> Value:
    """(s - r)/(1 - r), for the mean scaled ranks s of the lone skilled player and r of a random one."""
    if seats == 1:
        return Value(reason=ONE_SIDE)
    if not skilled.count or not random.count:
        return Value(reason=NONE_FINISHED)
    if random.value == 1:
        return Value(reason="random play always comes first, so there is nothing to gain")
    ours, theirs = skilled.ends(), random.ends()
    assert ours and theirs  # ranks are bounded
    worst, best = (ours[1], theirs[0]), (ours[0], theirs[1])
    if ours[0] is ours[1] and theirs[0] is theirs[1]:
        best = worst
    return Value.of(_gain(skilled, random), covering((worst, best), lambda pair: _gain_bounds(*pair, seats)))


def _gain(skilled: Mean, random: Mean) -> float:
    """In raw ranks."""
    return 1 - (skilled.value - 1) / (random.value - 1)


def _gain_bounds(skilled: Mean, random: Mean, seats: int) -> Bounds:
    # Reversing one side unpairs the two experiments.
    behind, room = skilled.resampled() - 1, random.resampled()[::-1] - 1
    gains: Floats = 1 - behind[room > 0] / room[room > 0]
    bounds = percentiles(gains, min(len(skilled.groups), len(random.groups)))
    if not bounds:
        return None
    # A clean sweep, of first places or of last, shows no spread but proves no certainty.
    reach = share_interval(0, 0, skilled.count)[1] * (seats - 1) / (random.value - 1)
    return bounds[0] - reach * (skilled.value == 1), bounds[1] + reach * (skilled.value == seats)


def _first_places(batch: Batch) -> NDArray[np.bool_]:
    """Seats by games, since NumPy is slow to reduce along a short last axis."""
    return np.ascontiguousarray((batch.games.ranks == 1).T)


def _own(batch: Batch, by_seat: NDArray[Any]) -> NDArray[Any]:
    own: NDArray[Any] = by_seat[batch.games.seating == 0]
    return own
