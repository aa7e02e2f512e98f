"""The sums behind a simulation's summary. They are exact, so the order of adding cannot change a digit."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.records.batch import Batch

EXACT_IN_FLOAT = 2**53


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
class Totals:
    """Sums over finished games."""

    # By a game's number of decisions: how many games, and the sum and the sum of squares of their options.
    lengths: Counter[int]
    option_sums: Counter[int]
    option_squares: Counter[int]
    score_sums: tuple[int, ...]  # by seat
    score_squares: tuple[int, ...]
    wins: Counter[tuple[int, int]]  # by seat and number of winners

    @classmethod
    def of(cls, batch: Batch) -> Totals:
        games = batch.games
        rows = games.cause == 0 if games.cause.any() else slice(None)
        return cls(
            *_by_length(games.decisions[rows], games.options[rows]),
            *_scores(games.scores[rows]),
            _wins(games.ranks[rows]),
        )

    def __add__(self, other: Totals) -> Totals:
        return Totals(
            self.lengths + other.lengths,
            self.option_sums + other.option_sums,
            self.option_squares + other.option_squares,
            tuple(map(sum, zip(self.score_sums, other.score_sums, strict=True))),
            tuple(map(sum, zip(self.score_squares, other.score_squares, strict=True))),
            self.wins + other.wins,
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

    def win_share(self, seat: int) -> Moments:
        """A win shared by k seats counts 1/k."""
        shared = [(winners, count) for (winner, winners), count in self.wins.items() if winner == seat]
        return Moments(
            self.lengths.total(),
            sum(Fraction(count, winners) for winners, count in shared),
            sum(Fraction(count, winners**2) for winners, count in shared),
        )


def _summable(values: NDArray[Any], rows: int) -> NDArray[Any]:
    """As floats, which add fastest, if sums of squares will be exact; else as Python's integers."""
    largest = max(int(values.max(initial=0)), -int(values.min(initial=0)))
    return values.astype(float if rows * largest**2 < EXACT_IN_FLOAT else object, order="C")


def _by_length(
    lengths: NDArray[Any], options: NDArray[Any]
) -> tuple[Counter[int], Counter[int], Counter[int]]:
    lengths, options = lengths.astype(np.intp), _summable(options, len(options))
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
    by_seat = _summable(scores.T, len(scores))
    sums = tuple(map(int, by_seat.sum(axis=1)))
    by_seat *= by_seat
    return sums, tuple(map(int, by_seat.sum(axis=1)))


def _wins(ranks: NDArray[Any]) -> Counter[tuple[int, int]]:
    first = np.ascontiguousarray(ranks.T) == 1
    winners = first.sum(axis=0, dtype=np.uint8)
    wins: Counter[tuple[int, int]] = Counter()
    for count in range(1, int(winners.max(initial=0)) + 1):
        if (shared := winners == count).any():
            for seat, won in enumerate(first):
                wins[seat, count] = int(np.count_nonzero(won & shared))
    return wins
