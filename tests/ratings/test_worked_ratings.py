"""Each formula against numbers worked out by hand."""

import numpy as np
import pytest
from openskill.models import PlackettLuce
from pytest import approx

from cardsim.ratings import daily, elo, judge, systems
from cardsim.ratings.history import follow
from cardsim.ratings.results import Results

TIMES = [daily.solve_time(40, wins) for wins in (20, 12, 10, 8, 5)]


def after(system, entrants, places, **columns):
    names = "ABCDEFGH"[: len(system.ratings)]
    follow(Results.of(names, entrants, places, **columns), [system])
    return system.ratings


def started(kind, ratings, **settings):
    system = kind(len(ratings), **settings)
    system.ratings = list(ratings)
    return system


def test_elo_between_two():
    assert elo.expected(1300, 900) == approx(0.9091, abs=5e-5)
    assert elo.change(900, 1300, 1, k=40) == approx(36.36, abs=0.005)
    upset = after(started(systems.Elo, [1300, 900], k=40), [[0, 1]], [[2, 1]])
    assert upset == approx([1300 - 36.36, 900 + 36.36], abs=0.005)
    assert (elo.expected(1e9, 0), elo.expected(0, 1e9)) == (1, 0)


def test_elo_among_three_uses_the_ratings_from_before_the_game():
    ratings = after(started(systems.Elo, [1600, 1500, 1400]), [[0, 1, 2]], [[3, 1, 2]])
    assert ratings == approx([1600 - 22.4, 1500 + 16.0, 1400 + 6.4], abs=0.05)


def test_elo_at_a_target_of_two_to_one():
    gap = elo.gap_for(2)
    assert gap == approx(120.4, abs=0.05)
    assert [elo.change(gap, 0, score, k=20) for score in (1, 0)] == approx([6.67, -13.33], abs=0.005)


def test_dynamo_has_a_k_for_each_player():
    assert [elo.dynamo_k(games) for games in (0, 20, 60, 500)] == [40, 30, 10, 10]
    system = started(systems.Dynamo, [1300, 900])
    system.games = [0, 20]
    assert after(system, [[0, 1]], [[2, 1]]) == approx([1300 - 36.36, 900 + 27.27], abs=0.005)
    assert system.games == [1, 21]


def test_win_ratios():
    places = [[1, 2]] * 3 + [[2, 1]] * 7
    assert after(systems.WinRatio(3), [[0, 1]] * 10, places) == approx([0.3, 0.7, 0])
    assert after(systems.WinRatio(3), [[0, 1, 2]], [[1, 1, 3]]) == [0.5, 0.5, 0]
    assert systems.weighted_win_ratio(0.3, 1000, 1300) == approx(0.39)
    # One win over a newcomer, which lifts the winner to 1520.
    assert after(systems.WeightedWinRatio(2), [[0, 1]], [[1, 2]]) == approx([1500 / 1520, 0])


def test_solve_times():
    assert (min(TIMES), np.median(TIMES), TIMES[1]) == approx((2.0, 3.905, 3.28), abs=5e-4)


def test_croco():
    form = daily.croco_performances(TIMES)
    assert form[:3] == approx([3000, 1882.9, 1500], abs=0.05)
    system = started(systems.Croco, [1500])
    system.perform(0, form[1])
    assert system.ratings == approx([1506.4], abs=0.05)
    assert daily.croco_performances([2, 2, 5]) == approx([3000, 3000, 375])
    assert daily.croco_performances([0.1] * 3) == [1500] * 3


def worked_days(days):
    """Five entrants at one table, who win 20, 12, 10, 8 and 5 of 55 games each day."""
    winners = np.tile(np.repeat(range(5), [20, 12, 10, 8, 5]), len(days))
    entrants = np.tile(range(5), (len(winners), 1))
    return {"entrants": entrants, "places": (entrants != winners[:, None]) + 1, "days": np.repeat(days, 55)}


def test_croco_from_games():
    # Performances depend on ratios of times, so 55 games give those of 40.
    assert after(started(systems.Croco, [1500] * 5), **worked_days([0]))[1] == approx(1506.4, abs=0.05)
    assert after(systems.Croco(2), [[0, 1]], [[1, 2]]) == [0, 0]


def test_puzzle_duel_moves_at_the_end_of_a_week():
    assert daily.duel_performances(TIMES)[1:3] == approx([2125.8, 2000], abs=0.05)
    week = after(started(systems.PuzzleDuel, [1900] * 5), **worked_days(range(7)))
    assert week[1] == approx(1935.8, abs=0.05)
    assert week[4] < 1900
    assert after(started(systems.PuzzleDuel, [1900] * 5), **worked_days(range(6))) == [1900] * 5
    # The second day falls in a later week, which is not over.
    gapped = after(started(systems.PuzzleDuel, [1900] * 5), **worked_days([3, 17]))
    assert gapped[1] == approx(1900 + (225.8 / 7) ** 0.66, abs=0.05)


def test_form_sensitive_steps():
    assert [300 * daily.Form(drift, 200).gain for drift in (20, 180)] == approx([5.7, 61.7], abs=0.05)
    system = systems.FormSensitive(1)
    system.perform(0, 2000)
    assert system.ratings == [500]
    assert daily.Form(20, 200).after(-300) == daily.Form(approx(4), approx(205))


@pytest.mark.parametrize(
    ("kind", "days", "noise"), [(systems.Croco, 138, 28), (systems.FormSensitive, 8, 30)]
)
def test_a_newcomer_under_daily_noise(kind, days, noise):
    system, path = kind(100), []
    for day in np.random.default_rng(1).normal(2000, 300, (900, 100)).tolist():
        for entrant, performance in enumerate(day):
            system.perform(entrant, performance)
        path.append(list(system.ratings))
    assert np.median((np.array(path) >= 1800).argmax(axis=0) + 1) == approx(days, rel=0.03, abs=1)
    assert np.std(path[500:]) == approx(noise, abs=2)


def test_openskill_is_its_library():
    model = PlackettLuce()
    players = [model.rating() for _ in range(4)]
    for ranks in [2, 1], [1, 1], [1, 2]:
        one, other = model.rate([players[:2], players[2:]], ranks=ranks)
        players = one + other
    system = systems.OpenSkill(4)
    places = [[2, 2, 1, 1], [1, 1, 1, 1], [1, 1, 2, 2]]
    ratings = after(system, [range(4)] * 3, places, sides=[[0, 0, 1, 1]] * 3)
    assert ratings == approx([player.mu for player in players])
    assert system.chance(0, 2) == approx(model.predict_win([players[:1], players[2:3]])[0])


def test_the_judges_measures():
    chances, scores = np.array([0.8, 0.7, 0.6, 0.3]), np.array([1.0, 0, 1, 0])
    assert judge.log_loss(chances, scores) == approx(0.5737, abs=5e-5)
    assert judge.auc(chances, scores) == 0.75
    assert judge.gini(0.75) == 0.5
    assert judge.calibration_error(chances, scores, bins=2) == approx(0.10)
    coin = np.full(4, 0.5)
    assert (judge.log_loss(coin, scores), judge.auc(coin, scores)) == approx((0.693, 0.5), abs=5e-4)
    assert judge.auc(np.r_[chances, 0.99], np.r_[scores, 0.5]) == 0.75
    assert np.isfinite(judge.log_loss(1 - scores, scores))
