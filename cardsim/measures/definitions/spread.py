"""How much a move matters."""

from __future__ import annotations

from math import inf
from typing import Any

import numpy as np

from cardsim.measures.counts import Numbers
from cardsim.measures.definitions.decision_spread import SCORE_UNIT, ScoreGaps, score_gaps
from cardsim.measures.definitions.scores import seat_scores
from cardsim.measures.estimate import NO_ESTIMATES, Estimate, Undefined
from cardsim.measures.experiments import LONE, RANDOM, SKILLED
from cardsim.measures.games import Games
from cardsim.measures.intervals import NONE_FINISHED, Mean
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.paired import Reading


def rank_gaps(games: Games) -> Mean:
    """At each decision, the mover's best option less its worst, in mean scaled rank."""
    values = games.option_values
    totals = values.by_game(values.gaps(values.ranks)) / (values.seats - 1)
    return Mean.of(values.deal, totals, values.by_game()).lacking(games.unknown.by_decision, 0, 1)


def spread(lone: Mean, skilled: Mean) -> Estimate:
    return Estimate.of(lone + skilled, NO_ESTIMATES)


def spread_by_score(gaps: ScoreGaps, skilled: Numbers, random: Numbers) -> Estimate:
    """The best option's expected score less the worst's, over two standard deviations of the final score.

    The deviation is that of skilled and random games mixed half and half. An even game for two has a
    deviation of 1/2 in scaled rank, so this is on the scale of Spread. Its own interval takes it as given.
    """
    if not skilled.histogram.count or not random.histogram.count:
        raise Undefined(NONE_FINISHED)
    moments = skilled.variance(), random.variance(), skilled.mean().reading, random.mean().reading
    deviation = Reading.combined(_mixed_deviation, *moments)
    if not deviation.value:
        raise Undefined("every game had the same score")
    return gaps.in_units_of(Reading.combined(lambda one: 2 * SCORE_UNIT * one, deviation), most=inf)


def _mixed_deviation(variance: Any, other_variance: Any, mean: Any, other_mean: Any) -> Any:
    return np.sqrt((variance + other_variance) / 2 + (mean - other_mean) ** 2 / 4)


SPREAD = Measure(
    "spread",
    "Spread",
    "How much better a thinking player's best option looks than its worst, in an average decision.",
    Formula(spread, [(LONE, rank_gaps), (SKILLED, rank_gaps)], compares_places=True, from_estimates=True),
    by_score=Formula(
        spread_by_score,
        [(SKILLED, score_gaps), (SKILLED, seat_scores), (RANDOM, seat_scores)],
        from_estimates=True,
    ),
    question="Does a move matter?",
    guide="0 means that all options look alike, and 1 that each decision separates first place from last. "
    "Part of it is noise in the estimates, so compare only studies that used the same player.",
)
