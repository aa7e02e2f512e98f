"""OpenSpiel's chance, information states and resampling, against its own games and the interpreter's tree."""

import pickle
import random
import re
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import exploitability, ismcts, mcts
from open_spiel.python.policy import TabularPolicy
from solvers.tiny import oracle, tiny_game
from support.games import game_of, game_with
from support.thorough import IS_THOROUGH

import cardsim
from cardsim.adapters.openspiel import load
from cardsim.adapters.spiel.score_range import score_range
from cardsim.language import bundled_games

UTILITY = pyspiel.GameType.Utility
# A die of many faces makes the tree too large to walk. Seat 0 wins from seat 1, and gets more on a high roll.
BET = """(game (dialect 2025) (setup (create players 2) (create deck (game hloc STOCK) (deck (RANK (A)))))
  (do ((set (game sto DIE) (random 1 .. 90000))))
  (choice ((any (range 1 .. 3) 'N (do ((inc ((0 player) sto SCORE) 'N) (dec ((1 player) sto SCORE) 'N))))))
  (do (((> (game sto DIE) {bonus}) (inc ((0 player) sto SCORE)))))
  (scoring max ((current player) sto SCORE)))"""


def played(game, decisions, seed=1):
    """The state at each of the first decisions of a random game."""
    state, rng = game.new_initial_state(), random.Random(seed)
    while decisions and not state.is_terminal():
        if not state.is_chance_node():
            yield state
            decisions -= 1
        state = state.child(rng.choice(state.legal_actions()))


def test_leduc_poker_is_openspiels_own():
    def facts(game):
        policy = TabularPolicy(game)
        tensors = {tuple(state.information_state_tensor()) for state in policy.states}
        limits = game.min_utility(), game.max_utility(), game.max_game_length()
        return *limits, len(policy.state_lookup), len(tensors), exploitability.exploitability(game, policy)

    assert facts(load("leduc-poker")) == pytest.approx(facts(pyspiel.load_game("leduc_poker")))


@pytest.mark.parametrize("seed", range(30) if IS_THOROUGH else [19])
def test_tiny_games_have_the_interpreters_values_and_information_states(seed):
    rules = tiny_game(seed)
    scores, _, count = oracle(rules)
    game, found, tensors = load(cardsim.Game(rules)), np.zeros(2), {}

    def walk(state, chance):
        nonlocal found
        if state.is_terminal():
            found += chance * np.array(state.returns())
        elif not state.is_chance_node():
            tensor = tuple(state.information_state_tensor())
            assert tensors.setdefault(state.information_state_string(), tensor) == tensor
        for action in (legal := state.legal_actions()):
            walk(state.child(action), chance / len(legal))

    walk(game.new_initial_state(), 1.0)
    assert len(set(tensors.values())) == len(tensors)
    if not game.model.actions.parts:
        assert (len(tensors), *found) == pytest.approx((count, *scores))


def test_chance_outcomes_are_named_cards_and_numbers():
    game = load("kuhn-poker")
    deal = game.new_initial_state()
    names = [deal.action_to_string(outcome) for outcome, _ in deal.chance_outcomes()]
    assert names == ["deal JACK", "deal QUEEN", "deal KING"]
    assert deal.child(1).chance_outcomes() == [(0, 0.5), (1, 0.5)]
    assert deal.child(1).string_to_action("deal KING") == 1
    assert "seat 0's HAND: QUEEN" in deal.child(1).child(1).information_state_string()
    die = load(game_with("(turn pass)", "(set (game sto DIE) (random 1 .. 2))")).new_initial_state()
    assert [die.action_to_string(outcome) for outcome in die.legal_actions()] == ["draw 0", "draw 1"]
    with pytest.raises(cardsim.UsageError, match="not an outcome"):
        die.apply_action(2)


def test_resampling_leduc_is_uniform_and_gives_true_states():
    game, rng = load("leduc-poker"), random.Random(1)
    state = list(played(game, 8, seed=3))[-1]
    seat, known = state.current_player(), TabularPolicy(game).state_lookup
    samples = [state.resample_from_infostate(seat, rng.random) for _ in range(600)]
    assert {one.information_state_string() for one in samples} == {state.information_state_string()}
    counts = Counter(
        re.search(rf"seat {1 - seat}'s HAND: ..", one.observation_string(1 - seat))[0] for one in samples
    )
    unseen = 5 - ("BOARD" in state.information_state_string())
    assert len(counts) == unseen and max(abs(n - 600 / unseen) for n in counts.values()) < 45
    for one in samples[:20]:
        for action in one.legal_actions():
            after = one.child(action)
            assert after.current_player() < 0 or after.information_state_string() in known
    assert pickle.loads(pickle.dumps(samples[0])).history() == samples[0].history()


