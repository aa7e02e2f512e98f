"""The games worth watching: the most typical, the most dramatic and the longest."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.intervals import Floats

CANDIDATES = 200  # the typical game is sought among the first so many, which keeps memory flat


@dataclass(frozen=True)
class Highest:
    """The game with the highest value; among equals, the first."""

    best: tuple[float, int] | None  # the value negated, and the game's number

    @classmethod
    def of(cls, games: NDArray[np.int64], values: NDArray[Any]) -> Highest:
        return cls((-float(values.max()), int(games[values.argmax()])) if len(games) else None)

    def __add__(self, other: Highest) -> Highest:
        return Highest(min(filter(None, (self.best, other.best)), default=None))

    @property
    def game(self) -> int | None:
        return self.best[1] if self.best else None


@dataclass(frozen=True)
class Typical:
    """The game whose traits lie nearest to their means, each in units of its standard deviation."""

    rows: Floats  # a game's number, and then its traits

    @classmethod
    def of(cls, games: NDArray[np.int64], *traits: NDArray[Any]) -> Typical:
        early = games < CANDIDATES
        return cls(np.column_stack([column[early] for column in (games, *traits)]).astype(np.float64))

    def __add__(self, other: Typical) -> Typical:
        rows = np.concatenate([self.rows, other.rows])
        return Typical(rows[rows[:, 0].argsort()])

    @property
    def game(self) -> int | None:
        if not len(self.rows):
            return None
        traits = self.rows[:, 1:]
        traits = traits[:, np.ptp(traits, axis=0) > 0]
        distances = (((traits - traits.mean(axis=0)) / traits.std(axis=0)) ** 2).sum(axis=1)
        return int(self.rows[distances.argmin(), 0])
