"""Games, states and environments survive a pickle or a game string, wherever their rules were."""

import copy
import pickle
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pyspiel
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import cardsim
from cardsim.adapters.openspiel import load
from cardsim.adapters.pettingzoo import env

RULES = """(game (dialect 2025)
  (declare 1 'BONUS) (declare (A, B) 'RANKS) (declare LOW 'MODE)
  (setup (create players 2) (create deck (game hloc STOCK) (deck (RANK 'RANKS))))
  (do ((shuffle (game hloc STOCK)) (set (game str MODE) 'MODE)))
  (stage player (end (== (size (game hloc STOCK)) 0))
    (choice ((any (range 0 .. 'BONUS) 'N (do ((inc ((current player) sto SCORE) 'N)
                                              (move (top (game hloc STOCK)) (top (game vloc ROW)))))))))
  (scoring max ((current player) sto SCORE)))"""
SETTINGS = {"BONUS": 2, "RANKS": ["X", "Y", "Z"], "MODE": "HIGH"}
AWKWARD = "=,()[]{};%#&' é♠a1" + ("" if sys.platform == "win32" else ':|"\\\n\t')


def written(path):
    path.write_text(RULES, encoding="utf-8")
    return cardsim.load(path, settings=SETTINGS, limits={"decisions": 77}, engine="interpreter")


def midway(game):
    state = game.new_initial_state()
    for _ in range(2):  # a move, and the card that it turns up
        state.apply_action(state.legal_actions()[-1])
    return state


def facts(state):
    """Enough to tell the rules and settings apart, in the state and in the game that it names."""
    end = state.clone()
    while not end.is_terminal():
        end.apply_action(end.legal_actions()[-1])
    game = state.get_game()
    seen = state.information_state_string(), state.observation_tensor()
    return *seen, state.history(), end.returns(), game.max_utility(), game.get_type().utility


@settings(max_examples=4, derandomize=True, deadline=None)
@given(st.text(AWKWARD, min_size=1, max_size=12))
@example(AWKWARD)
@example("My%20Game")
def test_any_path_with_settings(name):
    with TemporaryDirectory() as folder:
        rules = written(Path(folder, f"a{name}.rcy"))
        game = load(rules, unfinished=-2.5)
        state = midway(game)
        assert facts(state)[3] == [4, 2]
        again, read = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
        assert (str(again), again.min_utility()) == (str(game), -2.5)
        assert facts(read) == facts(midway(pyspiel.load_game(str(game)))) == facts(state)


def test_pickles_and_copies_need_no_file(tmp_path):
    rules = written(tmp_path / "lr=0.1,run (2).rcy")
    game, environment = load(rules), env(rules)
    state = midway(game)
    environment.reset(1)
    environment.step(2)
    shutil.rmtree(tmp_path)
    for twin_of in copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing)):
        assert facts(twin_of(state)) == facts(midway(twin_of(game))) == facts(state)
        twin = twin_of(environment)
        assert twin.last()[0]["observation"].tolist() == environment.last()[0]["observation"].tolist()
        twin.step(1)
        twin.step(1)
        assert twin.rewards == {"player_0": 3, "player_1": 1}
    assert facts(copy.copy(state)) == facts(state)


def test_a_game_string_holds_in_another_folder_but_not_for_other_rules(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = str(load(written(Path("7"))))
    monkeypatch.chdir(tmp_path.parent)
    assert pyspiel.load_game(text).max_utility() == 4
    (tmp_path / "7").write_text(RULES.replace("max", "min"), encoding="utf-8")
    with pytest.raises(cardsim.UsageError, match="have changed"):
        pyspiel.load_game(text)


def test_a_bundled_game_goes_by_its_name_and_a_given_path_as_it_is(tmp_path):
    assert load("kuhn-poker").get_parameters()["game"] == "kuhn-poker"
    path = written(tmp_path / "a=b, My%20Game.rcy").rules.source.path
    assert pyspiel.load_game("cardsim", {"game": path}).max_utility() == 1
