"""The number of options on offer over the course of a game."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.finished import finished, kept_decisions
from cardsim.measures.intervals import Floats
from cardsim.measures.sums import KEY, Sums
from cardsim.records.batch import Batch, decision_numbers


class OptionCurve(NamedTuple):
    """For each decision number, over the games that reach it."""

    games: NDArray[np.int64]
    mean: Floats
    low: NDArray[np.int64]  # the 10th percentile
    high: NDArray[np.int64]  # the 90th


@dataclass(frozen=True)
class OptionCounts(Sums):
    """How many games had each number of options at each decision number."""

    cells: Annotated[NDArray[np.int64], KEY]  # decision number << 32 | options, ascending
    games: NDArray[np.int64]

    @classmethod
    def of(cls, batch: Batch) -> OptionCounts:
        batch = finished(batch)
        if not len(batch.decisions.game):
            return cls(np.zeros(0, np.int64), np.zeros(0, np.int64))
        cells = decision_numbers(kept_decisions(batch)) << 32 | batch.decisions.options
        return cls(*np.unique(cells, return_counts=True))

    def forced_share(self) -> float:
        """The share of decisions with one option. It needs at least one decision."""
        return float(self.games[self.cells & 0xFFFFFFFF == 1].sum() / self.games.sum())

    def curve(self) -> OptionCurve:
        numbers, options = self.cells >> 32, self.cells & 0xFFFFFFFF
        games = np.bincount(numbers, self.games).astype(np.int64)
        mean = np.bincount(numbers, self.games * options) / games
        before, running = np.cumsum(games) - games, np.cumsum(self.games)
        low, high = (options[np.searchsorted(running, before - -games * tenths // 10)] for tenths in (1, 9))
        return OptionCurve(games, mean, low, high)
