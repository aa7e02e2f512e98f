"""The environments, for games with `ask`, `together`, branches and loops."""

import pickle

import numpy as np
import pytest
from support.games import game_of, game_with
from support.paths import TESTS

from cardsim import load
from cardsim.spaces.actions import literal_actions

RAID = TESTS / "cases" / "Raid.rcy"
END, OFFERS = 6, (4, 5)  # among the first options
HANDS = """(game (setup (create players 2) (create deck (game vloc UNUSED) (deck (RANK (A)))))
  (define (beats 'A 'B) (== (% (+ 3 (- 'A 'B)) 3) 1))
  (define (won 'P 'Q) (if (beats ('P sto HAND) ('Q sto HAND)) (if (== ('P sto HAND) 0) {rock} 1) 0))
  (together player ((any (range 0 .. 2) 'N (set ((current player) sto HAND) 'N))))
  (scoring max (- (won (current player) (next player)) (won (next player) (current player)))))"""


@pytest.fixture(scope="module")
def raid():
    return load(RAID, engine="interpreter")


@pytest.fixture(scope="module")
def zoo():
    pytest.importorskip("pettingzoo")
    from cardsim.adapters import pettingzoo

    return pettingzoo


@pytest.fixture(scope="module")
def spiel():
    pytest.importorskip("pyspiel")
    from cardsim.adapters import openspiel

    return openspiel


def stepped(zoo, game, *places):
    """After the legal actions at these places in their list."""
    env = zoo.env(game)
    env.reset(1)
    for place in places:
        env.step(int(np.flatnonzero(env.last()[0]["action_mask"])[place]))
    return env


def dealt(spiel, game, *places):
    state = spiel.load(game).new_initial_state()
    while state.is_chance_node():
        state.apply_action(0)
    for place in places:
        state.apply_action(state.legal_actions()[place])
    return state


def seen(state, seat):
    return (
        state.information_state_string(seat),
        state.observation_string(seat),
        state.observation_tensor(seat),
    )


@pytest.mark.parametrize(("rock", "shares"), [(1, [1 / 3] * 3), (2, [1 / 4, 1 / 2, 1 / 4])])
def test_cfr_solves_rock_paper_scissors(spiel, rock, shares):
    from open_spiel.python.algorithms import cfr

    solver = cfr.CFRPlusSolver(spiel.load(game_of(HANDS.format(rock=rock))))
    for _ in range(100):
        solver.evaluate_and_update_policy()
    assert solver.average_policy().action_probability_array == pytest.approx(np.array([shares] * 2), abs=0.01)


def test_both_libraries_accept_a_game_with_every_form(zoo, spiel, raid):
    import pyspiel
    from pettingzoo.test import api_test

    api_test(zoo.env(raid), num_cycles=10)
    pyspiel.random_sim_test(spiel.load(RAID), num_sims=2, serialize=True, verbose=False)


def test_an_asked_seat_observes_the_numbers_and_only_its_own_kept_cards(zoo, raid):
    def kept(env, agent):
        vector = env.observe(agent)["observation"]
        parts = {name: vector[part] for name, part in env.observation_layout.items() if "kept" in name}
        return {name.split()[-1]: part.tolist() for name, part in parts.items() if part.any()}

    assert kept(stepped(zoo, raid, 3), "player_2") == {"'P": [0, 0, 1], "'N": [2]}
    first, second = (stepped(zoo, raid, place) for place in OFFERS)
    assert kept(first, "player_0")["'C"] != kept(second, "player_0")["'C"]
    assert "'C" not in kept(first, "player_1")
    vector = pickle.loads(pickle.dumps(first)).observe("player_1")["observation"]
    assert (vector == second.observe("player_1")["observation"]).all()
    assert vector[first.observation_layout["turn 1 further out"]].tolist() == [1, 0, 0]


def test_an_open_option_is_recalled_but_not_its_hidden_card(spiel, raid):
    low, high = (dealt(spiel, raid, place, 1) for place in (0, 1))  # the number is then not used
    assert seen(low, 2)[1:] == seen(high, 2)[1:] and seen(low, 2)[0] != seen(high, 2)[0]
    first, second = (dealt(spiel, raid, place) for place in OFFERS)
    assert seen(first, 1) == seen(second, 1) and seen(first, 0) != seen(second, 0)


def test_a_pick_is_hidden_until_all_have_picked(zoo, spiel, raid):
    states = [dealt(spiel, raid, END, pick, 0) for pick in (0, 3)]
    assert all(seen(states[0], seat) == seen(states[1], seat) for seat in (1, 2))
    assert seen(states[0], 0)[0] != seen(states[1], 0)[0]
    states = [pickle.loads(pickle.dumps(state)).child(state.legal_actions()[0]) for state in states]
    assert states[0].returns() == [1, 1, 1] and states[1].returns() == [0, 1, 1]
    one, other = (stepped(zoo, raid, END, pick).observe("player_1")["observation"] for pick in (0, 3))
    assert (one == other).all()


def test_branches_add_their_actions():
    branch = "(any (range 1 .. 60) 'N (inc (game sto M) 'N))"
    actions = literal_actions(game_with(f"(case (game sto M) (0 {branch}) (1 {branch}) (2 {branch}))").rules)
    assert len(actions.names) == 180 and not actions.parts


def test_a_fork_in_a_while_is_spelt_round_by_round(zoo):
    game = game_with("(while (< (game sto SUM) 3) (any (range 1 .. 2) 'N (inc (game sto SUM) 'N)))")
    env = stepped(zoo, game, 0, 0, 1)
    assert env.view("player_0").stored("SUM") == 3 and all(env.terminations.values())


def test_a_game_that_shows_cards_can_be_observed_at_a_limit(zoo):
    shown = "(show (top 'STOCK) to (next player)) (stage player (end (== 1 0)) (choice ((turn pass))))"
    env = stepped(zoo, load(game_with("(turn pass)", shown), limits={"decisions": 1}), 0)
    observation, _, _, is_truncated, _ = env.last()
    assert is_truncated and not observation["action_mask"].any()
