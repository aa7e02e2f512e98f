"""Skill trace: whether twice the search still pays, as everyone searches more."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardsim.measures.intervals import Floats, Mean, Value, covering, percentiles
from cardsim.measures.wins import NONE_FINISHED, game_mean, scaled_rank
from cardsim.records.batch import Batch

LEVELS = 8


def edge(batch: Batch, weights: Floats | None = None) -> Mean:
    """The plan's first player's result, from −1 for last to 1 for first, with tied places averaged."""
    games = batch.games
    own = games.ranks[games.seating == 0]
    averaged = own + ((games.ranks == own[:, None]).sum(axis=1) - 1) / 2
    return game_mean(batch, 2 * scaled_rank(averaged, games.ranks.shape[1]) - 1, -1, 1, weights)


def trace(edges: Floats, fitted: Floats | None = None) -> Floats:
    """y + (1 − y)A, for each column of edges by level. The line for y goes through `fitted`, if given."""
    slope, intercept = np.polyfit(np.arange(len(edges)), edges if fitted is None else fitted, 1)
    beyond = np.clip(intercept + slope * len(edges), 0, 1)
    traces: Floats = beyond + (1 - beyond) * np.maximum(edges, 0).mean(axis=0)
    return traces


def skill_trace(levels: Sequence[Mean]) -> Value:
    if not all(level.count for level in levels):
        return Value(reason=f"at one of its levels {NONE_FINISHED}")
    (value,) = trace(np.array([[level.value] for level in levels]))
    ends = np.array([[end.resampled() for end in level.ends() or ()] for level in levels])
    # The higher an early level's edge, the lower the line ends.
    steps = np.arange(len(levels))
    lifts = np.polyval(np.polyfit(steps, np.eye(len(levels)), 1), len(levels)) > 0
    groups = min(len(level.groups) for level in levels)
    bounds = covering(
        (0, 1),
        lambda end: percentiles(trace(ends[:, end], ends[steps, np.where(lifts, end, 1 - end)]), groups),
    )
    return Value.of(value, bounds)
