"""A compiled game's native memory is used again and again, so no call may leave anything behind in it."""

import gc
import pickle
import weakref

import numpy as np
import pytest
from support.paths import EXACT

import cardsim
from cardsim.engine import Game, Random
from cardsim.jit.machine import host, machine_code
from cardsim.loading import parse_rules
from cardsim.players import parse_player
from cardsim.players.builtin.mc import MonteCarloPlayer
from cardsim.runs.play import play_batch

# Every game faults halfway through a move, when its card has been taken up.
CUT_SHORT = """(game (dialect 2025)
  (setup (create players 2) (create deck (game hloc STOCK) (deck (RANK (A, B, C, D, E, F)))))
  (do ((shuffle (game hloc STOCK)) (all player 'P (move (top (game hloc STOCK)) (top ('P iloc HAND))))))
  (choice ((label X (set (game sto D) 0)) (label Y (set (game sto D) 0))))
  (do ((move (top ((1 player) iloc HAND)) (top (((// 1 (game sto D)) player) iloc HAND)))))
  (scoring max (size ((current player) iloc HAND))))"""
LIGHTHOUSE = cardsim.load(EXACT / "Lighthouse2.rcy")


def play_one(game, player, seed=1):
    number = np.zeros(1, np.int64)
    return play_batch(game, [parse_player(player)], seed, number, number, np.zeros((1, 2), np.int16), True)


def test_a_move_that_a_fault_cut_short_does_not_reach_the_next_beliefs():
    game = Game(parse_rules(CUT_SHORT))
    for seed in range(6):
        assert play_one(game, "mc", seed + 10).games.cause[0]
        view = game.new_state(seed).view(0)
        assert len({str(view.sample(key).view(1).pile("HAND")) for key in range(60)}) == 5


def test_a_batch_s_memory_is_let_go(monkeypatch):
    made, empty = [], np.empty

    def noted(*arguments):
        array = empty(*arguments)
        made.append(weakref.ref(array))
        return array

    monkeypatch.setattr(np, "empty", noted)
    made.append(weakref.ref(play_one(LIGHTHOUSE, "mc").games.scores))
    gc.collect()
    assert len(made) > 2 and not any(array() is not None and array().size for array in made)


class Noting(MonteCarloPlayer):
    def __init__(self):
        super().__init__()
        self.notes = []


def test_a_subclass_with_notes_plays_as_the_built_in_player_does():
    own, built_in = (play_one(LIGHTHOUSE, player) for player in (Noting(), "mc"))
    assert own.games.rollouts[0] and own.estimates.rank_sums.tolist() == built_in.estimates.rank_sums.tolist()


def test_a_built_in_player_answers_for_the_list_as_it_is_now():
    player, state = parse_player("mc:rollouts=3000"), LIGHTHOUSE.new_state(2)
    plain, turned = state.view(state.seat), state.view(state.seat)
    turned.options.append(turned.options.pop(0))
    assert turned.options[player.choose(turned, Random(1))] == plain.options[player.choose(plain, Random(1))]


def test_compiling_leaves_nothing_behind():
    process, sizes = pytest.importorskip("psutil").Process(), []
    for batch in range(3):
        for number in range(30):
            machine_code(f"define i64 @f() {{ ret i64 {100 * batch + number} }}", host())
        gc.collect()
        sizes.append(process.memory_info().rss)
    assert sizes[2] - sizes[1] < 30 * 20_000  # a pass manager alone takes over 60 KB


def test_a_long_game_pickles_and_remembers_from_where_it_was_copied():
    text = CUT_SHORT.replace("(choice (", "(stage player (end (== 1 0)) (choice (").replace(
        "D) 0))))", "D) 0)))))"
    )
    state = Game(parse_rules(text)).new_state(1)
    early = state.copy()
    for _ in range(3000):
        state.apply(0)
    twin = pickle.loads(pickle.dumps(state))
    assert len({str(one.view(0).possible("HAND", 1)) for one in (state, early, twin)}) == 1
