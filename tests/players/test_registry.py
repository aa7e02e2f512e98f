"""Every built-in player runs alike on both engines, and one file is enough to add another."""

import sys

import pytest
from support.paths import EXACT

import cardsim
from cardsim.compiler.layout import CallFrame
from cardsim.engine.native.code import workspace_for
from cardsim.players import builtin
from cardsim.players.registry import built_in_players

LIGHTHOUSE = EXACT / "Lighthouse2.rcy"
GREEDY = """
from __future__ import annotations

from cardsim.engine.turn import Rollouts, Turn
from cardsim.players.built_in_player import BuiltInPlayer, budget
from cardsim.records.rows import SCORE_SUM


class GreedyPlayer(BuiltInPlayer):
    _name = "greedy"
    budgets = {"tries": 1}

    def __init__(self, tries: int = 30) -> None:
        self.tries = budget("tries", tries)

    def policy(self, turn: Turn) -> _Greedy:
        return _Greedy(turn, self.tries)


class _Greedy:
    turn: Turn
    rollouts: Rollouts
    tries: int

    def __init__(self, turn: Turn, tries: int) -> None:
        self.turn, self.rollouts, self.tries = turn, turn.rollouts, tries

    def choose(self) -> int:
        self.rollouts.try_each_option(self.tries)
        best = 0
        for option in range(self.turn.options):
            if self.turn.estimate(option, SCORE_SUM) > self.turn.estimate(best, SCORE_SUM):
                best = option
        return best
"""


def assert_the_engines_agree(player):
    native, interpreted = (
        cardsim.simulate(LIGHTHOUSE, player, games=6, seed=1, workers=1, engine=engine)
        for engine in ("native", "interpreter")
    )
    for table in ("games", "decisions", "estimates"):
        assert getattr(native, table).equals(getattr(interpreted, table))


@pytest.mark.parametrize("name", built_in_players())
def test_both_engines_play_a_built_in_player_alike(name):
    assert_the_engines_agree(
        ":".join([name, *[f"{budget}=12" for budget in built_in_players()[name].budgets][:1]])
    )


@pytest.fixture
def greedy(tmp_path, monkeypatch):
    (tmp_path / "greedy.py").write_text(GREEDY)
    monkeypatch.setattr(builtin, "__path__", [*builtin.__path__, str(tmp_path)])
    built_in_players.cache_clear()
    yield
    built_in_players.cache_clear()
    del sys.modules[f"{builtin.__name__}.greedy"]


def test_a_player_is_one_file(greedy):
    assert_the_engines_agree("greedy:tries=3")
    games = cardsim.simulate(LIGHTHOUSE, ["greedy", "random"], games=3000, seed=1, workers=1).games
    # Random play wins 1/2 and the best honest play 11/15.
    assert 0.68 < ((games["rank_1"] - games["rank_0"]).mean() + 1) / 2 < 0.76
    variants = cardsim.sweep(LIGHTHOUSE, {"tries": [1, 2]}, player="greedy", games=4, seed=1, workers=1)
    assert [game["settings"] for game in variants.to_json()["games"]] == [{"tries": 1}, {"tries": 2}]


def test_compiled_games_find_a_world_s_fields_where_they_lie():
    with workspace_for(cardsim.load(LIGHTHOUSE).rules) as space:
        words = {name: field.offset // 8 for name, field in space.real.placed.record.fields.items()}
        assert {word.name.lower(): word.value for word in CallFrame}.items() < words.items()
        assert (words["scores"], words["watch"]) == (CallFrame.STREAMS + 2, space.program.layout.watch_word)
