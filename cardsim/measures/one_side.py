"""Measures of a game with one side, which has scores to compare but no places."""

from __future__ import annotations

from dataclasses import dataclass
from math import hypot, inf, sqrt
from typing import Any

import numpy as np

from cardsim.measures.finished import finished, unknown_games
from cardsim.measures.intervals import Floats, Mean, Value, share_interval
from cardsim.measures.option_values import DecisionSpread
from cardsim.measures.scores import SeatResults
from cardsim.measures.sums import Sums
from cardsim.measures.wins import NONE_FINISHED, skill_gain, win_share
from cardsim.records.batch import Batch

NO_WIN = "the rules do not say which scores win"


@dataclass(frozen=True)
class Scored(Sums):
    score: Mean
    won: Mean | None  # None unless the rules say what a win is

    @classmethod
    def of(cls, batch: Batch, winning: int | None, higher_wins: bool) -> Scored:
        games, unknown = finished(batch).games, unknown_games(batch)
        scores, won = games.scores[:, 0], None
        if winning is not None:
            won = Mean.of(games.deal, are_won(scores, winning, higher_wins)).lacking(unknown, 0, 1)
        return cls(Mean.of(games.deal, scores).lacking(unknown), won)

    def win_rate(self) -> Value:
        return Value(reason=NO_WIN) if self.won is None else win_share(self.won)


def are_won(scores: Any, winning: int, higher_wins: bool) -> Any:
    """Of one score, or of an array."""
    return scores >= winning if higher_wins else scores <= winning


def order(skilled: Scored, random: Scored) -> Value:
    """(a - r)/(1 - r), for the rates a and r at which skilled and random play win."""
    if skilled.won is None or random.won is None:
        return Value(reason=NO_WIN)
    # That is the skill gain of a game for two, in which a win is first place and a loss is second.
    return skill_gain(skilled.won.scaled(-1, 2), random.won.scaled(-1, 2), 2)


def score_skill(skilled: SeatResults, random: SeatResults, higher_wins: bool) -> Value:
    """How often a skilled game scores better than a random one, less how often it scores worse."""
    if not skilled.scores.count or not random.scores.count:
        return Value(reason=NONE_FINISHED)

    def filled(results: SeatResults, extreme: float | None) -> Floats:
        """Values, with higher better, over their counts."""
        table = np.array([results.scores.values * (1 if higher_wins else -1), results.scores.counts], float)
        return table if extreme is None else np.column_stack([table, [extreme, results.unknown]])

    value = _superiority(filled(skilled, None), filled(random, None))[1]
    low = _superiority(filled(skilled, -inf), filled(random, inf))[0]
    high = _superiority(filled(skilled, inf), filled(random, -inf))[2]
    return Value.of(2 * value - 1, (max(2 * low - 1, -1), min(2 * high - 1, 1)))


def score_spread(spread: DecisionSpread, skilled: SeatResults, random: SeatResults, if_empty: str) -> Value:
    """The best option's expected score less the worst's, over two standard deviations of the final score.

    The deviation is that of skilled and random games mixed half and half. An even game for two has a
    deviation of 1/2 in scaled rank, so this is on the scale of Spread. The interval takes it as given.
    """
    ours, theirs = skilled.scores, random.scores
    if min(ours.count, theirs.count) < 2:
        return Value(reason="one game shows no variation" if ours.count and theirs.count else NONE_FINISHED)
    deviation = sqrt((ours.variance + theirs.variance) / 2 + (ours.mean - theirs.mean) ** 2 / 4)
    if not deviation:
        return Value(reason="every game had the same score")
    return spread.in_units_of(2 * deviation).estimate(if_empty)


def _superiority(ours: Floats, theirs: Floats) -> tuple[float, float, float]:
    """How often one of ours beats one of theirs, ties counting half, between the ends of its interval.

    Each sample's placings among the other give an interval, as DeLong's do, and the two are joined.
    """
    reaches = []
    for (values, counts), (others, weights), is_ours in (ours, theirs, True), (theirs, ours, False):
        order = others.argsort()
        below = np.append(0, weights[order].cumsum()) / weights.sum()
        beaten = sum(below[np.searchsorted(others[order], values, end)] for end in ("left", "right")) / 2
        placings = beaten if is_ours else 1 - beaten
        total, squares = (counts * placings).sum(), (counts * placings**2).sum()
        share = float(total / counts.sum())
        reaches.append([end - share for end in share_interval(total, squares, int(counts.sum()))])
    down, up = (hypot(*ends) for ends in zip(*reaches, strict=True))
    return share - down, share, share + up
