"""Hearts to 100, against the rules restated."""

from games.onlooker import high, suit
from games.umpire import umpires


def penalty(card):
    return 13 if card == "Q♠" else suit(card) == "♥"


def play_deal(table, direction, liking):
    hands, taken, played = table.hands(), [0] * 4, []
    assert list(map(len, hands)) == [13] * 4

    def play(seat, cards, pile):
        options = {f"play {card} to {pile}": card for card in cards}
        hands[seat].remove(card := table.ask(seat, options, lambda card: liking(seat, card, pile)))
        return card

    if direction:
        for picks in [[play(seat, hands[seat], "PASSED") for seat in range(4)] for _ in range(3)]:
            for seat, card in enumerate(picks):
                hands[(seat + direction) % 4].append(card)
    leader = next(seat for seat in range(4) if "2♣" in hands[seat])
    while hands[leader]:
        is_broken = "♥" in map(suit, played)
        leads = [card for card in hands[leader] if is_broken or suit(card) != "♥"] if played else ["2♣"]
        trick = {leader: play(leader, leads or hands[leader], "TRICK")}
        for seat in table.after(leader):
            following = [card for card in hands[seat] if suit(card) == suit(trick[leader])]
            throws = [card for card in hands[seat] if played or not penalty(card)]
            trick[seat] = play(seat, following or throws or hands[seat], "TRICK")
        leader = max(
            (seat for seat in trick if suit(trick[seat]) == suit(trick[leader])), key=lambda s: high(trick[s])
        )
        taken[leader] += sum(map(penalty, trick.values()))
        played += trick.values()
    return [26 - points for points in taken] if 26 in taken else taken


def test_every_decision_and_point():
    def helping_seat_0(seat, card, pile):
        """So that it shoots the moon. Passing low clubs makes for voids on the first trick."""
        if pile == "PASSED":
            return 1000 if suit(card) == "♣" else 1
        return 4.0 ** (-high(card) if seat else high(card))

    deals = []
    for table in umpires("hearts-100", 2):
        totals, number = [0] * 4, 0
        while max(totals) < 100:
            deals.append(play_deal(table, [1, -1, 2, 0][number % 4], helping_seat_0))
            totals, number = list(map(sum, zip(totals, deals[-1], strict=True))), number + 1
            assert table.numbers("SCORE") == totals
        assert table.state.scores == totals
        assert table.state.ranks[totals.index(min(totals))] == 1
    assert set(map(sum, deals)) == {26, 78}
