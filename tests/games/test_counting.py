"""Games of totals, against their rules restated in Python."""

from collections import Counter
from itertools import combinations, takewhile

import pytest
from games.onlooker import NUMBERS, avoiding, cards_in, low, pips, played, rank, suit


def test_ninety_eight_keeps_the_total():
    for turns, scores in played("ninety-eight", 20):
        total = 0
        for turn in turns:
            assert total <= 98
            change = {"10": -10, "J": 0, "Q": 0, "K": 98 - total}
            total += change.get(rank(turn.card), low(turn.card))
        assert total > 98
        assert scores == [-(seat == turns[-1].seat) for seat in range(4)]


def test_ninety_eight_refills_its_stock():
    games = [turns for turns, _ in played("ninety-eight", 6, 8, script=avoiding("K", 1))]
    assert max(map(len, games)) > 52 - 8 * 4
    assert all(len(turn.options) == 4 for turns in games for turn in turns)


def test_pairs_charges_the_paired_card_or_the_lowest_in_play():
    def values(sight, pile, seat):
        return [NUMBERS.index(card) + 1 for card in sight.pile(pile, seat)]

    for turns, scores in played("pairs", 5, 2, script=avoiding("FOLD", 0.6)):
        points, new_round = [0, 0], True
        for turn in turns:
            rows = [values(turn.before, "ROW", seat) for seat in (0, 1)]
            assert max(points) < 31
            assert len(turn.before.pile("STOCK")) > 5
            assert not new_round or rows[turn.seat] == [min(rows[0] + rows[1])]
            cost = sum(values(turn.after, "PENALTY", turn.seat)) - points[turn.seat]
            if "FOLD" in turn.chosen:
                assert cost == min(rows[0] + rows[1])
            elif cost:
                assert cost in rows[turn.seat]
            else:
                assert len(set(values(turn.after, "ROW", turn.seat))) == len(rows[turn.seat]) + 1
            points[turn.seat] += cost
            new_round = cost > 0
        assert scores == points
        assert max(points) >= 31


def is_run(cards):
    return sorted(map(low, cards)) == list(range(first := min(map(low, cards)), first + len(cards)))


def show(cards, starter, *, crib=False):
    groups = [group for size in range(2, 6) for group in combinations([*cards, starter], size)]
    runs = [len(group) for group in groups if len(group) >= 3 and is_run(group)]
    flush = 0
    if len(set(map(suit, cards))) == 1:
        flush = 5 if suit(starter) == suit(cards[0]) else 0 if crib else 4
    return (
        2 * sum(sum(map(pips, group)) == 15 for group in groups)
        + 2 * sum(len(group) == 2 and rank(group[0]) == rank(group[1]) for group in groups)
        + sum(length for length in runs if length == max(runs))
        + ("J" + suit(starter) in cards)
        + flush
    )


def pegged(series):
    alike = len(list(takewhile(lambda card: rank(card) == rank(series[-1]), reversed(series))))
    run = max((size for size in range(3, len(series) + 1) if is_run(series[-size:])), default=0)
    return 2 * (sum(map(pips, series)) in (15, 31)) + [0, 2, 6, 12][alike - 1] + run


def keeping_a_suit(state, rng):
    """Lays away from its shortest suit, so that flushes come up."""
    suits = ["".join(map(suit, cards_in(str(option)))) for option in state.options]
    return suits.index(Counter(suits).most_common()[-1][0])


def test_the_cribbage_referee_knows_the_best_hand():
    assert show(["5♣", "5♦", "5♥", "J♠"], "5♠") == 29


@pytest.mark.parametrize("seats", [2, 3])
def test_cribbage_scores_the_play_and_the_show(seats):
    for turns, scores in played("cribbage", 40, seats, script=keeping_a_suit, DEALS=1):
        plays, end = [turn for turn in turns if "LAID_AWAY" not in turn.chosen], turns[-1].after
        (starter,), crib, hands = end.pile("STARTER"), end.pile("CRIB", seats - 1), plays[0].before.hands
        points = [show(hand, starter) for hand in hands]
        points[-1] += show(crib, starter, crib=True) + 2 * (rank(starter) == "J")
        assert len(crib) == 4
        series, seat = [], 0
        for turn in filter(lambda turn: turn.offered, plays):
            room = 31 - sum(map(pips, series))
            while all(pips(card) > room for card in hands[seat]):
                seat = (seat + 1) % seats
            assert (turn.seat, turn.offered) == (seat, {card for card in hands[seat] if pips(card) <= room})
            hands[seat].remove(turn.card)
            series.append(turn.card)
            room -= pips(turn.card)
            points[seat] += pegged(series)
            if all(pips(card) > room for hand in hands for card in hand):
                points[seat] += room > 0
                series = []
            seat = (seat + 1) % seats
        assert scores == points


def total(cards):
    hard = sum(map(pips, cards))
    return hard + 10 if hard <= 11 and "A" in map(rank, cards) else hard


def test_blackjack_counts_soft_aces_and_pays_three_to_two():
    results = set()
    for turns, scores in played("blackjack", 150, 4):
        end = turns[-1].after
        dealer = end.pile("DEALER")
        assert total(dealer) >= 17
        assert any(total(cards) < 17 for cards in combinations(dealer, len(dealer) - 1))
        for seat, hand in enumerate(end.hands):
            stake = 4 if any(turn.seat == seat and turn.chosen == "DOUBLE" for turn in turns) else 2
            assert stake == 2 or len(hand) == 3
            natural, dealers_natural = (total(cards) == 21 and len(cards) == 2 for cards in (hand, dealer))
            if natural:
                result = 0 if dealers_natural else 3
            elif total(hand) > 21 or dealers_natural or total(hand) < total(dealer) <= 21:
                result = -stake
            else:
                result = 0 if total(hand) == total(dealer) else stake
            assert scores[seat] == result
            results.add(result)
    assert results == {-4, -2, 0, 2, 3, 4}
