"""Whether records that were read back could have come from play. Checksums show only that a file is whole."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.language.limits import Limits
from cardsim.language.tree import MOST_TRACKED
from cardsim.records.batch import Batch


def flaws(batch: Batch, numbers: range, players: int, *, has_decisions: bool) -> Iterator[tuple[str, str]]:
    """Tables and what is wrong in them. Take only the first, as each test relies on those before it."""
    games, decisions, estimates = batch.games, batch.decisions, batch.estimates
    seats, finished = games.seating.shape[1], games.cause == 0
    if len(games.game) != numbers.stop - numbers.start or np.any(
        games.game != np.arange(len(games.game)) + float(numbers.start)
    ):
        yield "games", "it holds other games than its name says"
    if not (_within(games.seating, 0, players - 1) and _within(games.faulty_seat, -1, seats - 1)):
        yield "games", "it seats a player that the manifest lacks"
    ranks = games.ranks[finished]
    if not _within(ranks, 1, seats) or np.any(ranks.min(axis=1) != 1):
        yield "games", "a game has impossible ranks"
    counts = games.deal, games.options, games.failed_rollouts, games.rollouts - games.failed_rollouts
    if not _within(games.decisions, 0, Limits.ceiling("decisions")) or any(np.any(c < 0) for c in counts):
        yield "games", "a count is out of range"
    if not _within(games.tracked, -MOST_TRACKED, MOST_TRACKED):
        yield "games", "a tracked number is out of range"
    if not has_decisions:
        return
    if not _within(decisions.game, numbers[0], numbers[-1]) or np.any(np.diff(decisions.game) < 0):
        yield "decisions", "it holds other games than its name says"
    for weights, totals in (None, games.decisions), (decisions.options, games.options):
        found = np.bincount(decisions.game - numbers.start, weights, len(numbers))
        if np.any((found != totals) & finished):
            yield "decisions", "it does not match the games"
    if not (_within(decisions.mover, 0, seats - 1) and _within(decisions.choice, 0, decisions.options - 1)):
        yield "decisions", "a mover or a choice is out of range"
    if len(estimates.rollouts) != decisions.options[decisions.estimated].sum():
        yield "estimates", "it does not match the decisions"
    rollouts = estimates.rollouts[:, None].astype(np.int64)
    if np.any(rollouts < 0) or not _within(estimates.rank_sums, rollouts, rollouts * seats):
        yield "estimates", "a sum of ranks is out of range"


def _within(values: NDArray[Any], low: int | NDArray[Any], high: int | NDArray[Any]) -> bool:
    return bool(np.all((low <= values) & (values <= high)))
