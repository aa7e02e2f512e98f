"""Which rating system forecasts best? `chances` are forecasts of `scores`, which are 1, 1/2 or 0."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from cardsim.ratings.bradley_terry import GROUPS, QUANTILES
from cardsim.ratings.history import History, Track
from cardsim.ratings.results import Floats, Integers

CLIP = 1e-6
RESAMPLES = 1000
REFIT_GROWTH = 1.05  # a curve is fitted again whenever the pairs have grown by this factor
_SLOPE_PENALTY = 0.25  # keeps the curve from becoming a step after the first few games


class Verdict(NamedTuple):
    system: str
    log_loss: float
    low: float
    high: float
    behind_best: bool  # on the same resampled deals, its log loss is clearly above the lowest
    auc: float
    gini: float
    calibration_error: float
    gap: float  # its log loss less the lowest, with the interval that `behind_best` goes by
    gap_low: float
    gap_high: float


def judge(history: History) -> list[Verdict]:
    """The systems by log loss, best first."""
    scores, deals = history.pairs.score, history.results.deals[history.pairs.game]
    if not len(scores):
        return []
    chances = [forecasts(track, scores, deals) for track in history.tracks]
    groups = np.unique(deals % GROUPS, return_inverse=True)[1]
    totals = np.array([np.bincount(groups, _losses(each, scores)) for each in chances])
    weights = np.random.default_rng(0).standard_exponential((totals.shape[1], RESAMPLES))
    resampled = totals @ weights / (np.bincount(groups) @ weights)
    order = np.argsort(totals.sum(axis=1).round(9), kind="stable")
    verdicts: list[Verdict] = []
    for index in order:
        # Each pair enters both ways round, so that it does not matter who was listed first.
        both = np.r_[chances[index], 1 - chances[index]], np.r_[scores, 1 - scores]
        low, high = np.quantile(resampled[index], QUANTILES).tolist()
        least, most = np.quantile(resampled[index] - resampled[order[0]], QUANTILES).tolist()
        name, loss, area = history.tracks[index].system.name, log_loss(*both), auc(*both)
        gap = max(loss - verdicts[0].log_loss, 0.0) if verdicts else 0.0
        error = calibration_error(*both)
        verdicts.append(
            Verdict(name, loss, low, high, least > 1e-9, area, gini(area), error, gap, least, most)
        )
    return verdicts


def forecasts(track: Track, scores: Floats, deals: Integers) -> Floats:
    """The system's own chances, or else a logistic curve of its gaps that is fitted on earlier deals only."""
    if not np.isnan(track.chances).any():
        return track.chances
    chances, slope, fitted = np.empty(len(scores)), 0.0, 0
    for start in np.flatnonzero(np.diff(deals, prepend=-1)).tolist():
        if start > fitted * REFIT_GROWTH:
            chances[fitted:start] = expit(slope * track.gaps[fitted:start])
            slope, fitted = _slope(track.gaps[:start], scores[:start]), start
    chances[fitted:] = expit(slope * track.gaps[fitted:])
    return chances


def log_loss(chances: Floats, scores: Floats) -> float:
    """A coin scores 0.693."""
    return float(_losses(chances, scores).mean())


def auc(chances: Floats, scores: Floats) -> float:
    """How often a win had a higher forecast than a loss, equal ones counting half. NaN without both."""
    chances = chances.round(12)
    won, lost = chances[scores == 1], np.sort(chances[scores == 0])
    if not (len(won) and len(lost)):
        return float("nan")
    below = np.searchsorted(lost, won, "left") + np.searchsorted(lost, won, "right")
    return float(below.mean() / (2 * len(lost)))


def gini(area: float) -> float:
    return 2 * area - 1


def calibration_error(chances: Floats, scores: Floats, bins: int = 10) -> float:
    """The gap between mean forecast and mean score in each bin of forecasts, weighted by the bin's size."""
    which = np.minimum((chances * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, chances - scores)).sum() / len(scores))


def _losses(chances: Floats, scores: Floats) -> Floats:
    chances = np.clip(chances, CLIP, 1 - CLIP)
    return np.asarray(-scores * np.log(chances) - (1 - scores) * np.log1p(-chances))


def _slope(gaps: Floats, scores: Floats) -> float:
    scale = float(np.sqrt(np.mean(gaps**2)))
    if scale < 1e-9:
        return 0.0
    gaps, slope, step = gaps / scale, 0.0, 1.0
    # From 0 the curvature only falls, so Newton's steps never overshoot.
    while abs(step) > 1e-6:
        chances = expit(slope * gaps)
        rise = gaps @ (scores - chances) - _SLOPE_PENALTY * slope
        step = float(rise / (gaps**2 @ (chances * (1 - chances)) + _SLOPE_PENALTY))
        slope += step
    return slope / scale
