"""Shedding, climbing and melding games, against their rules restated in Python."""

from collections import Counter
from itertools import combinations, pairwise

import pytest
from games.onlooker import NUMBERS, SUIT_NAMED, avoiding, cards_in, high, low, pips, played, rank, suit


def test_lama_wraps_round_and_counts_each_value_once():
    order = [*NUMBERS[:6], "LLAMA"]
    for turns, scores in played("lama", 8, 3, script=avoiding("QUIT", 0.8)):
        gone, top = set(), turns[0].before.pile("DISCARD")[0]
        for turn in turns:
            if turn.seat in gone:
                assert turn.options == ["pass"]
                continue
            fitting = [card for card in turn.hand if top in (card, order[order.index(card) - 1])]
            may_draw = len(gone) < 2 and bool(turn.before.pile("STOCK"))
            assert len(turn.options) == len(fitting) + may_draw + 1
            if "QUIT" in turn.chosen:
                gone.add(turn.seat)
            elif "DISCARD" in turn.chosen:
                (top,) = Counter(turn.hand) - Counter(turn.after.hand(turn.seat))
                assert top in fitting
        hands = turns[-1].after.hands
        assert len(gone) == 3 or [] in hands
        assert scores == [sum(10 if c == "LLAMA" else order.index(c) + 1 for c in set(h)) for h in hands]


def test_crazy_eights_follows_the_suit_that_an_eight_names():
    for turns, scores in played("crazy-eights", 10):
        (top,) = turns[0].before.pile("DISCARD")
        assert rank(top) != "8"
        wanted = suit(top)
        for turn in turns:
            fitting = {card for card in turn.hand if suit(card) == wanted or rank(card) in ("8", rank(top))}
            assert turn.offered == fitting
            assert len(turn.options) == max(sum(4 if rank(card) == "8" else 1 for card in fitting), 1)
            if fitting:
                top = turn.card
                named = [sign for name, sign in SUIT_NAMED.items() if name in turn.chosen]
                wanted = named[0] if rank(top) == "8" else suit(top)
        assert scores == [sum(50 if rank(c) == "8" else pips(c) for c in h) for h in turns[-1].after.hands]


@pytest.mark.parametrize("seats", [3, 6])
def test_president_clears_the_pile_once_all_others_have_passed(seats):
    def power(card):
        return 15 if rank(card) == "2" else high(card)

    for turns, scores in played("president", 2, seats):
        seat, to_beat, waiting, out = 0, [], set(), []
        for turn in turns:
            assert turn.seat == seat
            held = Counter(map(power, turn.hand))
            plays = {(value, size) for value in held for size in range(1, held[value] + 1)}
            if to_beat:
                plays = {(v, size) for v, size in plays if v > power(to_beat[0]) and size == len(to_beat)}
            assert {(power(cards[0]), len(cards)) for cards in map(cards_in, turn.options) if cards} == plays
            assert ("pass" in turn.options) == bool(to_beat)
            if cards := cards_in(turn.chosen):
                to_beat, last, waiting = cards, seat, set(range(seats)) - {seat, *out}
                out += [seat] * (len(cards) == len(turn.hand))
            waiting.discard(seat)
            if not waiting:
                to_beat, seat = [], last - 1
            seat = next(s % seats for s in range(seat + 1, 3 * seats) if s % seats not in out)
        assert [scores[seat] for seat in out] == list(range(seats - 1, 0, -1))


def test_sevens_builds_outward_and_allows_no_idle_pass():
    for turns, scores in played("sevens", 3):
        table = set()
        for turn in turns:
            fitting = {
                card
                for card in turn.hand
                if low(card) == 7 or (suit(card), low(card) + (1 if low(card) < 7 else -1)) in table
            }
            assert (turn.offered, "pass" in turn.options) == (fitting, not fitting)
            table |= {(suit(card), low(card)) for card in cards_in(turn.chosen)}
        assert scores == list(map(len, turns[-1].after.hands))
        assert scores.count(0) == 1


def test_old_maid_takes_from_the_last_player_with_cards_until_a_queen_is_left():
    for turns, scores in played("old-maid", 5, 5):
        for turn in turns:
            hands = turn.before.hands
            assert all(len(set(map(rank, hand))) == len(hand) for hand in hands)
            giver = next(seat % 5 for seat in range(turn.seat - 1, -6, -1) if hands[seat])
            assert len(turn.options) == len(hands[giver]) == len(turn.after.hand(giver)) + 1
            assert not turn.offered
        hands = turns[-1].after.hands
        assert [rank(card) for hand in hands for card in hand] == ["Q"]
        assert scores == [-len(hand) for hand in hands]


def is_meld(cards):
    if len(set(map(rank, cards))) == 1:
        return True
    return len(set(map(suit, cards))) == 1 and all(b - a == 1 for a, b in pairwise(sorted(map(low, cards))))


@pytest.mark.parametrize("hand_size", [10, 22])
def test_rummy_offers_every_meld_and_lay_off_but_not_the_card_just_taken(hand_size):
    laid_off = 0
    for turns, scores in played("rummy", 4, script=avoiding("DISCARD"), HAND_SIZE=hand_size):
        melds, just_taken = [], []
        for turn in turns:
            if any("STOCK" in option for option in turn.options):
                just_taken = cards_in(turn.chosen)
                continue
            discards = {cards_in(option)[0] for option in turn.options if "DISCARD" in option}
            assert discards == (set(turn.hand) - set(just_taken) or set(turn.hand))
            expected = [set(three) for three in combinations(turn.hand, 3) if is_meld(three)]
            expected += [{card} for card in turn.hand if any(is_meld([*meld, card]) for meld in melds)]
            offered = {frozenset(cards_in(option)) for option in turn.options if "DISCARD" not in option}
            assert offered == set(map(frozenset, expected))
            if len(cards := cards_in(turn.chosen)) == 3:
                melds.append(cards)
            elif "DISCARD" not in turn.chosen:
                fitting = [meld for meld in melds if is_meld(meld + cards)]
                as_set = "SETS" in turn.chosen
                next(meld for meld in fitting if (rank(meld[0]) == rank(meld[1])) == as_set).extend(cards)
                laid_off += 1
        assert scores == [sum(map(pips, hand)) for hand in turns[-1].after.hands]
    assert laid_off
