"""Skill trace: whether twice the search still pays, as everyone searches more."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardsim.measures.finished import finished
from cardsim.measures.intervals import Floats, Mean, Value, percentiles
from cardsim.measures.wins import NONE_FINISHED, scaled_rank
from cardsim.records.batch import Batch

LEVELS = 8


def edge(batch: Batch) -> Mean:
    """The plan's first player's result, from −1 for last to 1 for first, with tied places averaged."""
    games = finished(batch).games
    own = games.ranks[games.seating == 0]
    averaged = own + ((games.ranks == own[:, None]).sum(axis=1) - 1) / 2
    return Mean.of(games.deal, 2 * scaled_rank(averaged, games.ranks.shape[1]) - 1)


def trace(edges: Floats) -> Floats:
    """y + (1 − y)A, for each column of edges by level."""
    slope, intercept = np.polyfit(np.arange(len(edges)), edges, 1)
    beyond = np.clip(intercept + slope * len(edges), 0, 1)
    traces: Floats = beyond + (1 - beyond) * np.maximum(edges, 0).mean(axis=0)
    return traces


def skill_trace(levels: Sequence[Mean]) -> Value:
    if not all(level.count for level in levels):
        return Value(reason=f"at one of its levels {NONE_FINISHED}")
    (value,) = trace(np.array([[level.value] for level in levels]))
    resampled = trace(np.array([level.resampled() for level in levels]))
    return Value.of(value, percentiles(resampled, min(len(level.groups) for level in levels)))
