"""`vector_env`, held against single games and against `simulate`."""

import gc
import threading
import time

import numpy as np
import pytest
from support.agreement import rules_of
from support.games import game_with, odd_game
from support.generator import generate
from support.paths import DUEL
from support.spaces import follow, random_actions
from support.thorough import IS_THOROUGH

import cardsim
from cardsim.language import bundled_games


@pytest.mark.parametrize("name", bundled_games() if IS_THOROUGH else ["leduc-poker", "scopa", "hanabi"])
def test_it_gives_what_the_interpreters_views_give(name):
    follow(name, 120 if IS_THOROUGH else 25)


def test_games_follow_one_another():
    assert follow("kuhn-poker", 30, games=5, engine="native") > 40


@pytest.mark.parametrize(
    "option",
    [
        "(any (range (- (game sto N) 12) .. 120) 'N (turn pass))",
        "(while (< (game sto SUM) 3) (any (range 1 .. 2) 'N (inc (game sto SUM) 'N)))",
        "(do ((turn pass) (any 'HAND 'C ((== 'C (top 'HAND)) (any (subsets 'ROW) 'G (turn pass))))))",
    ],
)
def test_options_of_several_actions(option):
    assert follow(game_with(option), 12)


@pytest.mark.skipif(not IS_THOROUGH, reason="each game has to be compiled")
@pytest.mark.parametrize("seed", range(40))
def test_generated_games(seed):
    game = cardsim.Game(rules_of(generate(seed)))
    try:
        follow(game, 15)
    except cardsim.GameStopped as stopped:
        assert not stopped.cause.is_limit
    except cardsim.UsageError as refusal:
        assert "in a row ended" in str(refusal)


@pytest.mark.parametrize("opponent", ["random", "mc", "learned:decisions=300", "expert"])
def test_an_opponent_plays_as_it_does_in_a_run(opponent):
    class Last(cardsim.Player):
        def choose(self, view, rng):
            return view.take(view.mask.nonzero()[0][-1])

    game = "kuhn-poker" if opponent == "expert" else DUEL  # which is solved, so that the keys are needed
    env, found = cardsim.vector_env(game, 8, seed=5, opponents=opponent, reward="score"), {}
    step = env.reset()
    while not found.keys() >= set(range(24)):
        assert not step.seat.any()
        deals, step = env.deals, env.step(step.mask.shape[1] - 1 - step.mask[:, ::-1].argmax(axis=1))
        found |= dict(zip(deals[step.terminated], step.reward[step.terminated].tolist(), strict=True))
    run = cardsim.simulate(game, [Last(), opponent], games=24, seed=5, workers=1)
    assert [found[deal] for deal in range(24)] == run.games[["score_0", "score_1"]].to_numpy().tolist()


def test_random_play_earns_what_it_is_known_to():
    env, rng, earned = cardsim.vector_env("kuhn-poker", 4096, seed=1), np.random.default_rng(1), []
    step = env.reset()
    for _ in range(60):
        step = env.step(random_actions(step.mask, rng))
        assert not step.reward[~step.terminated].any()
        earned.append(step.reward[step.terminated])
    assert np.concatenate(earned).mean(axis=0) == pytest.approx([1 / 8, -1 / 8], abs=0.02)


@pytest.mark.parametrize("reward", ["rank", "win"])
def test_rewards_by_place(reward):
    env = cardsim.vector_env("leduc-poker", 200, seed=1, reward=reward)
    scored, paid = cardsim.vector_env("leduc-poker", 200, seed=1), set()
    step, _ = env.reset(), scored.reset()
    tie = 1 if reward == "rank" else 0.5
    for _ in range(8):
        actions = step.mask.shape[1] - 1 - step.mask[:, ::-1].argmax(axis=1)
        step, scores = env.step(actions), scored.step(actions).reward
        paid |= {
            (*np.sign(one), *other) for one, other in zip(scores, step.reward, strict=True) if other.any()
        }
    assert paid == {(1, -1, 1, 0), (-1, 1, 0, 1), (0, 0, tie, tie)}


@pytest.mark.parametrize(
    ("opponents", "rotate", "seats"),
    [
        (["random", None], False, [1, 1, 1, 1]),
        ({0: "random"}, False, [1, 1, 1, 1]),
        (["random"], False, [0, 0, 0, 0]),
        ("random", True, [0, 1, 0, 1]),
    ],
)
def test_who_sits_where(opponents, rotate, seats):
    env = cardsim.vector_env("kuhn-poker", 4, seed=1, opponents=opponents, rotate=rotate)
    assert env.reset().seat.tolist() == seats
    assert env.reset().seat.tolist() == ([1 - seat for seat in seats] if rotate else seats)


