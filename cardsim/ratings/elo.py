"""The Elo scale, on which a gap of 400 points means odds of ten to one."""

from __future__ import annotations

from math import log, log10, tanh

START = 1500.0
POINTS = 400 / log(10)  # for one unit of log odds


def expected(rating: float, opponent: float) -> float:
    """The expected score, a draw counting half: 1 / (1 + 10^((opponent - rating) / 400))."""
    return (1 + tanh((rating - opponent) / (2 * POINTS))) / 2  # the same, and cannot overflow


def change(rating: float, opponent: float, score: float, k: float) -> float:
    """What a score of 1, 1/2 or 0 against one opponent adds to a rating."""
    return k * (score - expected(rating, opponent))


def gap_for(odds: float) -> float:
    """The gap at which the stronger player wins `odds` games to one."""
    return 400 * log10(odds)


def dynamo_k(games: int) -> float:
    """A K that falls as a player's games add up."""
    return max(10.0, 40 - games / 2)
