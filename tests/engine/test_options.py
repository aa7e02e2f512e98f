"""How options read, and what they name."""

import pickle

import pytest
from support.games import game_with, options_of

import cardsim


@pytest.mark.parametrize(
    ("options", "texts"),
    [
        ("(any 'HAND 'C (move 'C (top (game vloc TRICK))))", ["play 2♠ to TRICK", "play 3♠ to TRICK"]),
        ("(any (range 2 .. 3) 'N (set ((current player) sto BID) 'N))", ["set BID to 2", "set BID to 3"]),
        ("(move (top 'STOCK) (top 'HAND)) (turn pass)", ["draw a card from STOCK to HAND", "pass"]),
        ("(move (top 'ROW) (bottom 'HAND))", ["take 3♥ from ROW to the bottom of HAND"]),
        ("(repeat all (move (top 'STOCK) (top 'ROW)))", ["move 2 cards from STOCK to ROW"]),
        (
            "(do ((dec (game sto POT) 2) (inc ((next player) sto POT))))",
            ["take 2 from the game's POT, add 1 to seat 1's POT"],
        ),
        (
            "(any (subsets 'HAND) 'G (all 'G 'C (move 'C (top 'ROW))))",
            ["play 2♠ to ROW", "play 3♠ to ROW", "play 2♠ 3♠ to ROW"],
        ),
        (
            "(any 'THEIRS 'C (move 'C (top 'ROW)))",
            [f"move a card from seat 1's HAND to ROW (card {place})" for place in (1, 2)],
        ),
        # Options that would read alike
        (
            "(any 'HAND 'C (set (game str ASK) (cardatt SUIT 'C)))",
            ["set ASK to SPADES (2♠)", "set ASK to SPADES (3♠)"],
        ),
        ("(turn pass) (turn pass)", ["pass (rule 1)", "pass (rule 2)"]),
        ("(turn pass)\n(turn pass)", ["pass (line 8)", "pass (line 9)"]),
        (
            "(turn pass) (do ((turn pass) (cycle next (current player))))",
            ["pass", "pass (seat 0 plays next)"],
        ),
        # Secrets
        ("(set (game sto N) (random 5))", ["set N, …"]),
        ("(set (game sto N) (score (top 'STOCK) using (game points WORTH)))", ["set N, …"]),
        ("(do ((turn pass) ('KING (inc (game sto N))) (inc (game sto M))))", ["pass, …"]),
        ("(do ((turn pass) ((not 'KING) (inc (game sto N)))))", ["pass, …"]),
        ("('KING (move (top 'HAND) (top 'ROW)))", ["play 3♠ to ROW"]),
        (
            "(do ((shuffle 'ROW) (move (top 'ROW) (top 'STOCK))))",
            ["shuffle ROW, move a card from ROW to STOCK"],
        ),
        ("(move (max 'THEIRS using (game points WORTH)) (top 'ROW))", ["move a card to ROW, …"]),
        (
            "(do ((set (game sto N) (random 5)) (any 'HAND 'C (move 'C (top 'ROW)))))",
            ["set N, … then choose 2♠", "set N, … then choose 3♠"],
        ),
        # Labels
        ("(label KNOCK (inc (game sto N)))", ["KNOCK"]),
        ("(label SHED (any 'HAND 'C (move 'C (top 'ROW))))", ["SHED 2♠", "SHED 3♠"]),
        (
            "(any (other player) 'P (any (A, B) 'S (label ASK (turn pass))))",
            ["ASK seat 1, A", "ASK seat 1, B"],
        ),
        ("(label ROLL (set (game sto N) (random 5)))", ["ROLL"]),
        ("(label A (label B (turn pass)))", ["A"]),
        ("(do ((turn pass) (label NEVER ((> 1 2) (turn pass)))))", ["pass"]),
        ("(do ((turn pass) ('KING (label LUCKY (turn pass)))))", ["pass, …"]),
    ],
)
def test_words(options, texts):
    assert list(map(str, options_of(options))) == texts


def test_a_remembered_card_does_not_give_away_where_it_lies():
    noted = "(remember (top 'STOCK) (top 'NOTES))"
    options = "(any 'NOTES 'C (move 'C (top 'ROW))) (move (top 'STOCK) (top 'ROW))"
    assert list(map(str, options_of(options, noted))) == [
        "move a card to ROW, …",
        "move a card from STOCK to ROW",
    ]


def test_what_an_option_names():
    play, _, blind, _, bid = options_of(
        "(any 'HAND 'C (move 'C (top 'ROW))) (any 'THEIRS 'C (move 'C (top 'HAND)))"
        "(label BID (set (game sto BID) 3))"
    )
    assert [(card.name, card["RANK"], card["NONE"]) for card in play.cards] == [("2♠", "TWO", "")]
    assert [pile.title for pile in play.piles] == ["seat 0's HAND", "ROW"]
    assert (play.places, play.values, play.label) == ((), (), None)
    [(pile, position)] = blind.places
    assert (blind.cards, pile.seat, pile.cards, position) == ((), 1, None, 0)
    assert (bid.label, bid.values, bid.piles) == ("BID", (3,), ())


def test_a_pickled_option_carries_no_state():
    [option] = options_of("(move (top 'STOCK) (top 'HAND))")
    pickled = pickle.dumps(option)
    assert (pickle.loads(pickled), str(pickle.loads(pickled))) == (option, str(option))
    assert b"KING" not in pickled


def test_a_label_changes_nothing_in_play():
    plain, named = (
        cardsim.load(game_with(option), engine="native").new_state(1)
        for option in ("(any 'HAND 'C (move 'C (top 'ROW)))", "(any 'HAND 'C (label X (move 'C (top 'ROW))))")
    )
    assert plain.options == named.options
    assert [option.label for option in named.options] == ["X", "X"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("(any (A, B) 'S (label 'S (turn pass)))", "a label is a fixed name"),
        ("(label (turn pass))", "incomplete"),
        ("(repeat all (label A (move (top 'ROW) (top 'HAND))))", "put the label outside"),
    ],
)
def test_wrong_labels(options, message):
    with pytest.raises(cardsim.RulesError, match=message):
        game_with(options)


def test_a_label_outside_a_choice_is_warned_of():
    assert any(
        "does nothing" in one.message for one in game_with("(turn pass)", "(label A (turn pass))").warnings
    )
