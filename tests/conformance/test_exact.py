"""Small games whose results are known exactly."""

from fractions import Fraction as F
from itertools import combinations, permutations
from math import sqrt

import numpy as np
import pytest
from support.agreement import play
from support.enumeration import draws_for, exact_results
from support.games import FERRY_SHARES
from support.paths import EXACT

from cardsim.loading import read_rules

FERRY_SCORES = [F(121, 105), F(239, 84), F(1801, 420)]


def ferry(limit):
    return read_rules(EXACT / "Ferry3.rcy", settings={"LIMIT": limit})


def ferry_deals():
    """The 1,680 ways to share nine cards among three hands, in which the order does not matter."""
    for first in combinations(range(9), 3):
        rest = set(range(9)) - set(first)
        for second in combinations(rest, 3):
            yield draws_for([*first, *second, *rest - set(second)])


def exact_wins(results, best):
    seats = range(len(next(iter(results))[0]))
    return [
        sum(
            p / scores.count(best(scores))
            for (scores, _), p in results.items()
            if scores[seat] == best(scores)
        )
        for seat in seats
    ]


def wins(games):
    first = games.ranks == 1
    return first / first.sum(axis=1, keepdims=True)


def assert_close(samples, exact):
    errors = np.abs(samples.mean(axis=0) - np.array(exact, float))
    assert np.all(errors <= 4.5 * samples.std(axis=0) / sqrt(len(samples))), errors


@pytest.mark.parametrize("limit", FERRY_SHARES)
def test_ferry_by_enumeration(limit):
    rules = ferry(limit)
    results = exact_results(rules, list(ferry_deals()), lambda card: rules.cards[card].attributes["SIZE"])
    assert exact_wins(results, min) == FERRY_SHARES[limit]
    assert {decisions for _, decisions in results} == {9}
    if limit == 5:
        assert [
            sum(p * scores[seat] for (scores, _), p in results.items()) for seat in range(3)
        ] == FERRY_SCORES


@pytest.mark.parametrize("limit", FERRY_SHARES)
def test_ferry_by_simulation(limit):
    games = play(ferry(limit), "native", ["random"], range(1_000_000)).games
    assert_close(wins(games), FERRY_SHARES[limit])
    assert set(games.decisions.tolist()) == {9}
    if limit == 5:
        assert_close(games.scores, FERRY_SCORES)


def test_lighthouse_by_enumeration():
    # Only the top four cards can come into play.
    deals = [draws_for([*set(range(7)) - set(top), *top]) for top in permutations(range(7), 4)]
    assert exact_wins(exact_results(read_rules(EXACT / "Lighthouse2.rcy"), deals), max) == [F(1, 2)] * 2


@pytest.mark.parametrize(
    ("game", "player", "games", "share"),
    [
        ("Lighthouse2", "random", 200_000, 1 / 2),
        ("Lighthouse2", "mc:rollouts=10", 200_000, 0.7111),
        ("Lighthouse2", "mc:rollouts=20", 200_000, 0.7211),
        ("Lighthouse2", "mc:rollouts=100", 60_000, 0.7307),  # a player that peeked would reach 3/4
        ("Magpie2", "random", 20_000, 1 / 5),
        ("Magpie2", "mc:memory=none", 20_000, 1 / 4),
        ("MagpieDark2", "mc", 20_000, 1 / 5),  # and here it would always win
    ],
)
def test_win_share_of_the_first_seat(game, player, games, share):
    # The players go round, so in even games the first one has seat 0.
    played = play(read_rules(EXACT / f"{game}.rcy"), "native", [player, "random"], range(0, 2 * games, 2))
    assert_close(wins(played.games)[:, 0], share)
