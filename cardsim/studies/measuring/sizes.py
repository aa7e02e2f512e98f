"""How many games the trained players and the searches get. A longer game gets fewer, by one rule for all.

Work is counted in searched decisions, so that no size depends on a clock. One unit is a decision of `ismcts`
near the end of a game, which takes about half a millisecond.
"""

from __future__ import annotations

from math import ceil
from typing import NamedTuple

from cardsim.learning.training import DEFAULT_DECISIONS
from cardsim.measures.experiments import RANDOM, RUNS
from cardsim.measures.footing import EXPERT, ISMCTS, LEARNED, MC
from cardsim.studies.level import TRAINING_SHARE

# For each thousand games of an experiment:
TRAINED_WORK = 1500  # the many games of the trained players, over all the runs
SURVEY_WORK = 500  # the expert's few games, for Drama, Security and Spread
VERDICT_WORK = 12_000  # those of a search, if the verdicts have to rest on it
# For each match of the trial, at the usual training:
MATCH_WORK = 3000
CHEAP_MATCH_WORK = 500  # if neither player is a search of the dear kind
TOO_DEAR = 20_000  # for the fewest games of a match, which is then cut short or left out

# Unless the verdicts rest on them, the expert's own games get a part of its usual effort.
SURVEYOR, SURVEY_EFFORT = "surveyor", 100
SURVEY = 10  # worlds for each option, which is as many as mc's rollouts

_LARGEST = 4  # times the usual work, however long the training
_ROLLOUT = 75  # decisions of a random game that double the cost of a search which plays it out
_FLAT = {RANDOM: 0.0002, LEARNED: 0.006, SURVEYOR: 1.5, EXPERT: 3.0}  # these play no game out
_PLAYING_OUT = {MC: 0.04, ISMCTS: 1.0}


class Lengths(NamedTuple):
    """The decisions in a game."""

    trained: int
    random: int

    def work(self, player: str) -> float:
        """Of a game with this player in every seat."""
        return self.trained * (_FLAT.get(player) or _PLAYING_OUT[player] * (1 + self.random / _ROLLOUT))


def scale_of(training: int) -> float:
    """Of the work that goes with a training of this size. It is 1 for the usual one."""
    return min(training * TRAINING_SHARE / DEFAULT_DECISIONS, _LARGEST)


def games_within(work: float, each: float, fewest: int, most: int) -> int:
    return min(max(int(work / each), fewest), most)


def each_run(games: int, step: int = 1) -> int:
    """A run's part of so many games, as a multiple of `step`."""
    return step * ceil(games / (RUNS * step))
