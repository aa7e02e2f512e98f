import random
from collections import defaultdict

import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability
from open_spiel.python.policy import TabularPolicy, UniformRandomPolicy
from support.games import game_with
from support.thorough import IS_THOROUGH

import cardsim
from cardsim.adapters.openspiel import load
from cardsim.language import bundled_games

# Each has to be compiled, so the quick tests take one of each kind.
GAMES = bundled_games() if IS_THOROUGH else ["kuhn-poker", "leduc-poker", "hanabi", "scopa"]


def value(game, policy):
    return expected_game_score.policy_value(game.new_initial_state(), [policy] * game.num_players())


def states(state):
    yield state
    for action in state.legal_actions():
        yield from states(state.child(action))


def test_cfr_solves_kuhn_poker():
    game = load("kuhn-poker")
    assert len(TabularPolicy(game).state_lookup) == 12
    solver = cfr.CFRSolver(game)
    for _ in range(200):
        solver.evaluate_and_update_policy()
    assert value(game, solver.average_policy())[0] == pytest.approx(-1 / 18, abs=0.002)
    assert exploitability.exploitability(game, solver.average_policy()) < 0.006


def test_kuhn_poker_is_openspiels_own():
    ours, theirs = pyspiel.load_game("cardsim(game=kuhn-poker)"), pyspiel.load_game("kuhn_poker")

    def facts(game):
        uniform = UniformRandomPolicy(game)
        limits = game.min_utility(), game.max_utility(), game.max_game_length()
        return *limits, *value(game, uniform), exploitability.nash_conv(game, uniform)

    assert facts(ours) == pytest.approx(facts(theirs))
    assert ours.get_type().utility == theirs.get_type().utility


@pytest.mark.parametrize("name", GAMES)
def test_openspiels_own_checks(name):
    game = load(name)
    # With `serialize` it writes the state out at every step, which is slow in a long game.
    serialize = name in ("kuhn-poker", "leduc-poker", "blackjack", "lama")
    pyspiel.random_sim_test(game, num_sims=1, serialize=serialize, verbose=False)
    names = {game.action_to_string(0, action) for action in range(game.num_distinct_actions())}
    assert len(names) == game.num_distinct_actions()


def test_actions_that_read_alike_are_told_apart():
    ways = "(do (((> 1 2) (any (A, B) 'S (turn pass))) ((< 1 2) (any (A, B) 'S (turn pass)))))"
    game = load(game_with(ways))
    names = [game.action_to_string(0, action) for action in range(game.num_distinct_actions())]
    assert {"line 8:12: A", "line 8:12: A (2)"} < set(names) and len(set(names)) == len(names)
    start = game.new_initial_state()
    assert [start.string_to_action(names[one]) for one in start.legal_actions()] == start.legal_actions()


def test_what_there_is_not_is_refused():
    game = load("kuhn-poker")
    deal = game.new_initial_state()
    dealt = deal.child(0).child(0)
    with pytest.raises(cardsim.UsageError, match="no action -1"):
        dealt.action_to_string(0, -1)
    observer = game.make_py_observer()
    for ask in observer.set_from, observer.string_from:
        with pytest.raises(cardsim.UsageError, match="no seat -1"):
            ask(dealt, deal.current_player())


def test_an_option_of_many_steps_is_within_the_declared_length_and_shows_them_all():
    rules = cardsim.load(game_with("(repeat 7 (any (A, B) 'S (turn pass)))"), limits={"decisions": 1})
    game = load(rules, reward="win")
    state = game.new_initial_state()
    state.apply_action(state.legal_actions()[0])
    first, second = state.legal_actions()
    one, other = state.child(first).child(first), state.child(second).child(first)
    assert one.observation_string(0) != other.observation_string(0)
    assert one.observation_string(1) == other.observation_string(1)
    while not state.is_terminal():
        state.apply_action(first)
    assert 7 <= len(state.history()) <= game.max_game_length()


@pytest.mark.parametrize("name", GAMES)
def test_a_seat_forgets_nothing(name):
    state, rng, latest = load(name).new_initial_state(), random.Random(1), defaultdict(str)
    decisions = 0
    while not state.is_terminal() and decisions < 20:
        if not state.is_chance_node():
            known = state.information_state_string()
            assert known.startswith(latest[state.current_player()])
            assert known != latest[state.current_player()]
            latest[state.current_player()], decisions = known, decisions + 1
        state.apply_action(rng.choice(state.legal_actions()))
    assert latest


@pytest.mark.parametrize(
    ("shown", "count"),
    [
        ("", 1),
        ("(move (top 'STOCK) (top 'THEIRS))", 1),
        ("(move (top 'STOCK) (top 'HAND))", 2),
        ("(move (top 'STOCK) (top 'ROW)) (move (top 'ROW) (top 'STOCK))", 2),  # only for a moment
        ("(remember (top 'STOCK) (top 'NOTES)) (forget (top 'NOTES))", 2),
        ("(set (game sto DIE) (random 1 .. 3))", 3),
    ],
)
def test_information_states_are_what_the_seat_has_seen(shown, count):
    game = load(game_with("(move (top 'STOCK) (top 'ROW))", f"(shuffle 'STOCK) {shown}"))
    at_choice = [state for state in states(game.new_initial_state()) if state.current_player() == 0]
    assert len({state.information_state_string() for state in at_choice}) == count <= len(at_choice)


def test_chance_in_an_option_comes_after_the_choice():
    game = load(game_with("(any (range 1 .. 2) 'N (set ((current player) sto SCORE) (random 'N)))"))
    start = game.new_initial_state()
    assert [len(start.child(action).chance_outcomes()) for action in start.legal_actions()] == [2, 3]
    assert value(game, UniformRandomPolicy(game))[0] == pytest.approx((1 / 2 + 1) / 2)


def test_what_is_refused():
    with pytest.raises(cardsim.UsageError, match="line 8 depend on a draw"):
        load(game_with("(any (range 0 .. (random 3)) 'N (turn pass))"))
    with pytest.raises(cardsim.UsageError, match="not zero-sum"):
        load(game_with("(inc ((current player) sto SCORE))"), zero_sum=True)
    with pytest.raises(cardsim.UsageError, match="no reward 'chips'"):
        load("kuhn-poker", reward="chips")
