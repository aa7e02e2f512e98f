"""Games far larger or deeper than real ones compile in good time and play as in the interpreter."""

import _thread
import threading

import numpy as np
import pytest

from cardsim.engine import Game
from cardsim.errors import Cause
from cardsim.loading import parse_rules
from cardsim.players import parse_player
from cardsim.runs.play import play_batch, prepare

PLAY_A_CARD = "(any ((current player) iloc HAND) 'C (move 'C (top (game vloc OUT))))"
COUNT = "(inc (game sto X) 1)"
ONE_CARD_LEFT = "(== (size ((next player) iloc HAND)) 1)"


def rules(*, first="(turn pass)", choice=PLAY_A_CARD, decks=1, players=4, end=ONE_CARD_LEFT, **limits):
    text = f"""(game
      (setup (create players {players})
             (repeat {decks} (create deck (game hloc STOCK)
               (deck (RANK (A, B, C, D, E, F, G, H, I, J, K, L, M)) (SUIT (W, X, Y, Z))))))
      (do ((shuffle (game hloc STOCK))
           (set (game points V) (((RANK : A) 1) ((RANK : B) 2) ((SUIT : W) 5)))
           (all player 'P (repeat 3 (move (top (game hloc STOCK)) (top ('P iloc HAND)))))
           {first}))
      (stage player (end {end})
        (choice ({choice}))
        (do ((inc ((owner (max (union (all player 'P ('P iloc HAND))) using (game points V))) sto S) 1))))
      (scoring max (+ ((current player) sto S) (game sto X))))"""
    return parse_rules(text, limits=limits)


def nested(times, before, core, after=")"):
    return before * times + core + after * times


def play(game_rules, engine, player="random", games=2):
    numbers, seating = np.arange(games), np.zeros((games, game_rules.seats), np.int16)
    game = Game(game_rules, engine=engine)
    return play_batch(game, [parse_player(player)], 1, numbers, numbers, seating, False).games


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"decks": 19, "players": 64}, Cause.NONE),
        ({"first": nested(230, "((== (game sto X) 0) ", COUNT), "nesting": 250}, Cause.NONE),
        ({"first": nested(85, "(all player 'Q ", COUNT), "steps": 5000}, Cause.STEPS),
        ({"first": COUNT * 1500}, Cause.NONE),
        ({"choice": nested(80, "(any (range 1..1) 'Q ", COUNT)}, Cause.PICKS),
        ({"choice": nested(30, "(any player 'Q ", COUNT), "options": 500}, Cause.OPTIONS),
        ({"choice": "(any (subsets (game hloc STOCK)) 'S (turn pass))"}, Cause.MEMBERS),
        ({"choice": "(any (range 0..2000000000) 'S (turn pass))"}, Cause.STEPS),
    ],
    ids=["huge deck", "deep guards", "deep loops", "long", "deep forks", "wide", "subsets", "range"],
)
def test_the_engines_agree(parts, cause):
    native, interpreted = (play(rules(**parts), engine) for engine in ("native", "interpreter"))
    assert native.cause.tolist() == interpreted.cause.tolist() == [cause, cause]
    assert native.scores.tolist() == interpreted.scores.tolist()


def test_ctrl_c_ends_a_native_call_that_would_take_hours():
    endless = rules(choice=f"{COUNT} (turn pass)", end="(< (game sto X) 0)", decisions=1_000_000)
    prepare(Game(endless), [parse_player("mc")], False)
    threads = threading.active_count()
    timer = threading.Timer(0.5, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        play(endless, "native", "mc", games=100)
    timer.join()
    assert threading.active_count() == threads
