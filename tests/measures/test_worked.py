"""Each measure against numbers worked out on paper."""

import numpy as np
import pytest
from pytest import approx
from support.batches import OF_RECORDS, Decision, Played, batch, estimated, forced, games_of, measured

from cardsim.errors import Cause
from cardsim.measures import leads, wins
from cardsim.measures.conventions import BLOG, DEFAULT
from cardsim.measures.definitions.skill import player_rank
from cardsim.measures.definitions.spread import rank_gaps

both = pytest.mark.parametrize("convention", [DEFAULT, BLOG], ids=lambda convention: convention.name)


def example():
    """Three seats. Seat 0 wins and seat 1 makes every decision."""
    decisions = []
    for count, gap, estimate in zip(
        (3, 2, 3, 2, 1, 1), (0.3, 0.1, 0.2, 0.15, 0, 0), (0.7, 0.5, 0.55, 0.85, 0.9, 1), strict=True
    ):
        best = (10, (round(30 - 20 * estimate), 20, 25))
        worst = (10, (30, round(20 + 20 * gap), 25))
        decisions.append(Decision(1, count, count - 1, [worst] * (count - 1) + [best]))
    return batch([Played((1, 2, 3), decisions)])


def drama_and_security(games, convention):
    return [measured(name, games, convention) for name in ("drama", "security")]


def seat_zero_wins(won, of, seats):
    order = list(range(1, seats + 1))
    return batch([Played(order)] * won + [Played(order[::-1])] * (of - won))


def test_convergence():
    assert measured("convergence", example()) == 0.7


def test_spread():
    assert measured("spread", example()) == 0.125


@both
def test_drama_and_security(convention):
    assert drama_and_security(example(), convention) == [approx(0.3903, abs=5e-5), 0.5]


def test_trend():
    curves = leads.Trend.of(leads.Leads.of(example())).curves()
    assert np.interp(0.25, np.linspace(0, 1, 100), curves[:, 0]) == approx(0.525)
    assert curves[0, 0] == approx(0.7)
    assert curves[-1].tolist() == [1, 0.5, 0]


def test_fairness():
    assert measured("fairness", seat_zero_wins(4, 10, 3), BLOG) == 0.9
    assert measured("fairness", seat_zero_wins(17, 100, 4), BLOG) == 0.68


def test_default_fairness_is_that_of_the_worst_seat():
    games = batch([Played((1, 2, 3))] * 4 + [Played((2, 1, 3))] * 5 + [Played((3, 2, 1))])
    assert measured("fairness", games, DEFAULT) == 0.3


@both
def test_order(convention):
    assert measured("order", seat_zero_wins(6, 10, 3), convention) == 0.4
    assert measured("order", seat_zero_wins(0, 10, 3), convention) == -0.5


def test_thresholds():
    assert [leads.threshold(seats) for seats in (2, 3, 4)] == approx([0.5, 0.75, 5 / 6])


def test_five_wins_and_five_losses_read_one_half():
    even = leads.Leads.of(batch([Played((1, 2), [forced(5 * 1 + 5 * 2, 5 * 2 + 5 * 1)])]))
    assert leads.Trend.of(even).curves()[0].tolist() == [0.5, 0.5]
    assert wins.scaled_rank(even.histories(1)[0].mean_ranks[0], 2).tolist() == [0.5, 0.5]
    assert wins.scaled_rank(player_rank(games_of(seat_zero_wins(5, 10, 2))).value, 2) == 0.5


@pytest.mark.parametrize("ranks", [(1, 2, 2, 2), (1, 1, 1, 4)])
def test_ties_lift_the_starting_level(ranks):
    games = batch([Played(np.roll(ranks, seat), seat=0) for seat in range(4)])
    assert wins.scaled_rank(player_rank(games_of(games)).value, 4) == approx(0.75)


@pytest.mark.parametrize("seats", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("rollouts", [10, 6, 1000])
def test_a_point_on_the_threshold(seats, rollouts):
    level = forced(*[rollouts * 3 // 2] * seats, rollouts=rollouts)
    games = batch([Played(range(1, seats + 1), [level])])
    assert drama_and_security(games, DEFAULT) == [0, 0]
    assert drama_and_security(games, BLOG) == [0, 0 if seats == 4 else 1]


def test_which_winners_are_followed():
    games = batch([Played((3, 1, 1), [forced(30, 10, 20)])])
    assert drama_and_security(games, BLOG) == [0, 1]
    assert drama_and_security(games, DEFAULT) == [0.25, 0.5]


def test_the_higher_of_tied_seats_takes_the_better_place():
    games = batch([Played((3, 1, 1), [forced(30, 10, 20)])])
    assert leads.Trend.of(leads.Leads.of(games)).curves()[0].tolist() == [0.5, 1, 0]


def test_random_play_with_one_loser_scores_two_thirds_only_with_whole_wins():
    games = batch([Played(np.roll((1, 1, 1, 4), seat)) for seat in range(4)])
    assert measured("order", games, BLOG) == approx(2 / 3, abs=1e-6)
    assert measured("order", games, DEFAULT) == 0
    assert measured("fairness", games, DEFAULT) == 1


def test_skill_gain_is_not_capped_by_shared_wins():
    random = batch([Played(np.roll((1, 1, 1, 4), seat)) for seat in range(4)])
    never_loses = batch([Played((1, 1, 1, 4))] * 8)
    assert measured("order", never_loses, DEFAULT) == approx(1 / 9, abs=1e-6)
    perfect = estimated("skill_gain", never_loses, random=random).value()
    assert perfect.low < perfect.value == 1
    loses_once = batch([Played((1, 1, 1, 4))] * 7 + [Played((4, 1, 1, 1))])
    assert measured("skill_gain", loses_once, random=random) == 0.5


def test_failed_rollouts_are_last_places_to_spread_if_their_number_is_known():
    lost = (0, (0, 0))
    decisions = [
        Decision(0, 3, 1, [lost, (4, (5, 7)), (10, (20, 10))]),
        Decision(0, 2, 0, [lost, lost]),
    ]
    games = batch([Played((1, 2), decisions)])
    gaps = rank_gaps(games_of(games))
    assert (gaps.value, gaps.count) == (0.75, 1)
    # Of ten rollouts, the second option's four gave 5 and its other six give 2 each.
    games.games.failed_rollouts[0] = 36
    assert rank_gaps(games_of(games, budget=lambda options: 10)).value == approx(2 - 1.7)
    assert leads.Leads.of(games).lengths.tolist() == [1]


def test_nothing_is_made_of_games_that_did_not_finish():
    games = batch([Played((1, 2), [forced(10, 20)] * 3, cause) for cause in (Cause.NO_CARD, Cause.DECISIONS)])
    defined = {name: value for name in OF_RECORDS if (value := measured(name, games)) is not None}
    assert defined == {"completion": 0, "drawishness": 0, "timeouts": 1}


def test_a_long_history_is_thinned_but_keeps_its_result():
    (history,) = leads.Leads.of(batch([Played((2, 1), [forced(15, 15)] * 1001)])).histories(1)
    assert len(history.x) <= 201
    assert (history.x[0], history.x[-1], history.mean_ranks[-1].tolist()) == (0, 1, [2, 1])
