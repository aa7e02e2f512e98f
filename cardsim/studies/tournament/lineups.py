"""Duplicate play: who meets on each deal, and how they rotate through the seats."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray

from cardsim.core.streams import Stream, shuffled
from cardsim.measures.sides import members
from cardsim.ratings.daily import DAY_GAMES
from cardsim.runs.plan import Plan

_MOST_TABLES = 5000  # beyond so many, a round robin takes a balanced sample
_MOST_ORDERS = 120


@dataclass(frozen=True)
class Duplicate(Plan):
    """A plan whose players are the entrants, in any number. Each deal is played once in each rotation.

    An entrant takes a whole side, so partners are copies of it. If the game has only one side, the
    entrants of a deal play it in turn.
    """

    labels: tuple[str, ...] = ()  # the entrants' names, made distinct
    gauntlet: bool = False
    withdrawn: frozenset[int] = frozenset()  # entrants who play only on the first day
    by_teams: bool = False  # line-ups of version 1 seat an entrant by team, even where that is no side

    def _check_players(self) -> None:
        """Any number will do."""

    @property
    def names(self) -> list[str]:
        return list(self.labels)

    @property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        teams, sides = self.game.teams, tuple(map(tuple, members(self.game.sides)))
        return teams if self.by_teams or {*map(frozenset, teams)} == {*map(frozenset, sides)} else sides

    @property
    def rotation(self) -> int:
        """The games of one deal."""
        return len(self.sides) if len(self.sides) > 1 else 2 if self.gauntlet else len(self.players)

    @property
    def day(self) -> int:
        """The deals of one day, in which the entrants play about equally often."""
        count = len(self.players)
        if self.gauntlet:
            return (count - 1) * -(-DAY_GAMES // self.rotation)
        games_each = min(count, self.rotation) * (self.rotation if len(self.sides) > 1 else 1)
        return count * -(-DAY_GAMES // games_each)

    def deals(self, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        return numbers // self.rotation

    def seating(self, numbers: NDArray[np.int64]) -> NDArray[np.int16]:
        deals, turns = np.divmod(numbers, self.rotation)
        seated = self._lineups(deals, frozenset())
        if self.withdrawn:
            later = deals >= self.day
            seated[later] = self._lineups(deals[later] - self.day, self.withdrawn)
        side_of = np.empty(self.game.seats, np.int64)
        for side, seats in enumerate(self.sides):
            side_of[list(seats)] = side
        return np.take_along_axis(seated, (side_of - turns[:, None]) % self.rotation, axis=1)

    def _lineups(self, deals: NDArray[np.int64], absent: frozenset[int]) -> NDArray[np.int16]:
        field = np.array([each for each in range(len(self.players)) if each not in absent], np.int16)
        return field[lineups(deals, len(field), self.rotation, self.gauntlet)]


def version_of(plans: Sequence[Duplicate]) -> int:
    """The earliest version of the line-ups that seats these. A stored run carries on under no other."""
    return 1 if all(plan.sides == plan.game.teams for plan in plans) else 2


def lineups(deals: NDArray[np.int64], entrants: int, sides: int, gauntlet: bool) -> NDArray[np.int64]:
    """Deals by sides: the entrants in the first rotation."""
    tables = _tables(entrants, sides, gauntlet)
    orders = _orders(tables.shape[1], sides)
    passes, table = np.divmod(deals, len(tables))
    return np.take_along_axis(tables[table], orders[(passes + table) % len(orders)], axis=1)


@lru_cache(maxsize=16)
def _tables(entrants: int, sides: int, gauntlet: bool) -> NDArray[np.int64]:
    """Each set of entrants that meets, in an order that keeps their games level wherever it is cut."""
    if gauntlet:
        return np.array([(0, other) for other in range(1, entrants)])
    if entrants <= sides:
        return np.arange(entrants)[None]
    chance, size = Stream(0), sides
    if comb(entrants, size) <= _MOST_TABLES:
        every = [(0, *rest) for rest in combinations(range(1, entrants), size - 1)]
        bases = [every[index] for index in shuffled(range(len(every)), chance)]
    else:
        bases = [tuple(shuffled(range(entrants), chance)[:size]) for _ in range(_MOST_TABLES // entrants + 1)]
    # The shifts of one table seat everyone equally often. Neighbours go first, as they link the whole field.
    tables: dict[frozenset[int], list[int]] = {}
    for base in [tuple(range(size)), *bases]:
        for shift in range(entrants):
            table = [(entrant + shift) % entrants for entrant in base]
            tables.setdefault(frozenset(table), table)
    return np.array(list(tables.values()))


@lru_cache(maxsize=16)
def _orders(members: int, sides: int) -> NDArray[np.int64]:
    """Ways round the table. Rotation keeps each player's neighbours, so these change them between deals.

    A member with several sides has adjacent ones, or some rotations would repeat a game. Any spare sides
    go to each member in turn.
    """
    if factorial(members - 1) <= _MOST_ORDERS:
        circles = [[0, *rest] for rest in permutations(range(1, members))]
    else:
        chance = Stream(0)
        circles = [shuffled(range(members), chance) for _ in range(_MOST_ORDERS)]
    places = np.arange(sides) * members // sides
    shifts = range(members if sides % members else 1)
    return np.array([np.roll(circle, -shift)[places] for circle in circles for shift in shifts])
