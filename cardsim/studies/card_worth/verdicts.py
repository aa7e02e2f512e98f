"""From the worth and the use of each card to its verdict. docs/explanation/cards.md gives the reasons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from statistics import fmean
from typing import NamedTuple

import numpy as np

from cardsim.measures.intervals import Value
from cardsim.studies.card_worth.result import DEAD, DEALT, GIVEN, TOO_STRONG, Appraisal, Judged

SELDOM = 0.2  # of the liking for a popular card, or of chance if that is less
_HARDLY_EVER = 0.1  # likewise, for a dealt card: the low cards of any pack are seldom the best to play
OFTEN = 0.5  # likewise; a card that is chosen so often is fully in the game
_NEGLIGIBLE, _HARMFUL = 0.2, 0.6  # of the bar: the worth of a card, and the loss from having to take it
_SURE = 0.5  # of the bar, which the whole interval must clear
_FENCE = 1.5  # Tukey's, in interquartile ranges
_FEWEST_PEERS, _FEWEST_RUNGS = 2, 4
_FEWEST_EXPECTED = 50  # choices that chance would have made, for their lack to mean anything


class Peers(NamedTuple):
    """Of the worths of the others of its sort: the median, and the fences beyond which one stands out."""

    median: float
    low: float
    high: float

    @classmethod
    def of(cls, worths: Sequence[float], gap: float) -> Peers | None:
        """With a `gap`, the fences lie at least so far from all but the most extreme sixteenth."""
        if len(worths) < (_FEWEST_RUNGS if gap else _FEWEST_PEERS):
            return None
        first, median, third = map(float, np.quantile(worths, [0.25, 0.5, 0.75]))
        low, high = first - _FENCE * (third - first), third + _FENCE * (third - first)
        if gap:
            ordered, skipped = sorted(worths), len(worths) // 16
            low, high = min(low, ordered[skipped] - gap), max(high, ordered[-1 - skipped] + gap)
        return cls(median, low, high)


def popularity(one: Judged, among: Sequence[Judged], games: int) -> float | None:
    """Its liking, beside that for a popular one. Penalty cards are all shunned, and are not dead for that."""
    usage, likings = (
        one.choosing,
        [liking for other in among if (liking := other.choosing.liking) is not None],
    )
    if usage.liking is None or usage.offered * games * (usage.by_chance or 0) < _FEWEST_EXPECTED:
        return None
    # The mean is the higher where one card has nearly all the choices.
    popular = max(float(np.quantile(likings, 0.75, method="higher")), fmean(likings))
    return usage.liking / min(popular, 1) if popular else None


def is_shunned(one: Judged, among: Sequence[Judged], games: int) -> bool:
    liked = popularity(one, among, games)
    return ((one.choosing.liking or 0) if liked is None else liked) < OFTEN


def with_verdict(
    found: Appraisal, one: Judged, among: Sequence[Judged], *, may_be_shunned: bool, is_out_of_reach: bool
) -> Judged:
    """`among` holds its sort, itself included. A card that comes unchosen `may_be_shunned`, as may a pass."""
    worth = found.judged(one.worth)
    if is_out_of_reach:
        return replace(one, verdict=None if found.obstacle else DEAD, balance=Value(0, 0, 0))
    if worth.value is None:
        return one
    others = (found.judged(other.worth).value for other in among if other is not one and not other.role)
    # A dealt pack is often a ladder of ranks. Its top rung is meant to be best, so it must break the ladder.
    peers = Peers.of([value for value in others if value is not None], found.bar * (one.method == DEALT))
    # A dealt card that is seldom played may be worth keeping, so that counts only against a poor one.
    is_poor = peers is not None and worth.high is not None and worth.high < peers.median
    is_spare = not is_poor if one.method == DEALT else may_be_shunned or one.method == GIVEN
    liked = None if is_spare else popularity(one, among, found.games)
    balance = _balance(found.bar, one, worth, peers.median if peers and one.method == DEALT else 0, liked)
    verdict = None if found.obstacle or one.role else _verdict(found, one, worth, peers, liked)
    return replace(one, verdict=verdict, balance=balance)


def _balance(bar: float, one: Judged, worth: Value, usual: float, liked: float | None) -> Value:
    """It falls as a card grows strong or goes out of use. Its interval spans the runs of training."""
    assert worth.value is not None
    low, high = -inf if worth.low is None else worth.low, inf if worth.high is None else worth.high
    usage = one.choosing

    def balance(value: float, rate: float | None) -> float:
        strength = abs(value - usual) if one.method == DEALT else max(value, 0)
        use = 1 if liked is None else min(liked * (rate or 0) / (usage.rate or 1) / OFTEN, 1)
        return max(1 - strength / (2 * bar), 0) * use

    ends = [
        balance(value, rate)
        for value in (low, high, min(max(usual, low), high))
        for rate in usage.rates or [None]
    ]
    return Value.of(balance(worth.value, usage.rate), (min(ends), max(ends))).rounded(6)


def _verdict(
    found: Appraisal, one: Judged, worth: Value, peers: Peers | None, liked: float | None
) -> str | None:
    if worth.value is None or worth.low is None or worth.high is None:
        return None
    if peers:
        usual, bar = peers.median, found.bar
        if worth.value > max(usual + bar, peers.high) and worth.low > usual + _SURE * bar:
            return TOO_STRONG
        if (
            one.method == DEALT
            and worth.value < min(usual - bar, peers.low)
            and worth.high < usual - _SURE * bar
        ):
            return DEAD
    if liked is None or worth.low > 0 or worth.value > _NEGLIGIBLE * found.bar:
        return None
    given = found.judged(one.given) if one.given else Value()
    is_harmful = (given.high or 0) < 0 and (given.value or 0) < -_HARMFUL * found.bar
    least = _HARDLY_EVER if one.method == DEALT else OFTEN if is_harmful else SELDOM
    return DEAD if liked < least else None
