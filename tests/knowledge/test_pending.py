"""What a decision leaves pending, a kept card or a secret pick, is no better known than the rules say."""

from collections import Counter

import pytest
from support.games import ENGINES

import cardsim
from cardsim.engine import Game, Random
from cardsim.loading import parse_rules
from cardsim.players import parse_player

SETUP = """(dialect 2025)
 (setup (create players 2) (create deck (game hloc STOCK) (deck (RANK (A, B, C, D)))))
 (shuffle (game hloc STOCK))"""
WINS = "(inc ((current player) sto SCORE))"
SCORING = "(scoring max ((current player) sto SCORE))"
HAND = "(repeat 2 (move (top (game hloc STOCK)) (top ((0 player) iloc HAND))))"


def guess(rank="(cardatt RANK 'C)"):
    return f"(ask (1 player) ((any (A, B, C, D) 'R (if (== 'R {rank}) {WINS} (turn pass)))))"


KEEPING = {
    "picked": f"{HAND} (choice ((any ((current player) iloc HAND) 'C {guess()})))",
    "on top": f"(let (top (game hloc STOCK)) 'C {guess()})",
    "its rank": "(let (cardatt RANK (top (game hloc STOCK))) 'K " + guess("'K") + ")",
    "by if": f"{HAND} (let (if (< (game sto N) 1) (cardatt RANK (top ((current player) iloc HAND))) A) 'K "
    + guess("'K")
    + ")",
    "in a view": "(let (top 1 (game hloc STOCK)) 'V " + guess("(cardatt RANK (top 'V))") + ")",
}
THROWS = f"""(game (define (beats 'A 'B) (== (% (- (+ 3 'A) 'B) 3) 1)) {SETUP}
 (together player ((any (range 0 .. 2) 'N (set ((current player) sto THROW) 'N))))
 (scoring max (if (beats ((current player) sto THROW) ((next player) sto THROW)) 1 0)))"""


def guesses_that_win(state, samples):
    """In how many of the guesser's samples each guess is right."""
    wins = Counter()
    for seed in range(samples):
        for option in range(4):
            world = state.view(1).sample(seed)
            world.apply(option)
            wins[option] += world.scores[1]
    return wins


def at_the_guess(blocks, engine, seed):
    state = Game(parse_rules(f"(game {SETUP} {blocks} {SCORING})"), engine=engine).new_state(seed)
    if state.seat == 0:
        state.apply(seed % 2)
    return state


@pytest.mark.parametrize("kept", KEEPING)
def test_a_kept_card_is_dealt_again_like_any_other(kept):
    found = [guesses_that_win(at_the_guess(KEEPING[kept], "interpreter", seed), 40) for seed in range(3)]
    assert found[0] == found[1] == found[2]
    assert (found[0].total(), min(found[0].values()) > 3) == (40, True)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_kept_card_that_was_shown_stays_known(engine):
    peek = f"(let (top (game hloc STOCK)) 'C (do ((show 'C to (1 player)) {guess()})))"
    assert sorted(guesses_that_win(at_the_guess(peek, engine, 1), 10).values()) == [0, 0, 0, 10]


def test_a_secret_that_cannot_follow_a_redeal_is_refused():
    count = "(size (filter (game hloc STOCK) 'C (== (cardatt RANK 'C) A)))"
    with pytest.raises(cardsim.RulesError, match=r"'N depends on cards in \(game hloc STOCK\)"):
        parse_rules(
            f"(game {SETUP} (let {count} 'N (choice ((repeat 'N (shuffle (game hloc STOCK)))))) {SCORING})"
        )


@pytest.mark.parametrize("engine", ENGINES)
def test_nobody_learns_a_pick_early(engine):
    game, seen = Game(parse_rules(THROWS), engine=engine), []
    for throw in range(3):
        state = game.new_state(1)
        state.apply(throw)
        view = state.view(1)
        world = view.sample(5)
        world.apply(0)
        assert world.seat == 0  # which picks again there
        moves = [parse_player(name).choose(view, Random(3)) for name in ("mc", "ismcts:iterations=50")]
        seen.append((str(view), view.storage, view.estimates(2, 20), moves))
    assert seen[0] == seen[1] == seen[2]


def test_a_seat_keeps_its_own_pick():
    state = Game(parse_rules(THROWS), engine="interpreter").new_state(1)
    state.apply(1)
    world = state.view(0).sample(1)
    world.apply(0)
    assert world.scores == [1, 0]


def test_a_view_has_the_variables_that_its_seat_can_see():
    answer = "(ask (1 player) ((do ((move 'C (top ('ME vloc TABLE))) (inc (game sto N) 'N)))))"
    option = f"(let (current player) 'ME (any ('ME iloc HAND) 'C (any (range 3 .. 4) 'N {answer})))"
    state = at_the_guess(f"{HAND} (choice ({option}))", "interpreter", 1)
    own, asked = state.view(0).variables, state.view(1).variables
    assert own["C"] in state.view(0).pile("HAND").cards
    assert asked == {"C": None, "ME": 0, "N": 4}


def test_open_picks_stand_once_all_are_made():
    row = "(game vloc ROW)"
    take = f"(any {row} 'C (do ((move 'C (top (game vloc TAKEN))) (choice ((turn pass) {WINS})))))"
    text = f"(game {SETUP} (move (top (game hloc STOCK)) (top {row})) (together player ({take})) {SCORING})"
    state = Game(parse_rules(text), engine="interpreter").new_state(1)
    state.apply(0)
    state.apply(0)
    assert [one.rollouts for one in state.view(0).estimates(1, 5)] == [5, 5]


def test_in_a_search_no_seat_answers_anothers_pick():
    """Seat 0 can toss a coin, or hide in one of six places. That would lose if seat 1 could answer it."""
    hide = "(any (range 1 .. 6) 'N (set ((current player) sto AT) 'N))"
    text = f"""(game (define (place 'N) (('N player) sto AT)) (define (me) (pid (current player))) {SETUP}
     (together player (((== (me) 0) (set (game sto COIN) (random 0 .. 1))) {hide}))
     (scoring max (if (== (place 0) 0) (% (+ (me) (game sto COIN)) 2)
                      (if (== (place 0) (place 1)) (me) (- 1 (me))))))"""
    view = Game(parse_rules(text)).new_state(1).view(0)
    player = parse_player("ismcts:iterations=20000")
    assert 0 not in {player.choose(view, Random(seed)) for seed in range(8)}
