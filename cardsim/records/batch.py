"""The raw record of some games, as NumPy columns."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class GameColumns:
    """One row for each game. Scores and ranks are 0 unless it finished."""

    game: NDArray[np.int64]  # its number in the run
    deal: NDArray[np.int64]  # with the seed, this fixes its random streams
    seating: NDArray[np.int16]  # games by seats: the index of the player in each seat
    cause: NDArray[np.int8]  # a `Cause`; 0 if it finished
    line: NDArray[np.int32]  # where it stopped early, else 0
    column: NDArray[np.int32]
    decisions: NDArray[np.int32]  # forced ones included
    options: NDArray[np.int64]  # summed over its decisions
    scores: NDArray[np.int32]  # games by seats
    ranks: NDArray[np.int16]  # games by seats, raw: 1 is best
    rollouts: NDArray[np.int64]  # tried by its players
    failed_rollouts: NDArray[np.int64]  # of those, the ones that met a fault or a limit


@dataclass(frozen=True)
class DecisionColumns:
    """One row for each decision of each game whose decisions are kept, in order of play."""

    game: NDArray[np.int64]
    mover: NDArray[np.int16]
    options: NDArray[np.int32]
    choice: NDArray[np.int32]
    estimated: NDArray[np.bool_]  # whether its options have rows among the estimates


@dataclass(frozen=True)
class EstimateColumns:
    """One row for each option of each estimated decision, in the decisions' order and then the options'."""

    rollouts: NDArray[np.int32]  # those that finished; it can be 0
    rank_sums: NDArray[np.int32]  # options by seats: raw ranks summed over those rollouts
    score_sum: NDArray[np.int64]  # the mover's scores summed over them


@dataclass(frozen=True)
class Batch:
    games: GameColumns
    decisions: DecisionColumns
    estimates: EstimateColumns
