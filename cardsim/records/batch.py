"""The raw record of some games, as NumPy columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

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
    faulty_seat: NDArray[np.int16]  # the seat whose player forfeited the game, else -1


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


@dataclass(frozen=True)
class RefereedBatch(Batch):
    """A batch as it was just played. The words are for the run's findings, and are not stored."""

    complaints: Mapping[int, str]  # by game: what the player that forfeited it did


def joined(batches: Sequence[Batch]) -> Batch:
    """One batch holding the games of several, in their order."""
    if len(batches) == 1:
        return batches[0]

    def stacked(parts: Sequence[Any]) -> Any:
        columns = ([getattr(part, column.name) for part in parts] for column in fields(parts[0]))
        return type(parts[0])(*map(np.concatenate, columns))

    return Batch(
        stacked([batch.games for batch in batches]),
        stacked([batch.decisions for batch in batches]),
        stacked([batch.estimates for batch in batches]),
    )


def no_games(seats: int) -> Batch:
    """A batch without rows."""

    def column(dtype: type, *width: int) -> Any:
        return np.zeros((0, *width), dtype)

    i16, i32, i64 = np.int16, np.int32, np.int64
    return Batch(
        GameColumns(
            game=column(i64),
            deal=column(i64),
            seating=column(i16, seats),
            cause=column(np.int8),
            line=column(i32),
            column=column(i32),
            decisions=column(i32),
            options=column(i64),
            scores=column(i32, seats),
            ranks=column(i16, seats),
            rollouts=column(i64),
            failed_rollouts=column(i64),
            faulty_seat=column(i16),
        ),
        DecisionColumns(column(i64), column(i16), column(i32), column(i32), column(np.bool_)),
        EstimateColumns(column(i32), column(i32, seats), column(i64)),
    )
