"""Games of one player among others, kept game by game so that they can be paired and watched."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import add
from pathlib import Path
from statistics import NormalDist
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.core.streams import deal_key
from cardsim.engine import Game
from cardsim.errors import Cause, Position, StorageError
from cardsim.measures.experiments import RUNS
from cardsim.measures.intervals import ALPHA, Floats, Mean, Unknown, Value
from cardsim.measures.paired import Reading
from cardsim.measures.sides import by_side
from cardsim.measures.sums import added
from cardsim.measures.training_luck import luck_of, widest
from cardsim.measures.wins import are_won
from cardsim.records.batch import Batch
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.runs.archive import Ending, Move, Recalled
from cardsim.runs.outcome import Outcome
from cardsim.runs.plan import Plan
from cardsim.runs.play import new_state
from cardsim.runs.reader import require_whole, stored_outcome
from cardsim.studies.runner import Runner

WATCHABLE = 60  # the first games of a plan, whose moves are at hand

T = TypeVar("T")


@dataclass(frozen=True)
class Example:
    """A finished game, which plays again without its players."""

    seed: int
    deal: int
    players: tuple[str, ...]  # by seat
    seat: int  # the one to watch
    choices: str  # with spaces between them

    def recall(self, game: Game, experiment: str) -> Recalled:
        snapshot, moves = new_state(game, self.seed, self.deal).snapshot, []
        for word in self.choices.split():
            if not (word.isdecimal() and int(word) < len(snapshot.keys)):
                break
            moves.append(Move(snapshot.seat, len(snapshot.keys), int(word), ()))
            snapshot = snapshot.after(snapshot.keys[int(word)])
        if not (snapshot.scores and snapshot.ranks and len(self.players) == game.seats):
            raise StorageError(f"a stored game of {experiment} does not play to its end")
        counts = len(moves), sum(move.options for move in moves)
        ending = Ending(Cause.NONE, Position(0, 0), *counts, snapshot.scores, snapshot.ranks)
        return Recalled(game, experiment, self.seed, self.deal, self.deal, self.players, ending, tuple(moves))


class Stakes(NamedTuple):
    """How a game's scores and ranks become results."""

    sides: tuple[int, ...]
    higher_wins: bool
    winning_score: int | None
    by_points: bool  # the players play for their scores

    @classmethod
    def of(cls, game: Game) -> Stakes:
        return cls(tuple(game.sides), game.higher_wins, game.winning_score, game.payoff == "score")

    @property
    def even(self) -> float:
        return 1 / (max(self.sides) + 1)

    @property
    def has_wins(self) -> bool:
        return any(self.sides) or self.winning_score is not None

    def results(self, batch: Batch) -> Results:
        games, sides = by_side(batch, self.sides).games, list(self.sides)
        points = games.scores.astype(np.float64) * (1.0 if self.higher_wins else -1.0)
        if any(sides):
            points -= points.sum(axis=1, keepdims=True) / points.shape[1]
            wins = (games.ranks == 1) / np.maximum((games.ranks == 1).sum(axis=1, keepdims=True), 1)
        else:
            wins = are_won(games.scores, self.winning_score or 0, self.higher_wins) * 1.0
        wins[games.cause != 0] = points[games.cause != 0] = np.nan
        moves = batch.decisions
        kept = (number for number in games.game[games.cause == 0][:WATCHABLE].tolist() if number < WATCHABLE)
        choices = {one: " ".join(map(str, moves.choice[moves.game == one].tolist())) for one in kept}
        return Results(games.game, wins[:, sides], points[:, sides], choices)


@dataclass(frozen=True)
class Results:
    """Games by seats, each seat having its side's result. It is NaN in a game that did not finish."""

    games: NDArray[np.int64]
    wins: Floats
    points: Floats  # ahead of the mean of the sides, or else the only side's; more is better
    choices: dict[int, str]

    @classmethod
    def joined(cls, parts: Sequence[Results]) -> Results:
        games, wins, points = (
            np.concatenate([getattr(one, name) for one in parts]) for name in ("games", "wins", "points")
        )
        return cls(
            games, wins, points, {number: moves for one in parts for number, moves in one.choices.items()}
        )

    def of_first_player(self, *, points: bool) -> Floats:
        """Of a plan that rotates, in which that player takes each seat in turn."""
        found: Floats = (self.points if points else self.wins)[self.games, self.games % self.wins.shape[1]]
        return found

    def example(self, plan: Plan, number: int, seat: int) -> Example:
        seating = plan.seating(np.array([number]))[0]
        return Example(plan.seed, number, tuple(plan.names[at] for at in seating), seat, self.choices[number])


