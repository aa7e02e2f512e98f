"""Whether skill pays: Order and skill gain."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import hypot, inf
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.counts import Numbers
from cardsim.measures.definitions.scores import games_won, seat_scores
from cardsim.measures.estimate import Estimate, Undefined
from cardsim.measures.experiments import LONE, RANDOM, SKILLED
from cardsim.measures.games import Games, Terms
from cardsim.measures.histogram import coarse
from cardsim.measures.intervals import (
    GROUPS,
    NONE_FINISHED,
    Bounds,
    Floats,
    Mean,
    Unknown,
    covering,
    percentiles,
    share_interval,
)
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.paired import Reading
from cardsim.measures.sums import KEY, Sums
from cardsim.measures.wins import first_places, game_mean, player_ranks, win_share

_UP_TO_ONE = (-inf, 1.0)


def player_wins(games: Games) -> Mean:
    """The win share of the plan's first player, wherever it sits."""
    batch = games.by_side
    winners = np.maximum(first_places(batch).sum(axis=0), 1) if games.terms.convention.split_wins else 1
    return game_mean(batch, (player_ranks(batch) == 1) / winners, 0, 1, games.weights)


def order(wins: Mean, terms: Terms) -> Estimate:
    """(a - 1/n)/(1 - 1/n), where a is the win share of one skilled player among random ones."""
    if not wins.count:
        raise Undefined(NONE_FINISHED)
    sides = terms.side_count

    def formula(share: Any) -> Any:
        return (share * sides - 1) / (sides - 1)

    def interval() -> Bounds:
        share = win_share(wins)
        return formula(share.low), formula(share.high)

    reading = Reading.combined(formula, Reading.of(wins))
    return Estimate(reading, interval, limits=_UP_TO_ONE, counts_games=True, decimals=6)


def order_by_score(skilled: Mean, random: Mean) -> Estimate:
    """(a - r)/(1 - r), for the rates a and r at which skilled and random play win."""
    # That is the skill gain of a game for two, in which a win is first place and a loss is second.
    return _rank_gain(skilled.scaled(-1, 2), random.scaled(-1, 2), 2)


ORDER = Measure(
    "order",
    "Order",
    "How much more often one thinking player wins against random players than luck would give.",
    Formula(order, [(LONE, player_wins), Terms], compares_places=True),
    by_score=Formula(order_by_score, [(SKILLED, games_won), (RANDOM, games_won)], counts_wins=True),
    question="Does skill win?",
    guide="0 is no better than an even share of the wins, and 1 is winning every game outright. Partners win "
    "as one side. A game with one side is held against how often random play wins it.",
)


def player_rank(games: Games) -> Mean:
    """The raw rank of the plan's first player."""
    return game_mean(games.by_side, player_ranks(games.by_side), 1, games.terms.side_count, games.weights)


def seat_rank(games: Games) -> Mean:
    """The raw rank over the sides that the convention gives to the lone skilled player."""
    sides, every_seat = games.terms.side_count, games.terms.convention.every_seat
    ranks = games.by_side.games.ranks
    totals = ranks[:, 0].astype(np.int32)
    for side in range(1, sides if every_seat else 1):
        totals += ranks[:, side]
    # The mean rank of all the sides is highest when none tie.
    mean = game_mean(games.by_side, totals, 1, (sides + 1) / 2 if every_seat else sides)
    return replace(mean, counts=mean.counts * sides) if every_seat else mean


def skill_gain(skilled: Mean, random: Mean, terms: Terms) -> Estimate:
    """(s - r)/(1 - r), for the mean scaled ranks s of the lone skilled player and r of a random one."""
    return _rank_gain(skilled, random, terms.side_count)


def _gain(skilled: Any, random: Any) -> Any:
    """From raw ranks."""
    return 1 - (skilled - 1) / (random - 1)


def _rank_gain(skilled: Mean, random: Mean, sides: int) -> Estimate:
    if not skilled.count or not random.count:
        raise Undefined(NONE_FINISHED)
    if random.value == 1:
        raise Undefined("random play always comes first, so there is nothing to gain")

    def interval() -> Bounds:
        ours, theirs = skilled.ends(), random.ends()
        assert ours and theirs  # ranks are bounded
        worst, best = (ours[1], theirs[0]), (ours[0], theirs[1])
        if ours[0] is ours[1] and theirs[0] is theirs[1]:
            best = worst
        return covering((worst, best), lambda pair: _gain_bounds(*pair, sides))

    reading = Reading.combined(_gain, Reading.of(skilled), Reading.of(random))
    return Estimate(reading, interval, limits=_UP_TO_ONE, counts_games=True)


