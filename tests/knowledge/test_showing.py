"""What is shown, hinted at and said is remembered by those who were there, and by nobody else."""

import pytest
from knowledge.enumerated import spelt_out, surplus, tiny
from support.agreement import play, steps_differ
from support.games import game_of

from cardsim.knowledge.belief import Memory

BLIND = "(do ((cycle current 'ME))) (choice ((any 'FAN 'C (move 'C (top 'TABLE)))))"
PLAYS = "(choice ((any ((current player) iloc HAND) 'C (move 'C (top 'TABLE)))))"
# The blocks and the deal. In each, the seat can know exactly what it has witnessed.
TOLD = {
    "a card": ("(show (top 'ONE) to 'ME)", "'ONE 'ONE 'TWO"),
    "a hand without an order": ("(show 'ONE to (team 'ME))", "'ONE 'ONE 'TWO"),
    "a pick by face": (
        "(choice ((any ((current player) iloc HAND) 'C (show 'C to (other player)))))",
        "'ONE 'ONE 'TWO",
    ),
    "a swap after it": (
        "(show (top 'ONE) to 'ME) (swap 'ONE 'TWO) (swap (top 'TWO) (top 'STOCK))",
        "'ONE 'TWO",
    ),
    "a play after it": (f"(show 'ONE to 'ME) (move (top 'STOCK) (top 'ONE)) {PLAYS}", "'ONE 'TWO"),
    "a said card": ("""(say "{} and {}" (bottom 'STOCK) 'TWO)""", "'ONE 'TWO"),
    "a hint": ("(choice ((any (RED, BLUE) 'K (hint COLOR 'K in 'FAN to 'ME))))", "'FAN 'FAN"),
    "two hints and a play": (
        f"(hint COLOR RED in 'FAN to player) (hint NAME C in (top 'FAN) to player) {BLIND}",
        "'FAN 'FAN",
    ),
}


@pytest.mark.parametrize("story", TOLD)
def test_a_seat_knows_just_what_it_was_told(story):
    spare, ruled_out = surplus(tiny(*TOLD[story]), Memory.SEEN)
    assert spare == 0 and ruled_out > 0


def test_a_seat_that_is_left_out_learns_nothing():
    blocks = (
        "(show 'ONE to (2 player)) (hint COLOR RED in 'STOCK to (1 player)) (show (top 'TWO) to (1 player))"
    )
    assert surplus(tiny(blocks), Memory.INFER) == (0, 0)


@pytest.mark.parametrize("told", ["(show (top 'ONE) to 'ME)", "(hint COLOR RED in 'ONE to 'ME)"])
def test_cards_that_have_lost_their_places_are_found_again(told):
    blocks = f"(show (1 'ONE) to 'ME) {PLAYS} {told}"
    assert surplus(tiny(blocks, "'ONE 'ONE 'ONE"), Memory.SEEN)[1] > 0


@pytest.mark.parametrize(
    ("told", "is_known"),
    [
        ("(show 'C to 'ME)", True),
        ("(show 'C to (other player))", True),
        ("""(say "I offer {}" 'C)""", True),
        ("(show 'C to (2 player))", False),
        ("(show 'ONE to 'ME)", False),
    ],
)
def test_a_card_that_is_shown_before_a_question_stays_that_card(told, is_known):
    offer = f"(do ({told} (ask 'ME ((move 'C (top 'TABLE))))))"
    state = game_of(tiny(f"(choice ((any ((current player) iloc HAND) 'C {offer})))", "'ONE 'ONE")).new_state(
        1
    )
    for _ in range(2):
        state.apply(0)
    worlds = [state.copy(), *(state.view(0).sample(seed) for seed in range(20))]
    for world in worlds:
        world.apply(0)
    assert (len({world.view(0).pile("TABLE").cards for world in worlds}) == 1) == is_known


# Seat 0 peeks at the top card and seat 1 learns its colour. Then each seat tries to name it.
PEEK = spelt_out("""
(game (dialect 2025)
 (setup (create players 3) (create deck 'STOCK (deck (COLOR (RED (NAME (A, B))) (BLUE (NAME (C, D)))))))
 (do ((shuffle 'STOCK) (show (top 'STOCK) to 'ME) (hint COLOR RED in 'STOCK to (1 player))
      (move (top 'STOCK) (top (game hloc BOX))) (say "{} of {}" (random 3) (filter 'TABLE 'C (== 1 1)))))
 (stage player (end (== (game sto TURNS) 3))
  (choice ((any (A, B, C, D) 'N
   (do ((inc (game sto TURNS))
        ((== (cardatt NAME (top (game hloc BOX))) 'N) (inc ((current player) sto SCORE)))))))))
 (scoring max ((current player) sto SCORE)))""")


def test_a_peek_always_wins_a_hint_half_the_time_and_the_third_seat_gains_nothing():
    rules = game_of(PEEK).rules
    scores = play(rules, "native", ["mc:rollouts=60"], range(6_000)).games.scores.mean(axis=0)
    assert scores[0] == 1 and scores[1:] == pytest.approx([1 / 2, 1 / 4], abs=0.026)  # four errors
    assert steps_differ(rules, 1) is None


@pytest.mark.parametrize("engine", ["interpreter", "native"])
def test_a_view_tells_what_its_seat_knows(engine):
    game = game_of(PEEK, engine)
    state = game.new_state(3)
    views = [state.view(seat) for seat in range(3)]
    [boxed] = (cards[0] for cards in state.snapshot.game_state().piles.values() if len(cards) == 1)
    known = {card.number: (pile.name, pile.cards) for card, pile in views[0].known().items()}
    assert known == {card: ("BOX" if card == boxed else "STOCK", None) for card in range(4)}
    assert views[0].possible("BOX") == [{game.cards[boxed]}]
    assert views[1].possible("BOX") == [
        {one for one in game.cards if one["COLOR"] == game.cards[boxed]["COLOR"]}
    ]
    assert views[2].possible("BOX") == views[0].possible("BOX", memory="none") == [set(game.cards)]
    assert views[2].known() == views[0].known("none") == {}
