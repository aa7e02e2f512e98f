"""The games worth watching: the most typical, the most dramatic, the longest, and examples of a finding."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.games import Games
from cardsim.measures.intervals import Floats
from cardsim.measures.sums import KEY, Sums

CANDIDATES = 200  # a typical game or an example is sought among the first so many, which keeps memory flat


@dataclass(frozen=True)
class Highest(Sums):
    """The game with the highest value; among equals, the first."""

    best: Annotated[tuple[float, int] | None, min]  # the value negated, and the game's number

    @classmethod
    def of(cls, games: NDArray[np.int64], values: NDArray[Any]) -> Highest:
        return cls((-float(values.max()), int(games[values.argmax()])) if len(games) else None)

    @property
    def game(self) -> int | None:
        return self.best[1] if self.best else None


@dataclass(frozen=True)
class Typical(Sums):
    """The game whose traits lie nearest to their means, each in units of its standard deviation."""

    games: Annotated[NDArray[np.int64], KEY]
    traits: Floats  # games by traits

    @classmethod
    def of(cls, games: NDArray[np.int64], *traits: NDArray[Any]) -> Typical:
        early = games < CANDIDATES
        return cls(games[early], np.column_stack([trait[early] for trait in traits]).astype(np.float64))

    @property
    def game(self) -> int | None:
        if not len(self.games):
            return None
        traits = self.traits[:, np.ptp(self.traits, axis=0) > 0]
        distances = (((traits - traits.mean(axis=0)) / traits.std(axis=0)) ** 2).sum(axis=1)
        return int(self.games[distances.argmin()])


@dataclass(frozen=True)
class FirstGames(Sums):
    """How the first finished games of an experiment went. The columns are by side."""

    numbers: Annotated[NDArray[np.int64], KEY]
    decisions: NDArray[np.int64]
    ranks: NDArray[np.int64]
    scores: NDArray[np.int64]
    seating: NDArray[np.int64]  # 0 for the side of the plan's first player

    @staticmethod
    def of(games: Games) -> FirstGames | None:
        early = (games.batch.games.game < CANDIDATES) & (games.batch.games.cause == 0)
        if not early.any():
            return None
        rows = games.by_side.games
        columns = rows.game, rows.decisions, rows.ranks, rows.scores, rows.seating
        return FirstGames(*(column[early].astype(np.int64) for column in columns))

    @property
    def winners(self) -> NDArray[np.intp]:
        """How many sides came first in each."""
        counts: NDArray[np.intp] = (self.ranks == 1).sum(axis=1)
        return counts

    def usual(self, wanted: NDArray[np.bool_]) -> int:
        """The number of the wanted game whose length is nearest to the median of all."""
        distances = np.abs(self.decisions - np.median(self.decisions))
        return int(self.numbers[wanted][distances[wanted].argmin()])
