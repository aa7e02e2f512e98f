"""The headline rating, against another library, exact intervals and simulated entrants."""

import choix
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import beta

from benchmarks.ratings import FIELDS, Field, coverage, simulated
from cardsim.ratings import elo
from cardsim.ratings.bradley_terry import fit, strengths
from cardsim.ratings.results import Results


def duel(wins, losses, draws=0):
    return Results.of(
        "AB", [[0, 1]] * (wins + losses + draws), [[1, 2]] * wins + [[2, 1]] * losses + [[1, 1]] * draws
    )


def test_strengths_are_those_of_choix():
    wins = np.random.default_rng(1).integers(1, 40, (6, 6)) * (1 - np.eye(6))
    assert strengths(wins[None], np.zeros(6))[0] == approx(choix.ilsr_pairwise_dense(wins), abs=1e-6)


def test_pairs_estimate_what_plackett_luce_does():
    field = Field("", (-200, -50, 0, 100, 150), 4, 500)
    results = simulated(field, np.random.default_rng(1))
    orders = np.take_along_axis(results.entrants, np.argsort(results.places), axis=1).tolist()
    ratings = fit(results).ratings
    assert ratings == approx(1500 + elo.POINTS * choix.ilsr_rankings(5, orders), abs=5)
    assert ratings == approx(1500 + np.array(field.truth), abs=15)


@pytest.mark.parametrize(("wins", "losses"), [(30, 10), (3, 9), (4997, 3)])
def test_two_players_get_the_jeffreys_interval(wins, losses):
    gap, low, high = fit(duel(wins, losses)).gaps(0)[:, 1]
    assert gap == approx(elo.gap_for((wins + 0.5) / (losses + 0.5)), abs=0.05)
    tails = beta(wins + 0.5, losses + 0.5).cdf([elo.expected(low, 0), elo.expected(high, 0)])
    assert tails == approx([0.025, 0.975], abs=0.012)


def test_a_draw_is_half_a_win():
    assert fit(duel(6, 2, 4)).ratings == approx(fit(duel(8, 4)).ratings)


def test_the_unbeaten_stay_finite_and_uncertain():
    found = fit(duel(50, 0))
    gap, low, high = found.gaps(0)[:, 1]
    assert gap == approx(elo.gap_for(101), abs=0.05)
    assert low == approx(elo.gap_for(1 / beta(0.5, 50.5).ppf(0.975) - 1), abs=25)
    assert gap + 200 < high < 2000
    assert not found.is_bounded


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.integers(0, 10**6) | st.just(0), min_size=5, max_size=5), min_size=5, max_size=5))
def test_any_wins_are_explained(counts):
    wins = (np.array(counts) + 0.002) * (1 - np.eye(5))
    found = strengths(wins[None], np.zeros(5))[0]
    expected = (wins + wins.T) / (1 + np.exp(found - found[:, None]))
    assert expected.sum(axis=1) == approx(wins.sum(axis=1), rel=1e-5)


def test_partners_copies_and_forfeits_are_not_compared():
    partners = Results.of("ABCD", [[0, 1, 2, 3]], [[1, 2, 1, 2]], sides=[[0, 1, 0, 1]])
    assert partners.meetings()[0].tolist() == [[0, 1, 0, 1], [1, 0, 1, 0]] * 2
    assert partners.totals()[1].tolist() == [1, 0, 1, 0]
    copies = Results.of("AB", [[0, 0, 1]], [[1, 1, 1]])
    assert copies.meetings()[0].tolist() == [[0, 2], [2, 0]]
    assert np.array(copies.totals()) == approx(np.array([[1, 1], [2 / 3, 1 / 3]]))
    forfeit = Results.of("ABC", [[0, 1, 2]], [[0, 0, 1]], forfeits=[True])
    assert forfeit.meetings()[1].tolist() == [[0, 0, 1], [0, 0, 1], [0, 0, 0]]


def test_intervals_cover_the_truth_only_when_whole_deals_are_resampled():
    # Over 80 trials a share of 95% has a standard error of about 0.018.
    field = next(field for field in FIELDS if field.knack == 0.5)
    assert 0.90 < coverage(field, 80) < 0.995
    assert coverage(field, 40, by_game=True) < 0.88
