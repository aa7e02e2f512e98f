"""Tiny programs: every form, the traps that real games depend on, CardStock's bugs, faults and limits."""

from pathlib import Path

import pytest
from conformance.expectations import expectations, unmet
from support.agreement import rules_of
from support.trees import KINDS_OF_NODE

import cardsim
from cardsim.engine.game import ENGINES
from cardsim.errors import Cause
from cardsim.language import tree

FOLDER = Path(__file__).parent / "programs"
PROGRAMS = {f"{path.parent.name}/{path.stem}": path for path in sorted(FOLDER.glob("*/*.rcy"))}


def read(name):
    return rules_of(PROGRAMS[name].read_text(encoding="utf-8"), str(PROGRAMS[name]))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name, engine):
    assert unmet(read(name), engine) == []


def test_every_form_and_every_cause_has_a_program():
    programs = list(map(read, PROGRAMS))
    used = {type(node) for rules in programs for node in tree.walk(rules)}
    assert used == KINDS_OF_NODE
    stated = [one for rules in programs for one in expectations(rules.source.text)]
    of_rules = {cause for cause in Cause if cause and cause.is_of_rules}
    assert {Cause[one.value] for one in stated if one.subject == "stop"} == of_rules


def test_a_wrong_expectation_is_noticed():
    text = read("traps/17_range_includes_its_end").source.text.replace("A = 10", "A = 6")
    assert unmet(rules_of(text), "interpreter") == ["line 3: expected A = 6, found 10"]


def test_a_drawn_game_is_a_share_of_one_win():
    game = cardsim.load(PROGRAMS["bugs/15_a_draw_is_shared"], engine="interpreter")
    assert cardsim.simulate(game, ["random"], games=3, seed=1, workers=1).to_json()["win_share"] == [0.25] * 4
