"""Fishing games, against their rules restated in Python."""

from collections import Counter
from itertools import combinations

import pytest
from games.onlooker import ACE_LOW, NUMBERS, SUITS, cards_in, number_after, played, rank, sole_best, suit


@pytest.mark.parametrize("seats", [2, 6])
def test_stealing_bundles_takes_from_the_pool_and_from_rivals_at_once(seats):
    for turns, scores in played("stealing-bundles", 3, seats):
        pool, bundles = turns[0].before.pile("POOL"), [[] for _ in range(seats)]
        assert len(turns) == 48
        for turn in turns:
            won = [card for card in pool if rank(card) == rank(turn.card)]
            for seat, bundle in enumerate(bundles):
                if seat != turn.seat and bundle and rank(bundle[-1]) == rank(turn.card):
                    won, bundles[seat] = won + bundle, []
            (bundles[turn.seat] if won else pool).extend([*won, turn.card])
            pool = [card for card in pool if card not in won]
        assert scores == list(map(len, bundles))


def value(card):
    return "A234567JQK".index(rank(card)) + 1


def prime(cards):
    points = {"7": 21, "6": 18, "A": 16, "5": 15, "4": 14, "3": 13, "2": 12}
    best = [max((points.get(rank(c), 10) for c in cards if suit(c) == sign), default=0) for sign in SUITS]
    return sum(best) if all(best) else 0


@pytest.mark.parametrize("seats", [2, 3])
def test_scopa_prefers_a_single_card_and_scores_sweeps_and_primes(seats):
    for turns, scores in played("scopa", 20, seats):
        table, piles, points = set(turns[0].before.pile("TABLE")), [[] for _ in range(seats)], [0] * seats
        remaining = iter(turns)
        for count, turn in enumerate(remaining, start=1):
            groups = [set(group) for size in range(1, 8) for group in combinations(table, size)]
            groups = [group for group in groups if sum(map(value, group)) == value(turn.card)]
            groups = [group for group in groups if len(group) == 1] or groups
            if not groups:
                table.add(turn.card)
                continue
            capture = next(remaining)
            assert sorted(sorted(cards_in(option)) for option in capture.options) == sorted(
                map(sorted, groups)
            )
            table -= set(cards_in(capture.chosen))
            last = piles[turn.seat]
            last += [turn.card, *cards_in(capture.chosen)]
            points[turn.seat] += not table and count < 36
        last += table
        for measure in len, prime, lambda pile: "".join(pile).count("♦"), lambda pile: "7♦" in pile:
            if (seat := sole_best(list(map(measure, piles)))) is not None:
                points[seat] += 1
        assert scores == points


def test_go_fish_hands_over_every_card_and_repeats_the_turn_after_a_catch():
    ranks = dict(zip(["ACE", *NUMBERS[1:], "JACK", "QUEEN", "KING"], ACE_LOW, strict=True))
    lucky_draws = 0
    for turns, scores in played("go-fish", 6, 3):
        seat = 0
        for turn in turns:
            asked, wanted = number_after("ASK", turn.chosen), ranks[turn.after.word("WANTED")]
            assert turn.seat == seat != asked
            assert len(turn.options) == 2 * len(set(map(rank, turn.hand)))
            before, after = ({*s.hand(seat), *s.pile("BOOKS", seat)} for s in (turn.before, turn.after))
            given = {card for card in turn.before.hand(asked) if rank(card) == wanted}
            assert after - before == given if given else len(after - before) == 1
            assert 4 not in Counter(map(rank, turn.after.hand(seat))).values()
            if wanted not in map(rank, after - before):
                seat = (seat + 1) % 3
            elif not given:
                lucky_draws += 1
        assert scores == [len(set(map(rank, turns[-1].after.pile("BOOKS", seat)))) for seat in range(3)]
    assert lucky_draws
