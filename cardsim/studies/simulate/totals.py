"""The sums behind a simulation's summary. They are exact, so the order of adding cannot change a digit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.engine import Game
from cardsim.measures.estimate import NO_WIN
from cardsim.measures.histogram import Histogram
from cardsim.measures.intervals import Value, share_interval
from cardsim.measures.sides import by_side
from cardsim.measures.sums import Sums, summable
from cardsim.measures.wins import SeatWins, are_won
from cardsim.records.batch import Batch


@dataclass(frozen=True)
class Moments:
    count: int
    total: int | Fraction
    squares: int | Fraction

    @property
    def mean(self) -> float | None:
        return float(self.total / self.count) if self.count else None

    @property
    def sd(self) -> float | None:
        """The sample standard deviation."""
        if self.count < 2:
            return None
        return sqrt((self.squares - Fraction(self.total) ** 2 / self.count) / (self.count - 1))

    def to_json(self) -> dict[str, float | None]:
        return {"mean": self.mean, "sd": self.sd}


@dataclass(frozen=True)
class Totals(Sums):
    """Sums over finished games."""

    # By a game's number of decisions: how many games, and the sum and the sum of squares of their options.
    lengths: Counter[int]
    option_sums: Counter[int]
    option_squares: Counter[int]
    score_sums: tuple[int, ...]  # by seat
    score_squares: tuple[int, ...]
    seat_wins: SeatWins
    side_wins: SeatWins
    won: int | None  # games, if the rules say which scores win
    tracked: tuple[Histogram, ...]  # in the order of `Game.tracked`

    @classmethod
    def digest(cls, game: Game) -> Callable[[Batch], Totals]:
        return partial(cls.of, sides=game.sides, winning=game.winning_score, higher_wins=game.higher_wins)

    @classmethod
    def of(cls, batch: Batch, sides: Sequence[int], winning: int | None, higher_wins: bool) -> Totals:
        games, sided, seat_wins = batch.games, by_side(batch, sides), SeatWins.of(batch)
        rows = games.cause == 0 if games.cause.any() else slice(None)
        scores = games.scores[rows]
        return cls(
            *_by_length(games.decisions[rows], games.options[rows]),
            *_scores(scores),
            seat_wins,
            seat_wins if sided is batch else SeatWins.of(sided),
            None if winning is None else int(np.count_nonzero(are_won(scores[:, 0], winning, higher_wins))),
            tuple(map(Histogram.of, games.tracked[rows].T)),
        )

    @property
    def decisions(self) -> Moments:
        lengths = self.lengths.items()
        return Moments(
            self.lengths.total(), sum(d * n for d, n in lengths), sum(d * d * n for d, n in lengths)
        )

    @property
    def options(self) -> Moments:
        """Of each game's mean number of options. A game without decisions has none."""
        return Moments(
            self.lengths.total() - self.lengths[0],
            sum(Fraction(total, length) for length, total in self.option_sums.items() if length),
            sum(Fraction(total, length**2) for length, total in self.option_squares.items() if length),
        )

    def score(self, seat: int) -> Moments:
        return Moments(self.lengths.total(), self.score_sums[seat], self.score_squares[seat])

    def tracked_number(self, index: int) -> tuple[Moments, Value]:
        """With the interval of its mean. There is none if a game did not end, as that could add anything."""
        totals = self.tracked[index]
        moments = Moments(*totals.powers[:3])
        if not totals.count:
            return moments, Value()
        return moments, Value.of(totals.mean, None if self.seat_wins.unknown else totals.mean_interval())

    def seat_share(self, seat: int) -> float | None:
        """A win shared by k seats counts 1/k, whether or not they are partners."""
        firsts = enumerate(self.seat_wins.firsts[seat].tolist(), 1)
        return Moments(self.lengths.total(), sum(Fraction(count, k) for k, count in firsts), 0).mean

    @property
    def win_shares(self) -> list[Value]:
        """By side, each with its own interval. The only side wins when the rules say that it does."""
        wins = self.side_wins
        if wins.seats > 1 or not wins.games:
            return wins.shares(split=True, among=1)
        if self.won is None:
            return [Value(reason=NO_WIN)]
        return [
            Value.of(self.won / wins.games, share_interval(self.won, self.won, wins.games, 1, wins.unknown))
        ]


def _by_length(
    lengths: NDArray[Any], options: NDArray[Any]
) -> tuple[Counter[int], Counter[int], Counter[int]]:
    lengths, options = lengths.astype(np.intp), summable(options, len(options))
    counts = np.bincount(lengths)
    present = np.flatnonzero(counts)

    def by_length(sums: NDArray[Any]) -> Counter[int]:
        return Counter(dict(zip(present.tolist(), map(int, sums[present].tolist()), strict=True)))

    def summed(values: NDArray[Any]) -> Counter[int]:
        sums = np.zeros(len(counts), values.dtype)
        if len(present) == 1:
            sums[-1] = values.sum()
        else:
            np.add.at(sums, lengths, values)
        return by_length(sums)

    return by_length(counts), summed(options), summed(options * options)


def _scores(scores: NDArray[Any]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    by_seat = summable(scores.T, len(scores))
    sums = tuple(map(int, by_seat.sum(axis=1)))
    by_seat *= by_seat
    return sums, tuple(map(int, by_seat.sum(axis=1)))
