"""Runaway leaders: how often the leader at half time wins, and how early the lead is settled."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, partial
from math import sqrt

import numpy as np

from cardsim.measures.estimate import NO_ESTIMATES, Empty, Estimate
from cardsim.measures.experiments import SKILLED
from cardsim.measures.footing import EXPERT, ISMCTS, MC, Footing
from cardsim.measures.games import Games
from cardsim.measures.histogram import Histogram
from cardsim.measures.intervals import Mean
from cardsim.measures.leads import Leads
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.notable import Highest
from cardsim.measures.paired import Reading
from cardsim.measures.sittings import played_by
from cardsim.measures.sums import Sums
from cardsim.records.batch import decision_numbers

PARTS = 10  # of a game. Single estimates are too noisy to name a leader, so those of a part are pooled
_HALF_TIME = PARTS // 2 - 1  # the part that ends there
_UNIT = 2**20  # of a mean rank, so that equal ones are exactly equal


@dataclass(frozen=True)
class Runaways(Sums):
    wins: Mean  # of the leader at half time
    settled: Mean
    parts: Histogram  # that are played before the lead is settled
    shared: int  # games with several winners
    clearest: Highest  # the game whose lead was settled soonest, and was then the widest

    @staticmethod
    def of(games: Games) -> Runaways:
        leads = games.leads
        standings = _standings(leads)
        leading, won = standings == standings.min(axis=2, keepdims=True), leads.ranks == 1
        at_half = leading[:, _HALF_TIME]
        wins = (at_half & won).sum(axis=1) / (at_half.sum(axis=1) * won.sum(axis=1))
        is_open = (leading & ~won[:, None]).any(axis=2)
        parts = (is_open * np.arange(1, PARTS + 1)).max(axis=1)
        first, second = np.sort(standings[:, _HALF_TIME], axis=1).T[:2]
        return Runaways(
            games.mean(wins, 0, 1, deals=leads.deal),
            games.mean(parts / PARTS, 0, 1, deals=leads.deal),
            Histogram.of(parts),
            int((won.sum(axis=1) > 1).sum()),
            Highest.of(leads.game, (second - first) / leads.seats - parts * _UNIT),
        )


def _standings(leads: Leads) -> np.ndarray:
    """Games by parts by sides: mean ranks. A part without a point is as the one before it."""
    games, lengths = len(leads.lengths), np.repeat(leads.lengths, leads.lengths)
    cells = (
        np.repeat(np.arange(games), leads.lengths) * PARTS
        + decision_numbers(leads.lengths) * PARTS // lengths
    )
    points = np.rint(leads.rank_sums.T * (_UNIT / leads.rollouts))
    counts = np.bincount(cells, minlength=games * PARTS)
    sums = np.column_stack([np.bincount(cells, side, len(counts)) for side in points])
    latest = np.maximum.accumulate(np.arange(len(counts)) * (counts > 0))
    return (sums[latest] / counts[latest, None]).reshape(games, PARTS, leads.seats)


@cache
def steady_race(sides: int) -> float:
    """How often the leader at half time wins, if each half adds as much chance to each side's score."""
    grid = np.linspace(-6, 6, 241)
    halfway, final = grid[:, None], grid[None, :]
    chances = np.exp(-(halfway**2) / 2 - (final * sqrt(2) - halfway) ** 2 / 2)
    chances /= chances.sum()
    behind = chances
    for axis in 0, 1:  # a rival in the same cell is behind half of the time
        behind = behind.cumsum(axis=axis) - behind / 2
    return float(sides * (chances * behind ** (sides - 1)).sum())


def searchers_at(footing: Footing) -> str:
    """Only a player that searches says who leads, so the thinking players stand in for the others."""
    return footing.basis if footing.basis in (EXPERT, ISMCTS) else MC


def _mean(field: str, runaways: Runaways) -> Estimate:
    mean = getattr(runaways, field)
    if not mean.count:
        raise Empty(NO_ESTIMATES)
    return Estimate(Reading.of(mean), limits=(0, 1), counts_games=True)


def _measure(name: str, title: str, meaning: str, field: str) -> Measure:
    formula = Formula(
        partial(_mean, field), [(SKILLED, Runaways.of)], compares_places=True, from_estimates=True
    )
    by_level = partial(played_by, formula, searchers_at)
    return Measure(name, title, meaning, formula, by_level=by_level, form="share")


LEADER_WINS = _measure(
    "leader_wins",
    "Won by the half-time leader",
    "The share of the wins that goes to the leader at half time.",
    "wins",
)

LEAD_SETTLED = _measure(
    "lead_settled",
    "Played before the lead is settled",
    "The share of the game that is played before the lead passes to the winner for good.",
    "settled",
)
