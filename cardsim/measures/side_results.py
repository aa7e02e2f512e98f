"""How each side fares at one level of play: its share of the wins, and its points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.counts import Numbers
from cardsim.measures.footing import Solved
from cardsim.measures.games import Games
from cardsim.measures.intervals import Mean, Value
from cardsim.measures.paired import Reading
from cardsim.measures.sums import Sums, added
from cardsim.measures.training_luck import luck_of, widest
from cardsim.measures.wins import SeatWins, first_places, game_mean


@dataclass(frozen=True)
class SideResults(Sums):
    wins: SeatWins
    shares: tuple[Mean, ...]  # of the wins, for each side
    # If the sides play for points. Each one's less the mean of all, times their number; or the only side's.
    points: tuple[Numbers, ...]


def side_results(games: Games) -> SideResults:
    first = first_places(games.by_side)
    shares = tuple(game_mean(games.batch, won, 0, 1) for won in first / np.maximum(first.sum(axis=0), 1))
    points: tuple[Numbers, ...] = ()
    if games.terms.footing.by_points:
        by_deal = Games(games.batch, games.terms._replace(is_paired=True))
        scores = leads_in_points(games)[games.batch.games.cause == 0]
        points = tuple(Numbers.of(by_deal, column) for column in scores.T)
    return SideResults(SeatWins.of(games.by_side), shares, points)


def scale_of_points(games: Games) -> SideResults | None:
    """Random play sets the scale on which points are judged, so that it is the same at every level."""
    return games.shared(side_results) if games.terms.footing.by_points else None


def leads_in_points(games: Games) -> NDArray[np.int64]:
    """Games by sides, as `SideResults.points` counts them. With several sides, higher is better."""
    scores, sides = games.by_side.games.scores.astype(np.int64), games.terms.side_count
    if sides == 1:
        return scores
    leads: NDArray[np.int64] = sides * scores - scores.sum(axis=1, keepdims=True)
    return leads if games.terms.higher_wins else -leads


@dataclass(frozen=True)
class Sides:
    """The figures of one level. Intervals hold for `among` figures at once: by default, for all the sides."""

    counted: SeatWins | None  # None if the figures come from a solution
    runs: int
    wins: list[Reading]
    points: list[Reading]  # ahead of the mean of the sides; empty unless they play for points
    unit: Reading | None  # the points that stand for a whole share of the wins

    @classmethod
    def of(
        cls, runs: Sequence[SideResults], solved: Solved | None, random: SideResults | None
    ) -> Sides | None:
        """None if some run has no finished game."""
        unit = _unit(random) if random else None
        if solved:
            return cls._solved(solved, bool(runs[0].points), unit)
        if not all(run.wins.games for run in runs):
            return None
        points = [[_by_deal(one).scaled(1 / len(run.points)) for one in run.points] for run in runs]
        wins = reduce(added, (run.wins for run in runs))
        return cls(wins, len(runs), _pooled([run.shares for run in runs]), _pooled(points), unit)

    @classmethod
    def _solved(cls, solved: Solved, by_points: bool, unit: Reading | None) -> Sides:
        error = 2 * solved.exploitability  # the most by which a value for two sides can then be off
        wins = [Reading.exact(share, 0 if by_points else error) for share in solved.win_shares]
        points = [Reading.exact(lead, error) for lead in solved.leads] if by_points else []
        return cls(None, 1, wins, points, unit)

    def shares(self, among: int | None = None) -> list[Value]:
        among = among or len(self.wins)
        if not self.counted:
            return [reading.estimate(among).within(0.0, 1.0) for reading in self.wins]
        counted = self.counted.shares(split=True, among=among)
        if self.runs == 1:
            return counted
        # Counting allows for games that all went alike, and the readings for shared deals and for training.
        return [
            Value.of(reading.value, widest(plain, reading.estimate(among))).within(0.0, 1.0)
            for plain, reading in zip(counted, self.wins, strict=True)
        ]

    def leads(self, among: int | None = None) -> list[Value]:
        return [reading.estimate(among or len(self.points)) for reading in self.points]

    @property
    def judged(self) -> list[Reading]:
        """Each side's share of the wins or, if it plays for points, the share that they stand for."""
        if not self.points or not self.unit:
            return self.wins
        even = 1 / len(self.points)
        return [
            Reading.combined(lambda lead, unit: even + lead / unit, one, self.unit) for one in self.points
        ]

    def judged_shares(self, among: int | None = None) -> list[Value]:
        if not self.points or not self.unit:
            return self.shares(among)
        return [reading.estimate(among or len(self.points)).within(0.0, 1.0) for reading in self.judged]


def _pooled(runs: Sequence[Sequence[Mean]]) -> list[Reading]:
    """For each side, from each run's means by side."""
    sides = list(zip(*runs, strict=True))
    luck = luck_of(*([Reading.of(mean) for mean in side] for side in sides)) if sides and runs[1:] else 0.0
    return [Reading.of(reduce(added, side)).with_luck(luck) for side in sides]


def _by_deal(numbers: Numbers) -> Mean:
    assert numbers.by_deal
    return numbers.by_deal


def _unit(random: SideResults) -> Reading | None:
    """Such that a game which gives its winner the only point is judged just as by its wins.

    None if the sides' scores never differ in random play.
    """
    sides = len(random.points)
    if sides < 2 or random.wins.games < 2 or not any(one.histogram.powers[2] for one in random.points):
        return None

    def unit(*moments: Any) -> Any:
        squares = sum(moments[:sides]) + sum(mean * mean for mean in moments[sides:])
        return np.sqrt(squares / sides) / sqrt(sides - 1)

    moments = [*(one.variance() for one in random.points), *(one.mean().reading for one in random.points)]
    # Any scale will do, so games that did not end leave no doubt about it.
    return replace(Reading.combined(unit, *moments), extremes=None, is_bounded=True)
