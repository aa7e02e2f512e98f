"""Skill trace: whether twice the search still pays, as everyone searches more."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.estimate import Estimate, Undefined
from cardsim.measures.experiments import TRACE
from cardsim.measures.games import Games
from cardsim.measures.intervals import NONE_FINISHED, Bounds, Mean, covering, percentiles
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.paired import Reading
from cardsim.measures.wins import game_mean, player_ranks, scaled_rank

_LEVELS = np.arange(len(TRACE))
_OFFSETS = _LEVELS - _LEVELS.mean()
# Each level's weight in the least-squares line's value at one level more. The early ones are negative.
_WEIGHTS = 1 / len(TRACE) + _OFFSETS * (len(TRACE) - _LEVELS.mean()) / (_OFFSETS**2).sum()


def edge(games: Games) -> Mean:
    """The plan's first player's result, from −1 for last to 1 for first, with tied places averaged."""
    batch = games.by_side
    own = player_ranks(batch)
    averaged = own + ((batch.games.ranks == own[:, None]).sum(axis=1) - 1) / 2
    return game_mean(batch, 2 * scaled_rank(averaged, games.terms.side_count) - 1, -1, 1, games.weights)


def _trace(edges: NDArray[Any], fitted: NDArray[Any] | None = None) -> Any:
    """y + (1 − y)A, from edges by level. The line for y goes through `fitted`, if given."""
    beyond = _clipped(np.einsum("l,l...->...", _WEIGHTS, edges if fitted is None else fitted))
    return beyond + (1 - beyond) * _clipped(edges).mean(axis=0)


def _clipped(numbers: Any) -> Any:
    """From 0 to 1. It keeps their slope, since chance alone may have put them beyond an end."""
    return numbers + (np.clip(numbers.real, 0, 1) - numbers.real)


def skill_trace(*levels: Mean) -> Estimate:
    if not all(level.count for level in levels):
        raise Undefined(f"at one of its levels {NONE_FINISHED}")

    def interval() -> Bounds:
        ends = np.array([[end.resampled() for end in level.ends() or ()] for level in levels])
        groups = min(len(level.groups) for level in levels)

        def bounds(end: int) -> Bounds:
            fitted = ends[_LEVELS, np.where(_WEIGHTS > 0, end, 1 - end)]
            return percentiles(_trace(ends[:, end], fitted), groups)

        return covering((0, 1), bounds)

    reading = Reading.combined(lambda *edges: _trace(np.array(edges)), *map(Reading.of, levels))
    return Estimate(reading, interval, limits=(0, 1), counts_games=True)


SKILL_TRACE = Measure(
    "skill_trace",
    "Skill trace",
    "Whether twice the thought keeps paying as everyone thinks harder, from 0 (never) to 1.",
    Formula(skill_trace, [(level, edge) for level in TRACE], compares_places=True),
)
