"""What a view shows, and the states that it samples."""

import pickle
import random

import numpy as np
import pytest
from support.games import game_with
from support.paths import FERRY

import cardsim
from cardsim.loading import parse_rules


@pytest.fixture
def state():
    before = "(set ((1 player) sto SCORE) 4) (set (game str TRUMP) HEARTS) (remember (top 'ROW) (top 'NOTES))"
    return game_with("(any 'HAND 'C (move 'C (top 'ROW)))", before).new_state(1)


def test_piles_and_storage(state):
    view = state.view(1)
    assert sorted(map(str, view.piles)) == [
        "NOTES: 3♥",
        "ROW: 2♥, 3♥",
        "STOCK: 2 face down",
        "seat 0's HAND: 2 face down",
        "seat 1's HAND: Q♥, K♥",
    ]
    assert (view.turn, view.options, view.pile("HAND").seat) == (0, [], 1)
    assert view.pile("HAND", 0) == cardsim.Pile(
        "seat 0's HAND", "HAND", "iloc", 0, None, 0, ("DEFAULT",) * 2, None
    )
    assert [view.stored("SCORE"), view.stored("SCORE", 0), view.stored("TRUMP")] == [4, 0, "HEARTS"]
    assert sorted(map(str, view.storage)) == ["TRUMP = HEARTS", "seat 0's SCORE = 0", "seat 1's SCORE = 4"]
    assert [view.points("WORTH")[card] for card in view.pile("HAND").cards] == [1, 6]
    state.apply(0)
    assert (view.turn, state.view(1).turn) == (0, None)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda view: view.pile("HNAD"), "there are: HAND, NOTES, ROW, STOCK"),
        (lambda view: view.pile("ROW", 1), "no pile 'ROW' of seat 1"),
        (lambda view: view.pile("HAND", 2), "no seat 2"),
        (lambda view: view.pile("HAND", index=3), "no index 3"),
        (lambda view: view.stored("WORTH"), "no cell 'WORTH'"),
        (lambda view: view.sample("x"), "a random generator"),
        (lambda view: view.estimates(1, 0), "rollouts must be"),
    ],
)
def test_wrong_questions(state, ask, message):
    with pytest.raises(cardsim.UsageError, match=message):
        ask(state.view(0))


def test_the_public_surface_is_deliberate(state):
    def names(thing):
        return {name for name in dir(thing) if not name.startswith("_")}

    asked = {"pile", "stored", "points", "sample", "estimates", "known", "possible", "variables"}
    asked |= {"encoded", "information_key"}
    numbers = {"observation", "mask", "actions", "take"}
    assert names(state.view(0)) == {"game", "seat", "turn", "options", "piles", "storage", *asked, *numbers}
    assert names(state.options[0]) == {"key", "label", "cards", "piles", "places", "values"}


def test_namesakes_are_told_apart():
    rules = parse_rules("""(game (setup (create players 2)
      (create deck (game vloc X) (deck (A (P)) (B (Q)))) (create deck (game iloc X) (deck (B (P)) (A (Q)))))
      (choice ((turn pass))) (scoring max 0))""")
    view = cardsim.Game(rules, engine="interpreter").new_state(1).view(0)
    assert [card.name for card in view.game.cards] == ["A:P B:Q", "B:P A:Q"]
    assert view.pile("X", kind="vloc").title == "X (vloc)"
    with pytest.raises(cardsim.UsageError, match="give its kind"):
        view.pile("X")


@pytest.mark.parametrize("engine", ["native", "interpreter"])
def test_views_and_states_survive_pickling(engine):
    state = cardsim.load(FERRY, engine=engine).new_state(1)
    state.apply(1)
    view = state.view(state.seat)
    told = str(view), list(map(str, view.options)), view.piles
    twin, other = pickle.loads(pickle.dumps((view, state)))
    assert (str(twin), list(map(str, twin.options)), twin.piles) == told
    assert twin.estimates(1, 5) == view.estimates(1, 5)
    for each in (state, other):
        each.playout()
    assert state.scores == other.scores


@pytest.mark.parametrize("make", [int, np.int64, random.Random, np.random.default_rng])
def test_any_generator_gives_repeatable_samples(state, make):
    hands = [str(state.view(0).sample(make(seed), "none").view(1)) for seed in [*range(8), *range(8)]]
    assert hands[:8] == hands[8:]
    assert len(set(hands)) > 1


def test_a_sample_has_the_options_even_where_they_depend_on_unseen_cards():
    state = game_with(
        "('KING (inc ((current player) sto SCORE))) (dec ((current player) sto SCORE))"
    ).new_state(1)
    view = state.view(0)
    assert len(view.options) == 2
    assert all(view.sample(seed, "none").options == view.options for seed in range(30))
    assert len({str(view.sample(seed, "none").view(1)) for seed in range(30)}) > 1
    assert (
        cardsim.simulate(state.game, "mc:memory=none", games=20, seed=1, workers=1).to_json()["win_share"][0]
        == 1
    )


def test_a_seat_remembers_nothing_after_a_playout():
    """A playout keeps no moves, and its end must not be run again in search of them."""
    seen = []
    for engine in "native", "interpreter":
        state = cardsim.load("go-fish", engine=engine).new_state(1)
        state.apply(0)
        state.playout()
        seen.append((state.view(0).known(), state.view(0).observation.tolist()))
    assert seen[0] == seen[1] and not seen[0][0]
