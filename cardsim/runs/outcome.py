"""What came of a plan: its digests, and how its games ended."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Annotated, Generic, TypeVar

import numpy as np

from cardsim.errors import Cause, Position
from cardsim.measures.sums import Sums
from cardsim.records.batch import Batch, RefereedBatch
from cardsim.runs.plan import Plan
from cardsim.runs.searches import notices, searched_otherwise

MOST_FAILED_ROLLOUTS = 0.01

T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Stop:
    """All the games that stopped early for one cause at one place."""

    cause: Cause
    position: Position
    count: int
    game: int  # the number of the first of them
    player: int = -1  # for forfeits, the index of the player at fault
    seat: int = -1  # where it sat in the first game
    complaint: str = ""  # and what it did there, unless that game was read from storage


@dataclass(frozen=True)
class Tally(Sums):
    """How some games ended. Tallies add up, to the same sum in any order."""

    finished: int = 0
    stops: Annotated[tuple[Stop, ...], _merged] = ()  # in the order of their first games
    ties: int = 0  # finished games of two or more seats in which every seat came first
    without_decisions: int = 0  # finished games in which nobody had a decision
    rollouts: int = 0
    failed_rollouts: int = 0

    @property
    def unfinished(self) -> int:
        """Games that reached a limit."""
        return sum(stop.count for stop in self.stops if stop.cause.is_limit or stop.cause is Cause.LEFT)

    @property
    def failed(self) -> int:
        """Games that met a fault."""
        return self.stopped - self.unfinished

    @property
    def stopped(self) -> int:
        """Games that did not end, for either reason."""
        return sum(stop.count for stop in self.stops)

    @property
    def lacks_rollouts(self) -> bool:
        """Whether so many failed that the estimates, which are of the others, could be far off."""
        return self.failed_rollouts > MOST_FAILED_ROLLOUTS * self.rollouts

    @property
    def games(self) -> int:
        return self.finished + self.stopped

    @classmethod
    def of(cls, batch: Batch) -> Tally:
        games = batch.games
        stops = _stops(batch)
        stopped = sum(stop.count for stop in stops)
        decisions = games.decisions[games.cause == 0] if stopped else games.decisions
        return cls(
            finished=len(decisions),
            stops=stops,
            ties=_ties(batch),
            without_decisions=len(decisions) - int(np.count_nonzero(decisions)),
            rollouts=int(games.rollouts.sum()),
            failed_rollouts=int(games.failed_rollouts.sum()),
        )


@dataclass(frozen=True)
class Outcome(Generic[T_co]):
    plan: Plan
    digests: Sequence[T_co]  # one for each batch, in game order
    tally: Tally

    @property
    def outdated(self) -> str | None:
        """Why today's searches could play these stored games otherwise."""
        plan, tally = self.plan, self.tally
        return searched_otherwise(plan.searches, plan.game, tally.rollouts, tally.failed_rollouts)


def outdated(outcomes: Iterable[Outcome[object]]) -> list[str]:
    return notices((outcome.plan.game.name, outcome.outdated) for outcome in outcomes)


def _stops(batch: Batch) -> tuple[Stop, ...]:
    games = batch.games
    if not games.cause.any():
        return ()
    rows = np.flatnonzero(games.cause)
    keys = games.cause[rows].astype(np.int64) << 56 | games.line[rows].astype(np.int64) << 28
    keys |= games.column[rows]
    forfeited = games.faulty_seat[rows] >= 0
    keys[forfeited] = -1 - rows[forfeited]  # each alone, to be merged by player
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    complaints = batch.complaints if isinstance(batch, RefereedBatch) else {}
    return _merged(
        Stop(
            Cause(int(games.cause[row])),
            Position.unpacked(int(games.line[row]), int(games.column[row])),
            int(count),
            int(games.game[row]),
            int(games.seating[row, games.faulty_seat[row]]) if games.faulty_seat[row] >= 0 else -1,
            int(games.faulty_seat[row]),
            complaints.get(int(games.game[row]), ""),
        )
        for row, count in zip(rows[firsts], counts, strict=True)
    )


def _ties(batch: Batch) -> int:
    ranks = batch.games.ranks
    if ranks.shape[1] < 2:
        return 0
    # A seat at a time: NumPy is slow to reduce along a short axis.
    tied = ranks[:, 0] == 1
    for seat in range(1, ranks.shape[1]):
        tied &= ranks[:, seat] == 1
    return int(np.count_nonzero(tied))


def _merged(*stops: Iterable[Stop]) -> tuple[Stop, ...]:
    groups: dict[tuple[Cause, Position, int], Stop] = {}
    for stop in sorted(chain(*stops), key=lambda stop: stop.game):
        first = groups.get(kind := (stop.cause, stop.position, stop.player))
        groups[kind] = replace(first, count=first.count + stop.count) if first else stop
    return tuple(groups.values())