@pytest.mark.parametrize("name", bundled_games() if IS_THOROUGH else ["go-fish", "president"])
def test_a_resampled_state_looks_the_same_and_plays_on(name):
    game, rng = load(name), random.Random(1)
    for state in played(game, 30 if IS_THOROUGH else 12):
        seat = rng.choice([state.current_player(), rng.randrange(game.num_players())])
        sample = state.resample_from_infostate(seat, rng.random)
        assert sample.current_player() == state.current_player()
        for read in "information_state_string", "information_state_tensor", "observation_tensor":
            assert getattr(sample, read)(seat) == getattr(state, read)(seat)
        for _ in range(10):
            if not sample.is_terminal():
                sample.apply_action(rng.choice(sample.legal_actions()))
                assert sample.information_state_string(seat).startswith(f"seat {seat}")


def test_a_secret_pick_is_resampled_too():
    text = """(game (setup (create players 2) (create deck (game vloc UNUSED) (deck (RANK (A)))))
      (together player ((any (range 0 .. 2) 'N (set ((current player) sto HAND) 'N))))
      (scoring max ((current player) sto HAND)))"""
    state, rng = load(game_of(text)).new_initial_state().child(0), random.Random(1)
    assert {state.resample_from_infostate(1, rng.random).child(0).returns()[0] for _ in range(40)} == {
        0,
        1,
        2,
    }


def test_is_mcts_calls_a_bet_with_the_king_and_folds_the_jack():
    game = load("kuhn-poker")
    evaluator = mcts.RandomRolloutEvaluator(1, np.random.RandomState(1))
    bot = ismcts.ISMCTSBot(game, evaluator, 2.0, 100, random_state=np.random.RandomState(1))
    for card, move in (1, "CALL"), (0, "FOLD"):
        state = game.new_initial_state().child(1).child(card).child(1)
        assert state.action_to_string(bot.step(state)).endswith(move)


def test_deep_cfr_learns_kuhn_poker():
    pytest.importorskip("torch", reason="Deep CFR needs PyTorch, which is too large for the test environment")
    pytest.importorskip("tree", reason="Deep CFR needs dm-tree")
    from open_spiel.python import policy
    from open_spiel.python.pytorch import deep_cfr

    game = load("kuhn-poker")
    deep_cfr.set_seed(1)
    solver = deep_cfr.DeepCFRSolver(
        game,
        num_iterations=20,
        num_traversals=60,
        learning_rate=0.01,
        batch_size_advantage=64,
        batch_size_strategy=64,
        policy_network_train_steps=300,
        advantage_network_train_steps=60,
        policy_network_layers=(32,),
        advantage_network_layers=(32,),
    )
    solver.solve()
    learned = policy.tabular_policy_from_callable(game, solver.action_probabilities)
    assert exploitability.exploitability(game, learned) < 0.1  # random play has 0.46


def test_a_large_game_is_zero_sum_until_an_end_shows_otherwise():
    assert load(game_of(BET.format(bonus=45_000))).get_type().utility == UTILITY.GENERAL_SUM
    rules = game_of(BET.format(bonus=89_999))
    game = load(rules)
    assert (game.get_type().utility, game.min_utility(), game.max_utility()) == (UTILITY.ZERO_SUM, -3, 4)
    with pytest.raises(cardsim.UsageError, match="load it with general_sum=True"):
        game.new_initial_state().child(89_999).child(0).returns()
    game = pyspiel.load_game(str(load("kuhn-poker", general_sum=True)))
    assert game.get_type().utility == UTILITY.GENERAL_SUM


def test_the_range_of_scores_is_true():
    assert score_range(cardsim.load("hearts").rules) == (-26, 26)
    for name in bundled_games() if IS_THOROUGH else ["hearts", "oh-hell", "goofspiel"]:
        low, high = score_range(cardsim.load(name).rules)
        scores = cardsim.simulate(name, games=500, seed=1, workers=1, keep_decisions=0).games.filter(
            like="score_"
        )
        assert low <= scores.min().min() and scores.max().max() <= high