def _gain_bounds(skilled: Mean, random: Mean, sides: int) -> Bounds:
    # Reversing one side unpairs the two experiments.
    ours, theirs = skilled.resampled(), random.resampled()[::-1]
    gains = _gain(ours[theirs > 1], theirs[theirs > 1])
    bounds = percentiles(gains, min(len(skilled.groups), len(random.groups)))
    if not bounds:
        return None
    # A clean sweep, of first places or of last, shows no spread but proves no certainty.
    reach = share_interval(0, 0, skilled.count)[1] * (sides - 1) / (random.value - 1)
    return bounds[0] - reach * (skilled.value == 1), bounds[1] + reach * (skilled.value == sides)


@dataclass(frozen=True)
class ScoresByDeal(Sums):
    """How often each group of deals gave each score, counted as coarsely as a histogram does."""

    cells: Annotated[NDArray[np.int64], KEY]  # score × GROUPS + group
    games: NDArray[np.int64]
    unknown: Unknown

    def placing(self, others: Floats, sign: int) -> Reading:
        """The mean share of the others that one of these scores beats."""
        scores, groups = np.divmod(self.cells, GROUPS)
        mean = Mean.of(groups, self.games * _beaten(sign * scores, others), self.games)
        return Reading.of(mean.lacking(self.unknown, 0, 1))


def scores_by_deal(games: Games) -> ScoresByDeal | None:
    if not games.terms.is_paired:
        return None
    cells = coarse(games.finished.scores[:, 0].astype(np.int64)) * GROUPS + games.finished.deal % GROUPS
    return ScoresByDeal(*np.unique(cells, return_counts=True), games.unknown)


def skill_gain_by_score(
    skilled: Numbers,
    random: Numbers,
    skilled_by_deal: ScoresByDeal | None,
    random_by_deal: ScoresByDeal | None,
    terms: Terms,
) -> Estimate:
    """How often a skilled game scores better than a random one, less how often it scores worse."""
    if not skilled.histogram.count or not random.histogram.count:
        raise Undefined(NONE_FINISHED)
    sign = 1 if terms.higher_wins else -1

    def counted(scores: Numbers, unknown_as: float | None = None) -> Floats:
        """Scores, with higher better, over their counts."""
        table = np.array([sign * scores.histogram.values, scores.histogram.counts], float)
        return table if unknown_as is None else np.column_stack([table, [unknown_as, scores.unknown]])

    def interval() -> Bounds:
        low = _superiority(counted(skilled, -inf), counted(random, inf))[0]
        high = _superiority(counted(skilled, inf), counted(random, -inf))[2]
        return max(2 * low - 1, -1), min(2 * high - 1, 1)

    share = _superiority(counted(skilled), counted(random))[1]
    ours, theirs = Reading.alone(share), Reading.alone(1 - share)
    if skilled_by_deal and random_by_deal:
        ours = skilled_by_deal.placing(counted(random), sign)
        theirs = random_by_deal.placing(counted(skilled), sign)
    # Each sample's pull on the share is its pull on its own placing.
    reading = Reading.combined(lambda up, down: 2 * (up - down) - (2 * share - 1), ours, theirs)
    return Estimate(reading, interval, limits=(-1, 1), counts_games=True)


def _beaten(scores: NDArray[Any], others: Floats) -> Floats:
    """For each score, the share of the others that it beats, ties counting half."""
    values, counts = others[:, others[0].argsort()]
    below = np.append(0, counts.cumsum()) / counts.sum()
    beaten: Floats = below[np.searchsorted(values, scores)] + below[np.searchsorted(values, scores, "right")]
    return beaten / 2


def _superiority(ours: Floats, theirs: Floats) -> tuple[float, float, float]:
    """How often one of ours beats one of theirs, between the ends of its interval.

    Each sample's placings among the other give an interval, as DeLong's do, and the two are joined.
    """
    reaches = []
    for placings, counts in (_beaten(ours[0], theirs), ours[1]), (1 - _beaten(theirs[0], ours), theirs[1]):
        total, squares = (counts * placings).sum(), (counts * placings**2).sum()
        share = float(total / counts.sum())
        reaches.append([end - share for end in share_interval(total, squares, int(counts.sum()))])
    down, up = (hypot(*ends) for ends in zip(*reaches, strict=True))
    return share - down, share, share + up


SKILL_GAIN = Measure(
    "skill_gain",
    "Skill gain",
    "How far that thinking player climbs from a random player's average place toward first.",
    Formula(skill_gain, [(LONE, player_rank), (RANDOM, seat_rank), Terms], compares_places=True),
    by_score=Formula(
        skill_gain_by_score,
        [
            (SKILLED, seat_scores),
            (RANDOM, seat_scores),
            (SKILLED, scores_by_deal),
            (RANDOM, scores_by_deal),
            Terms,
        ],
    ),
    question="Does skill place higher?",
    guide="0 is no better than random play, and 1 is always first. It says more than Order where games "
    "have ties or a single loser. With one side, 1 is always outscoring random play.",
)
