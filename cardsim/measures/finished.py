"""The part of a batch that may be scored, and the part that may not."""

from __future__ import annotations

from dataclasses import fields
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.intervals import Floats, Unknown
from cardsim.records.batch import Batch, DecisionColumns, EstimateColumns, GameColumns

Columns = TypeVar("Columns", GameColumns, DecisionColumns, EstimateColumns)


def finished(batch: Batch) -> Batch:
    """The batch less the games that met a fault or a limit."""
    if not batch.games.cause.any():
        return batch
    games = batch.games.cause == 0
    decisions = games[game_rows(batch)]
    estimated = batch.decisions.estimated
    estimates = np.repeat(decisions[estimated], batch.decisions.options[estimated])
    return Batch(
        selected(batch.games, games),
        selected(batch.decisions, decisions),
        selected(batch.estimates, estimates),
    )


def unknown_games(batch: Batch, weights: Floats | None = None) -> Unknown:
    """The games that `finished` leaves out, for a mean to allow for. `weights` has one for every game."""
    games = batch.games
    rows = np.flatnonzero(games.cause)
    return Unknown.of(
        games.deal[rows], len(games.game) - len(rows), None if weights is None else weights[rows]
    )


def game_rows(batch: Batch) -> NDArray[np.intp]:
    """For each decision, its game's row in the batch."""
    return np.repeat(np.arange(len(batch.games.game)), kept_decisions(batch))


def kept_decisions(batch: Batch) -> NDArray[np.intp]:
    """For each game, how many of its decisions the batch holds."""
    return np.diff(np.searchsorted(batch.decisions.game, batch.games.game, side="right"), prepend=0)


def selected(columns: Columns, wanted: NDArray[np.bool_]) -> Columns:
    return type(columns)(*(getattr(columns, column.name)[wanted] for column in fields(columns)))
