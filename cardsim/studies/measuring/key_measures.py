"""Which measures `sweep` and `balance` lead with. They take every other one too, as a further measure.

Each of the two kinds has its own allowance for many comparisons, so a new measure widens no key interval.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from cardsim.engine import Game
from cardsim.measures.experiments import RANDOM
from cardsim.measures.games import Terms
from cardsim.measures.measure import Measure
from cardsim.measures.registry import MEASURES
from cardsim.measures.tracked import is_of_skilled_play, tracked_measures
from cardsim.studies.measuring.experiments import needed_experiments

# Sweeps and targets have a shorter name for one measure.
DECISIONS, RANDOM_DURATION = "decisions", "random_duration"

_KEY = (
    *("fairness", "order", "skill_gain", "convergence", "spread", "drama", "security"),
    *("lead_change", "decisiveness", "forced_share", "duration", DECISIONS, "branching"),
    *("score", "random_score", "score_gain", "win_rate", "random_win_rate", "skill_trace"),
)


def key_measures(
    terms: Terms, own: Iterable[Measure] = (), tracked: Iterable[Measure] = ()
) -> frozenset[str]:
    """Of a game of this kind. The user's own are among them, and the tracked ones of skilled play."""
    added = [*own, *filter(is_of_skilled_play, tracked)]
    further = {"skill_gain", "spread"} if terms.is_by_score else {"score_gain"}
    return frozenset({*_KEY} - further | {measure.name for measure in added})


def is_free(measure: Measure, level: str = RANDOM) -> bool:
    """Whether it is a built-in key measure of random play alone, which a search plays in any case."""
    key = _KEY if level == RANDOM else {*_KEY, "random_fairness"} - {"fairness"}
    return measure.name in key and not measure.is_own and needed_experiments([measure], sides=2) == {RANDOM}


def tracked_by(games: Iterable[Game]) -> dict[str, Measure]:
    return {measure.name: measure for game in games for measure in tracked_measures(game.rules)}


def variant_measures(own: Iterable[Measure] = (), games: Iterable[Game] = ()) -> dict[str, Measure]:
    """Every measure by name: the key ones, those that the games track, the user's, and the rest."""
    built_in, users = dict(MEASURES), tracked_by(games) | {measure.name: measure for measure in own}
    built_in[DECISIONS] = replace(built_in.pop(RANDOM_DURATION), name=DECISIONS)
    every = built_in | users
    return {name: every[name] for name in (*_KEY, *users, *built_in)}