def seed_of(seed: int, run: int) -> int:
    """Each run of training has deals of its own."""
    return deal_key(seed, -run) >> 1 if run else seed


def reading_of(runs: Sequence[Floats], bounds: tuple[float, float], *, is_trained: bool) -> Reading | None:
    return readings_of([runs], bounds, is_trained=is_trained)[0]


def readings_of(
    figures: Sequence[Sequence[Floats]], bounds: tuple[float, float], *, is_trained: bool
) -> list[Reading | None]:
    """Means of a number for each game of each run. A NaN may be anything within the bounds.

    The figures share one estimate of the luck of training. They are None if some run has no number at all.
    """

    def mean(run: int, values: Floats) -> Mean:
        deals, is_known = np.arange(len(values)) * RUNS + run, ~np.isnan(values)
        known = Mean.of(deals[is_known], values[is_known])
        return known.lacking(Unknown.of(deals[~is_known], known.count), *bounds)

    means = [[mean(*run) for run in enumerate(runs)] for runs in figures]
    if not (means and all(one.count for runs in means for one in runs)):
        return [None] * len(figures)
    luck = luck_of(*([Reading.of(one) for one in runs] for runs in means)) if is_trained else 0.0
    return [Reading.of(reduce(added, runs)).with_luck(luck) for runs in means]


def value_of(reading: Reading | None, among: int, games: int, step: float) -> Value:
    """Its interval holds for `among` values at once. It allows for a rare game that would add `step`."""
    if reading is None:
        return Value()
    rare = step * NormalDist().inv_cdf(ALPHA / (2 * among)) ** 2 / (2 * games)
    plain = reading.estimate(among)
    least = Value.of(reading.value, (reading.value - rare, reading.value + rare))
    return Value.of(reading.value, widest(plain, least)).rounded(6)


@dataclass
class Stages:
    """A study's games, which it plans a few at a time. Without a runner, they are read from `folder`."""

    runner: Runner | None
    terms: Mapping[str, Any] = field(default_factory=dict)
    folder: Path | None = None
    outcomes: list[Outcome[Any]] = field(default_factory=list)

    def play(self, plans: Sequence[Plan], digests: Sequence[Callable[[Batch], T]]) -> list[list[T]]:
        """For each plan, the digests of its batches in order."""
        if not plans:
            return []
        if self.runner:
            outcomes = self.runner.play(plans, digests, terms=self.terms, adding=True)
        else:
            outcomes = self._read(plans, digests)
        self.outcomes += [replace(outcome, digests=[]) for outcome in outcomes]
        return [list(outcome.digests) for outcome in outcomes]

    def _read(self, plans: Sequence[Plan], digests: Sequence[Callable[[Batch], T]]) -> list[Outcome[T]]:
        assert self.folder
        manifest, outcomes = Manifest.read(self.folder), []
        stored = {one.name: one for one in manifest.experiments}
        for plan, digest in zip(plans, digests, strict=True):
            if plan.name not in stored or stored[plan.name].games < plan.games:
                raise StorageError(f"the run in {self.folder} has not ended; repeat its command to carry on")
            if (stored[plan.name].games, stored[plan.name].players) != (plan.games, plan.names):
                raise StorageError(f"{self.folder / MANIFEST} is damaged: {plan.name} is not as planned")
            found = stored_outcome(self.folder, stored[plan.name], plan, partial(_listed, digest), add)
            outcomes.append(Outcome(plan, found.digests[0], found.tally))
        require_whole(self.folder, outcomes)
        return outcomes


def _listed(digest: Callable[[Batch], T], batch: Batch) -> list[T]:
    return [digest(batch)]
