from math import inf, nan

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import handicaps
from cardsim import RunningHandicap, UsageError
from cardsim.ratings import elo

UNTUNED = {"step": 40, "window": 10, "tolerance": 40}


def after(scores, *ratings, **constants):
    series = RunningHandicap(*ratings or (1300, 900), **UNTUNED | constants)
    for score in scores:
        series.record(score)
    return series


def test_it_starts_from_the_ratings():
    assert elo.gap_for(2) == pytest.approx(120.4, abs=0.05)
    assert after([]).points == pytest.approx(279.6, abs=0.05)
    assert after([], ratio=4).points == pytest.approx(400 - 240.8, abs=0.05)
    assert after([]).predicted == pytest.approx((1160.2, 1039.8), abs=0.05)
    assert elo.expected(*after([]).predicted) == pytest.approx(2 / 3)
    assert (after([], 1000, 900).points, after([], 1000, 900).predicted) == (0, (1000, 900))


def test_each_game_moves_the_handicap():
    assert after([1]).points - after([]).points == pytest.approx(40 / 3)
    assert after([0]).points - after([]).points == pytest.approx(-80 / 3)


def test_ratings_are_frozen_until_it_settles():
    assert after([1, 1, 0] * 3).phase == "frozen"
    assert after([1, 1, 0] * 3 + [1]).phase == "lead-in"
    streak = after([1] * 30 + [0] * 2)
    assert (streak.phase, streak.stronger, streak.weaker) == ("frozen", 1300, 900)
    streak.record(0)  # seven wins in ten games move it by 13
    assert (streak.phase, streak.stronger, streak.weaker) == ("lead-in", 1300, 900)
    assert after([1] * 9 + [0], ratio=4).phase == "frozen"  # by exactly 40


def test_the_lead_in_and_then_full_updates():
    series = after([1, 1, 0] * 3 + [1])
    for game in range(1, 13):
        assert series.phase == ("lead-in" if game <= 10 else "rated")
        before = series.stronger
        series.record(1)
        assert series.stronger - before == pytest.approx(6.67 * min(game, 10) / 10, abs=0.005)
    before = series.stronger
    series.record(0)
    assert series.stronger - before == pytest.approx(-13.33, abs=0.005)
    series.record(1)
    series.record(1)
    assert series.stronger == pytest.approx(before)


def test_the_top_division_is_plain_elo():
    series = after([0], ratio=inf, k=40)
    assert (series.points, series.phase) == (0, "rated")
    assert series.weaker == pytest.approx(900 + 36.36, abs=0.005)


def test_what_the_setting_cannot_cancel_is_still_predicted():
    assert after([], most=100).predicted == (1250, 950)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from([0, 0.5, 1]), max_size=80), st.floats(0, 900), st.floats(0, 500))
def test_points_are_conserved_and_the_handicap_stays_in_bounds(scores, gap, most):
    series = after(scores, 900 + gap, 900, most=most)
    assert series.stronger + series.weaker == pytest.approx(1800 + gap)
    assert 0 <= series.points <= most


def test_the_defaults_are_the_tuned_ones():
    assert handicaps.step_error(400) < min(handicaps.step_error(400, step=step) for step in (10, 40))
    (frozen, error), (_, untuned_error) = handicaps.settling(1000), handicaps.settling(1000, **UNTUNED)
    assert frozen < handicaps.LONGEST_FREEZE and error < untuned_error


@pytest.mark.parametrize(
    "wrong",
    [
        lambda: RunningHandicap(900, 1300),
        lambda: RunningHandicap(nan, 900),
        lambda: RunningHandicap(1300, 900, ratio=0.5),
        lambda: RunningHandicap(1300, 900, step=0),
        lambda: RunningHandicap(1300, 900).record(2),
    ],
)
def test_nonsense_is_refused(wrong):
    with pytest.raises(UsageError):
        wrong()
