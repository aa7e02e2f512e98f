"""How plainly the best options stand out, at the decisions that offer a real choice."""

from __future__ import annotations

import numpy as np

from cardsim.measures.games import Games
from cardsim.measures.intervals import MOST_VARIANCE, Floats, Mean
from cardsim.measures.measure import Measure, average_of_estimates

NEAR_BEST = 0.75
_ROUNDING = 1e-9  # keeps an option that lies exactly on the line from counting as above it
_NO_CHOICE = "no decision offered a choice"


def _mean_option(games: Games) -> Floats:
    values = games.option_values
    means: Floats = np.add.reduceat(values.ranks, values.firsts) / values.options
    return means


def _over_choices(games: Games, by_decision: Floats, most: float) -> Mean:
    # A decision with one option adds 0 to the total, so only the count must leave it out.
    values = games.option_values
    choices = values.by_game(values.options > 1)
    chose = choices > 0
    mean = Mean.of(values.deal[chose], values.by_game(by_decision)[chose] / choices[chose])
    return mean.lacking(games.unknown.by_decision, 0, most)


def narrowness(games: Games) -> Mean:
    values, mean = games.option_values, games.shared(_mean_option)
    line = mean + NEAR_BEST * (np.minimum.reduceat(values.ranks, values.firsts) - mean) - _ROUNDING
    is_near = values.ranks < line.repeat(values.options)
    return _over_choices(games, np.add.reduceat(is_near.astype(np.int32), values.firsts) / values.options, 1)


NARROWNESS = Measure(
    "clarity_narrowness",
    "Clarity: narrowness",
    "The share of options that stand out near the best. Low means that few do, or none.",
    average_of_estimates(narrowness, _NO_CHOICE),
    form="share",
)


def variance(games: Games) -> Mean:
    values, mean = games.option_values, games.shared(_mean_option)
    squares = np.add.reduceat(values.ranks * values.ranks, values.firsts) / values.options
    return _over_choices(games, np.maximum(squares - mean * mean, 0) / (values.seats - 1) ** 2, MOST_VARIANCE)


VARIANCE = Measure(
    "clarity_variance",
    "Clarity: variance",
    "The variance of the values of a decision's options.",
    average_of_estimates(variance, _NO_CHOICE),
)
