"""What options are worth to a strong Monte Carlo player, which knows only what the mover knows."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from math import ceil, sqrt
from typing import NamedTuple

from cardsim.engine import Game, Random
from cardsim.engine.moment import Moment
from cardsim.interpreter.knowledge.mind import Memory
from cardsim.interpreter.streams import deal_key

ROLLOUTS = 400
BATCHES = 20  # rollouts come back as sums, so their noise is measured between batches
T_95, T_99 = 2.093, 2.861  # Student's t, two-sided, for that many batches
_FULLY_WEIGHED = 25  # more options than this share the rollouts of that many
_MOST_POINTS = 60


class Worth(NamedTuple):
    """The mover's mean rank, or its mean score if it plays alone, with the standard error."""

    mean: float
    error: float


class Lead(NamedTuple):
    decision: int  # counted from 1; the last point is the true result
    ranks: list[float]


def unit(game: Game) -> str:
    return "rank" if game.seats > 1 else "score"


def badness(game: Game, worth: Worth) -> float:
    return -worth.mean if game.seats == 1 and game.higher_wins else worth.mean


def adviser(seed: int, deal: int, decision: int) -> Random:
    """A stream apart from the game's and the seats', so that asking for advice changes nothing."""
    return Random(deal_key(~deal_key(seed, deal) % 2**63, decision))


def weigh(moment: Moment, choices: Sequence[int], rollouts: int, rng: Random) -> list[Worth | None]:
    """None for an option after which too few rollouts finish to tell."""
    each = ceil(rollouts * min(1, _FULLY_WEIGHED / len(choices)) / BATCHES)
    narrowed = _with_only(moment, choices)
    batches = [narrowed.estimates(rng.stream, each, Memory.INFER) for _ in range(BATCHES)]
    worths: list[Worth | None] = []
    for estimates in zip(*batches, strict=True):
        counts = [one.rollouts for one in estimates]
        sums = [one.rank_sums[moment.seat] if moment.game.seats > 1 else one.score_sum for one in estimates]
        if sum(map(bool, counts)) < 2:
            worths.append(None)
            continue
        mean = sum(sums) / sum(counts)
        scatter = sum((total - mean * count) ** 2 for total, count in zip(sums, counts, strict=True))
        worths.append(Worth(mean, sqrt(scatter * BATCHES / (BATCHES - 1)) / sum(counts)))
    return worths


def best_of(game: Game, worths: Sequence[Worth | None]) -> int | None:
    known = {option: badness(game, worth) for option, worth in enumerate(worths) if worth}
    return min(known, key=known.__getitem__, default=None)


def lead_history(
    moves: Sequence[tuple[Moment, int]], ranks: Sequence[int], rollouts: int, rng: Random
) -> list[Lead]:
    """Every seat's mean rank after some of the decisions, as the mover could judge it."""
    leads = []
    for number in range(0, len(moves) - 1, ceil(len(moves) / _MOST_POINTS) or 1):
        moment, choice = moves[number]
        (estimate,) = _with_only(moment, [choice]).estimates(rng.stream, rollouts, Memory.INFER)
        if estimate.rollouts:
            leads.append(Lead(number + 1, [total / estimate.rollouts for total in estimate.rank_sums]))
    return [*leads, Lead(len(moves), [float(rank) for rank in ranks])]


def _with_only(moment: Moment, choices: Sequence[int]) -> Moment:
    narrowed = copy(moment)
    narrowed.keys = [moment.keys[choice] for choice in choices]
    return narrowed