def test_arrays_are_aligned_and_never_written_again():
    env = cardsim.vector_env("kuhn-poker", 7, seed=1)
    first = env.reset()
    kept = [array.copy() for array in first]
    later = env.step(first.mask.argmax(axis=1).astype(np.uint8))
    env.step(later.mask.argmax(axis=1).tolist())
    assert all(map(np.array_equal, first, kept))
    assert [array.dtype.char for array in first] == ["f", "?", np.dtype("int32").char, "f", "?", "?"]
    for array in (*first, env.state()):
        assert array.flags.c_contiguous and array.ctypes.data % 64 == 0
        assert np.shares_memory(np.from_dlpack(array.view(np.uint8)), array)


def test_a_seed_deals_the_same_games_again():
    env = cardsim.vector_env("leduc-poker", 50)
    first, second = env.reset(), env.reset()
    assert env.deals.tolist() == list(range(50, 100))
    assert np.array_equal(env.reset(env.seed).observation, first.observation)
    assert not np.array_equal(second.observation, first.observation)


def test_the_full_state_shows_the_hidden_cards():
    env = cardsim.vector_env("kuhn-poker", 6, seed=1)
    env.reset()
    theirs = env.state()[:, env.state_layout["order of seat +1's HAND"]].argmax(axis=1)
    states = (env.game.new_state(1, deal) for deal in env.deals)
    assert theirs.tolist() == [state.view(1).pile("HAND").cards[0].number for state in states]


def test_an_illegal_action_changes_nothing():
    env, twin = (cardsim.vector_env("kuhn-poker", 3, seed=1) for _ in range(2))
    with pytest.raises(cardsim.UsageError, match="call reset"):
        env.step([0, 0, 0])
    env.reset(), twin.reset()
    for wrong in 2, -1, 4, 2**62:
        with pytest.raises(cardsim.UsageError, match=rf"action {wrong} is not legal in game 2; .* \[0, 1\]"):
            env.step([0, 1, wrong])
    for wrong in [0, 0], [0.0, 0.0, 0.0], 0, [[0], [0], [0]], None, [True] * 3, [0, [0], 0]:
        with pytest.raises(cardsim.UsageError, match="takes 3 whole numbers"):
            env.step(wrong)
    assert all(map(np.array_equal, env.step([0, 1, 1]), twin.step([0, 1, 1])))


def test_a_limit_truncates_and_a_fault_raises(tmp_path):
    env = cardsim.vector_env(odd_game(tmp_path, "endless"), 2, seed=1)
    env.reset()
    steps = [env.step([0, 0]) for _ in range(51)]
    assert [step.truncated.all() for step in steps].index(True) == 49
    assert not any(step.terminated.any() or step.reward.any() for step in steps)
    env = cardsim.vector_env(odd_game(tmp_path, "fragile"), 50, seed=1)
    step = env.reset()
    with pytest.raises(cardsim.GameStopped, match=r"fragile.rcy:\d+:\d+: .*division"):
        for _ in range(4):
            step = env.step(step.mask.argmax(axis=1))
    with pytest.raises(cardsim.UsageError, match="call reset"):
        env.step(step.mask.argmax(axis=1))
    assert env.reset().mask.any(axis=1).all()


def test_a_game_without_a_decision_of_ones_own_is_refused():
    with pytest.raises(cardsim.UsageError, match="before any of your seats"):
        cardsim.vector_env(game_with("(turn pass)"), 1, opponents={0: "random"}).reset()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"games": 0}, "number of games"),
        ({"games": 2.0}, "number of games"),
        ({"game": "golf", "games": 10**6}, "play at most"),
        ({"seed": -1}, "seed must be"),
        ({"reward": "chips"}, "no reward 'chips'"),
        ({"opponents": "nobody"}, "no player 'nobody'"),
        ({"opponents": ["mc", "mc"]}, "leave at least one seat"),
        ({"opponents": ["mc", None, None]}, "has 2 seats"),
        ({"opponents": {2: "mc"}}, "no seat 2"),
        ({"opponents": 7}, "a player is a name"),
        ({"opponents": "support.players:Fixed"}, "must be built-in"),
    ],
)
def test_nonsense_is_refused(options, words):
    with pytest.raises(cardsim.UsageError, match=words):
        cardsim.vector_env(**{"game": "kuhn-poker", "games": 2, **options})


def test_other_threads_run_during_a_step():
    env = cardsim.vector_env(DUEL, 20, seed=1, opponents="mc:rollouts=2000")
    step, ticks, is_done = env.reset(), [], threading.Event()
    env._is_quick = True  # so that it is the native call itself that lets go

    def tick():
        while not is_done.is_set():
            ticks.append(env._lock.locked() and not env._is_ready)
            time.sleep(0)

    thread = threading.Thread(target=tick)
    thread.start()
    env.step(step.mask.argmax(axis=1))
    is_done.set()
    thread.join()
    assert sum(ticks) > 20


def test_memory_is_flat_over_a_million_games():
    psutil = pytest.importorskip("psutil")
    env, sizes = cardsim.vector_env("kuhn-poker", 5000, seed=1), []
    for _ in range(2):
        for _ in range(200):
            env.reset()
        gc.collect()
        sizes.append(psutil.Process().memory_info().rss)
    assert env.deals[-1] == 2_000_000 - 1 and sizes[1] - sizes[0] < 2_000_000
