"""Games of exchange, memory and patience, against their rules restated in Python."""

from games.onlooker import SUITS, avoiding, high, low, number_after, pips, played, rank, suit


def test_golf_cancels_a_pair_in_a_column():
    pairs = 0
    for turns, scores in played("golf", 8, 2):
        for turn in turns:
            assert not any(all(turn.before.pile(f"UP {n}", seat) for n in range(1, 7)) for seat in (0, 1))
            if turn.before.pile("TAKEN", turn.seat):
                assert len(turn.options) == 6  # a card from the discard pile cannot go back
        for seat in 0, 1:
            grid = [turns[-1].after.pile(f"UP {n}", seat)[0] for n in range(1, 7)]
            counted = [card for place, card in enumerate(grid) if rank(card) != rank(grid[place ^ 1])]
            assert scores[seat] == sum({"2": -2, "K": 0}.get(rank(card), pips(card)) for card in counted)
            pairs += len(counted) < 6
    assert pairs


def test_cuckoo_lets_a_king_refuse():
    refusals = 0
    for turns, scores in played("cuckoo", 60, 3, DEALS=1):
        cards, end = turns[0].before.hands, turns[-1].after
        for turn in turns[:2]:
            if "EXCHANGE" in turn.chosen and rank(cards[turn.seat + 1][0]) == "K":
                refusals += 1
            elif "EXCHANGE" in turn.chosen:
                cards[turn.seat], cards[turn.seat + 1] = cards[turn.seat + 1], cards[turn.seat]
        shown = [end.pile("SHOWN", seat) for seat in range(3)]
        if "EXCHANGE" in turns[2].chosen and shown[2] != cards[2]:
            assert rank(shown[2][0]) != "K"
            assert end.pile("CUT") == cards[2]
        elif "EXCHANGE" in turns[2].chosen:
            assert rank(end.pile("CUT")[0]) == "K"
        assert shown[:2] == cards[:2]
        values = [low(card) for (card,) in shown]
        assert scores == [value == min(values) for value in values]
    assert refusals


def test_thirty_one_gives_the_others_one_turn_after_a_knock():
    def worth(hand):
        return max(sum(11 if rank(c) == "A" else pips(c) for c in hand if suit(c) == sign) for sign in SUITS)

    for turns, scores in played("thirty-one", 20):
        assert scores == [worth(turns[-1].after.pile("SHOWN", seat)) for seat in range(4)]
        if 31 not in scores:
            ((at, knock),) = [(at, turn) for at, turn in enumerate(turns) if "KNOCK" in turn.chosen]
            later = [turn.seat for turn in turns[at + 1 :] if len(turn.hand) == 3]
            assert later == [(knock.seat + step) % 4 for step in (1, 2, 3)]


def test_concentration_puts_cards_back_where_they_were():
    for turns, scores in played("concentration", 4, PAIRS=4):
        tries = list(zip(turns[::2], turns[1::2], strict=True))
        places, seat, pairs = {}, 0, [0, 0]
        for first, second in tries:
            card = rank(first.after.pile("TURNED")[0])
            assert places.setdefault(number_after("TURN_UP", first.chosen), card) == card
            assert first.seat == second.seat == seat
            matched = len(second.after.pile("KEPT", seat)) > 2 * pairs[seat]
            other = number_after("TURN_UP", second.chosen)
            if matched or other in places:
                assert (places.setdefault(other, card) == card) == matched
            pairs[seat] += matched
            seat = seat if matched else 1 - seat
        assert (scores, sum(pairs)) == (pairs, 4)


def test_aces_up_discards_only_an_outranked_card_and_deals_when_stuck():
    def moves(sight):
        piles = [sight.pile(f"PILE {n}") for n in range(1, 5)]
        tops = [pile[-1] for pile in piles if pile]
        beaten = {a for a in tops for b in tops if suit(a) == suit(b) and high(a) < high(b)}
        return beaten, {pile[-1] for pile in piles if len(pile) > 1 and [] in piles}

    for turns, scores in played("aces-up", 6):
        for turn in turns:
            beaten, movable = moves(turn.before)
            assert turn.offered == beaten | movable
            assert sum("DISCARD" in option for option in turn.options) == len(beaten)
        end = turns[-1].after
        assert (end.pile("STOCK"), moves(end)) == ([], (set(), set()))
        assert scores == [sum("DISCARD" in turn.chosen for turn in turns)]


def test_golf_patience_does_not_wrap_round_and_stops_at_a_king():
    for turns, scores in played("golf-patience", 8, script=avoiding("STOCK", 1)):
        for turn in turns:
            last = low(turn.before.pile("WASTE")[-1])
            tops = {n: low(card) for n in range(1, 8) for card in turn.before.pile(f"COLUMN {n}")[-1:]}
            offered = {number_after("COLUMN", option) for option in turn.options if "COLUMN" in option}
            assert offered == {n for n, top in tops.items() if last < 13 and abs(top - last) == 1}
        assert scores == [sum(len(turns[-1].after.pile(f"COLUMN {n}")) for n in range(1, 8))]
