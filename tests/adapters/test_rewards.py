"""Rewards by side, in games with one side, and at a limit."""

import random
from functools import partial

import numpy as np
import pyspiel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from open_spiel.python.algorithms.get_all_states import get_all_states
from support.games import game_of, game_with
from support.paths import FAULTS

import cardsim
from cardsim.adapters.openspiel import load
from cardsim.adapters.pettingzoo import env
from cardsim.adapters.rewards import Rewards
from cardsim.core.ranks import ranks_of

TOGETHER = FAULTS / "Together2.rcy"
UTILITY = pyspiel.GameType.Utility
# Seat 0 resigns, and loses 5 to seat 1, or stalls. A die of many faces makes the tree too large to walk.
STALL = """(game (dialect 2025)
  (setup (create players 2) (create deck (game hloc STOCK) (deck (RANK (A)))))
  (do ((set (game sto DIE) (random 1 .. {faces}))))
  (stage player (end (== (game sto OVER) 1))
    (choice ((do ((set (game sto OVER) 1) ({write} ((0 player) sto SCORE) (- 0 5))
                  ({write} ((1 player) sto SCORE) 5)))
             (turn pass))))
  (scoring max ((current player) sto SCORE)))"""
SMALL, LARGE = 2, 50_000


def rewards(game, scores, ranks, reward):
    return [Rewards(game, reward).earned(seat, scores, ranks) for seat in range(game.seats)]


def stalling(faces, write):
    return game_of(STALL.format(faces=faces, write=write), decisions=3)


def returns(game, place):
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[place])
    return state.returns()


def earned(environment, seed, pick):
    environment.reset(seed)
    found = {}
    for agent in environment.agent_iter():
        seen, reward, terminated, truncated, _ = environment.last()
        if terminated or truncated:
            found[agent] = reward
        environment.step(None if agent in found else pick(np.flatnonzero(seen["action_mask"])))
    return [found[agent] for agent in environment.possible_agents]


@pytest.mark.parametrize("reward", ["rank", "win"])
def test_partners_win_and_lose_as_one(reward):
    whist = cardsim.load("whist", engine="interpreter")
    for paid in earned(env(whist, reward=reward), 1, min), returns(load(whist, reward=reward), 0):
        assert paid in ([1, 0, 1, 0], [0, 1, 0, 1])


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(-2, 2), min_size=3, max_size=3), st.sampled_from(["max", "min"]))
def test_a_side_earns_what_one_seat_would_whatever_its_size(scores, goal):
    text = """(game (dialect 2025)
      (setup (create players {}) {} (create deck (game hloc STOCK) (deck (RANK (A)))))
      (choice ((turn pass))) (scoring {} ((team (current player)) sto SCORE)))"""
    alone = game_of(text.format(3, "", goal))
    teamed = game_of(text.format(6, "(create teams (0) (1, 3) (2, 4, 5))", goal))
    sides, ranked = (0, 1, 2, 1, 2, 2), partial(ranks_of, higher_wins=goal == "max")
    for reward in "score", "rank", "win":
        each, shared = rewards(alone, scores, ranked(scores), reward), [scores[side] for side in sides]
        assert rewards(teamed, shared, ranked(shared), reward) == [each[side] for side in sides]


def test_a_cooperative_game_pays_its_score():
    together = cardsim.load(TOGETHER, engine="interpreter")
    environment, rng = env(together), random.Random(1)
    best = [earned(environment, seed, max) for seed in range(100)]
    blind = [earned(environment, seed, rng.choice) for seed in range(100)]
    assert np.mean(best, axis=0) == pytest.approx([10.5, 10.5], abs=0.3)  # four standard errors
    assert np.mean(blind, axis=0) == pytest.approx([7, 7], abs=0.9)
    game = load(together)
    assert game.get_type().utility == UTILITY.IDENTICAL
    pyspiel.random_sim_test(game, num_sims=2, serialize=False, verbose=False)


@pytest.mark.parametrize("adapter", [env, load])
def test_one_side_has_no_rank_and_wins_only_as_its_rules_say(adapter):
    with pytest.raises(cardsim.UsageError, match="one side, which always comes first"):
        adapter(TOGETHER, reward="rank")
    with pytest.raises(cardsim.UsageError, match="do not say what a win is"):
        adapter(TOGETHER, reward="win")


@pytest.mark.parametrize(("goal", "wins"), [("max", [0, 1, 1]), ("min", [1, 1, 0])])
def test_one_side_wins_from_its_winning_score(goal, wins):
    text = TOGETHER.read_text().replace("(scoring max", f"(scoring {goal}").rstrip()[:-2] + " (win 9)))"
    game = game_of(text)
    assert [rewards(game, [score] * 2, [1, 1], "win") for score in (8, 9, 10)] == [[win] * 2 for win in wins]
    assert {
        tuple(earned(env(game, reward="win"), seed, pick)) for seed in range(5) for pick in (min, max)
    } == {(0, 0), (1, 1)}


@pytest.mark.parametrize(("reward", "loss"), [("score", -5), ("rank", 0), ("win", 0)])
@pytest.mark.parametrize(("faces", "write"), [(SMALL, "inc"), (LARGE, "set")])
def test_stalling_pays_no_better_than_losing(faces, write, reward, loss):
    game = load(stalling(faces, write), reward=reward)
    assert returns(game, 0)[0] == loss == game.min_utility()
    assert returns(game, -1) == [loss, loss]
    assert game.get_type().utility == UTILITY.GENERAL_SUM
    pyspiel.random_sim_test(game, num_sims=3, serialize=False, verbose=False)


def test_a_limit_without_a_lowest_score_needs_one():
    rules = game_of(
        STALL.format(faces=LARGE, write="inc").replace(
            "sto SCORE) 5)", "sto SCORE) 5) (while (> 0 1) (dec ((0 player) sto SCORE)))"
        ),
        decisions=3,
    )
    assert returns(load(rules), 0) == [-5, 5]
    with pytest.raises(cardsim.UsageError, match="give that reward as `unfinished`"):
        returns(load(rules), -1)
    assert returns(load(rules, unfinished=-7), -1) == [-7, -7]
    with pytest.raises(cardsim.UsageError, match="must be a number"):
        load(rules, unfinished="low")


def test_a_limit_is_a_draw_only_on_request():
    rules = stalling(SMALL, "inc")
    with pytest.raises(cardsim.UsageError, match="not zero-sum; unfinished=0"):
        load(rules, zero_sum=True)
    game = load(rules, unfinished=0)
    assert (returns(game, -1), game.get_type().utility) == ([0, 0], UTILITY.ZERO_SUM)
    assert load(rules, unfinished=-9).min_utility() == -9


@pytest.mark.parametrize("reward", ["score", "rank", "win"])
def test_what_a_small_game_declares_is_exact(reward):
    option = "(any (range 1 .. 2) 'N (set ((current player) sto SCORE) (random 'N)))"
    game = load(game_with(option, "(set (game sto DIE) (random 1 .. 2))"), reward=reward)
    ends = [one for one in get_all_states(game, to_string=str).values() if one.is_terminal()]
    paid = np.array([end.returns() for end in ends])
    assert (game.min_utility(), game.max_utility()) == (paid.min(), paid.max())
    assert game.utility_sum() == (1 if reward == "win" else None)
    assert (game.max_game_length(), game.max_chance_nodes_in_history()) == (1, 2)
