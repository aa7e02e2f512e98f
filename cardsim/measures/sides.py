"""Records by seat, turned into records by side. `sides` gives the side of each seat, as `Game.sides` does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.intervals import Floats
from cardsim.records.batch import Batch


def members(sides: Sequence[int]) -> list[list[int]]:
    """The seats of each side."""
    return [[seat for seat, own in enumerate(sides) if own == side] for side in range(max(sides) + 1)]


def rotating_side(sides: Sequence[int]) -> set[int]:
    """The seats of the first side, if they still make a side when all move round. Else the first seat."""
    seats = len(sides)
    own = {seat for seat in range(seats) if not sides[seat]}
    moved = ({(seat + step) % seats for seat in own} for step in range(seats))
    is_kept = all(
        each == {seat for seat in range(seats) if sides[seat] == sides[min(each)]} for each in moved
    )
    return own if is_kept else {0}


def side_ranks(ranks: NDArray[Any], sides: Sequence[int]) -> NDArray[Any]:
    """From ranks with the seats on the last axis: 1 plus the number of sides ahead. 0 stays 0."""
    if max(sides) + 1 == len(sides):
        return ranks
    best = _least(ranks, sides)
    ahead = sum((best[..., [side]] < best).astype(ranks.dtype) for side in range(best.shape[-1]))
    placed: NDArray[Any] = ahead + (best > 0)
    return placed


def side_rank_sums(rank_sums: NDArray[Any], rollouts: NDArray[Any], sides: Sequence[int]) -> NDArray[Any]:
    """From sums of ranks with the seats on the last axis, each over so many rollouts.

    A seat's rank counts the opposing seats ahead of it. That gives the sides ahead exactly where the
    opposing sides are of one size, and otherwise weighs each by its size.
    """
    groups = members(sides)
    if len(groups) == len(sides):
        return rank_sums
    counts = np.asarray(rollouts)[..., None]
    ahead = rank_sums[..., [seats[0] for seats in groups]].astype(np.int64) - counts
    opponents = np.array([max(len(sides) - len(seats), 1) for seats in groups])
    sums: Floats = counts + ahead * (len(groups) - 1) / opponents
    return sums


def by_side(batch: Batch, sides: Sequence[int]) -> Batch:
    """The batch as if each side were one seat, which the earliest of the plan's players on it holds."""
    groups = members(sides)
    if len(groups) == len(sides):
        return batch
    games, decisions, estimates = batch.games, batch.decisions, batch.estimates
    return Batch(
        replace(
            games,
            seating=_least(games.seating, sides),
            scores=games.scores[:, [seats[0] for seats in groups]],
            ranks=side_ranks(games.ranks, sides),
        ),
        replace(decisions, mover=np.array(sides, np.int16)[decisions.mover]),
        replace(estimates, rank_sums=side_rank_sums(estimates.rank_sums, estimates.rollouts, sides)),
    )


def side_weights(batch: Batch, sides: Sequence[int]) -> Floats | None:
    """For each game of a batch by side, a weight that evens out how often the first player is on each side.

    Taking each seat in turn, it joins a large side more often than a small one. None if they are equal.
    """
    sizes = np.bincount(sides)
    if sizes.min() == sizes.max():
        return None
    weights: Floats = (sizes.mean() / sizes)[batch.games.seating.argmin(axis=1)]
    return weights


def _least(by_seat: NDArray[Any], sides: Sequence[int]) -> NDArray[Any]:
    # A seat at a time: NumPy is slow to reduce along a short axis.
    columns = [np.minimum.reduce([by_seat[..., seat] for seat in seats]) for seats in members(sides)]
    return np.stack(columns, axis=-1)
