"""The raw record of some games, as NumPy columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class GameColumns:
    """One row for each game. Scores, ranks and tracked numbers are 0 unless it finished."""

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
    tracked: NDArray[np.int64]  # games by the names in `Rules.tracked`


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


def decision_numbers(lengths: NDArray[Any]) -> NDArray[np.int64]:
    """Each decision's number within its game, from 0. Lengths 3 and 2 give 0, 1, 2, 0, 1."""
    firsts: NDArray[np.int64] = np.repeat(np.cumsum(lengths) - lengths, lengths)
    return np.arange(len(firsts), dtype=np.int64) - firsts


def in_order(batch: Batch) -> Batch:
    """With its games by their numbers, and each game's decisions together in the order of play."""

    def taken(table: Any, rows: NDArray[Any]) -> Any:
        return type(table)(*(getattr(table, column.name)[rows] for column in fields(table)))

    decisions = batch.decisions
    estimated = np.repeat(decisions.game, decisions.options * decisions.estimated)
    return Batch(
        *(
            taken(table, np.argsort(numbers, kind="stable"))
            for table, numbers in (
                (batch.games, batch.games.game),
                (decisions, decisions.game),
                (batch.estimates, estimated),
            )
        )
    )
