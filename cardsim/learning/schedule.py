"""The settings of each batch of a training. They follow from its size and from how the games go.

`docs/explanation/learning.md` gives the reasons. Only +, -, *, / and square roots are used, since every
machine rounds those alike.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis import analyse
from cardsim.language import tree as t
from cardsim.learning.rewards import LEAD_SHARE
from cardsim.learning.selfplay import Tally
from cardsim.learning.trained import Trained

MOST_GAMES, _FEWEST_GAMES = 4096, 8  # of one batch

# A longer training takes smaller steps, and from some size on in larger batches.
_RATE, _RATE_SIZE = 0.006, 1_000_000
_BATCH, _BATCH_SIZE, _LARGEST_BATCH = 1024, 4_000_000, 4096
_WARMING = 10  # updates
_LEAST_SPREAD = 0.1  # of advantages, so that a settled game does not blow up its noise

# Each pair is for the start and for the end.
_LEAD_SHARES = 0.8, LEAD_SHARE
_DOUBTS = 0.75, 0.25  # the weight of entropy is steered to keep this share of random play's doubt
_MOST_ENTROPIES = 0.25, 0.015
_LEAST_ENTROPY, _STEERING = 0.01, 0.03

# One choice, such as a bid, can get stuck on one answer while the others hide that. Its barrier then rises.
_LEAST_DOUBT, _MOST_LIFT, _LIFT_STEP = 0.3, 0.2, 0.002
_LIFTED_SHARE = 0.75  # of the training, over which the first two fall to 0

# These go by the decisions that a seat makes in a game. Where it makes few, self-play runs in circles.
_GAME_ENTROPY, _GAME_BARRIER = 0.1, 0.05
_SHORT_GAME = 7  # below this, the rate falls in proportion
_LEAST_TRACE, _LOST_TRACE = 0.7, 2.5

# A seat that adapts meets rivals that stay strong. If it explored as widely as in self-play, it would lose
# every game, and learn nothing more. So it joins the schedule near its end, and takes smaller steps.
_ADAPTING_FROM, _ADAPTING_RATE = 0.9, 0.3


class Lesson(NamedTuple):
    """The settings of one batch."""

    games: int
    rate: float
    entropy: float
    barriers: NDArray[np.float64]  # by choice of the rules
    trace: float
    lead_share: float
    length: int  # of a game, in decisions
    advantage_spread: float
    score_mean: float
    score_spread: float


class Report(NamedTuple):
    """How a batch went."""

    games: int
    sums: Sequence[float]  # of each `Tally`
    doubts: NDArray[np.int64]  # by choice of the rules, like the next
    most_doubts: NDArray[np.int64]


def choice_count(rules: t.Rules) -> int:
    return len(analyse(rules).places.every(t.Choice))


@dataclass
class _Running:
    """A mean that slowly forgets."""

    total: float = 0.0
    count: float = 0.0

    def add(self, total: float, count: float) -> None:
        self.total, self.count = 0.98 * self.total + total, 0.98 * self.count + count

    def mean(self, otherwise: float) -> float:
        return self.total / self.count if self.count > 1e-9 else otherwise


class Schedule:
    def __init__(
        self, rules: t.Rules, decisions: int, start: Trained | None, *, adapts: bool = False
    ) -> None:
        self.decisions, self.done, self.games, self._updates = decisions, 0, 0, 0
        self._seats, self._lifts = 1 if adapts else rules.seats, np.zeros(choice_count(rules))
        self._begun = _ADAPTING_FROM if adapts else 0.0
        size = decisions + (start.decisions if start else 0)
        self._rate = _RATE / sqrt(sqrt(max(size / _RATE_SIZE, 1.0))) * (_ADAPTING_RATE if adapts else 1)
        self._batch = min(_BATCH * sqrt(max(size / _BATCH_SIZE, 1.0)), _LARGEST_BATCH)
        self._first_scores = (start.score_mean, start.score_spread) if start else (0.0, 1.0)
        self._entropy = self._now(_MOST_ENTROPIES) / 2
        self._length, self._steps, self._advantages, self._points, self._squares = (
            _Running() for _ in range(5)
        )

    @property
    def share(self) -> float:
        """Of the training, that is done."""
        return min(self.done / self.decisions, 1.0)

    def lesson(self) -> Lesson:
        first_mean, first_spread = self._first_scores
        mean, own = self._points.mean(first_mean), max(self._steps.mean(1.0), 1.0)
        variance = self._squares.mean(mean * mean + first_spread * first_spread) - mean * mean
        pace = (1 - self.share) * min(self._updates / _WARMING, 1.0) * min(own / _SHORT_GAME, 1.0)
        return Lesson(
            games=max(_FEWEST_GAMES, min(round(self._batch / self._length.mean(self._batch)), MOST_GAMES)),
            rate=self._rate * pace,
            entropy=max(self._entropy, _GAME_ENTROPY / max(own, 2.0)),
            barriers=_GAME_BARRIER / (own * own) + self._lifts,
            trace=max(_LEAST_TRACE, 1 - _LOST_TRACE / own),
            lead_share=self._now(_LEAD_SHARES),
            length=int(self._length.mean(0.0)),
            advantage_spread=max(sqrt(self._advantages.mean(1.0)), _LEAST_SPREAD),
            score_mean=mean,
            score_spread=sqrt(max(variance, 0.25)),
        )

    def note(self, report: Report) -> None:
        games, sums, left = report.games, report.sums, max(1 - self._stage / _LIFTED_SHARE, 0.0)
        is_stuck = report.doubts < left * _LEAST_DOUBT * report.most_doubts
        steps = np.where(is_stuck, _LIFT_STEP, -_LIFT_STEP) * (report.most_doubts > 0)
        self._lifts = np.clip(self._lifts + steps, 0.0, left * _MOST_LIFT)
        self._length.add(sums[Tally.DECISIONS], games)
        self._steps.add(sums[Tally.STEPS], games * self._seats)
        self._advantages.add(sums[Tally.SQUARED_ADVANTAGES], sums[Tally.STEPS])
        self._points.add(sums[Tally.POINTS], sums[Tally.SCORES])
        self._squares.add(sums[Tally.SQUARED_POINTS], sums[Tally.SCORES])
        is_narrow = sums[Tally.DOUBT] < self._now(_DOUBTS) * sums[Tally.MOST_DOUBT]
        steered = self._entropy * (1 + _STEERING if is_narrow else 1 - _STEERING)
        self._entropy = max(_LEAST_ENTROPY, min(steered, self._now(_MOST_ENTROPIES)))
        self.done += int(sums[Tally.DECISIONS])
        self.games += games
        self._updates += 1

    @property
    def _stage(self) -> float:
        return self._begun + (1 - self._begun) * self.share

    def _now(self, ends: tuple[float, float]) -> float:
        return ends[0] + self._stage * (ends[1] - ends[0])
