"""How far apart the options of a decision lie in score, against the furthest that they ever do."""

from __future__ import annotations

from dataclasses import dataclass
from operator import truediv
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.estimate import NO_ESTIMATES, Estimate, Undefined
from cardsim.measures.experiments import SKILLED
from cardsim.measures.games import Games
from cardsim.measures.intervals import GROUPS, Mean
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.paired import Reading
from cardsim.measures.sums import Sums

SCORE_UNIT = 10_000  # gaps are summed as integer multiples of 1 over this, to add up in any order


@dataclass(frozen=True)
class ScoreGaps(Sums):
    """Between the best and the worst option's estimated final score."""

    mean: Mean
    largest: Annotated[int, max]
    largest_by_deal: Annotated[NDArray[np.int64] | None, np.maximum]

    def in_units_of(self, unit: Reading, most: float) -> Estimate:
        """The mean gap. Its own interval takes the unit as given, but a paired difference does not."""
        reading = Reading.combined(truediv, Estimate.of(self.mean, NO_ESTIMATES).reading, unit)
        return Estimate(reading, self.mean.scaled(1 / unit.value).interval, limits=(0, most))


def gaps_by_decision(games: Games) -> NDArray[np.int64]:
    values = games.option_values
    return np.rint(values.gaps(values.scores) * SCORE_UNIT).astype(np.int64)


def score_gaps(games: Games) -> ScoreGaps:
    values, gaps, by_deal = games.option_values, games.shared(gaps_by_decision), None
    if games.terms.is_paired:
        by_deal = np.zeros(GROUPS, np.int64)
        np.maximum.at(by_deal, (values.deal % GROUPS)[values.rows], gaps)
    mean = Mean.of(values.deal, values.by_game(gaps).astype(np.int64), values.by_game())
    return ScoreGaps(mean.lacking(games.unknown), int(gaps.max(initial=0)), by_deal)


def decision_spread(gaps: ScoreGaps) -> Estimate:
    if gaps.mean.count and not gaps.largest:
        raise Undefined("no option ever promised a different score from another")
    largest = Reading.alone(gaps.largest)
    if gaps.largest and gaps.largest_by_deal is not None:
        largest = Reading.of_largest(gaps.largest_by_deal, gaps.mean.groups)
    return gaps.in_units_of(largest, most=1)


DECISION_SPREAD = Measure(
    "decision_spread",
    "Decision spread",
    "The gap in expected score between the best and worst option, against the largest gap seen.",
    Formula(decision_spread, [(SKILLED, score_gaps)], from_estimates=True),
)
