"""How games between skilled players end. A failed game could have ended in any of the three ways."""

from __future__ import annotations

from dataclasses import replace
from operator import add

import numpy as np
from numpy.typing import NDArray

from cardsim.errors import Cause
from cardsim.measures.counts import Share
from cardsim.measures.estimate import Estimate
from cardsim.measures.experiments import SKILLED
from cardsim.measures.games import Games
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.paired import Reading
from cardsim.measures.wins import first_places

_LIMITS = [cause for cause in Cause if cause.is_limit]


def _winners(games: Games) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """For each game that did not fail, the sides that came first: none at a limit. And which those are."""
    causes = games.batch.games.cause
    among = (causes == 0) | np.isin(causes, _LIMITS)
    return (first_places(games.by_side).sum(axis=0) * (causes == 0))[among], among


def won(games: Games) -> Share:
    winners, among = games.shared(_winners)
    return Share.of(games, winners == 1, among)


def drawn(games: Games) -> Share:
    winners, among = games.shared(_winners)
    return Share.of(games, winners > 1, among)


def timed_out(games: Games) -> Share:
    winners, among = games.shared(_winners)
    return Share.of(games, winners == 0, among)


def drawishness(draws: Share, timeouts: Share) -> Estimate:
    """A game that reached a limit might have gone on to be drawn."""
    estimate = draws.estimate()
    if not timeouts.hits:
        return estimate
    reading, doubtful = estimate.reading, timeouts.hits
    highest = Reading.combined(add, reading.high, timeouts.estimate().reading.high)
    ended = replace(draws, games=draws.games - doubtful, unknown=draws.unknown + doubtful)
    return replace(
        estimate, reading=replace(reading, extremes=(reading.low, highest)), interval=ended.interval
    )


COMPLETION = Measure(
    "completion",
    "Completion",
    "Games that reach their end, and are not drawn.",
    Formula(Share.estimate, [(SKILLED, won)]),
    form="share",
)

DRAWISHNESS = Measure(
    "drawishness",
    "Drawishness",
    "Games that end with first place shared by opponents.",
    Formula(drawishness, [(SKILLED, drawn), (SKILLED, timed_out)], compares_places=True),
    form="share",
)

TIMEOUTS = Measure(
    "timeouts",
    "Time-outs",
    "Games that reach a limit before their end.",
    Formula(Share.estimate, [(SKILLED, timed_out)]),
    form="share",
)
