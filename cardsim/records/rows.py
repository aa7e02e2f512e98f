"""Record columns as the engines fill them: games in place, decisions and estimates row by row."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cardsim.records.batch import Batch, DecisionColumns, EstimateColumns, GameColumns

DECISION_WIDTH = 5  # game, mover, options, choice, estimated
# An estimate's row has the rollouts that finished, the mover's score sum, then a rank sum for each seat.
ROLLOUTS, SCORE_SUM, RANK_SUMS = range(3)


def estimate_width(seats: int) -> int:
    return RANK_SUMS + seats


def tracked_column(name: str) -> str:
    """The measure of a tracked number has this name too."""
    return f"track_{name}"


def blank_games(
    numbers: NDArray[np.int64], deals: NDArray[np.int64], seating: NDArray[np.int16], tracked: int
) -> GameColumns:
    count = len(numbers)
    return GameColumns(
        game=np.require(numbers, np.int64, ["C", "W"]),
        deal=np.require(deals, np.int64, ["C", "W"]),
        seating=np.require(seating, np.int16, ["C", "W"]),
        cause=np.zeros(count, np.int8),
        line=np.zeros(count, np.int32),
        column=np.zeros(count, np.int32),
        decisions=np.zeros(count, np.int32),
        options=np.zeros(count, np.int64),
        scores=np.zeros(seating.shape, np.int32),
        ranks=np.zeros(seating.shape, np.int16),
        rollouts=np.zeros(count, np.int64),
        failed_rollouts=np.zeros(count, np.int64),
        faulty_seat=np.full(count, -1, np.int16),
        tracked=np.zeros((count, tracked), np.int64),
    )


def decision_columns(rows: NDArray[np.int64]) -> DecisionColumns:
    game, mover, options, choice, estimated = rows.reshape(-1, DECISION_WIDTH).T
    return DecisionColumns(
        game.copy(), mover.astype(np.int16), options.astype(np.int32), choice.astype(np.int32), estimated != 0
    )


def estimate_columns(rows: NDArray[np.int64], seats: int) -> EstimateColumns:
    table = rows.reshape(-1, estimate_width(seats))
    return EstimateColumns(
        table[:, ROLLOUTS].astype(np.int32), table[:, RANK_SUMS:].astype(np.int32), table[:, SCORE_SUM].copy()
    )


def no_games(seats: int, tracked: int = 0) -> Batch:
    """A batch without rows."""
    empty = np.zeros(0, np.int64)
    games = blank_games(empty, empty, np.zeros((0, seats), np.int16), tracked)
    return Batch(games, decision_columns(empty), estimate_columns(empty, seats))
