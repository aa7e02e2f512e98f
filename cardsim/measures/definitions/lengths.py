"""How many decisions a game has, and how many options they offer."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.counts import Numbers
from cardsim.measures.experiments import RANDOM, SKILLED
from cardsim.measures.finished import finished, game_rows
from cardsim.measures.games import Games
from cardsim.measures.intervals import NONE_FINISHED, Mean
from cardsim.measures.measure import Formula, Measure, average


def lengths(games: Games) -> Numbers:
    return Numbers.of(games, games.finished.decisions)


DURATION = Measure(
    "duration",
    "Duration",
    "Decisions in a game, forced ones included.",
    Formula(Numbers.mean, [(SKILLED, lengths)]),
    form="amount",
)

DURATION_SD = Measure(
    "duration_sd",
    "Duration: variation",
    "The standard deviation of the number of decisions in a game.",
    Formula(Numbers.deviation, [(SKILLED, lengths)]),
    form="amount",
)


def _forced(games: Games) -> NDArray[np.intp]:
    """For each finished game, its decisions with one option."""
    batch = finished(games.batch)
    return np.bincount(game_rows(batch)[batch.decisions.options == 1], minlength=len(batch.games.game))


def unforced_lengths(games: Games) -> Numbers:
    return Numbers.of(games, games.finished.decisions - games.shared(_forced))


UNFORCED_DURATION = Measure(
    "unforced_duration",
    "Real choices",
    "Decisions in a game that offer two options or more.",
    Formula(Numbers.mean, [(SKILLED, unforced_lengths)]),
    form="amount",
)

UNFORCED_DURATION_SD = Measure(
    "unforced_duration_sd",
    "Real choices: variation",
    "The standard deviation of the number of real choices in a game.",
    Formula(Numbers.deviation, [(SKILLED, unforced_lengths)]),
    form="amount",
)


def forced_share(games: Games) -> Mean:
    mean = Mean.of(games.finished.deal, games.shared(_forced), games.finished.decisions)
    return mean.lacking(games.unknown.by_decision, 0, 1)


FORCED_SHARE = Measure(
    "forced_share",
    "Forced decisions",
    "Decisions that offer just one option.",
    average(SKILLED, forced_share),
    form="share",
)

RANDOM_DURATION = Measure(
    "random_duration",
    "Duration in random play",
    "Decisions in a game of random players.",
    Formula(Numbers.mean, [(RANDOM, lengths)]),
    form="amount",
)


def branching(games: Games) -> Mean:
    rows = games.finished
    return Mean.of(rows.deal, rows.options, rows.decisions).lacking(games.unknown)


BRANCHING = Measure(
    "branching",
    "Branching",
    "Options in an average decision of random play.",
    average(RANDOM, branching, NONE_FINISHED),
    form="amount",
)
