"""What a tournament keeps of each game, and which games count."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.ratings.results import NOBODY, Integers, Results
from cardsim.records.batch import Batch
from cardsim.studies.tournament.lineups import Duplicate


@dataclass(frozen=True)
class Scoresheet:
    """Consecutive games of one plan."""

    entrants: Integers  # games by sides
    places: Integers  # a side's best rank or, where there is only one side, its score with lower better
    finished: NDArray[np.bool_]
    culprits: Integers  # the entrant whose error stopped the game, or NOBODY

    @classmethod
    def of(cls, batch: Batch, sides: Sequence[Sequence[int]], higher_wins: bool) -> Scoresheet:
        games = batch.games
        if len(sides) > 1:
            places = np.column_stack([games.ranks[:, list(seats)].min(axis=1) for seats in sides])
        else:
            places = games.scores.sum(axis=1, keepdims=True, dtype=np.int64) * (-1 if higher_wins else 1)
        culprits = np.where(
            games.faulty_seat < 0, NOBODY, games.seating[np.arange(len(places)), games.faulty_seat]
        )
        return cls(games.seating[:, [seats[0] for seats in sides]], places, games.cause == 0, culprits)

    @classmethod
    def joined(cls, sheets: Sequence[Scoresheet]) -> Scoresheet:
        return cls(*(np.concatenate([getattr(sheet, part.name) for sheet in sheets]) for part in fields(cls)))

    def __len__(self) -> int:
        return len(self.finished)

    def __getitem__(self, games: slice) -> Scoresheet:
        return Scoresheet(*(getattr(self, part.name)[games] for part in fields(self)))

    def forfeits(self, entrants: int) -> Integers:
        return np.bincount(self.culprits[self.culprits != NOBODY], minlength=entrants)

    def withdrawals(self, plan: Duplicate) -> frozenset[int]:
        """The entrants that fail so often on the first day that the others could not be rated beside them."""
        failing, day = set(), self[: plan.day * plan.rotation]
        for entrant, forfeits in enumerate(day.forfeits(len(plan.players))):
            sat = (day.entrants == entrant).any(axis=1)
            # The second test spares one whose games were cut short by another's errors.
            if forfeits > np.count_nonzero(sat & day.finished) and 4 * forfeits >= np.count_nonzero(sat):
                failing.add(entrant)
        can_go_on = len(plan.players) - len(failing) >= 2 and not (plan.gauntlet and 0 in failing)
        return frozenset(failing if can_go_on else ())

    def results(self, plan: Duplicate, day: int) -> Results:
        """The games that were finished or forfeited, less those of withdrawn entrants. `day` is in deals."""
        forfeited = self.culprits != NOBODY
        counts = (self.finished | forfeited) & ~np.isin(self.entrants, list(plan.withdrawn)).any(axis=1)
        deals = plan.deals(np.arange(len(self)))
        if len(plan.sides) > 1:
            places = np.where(forfeited[:, None], self.entrants == self.culprits[:, None], self.places)
            columns: dict[str, Any] = {"forfeits": forfeited, "deals": deals, "days": deals // day}
            return Results.of(plan.labels, self.entrants, places, **columns)[counts]
        # Those who played a deal in turn are ranked by their scores on it.
        entrants = np.where(counts, self.entrants[:, 0], NOBODY).reshape(-1, plan.rotation)
        places = np.where(forfeited, self.places.max() + 1, self.places[:, 0]).reshape(entrants.shape)
        deals = deals[:: plan.rotation]
        compared = (entrants != NOBODY).sum(axis=1) > 1
        return Results.of(plan.labels, entrants, places, deals=deals, days=deals // day)[compared]

    @property
    def stopped(self) -> NDArray[np.bool_]:
        """The games that a limit or a fault in the rules cut short."""
        return np.asarray(~self.finished & (self.culprits == NOBODY))

    def stops(self, entrants: int) -> Integers:
        """For each entrant, how many of its games were cut short."""
        seated = self.entrants[self.stopped]
        return np.array([np.count_nonzero((seated == entrant).any(axis=1)) for entrant in range(entrants)])

    def unfinished(self, plan: Duplicate) -> Results:
        """The meetings that `results` lacks because a game was cut short, as ties."""
        seated = ~np.isin(self.entrants, list(plan.withdrawn)).any(axis=1)
        stopped = self.stopped & seated
        if len(plan.sides) > 1:
            return Results.of(plan.labels, self.entrants[stopped], np.zeros_like(self.places[stopped]))
        entrants = np.where(seated, self.entrants[:, 0], NOBODY).reshape(-1, plan.rotation)
        stopped = stopped.reshape(entrants.shape)
        # Those who finished a deal have met already, so here they are partners.
        sides = np.where(stopped, np.arange(plan.rotation), plan.rotation)
        return Results.of(plan.labels, entrants, np.zeros_like(sides), sides=sides)[
            np.flatnonzero(stopped.any(axis=1))
        ]

    def results_by_side(self, plan: Duplicate) -> tuple[Results, Results]:
        """The finished games, and the others as ties, as if the sides were the entrants."""
        sides = np.broadcast_to(np.arange(len(plan.sides), dtype=np.int16), self.entrants.shape)
        names, places = [str(side) for side in range(len(plan.sides))], self.places * self.finished[:, None]
        every = Results.of(names, sides, places, deals=plan.deals(np.arange(len(self))))
        return every[self.finished], every[~self.finished]
