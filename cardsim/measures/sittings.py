"""The first games of the strongest players, each as it would go at a table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.estimate import Undefined
from cardsim.measures.experiments import RANDOM, SEARCH, SKILLED, TRAINED
from cardsim.measures.footing import MC, PLAYED_IN, Footing
from cardsim.measures.intervals import NONE_FINISHED, Mean, Unknown
from cardsim.measures.measure import Formula
from cardsim.measures.table_time import Times
from cardsim.measures.training_luck import in_runs

# It needs an engine, so a formula asks for this summary by name. No measure of a user's can have that name.
SITTINGS = "at the table"

OUTRIGHT, TIE_BREAK, SHARED, LOST = range(4)  # results. With one side, the first is a win
_COLUMNS = ("seed", "game", "deal", "cause", "is_read", "is_heard", "ending", "result", *Times._fields)
NOT_STORED = "the moves of its games were not stored, or do not replay in this release"


def games_read(experiment: str) -> int:
    """The games numbered below this are replayed, so that the cost has a bound."""
    return 400 if experiment in TRAINED + SEARCH else 1000


def games_heard(experiment: str) -> int:
    """The interpreter plays the last step of these, if the game has several endings."""
    return 100 if experiment in TRAINED + SEARCH else 300


def players_at(footing: Footing) -> str:
    """The strongest, but never random ones: nobody sits down to play at random."""
    return MC if footing.basis == RANDOM else footing.basis


def played_by(formula: Formula, players: Callable[[Footing], str], footing: Footing) -> Formula:
    """A formula of thinking players' games, put to those of the footing's players."""
    experiments = PLAYED_IN[players(footing)]
    return formula if experiments == (SKILLED,) else in_runs(formula, experiments)


@dataclass(frozen=True)
class Sittings:
    """A row for each game. Unless it finished, only its number, its deal and its cause mean anything."""

    rows: NDArray[Any]

    @classmethod
    def blank(cls, games: int, tracked: int) -> Sittings:
        return cls(
            np.zeros(games, [*((name, np.int64) for name in _COLUMNS), ("tracked", np.int64, (tracked,))])
        )

    def __add__(self, other: Sittings) -> Sittings:
        rows = np.concatenate([self.rows, other.rows], dtype=self.rows.dtype)
        return Sittings(rows[np.lexsort((rows["game"], rows["seed"]))])

    @property
    def finished(self) -> NDArray[Any]:
        """It raises `Undefined` unless there are some, and all could be replayed."""
        rows: NDArray[Any] = self.rows[self.rows["cause"] == 0]
        if not len(rows):
            raise Undefined(NONE_FINISHED)
        if not rows["is_read"].all():
            raise Undefined(NOT_STORED)
        return rows

    @property
    def heard(self) -> Sittings:
        """Those whose ending was looked for."""
        return replace(self, rows=self.rows[self.rows["is_heard"] != 0])

    def mean(self, values: NDArray[Any], low: float = -inf, high: float = inf) -> Mean:
        """Of a value for each finished game, allowing for the others."""
        deals, ended = self.rows["deal"], self.rows["cause"] == 0
        return Mean.of(deals[ended], values).lacking(Unknown.of(deals[~ended], len(values)), low, high)
