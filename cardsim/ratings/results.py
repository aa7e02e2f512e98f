"""Who played whom and how they placed: all that any rating needs to know."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]

NOBODY = -1
_CELLS_AT_ONCE = 2**20  # games times slots squared; bounds the memory that pairs take


class Pairs(NamedTuple):
    """Each meeting of two opponents, once, in the order of the games."""

    game: Integers
    first: Integers
    second: Integers
    score: Floats  # of the first: 1 for the better place, 1/2 for the same
    weight: Floats  # 1 / opponents, so that a game weighs the same at any size of table


@dataclass(frozen=True)
class Results:
    """Games in the order of play. The first three arrays are games by slots, and a slot holds one player."""

    names: tuple[str, ...]
    entrants: Integers  # an index into `names`, or NOBODY; an entrant may hold several slots
    sides: Integers  # partners have the same number
    places: Integers  # lower is better; only their order counts
    forfeits: NDArray[np.bool_]  # the last side gave the game up, so it says nothing about the others' order
    deals: Integers  # games that share their luck share this number, and are adjacent
    days: Integers  # ascending; a week begins at each multiple of 7

    @classmethod
    def of(cls, names: Sequence[str], entrants: Any, places: Any, **columns: Any) -> Results:
        """By default nobody has a partner or forfeits, and each game is a deal of its own on day 0."""
        entrants = np.asarray(entrants)
        games, slots = entrants.shape
        defaults = {
            "sides": np.broadcast_to(np.arange(slots, dtype=np.int16), entrants.shape),
            "forfeits": np.zeros(games, bool),
            "deals": np.arange(games),
            "days": np.zeros(games, np.int64),
        }
        given: dict[str, Any] = {name: np.asarray(column) for name, column in (defaults | columns).items()}
        return cls(tuple(names), entrants, places=np.asarray(places), **given)

    def __len__(self) -> int:
        return len(self.deals)

    def __getitem__(self, games: slice | NDArray[Any]) -> Results:
        return Results(self.names, *(getattr(self, field.name)[games] for field in fields(self)[1:]))

    def parts(self) -> Iterator[Results]:
        """The games in pieces whose pairs fit in memory."""
        size = max(1, _CELLS_AT_ONCE // self.entrants.shape[1] ** 2)
        return (self[start : start + size] for start in range(0, len(self), size))

    def pairs(self) -> Pairs:
        present = self.entrants != NOBODY
        opposed = present[:, :, None] & present[:, None] & (self.sides[:, :, None] != self.sides[:, None])
        opponents = opposed.sum(axis=2)
        opposed &= self.entrants[:, :, None] != self.entrants[:, None]
        opposed &= ~self.forfeits[:, None, None] | (self.places[:, :, None] != self.places[:, None])
        game, one, other = np.nonzero(np.triu(opposed))
        return Pairs(
            game,
            self.entrants[game, one].astype(np.int64),
            self.entrants[game, other].astype(np.int64),
            (np.sign(self.places[game, other] - self.places[game, one]) + 1) / 2,
            2 / (opponents[game, one] + opponents[game, other]),
        )

    def wins(self) -> Floats:
        """Games by slots. Sides that share first place split the win, and partners each have their side's."""
        present = self.entrants != NOBODY
        best = np.where(present, self.places, np.iinfo(self.places.dtype).max).min(axis=1, keepdims=True)
        first = present & (self.places == best)
        winning_sides = _firsts(np.where(first, self.sides, NOBODY)).sum(axis=1, keepdims=True)
        return np.asarray(first / np.maximum(winning_sides, 1))

    def totals(self) -> tuple[Integers, Floats]:
        """For each entrant, the games that it took part in and the wins of all its slots."""
        games, wins = np.zeros(len(self.names), np.int64), np.zeros(len(self.names))
        for part in self.parts():
            present = part.entrants != NOBODY
            games += np.bincount(part.entrants[_firsts(part.entrants)], minlength=len(games))
            wins += np.bincount(part.entrants[present], part.wins()[present], len(games))
        return games, wins

    def meetings(self) -> tuple[Integers, Floats]:
        """Entrants by entrants: how often the two met, and the row's total score."""
        count = len(self.names)
        met, scored = np.zeros((count, count), np.int64), np.zeros((count, count))
        for pairs in (part.pairs() for part in self.parts()):
            cells = pairs.first * count + pairs.second
            met += np.bincount(cells, minlength=count**2).reshape(count, count)
            scored += np.bincount(cells, pairs.score, count**2).reshape(count, count)
        return met + met.T, scored + (met - scored).T


def merged(several: Sequence[Results]) -> Results:
    """The results of one field of entrants at tables of any sizes, in the order of their deals."""
    if len(several) == 1:
        return several[0]
    slots = max(results.entrants.shape[1] for results in several)

    def widened(column: NDArray[Any]) -> NDArray[Any]:
        if column.ndim == 1:
            return column
        return np.pad(column, [(0, 0), (0, slots - column.shape[1])], constant_values=NOBODY)

    columns = ([widened(getattr(each, field.name)) for each in several] for field in fields(Results)[1:])
    whole = Results(several[0].names, *map(np.concatenate, columns))
    return whole[np.argsort(whole.deals, kind="stable")]


def _firsts(rows: Integers) -> NDArray[np.bool_]:
    """Where each number but NOBODY first appears in its row."""
    repeated = np.tril(rows[:, :, None] == rows[:, None], -1).any(axis=2)
    return np.asarray(~repeated & (rows != NOBODY))
