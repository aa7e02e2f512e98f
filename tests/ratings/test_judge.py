"""Forecasts come before results, and the judge tells good systems from bad."""

from dataclasses import replace

import numpy as np
from pytest import approx

from benchmarks.ratings import Field, jump, simulated
from cardsim.ratings import elo
from cardsim.ratings.history import follow
from cardsim.ratings.judge import forecasts, judge
from cardsim.ratings.systems import SYSTEMS, Dynamo, RatingSystem

TRUTH = (-200, 0, 200)


class Oracle(RatingSystem):
    """Knows the truth, on a scale of its own."""

    name = title = "oracle"

    def __init__(self, entrants):
        self.ratings = [rating / 7 for rating in TRUTH]

    def play(self, contest):
        pass


class Contrary(Oracle):
    name = "contrary"

    def chance(self, first, second):
        return elo.expected(TRUTH[second], TRUTH[first])


def season(deals):
    results = simulated(Field("", TRUTH, 2, deals), np.random.default_rng(1))
    return replace(results, days=results.deals // 3)


def all_forecasts(results):
    history = follow(results, [kind(3) for kind in SYSTEMS])
    deals = results.deals[history.pairs.game]
    return deals, np.array([forecasts(track, history.pairs.score, deals) for track in history.tracks])


def test_no_forecast_knows_its_own_deal_or_a_later_one():
    results = season(90)
    reversed_later = np.where(results.deals[:, None] >= 50, -results.places, results.places)
    deals, before = all_forecasts(results)
    _, changed = all_forecasts(replace(results, places=reversed_later))
    assert (before[:, deals <= 50] == changed[:, deals <= 50]).all()
    assert (before[:, deals > 50] != changed[:, deals > 50]).any(axis=1).all()
    assert before[:, 0] == approx(0.5)


def test_a_fitted_curve_finds_the_true_chances_and_the_judge_ranks_it_first():
    results = season(1500)
    history = follow(results, [Contrary(3), Dynamo(3), Oracle(3)])
    oracle = history.tracks[2]
    chances = forecasts(oracle, history.pairs.score, results.deals)
    assert chances[-3:] == approx([elo.expected(7 * gap, 0) for gap in oracle.gaps[-3:]], abs=0.02)
    best, second, worst = judge(history)
    assert (best.system, second.system, worst.system) == ("oracle", "dynamo", "contrary")
    assert (best.behind_best, worst.behind_best) == (False, True)
    assert best.low < best.log_loss < best.high < 0.693 < worst.low
    assert worst.gini == approx(-best.gini, abs=0.03)
    assert best.calibration_error < 0.03 < 0.4 < worst.calibration_error


def test_systems_that_forget_follow_a_jump():
    found = jump(trials=1)
    days = {title: row[0] for title, row in found.items()}
    assert max(days["Elo"], days["Form-sensitive"]) < days["Croco"] < days["Win ratio"]
    assert found["Dynamo"][2] < found["Win ratio"][2]
