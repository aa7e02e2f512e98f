"""The intervals hold the truth about as often as they claim."""

from functools import reduce
from operator import add

import numpy as np
import pytest
from scipy import stats
from support.batches import terms

from cardsim.measures import wins
from cardsim.measures.conventions import BLOG, DEFAULT
from cardsim.measures.definitions import skill
from cardsim.measures.definitions.fairness import fairness_interval
from cardsim.measures.intervals import GROUPS, Mean, Value


def mean_of(totals, counts=None):
    return Mean.of(np.arange(len(totals)), totals, counts)


def order(won, seats):
    return skill.order(mean_of(won), terms(seats)).value()


def coverage(make, truth, trials=400):
    rng = np.random.default_rng(1)
    return np.mean([value.low <= truth <= value.high for value in (make(rng) for _ in range(trials))])


# With 400 trials, a true 95% falls outside these bounds about once in 200 times.
NOMINAL = pytest.approx(0.95, abs=0.031)


@pytest.mark.parametrize("games", [10, 100, 2500])
def test_a_mean(games):
    assert coverage(lambda rng: mean_of(rng.beta(2, 3, games)).estimate(""), 0.4) == NOMINAL


def test_a_mean_over_decisions_resamples_whole_games():
    def pooled(rng):
        decisions = rng.integers(10, 50, 100)
        return mean_of(decisions * rng.random(100), decisions).estimate("")

    assert coverage(pooled, 0.5) == NOMINAL


def test_order():
    assert coverage(lambda rng: order(1.0 * (rng.random(300) < 0.55), 4), 0.4) == NOMINAL


def test_skill_gain_allows_for_noise_in_both_experiments():
    def gain(rng):
        skilled, random = rng.choice([1, 2, 3], 200, p=[0.6, 0.3, 0.1]), rng.integers(1, 4, 200)
        return skill.skill_gain(mean_of(skilled), mean_of(random), terms(3)).value()

    assert coverage(gain, 0.5) == NOMINAL


@pytest.mark.parametrize("convention", [DEFAULT, BLOG], ids=lambda convention: convention.name)
@pytest.mark.parametrize(("shares", "truth"), [([0.25] * 4, 1), ([0.2, 0.3, 0.25, 0.25], 0.8)])
def test_fairness_even_of_a_fair_game(convention, shares, truth):
    def measured(rng):
        firsts = np.zeros((4, 4), np.int64)
        firsts[:, 0] = rng.multinomial(1000, shares)
        judged = 4 if convention.every_seat else 1
        found = wins.SeatWins(1000, firsts).shares(split=convention.split_wins, among=judged)[:judged]
        return Value(None, *fairness_interval(found, 4))

    assert coverage(measured, truth, 2000) >= 0.935


def test_split_wins_narrow_the_interval_as_their_variance_does():
    firsts = np.zeros((4, 4), np.int64)
    firsts[:, 2] = 75_000
    share = wins.SeatWins(100_000, firsts).shares(split=True, among=1)[0]
    error = np.std([1 / 3, 1 / 3, 1 / 3, 0]) / np.sqrt(100_000)
    assert share.high - share.low == pytest.approx(2 * 1.96 * error, rel=0.01)


def test_the_bootstrap_agrees_with_scipy():
    values = np.random.default_rng(2).exponential(size=900)
    theirs = stats.bootstrap((values,), np.mean, method="percentile", random_state=3).confidence_interval
    ours = mean_of(values).estimate("")
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=0.006)


def test_a_clean_sweep_is_not_certainty():
    found = order(np.ones(10), 2)
    assert found.low < 0.5 < found.value == found.high == 1


def test_nor_are_a_few_ties():
    found = order(np.full(3, 0.5), 2)
    assert found.low < found.value == 0 < found.high


def test_one_game_gives_no_interval():
    assert mean_of(np.array([0.25])).estimate("") == Value(0.25)


def test_a_long_run_stays_small_and_adds_up_exactly_in_any_order():
    deals, values = np.arange(200_000), np.random.default_rng(4).random(200_000)
    whole = Mean.of(deals, values)
    parts = [
        Mean.of(deals[start : start + 777], values[start : start + 777]) for start in range(0, 200_000, 777)
    ]
    assert len(whole.totals) == GROUPS
    assert np.array_equal(reduce(add, parts[::-1]).totals, whole.totals)
