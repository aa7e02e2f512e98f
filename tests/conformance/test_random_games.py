"""Random games. For a longer search, run fuzz.py."""

from collections import Counter
from contextlib import suppress
from statistics import median

import pytest
from conformance import fuzz
from support.agreement import CHECKS, TooSlow, disagreement, effort, play, rules_of, run_check
from support.generator import generate
from support.order_oracle import compared_layers
from support.paths import EXACT
from support.thorough import IS_THOROUGH
from support.trees import KINDS_OF_NODE

from cardsim.analysis import analyse
from cardsim.analysis.order import Order
from cardsim.errors import Cause
from cardsim.interpreter import control
from cardsim.language import tree
from cardsim.loading import read_rules


@pytest.fixture(scope="module")
def games():
    return [rules_of(generate(seed)) for seed in range(200) if IS_THOROUGH or seed % 3 < 2 or seed < 90]


@pytest.fixture(scope="module")
def records(games):
    found = {}
    for seed, rules in enumerate(games):
        with suppress(TooSlow), effort(20_000):
            found[seed] = play(rules, "interpreter", ["random"], [0]).games
    return found


@pytest.mark.parametrize("seed", range(12))
def test_the_engines_agree(seed):
    assert disagreement(seed) is None


@pytest.mark.parametrize("check", CHECKS)
def test_each_check_notices_a_wrong_engine(monkeypatch, check):
    rules = read_rules(EXACT / "Lighthouse2.rcy")
    monkeypatch.setattr(control, "final_scores", lambda interpreter: (7, 7))
    assert "native:" in run_check(check, rules)


def test_a_seed_gives_one_game():
    assert generate(5) == generate(5) != generate(6)


def test_every_kind_of_node_is_generated(games):
    generated = {type(node) for rules in games for node in tree.walk(rules)}
    assert generated == KINDS_OF_NODE - {tree.TooDeep}  # which takes a card table, and so a second file


def test_a_game_stops_only_for_a_cause_that_its_node_declares(games, records):
    stops = [(games[seed], one) for seed, one in records.items() if one.cause[0] not in (0, Cause.STEPS)]
    assert len({one.cause[0] for _, one in stops}) >= 8
    for rules, one in stops:
        facts, cause = analyse(rules), Cause(one.cause[0])
        there = [node for node in facts.places.nodes if node.position.packed == (one.line[0], one.column[0])]
        assert any(node.facts.faults[cause](facts.bounds) for node in there if cause in node.facts.faults)


def test_a_variable_of_every_type_is_used(games):
    used = {node.type for rules in games for node in tree.walk(rules) if isinstance(node, tree.Var)}
    assert set(tree.Type) - used == {tree.Type.MAP}


def test_tables_vary(games):
    assert {1, 16} <= {rules.seats for rules in games}
    assert {(len(rules.cards) - 1) // 64 for rules in games} == {0, 1, 2}
    places = {place[:2] for rules in games for place in analyse(rules).piles.families}
    assert len(places) == 3 * 5  # owners and kinds
    ordered = Counter(("player", "iloc", "HAND") in analyse(rules).order.piles for rules in games)
    assert min(ordered[True], ordered[False]) > len(games) / 4


def test_every_cause_is_met_but_most_games_finish(records):
    causes = Counter(Cause(record.cause[0]) for record in records.values())
    assert set(causes) == {cause for cause in Cause if cause.is_of_rules}
    assert causes[Cause.NONE] > len(records) / 2
    assert median(record.decisions[0] for record in records.values()) >= 6


def test_orders_that_count_as_unread_change_nothing():
    depths = []
    for seed in range(40):
        pairs = compared_layers(generate(seed), budget=5_000)
        assert all(analysed == kept for analysed, kept in pairs), f"seed {seed}"
        depths.append(len(pairs))
    assert median(depths) >= 2


def test_the_order_oracle_notices_a_wrong_analysis(monkeypatch):
    monkeypatch.setattr(Order, "_read_cards", lambda self, expr: None)
    assert any(analysed != kept for seed in range(5) for analysed, kept in compared_layers(generate(seed)))


def test_shrinking_keeps_what_fails(monkeypatch):
    monkeypatch.setattr(fuzz, "failure", lambda text, names: ("steps", "odd") if "shuffle" in text else None)
    short = min((text for text in map(generate, range(0, 60, 3)) if "shuffle" in text), key=len)
    shrunk, _ = fuzz.shrink(short, "steps", "odd", seconds=600)
    assert "shuffle" in shrunk
    assert len(list(tree.walk(rules_of(shrunk)))) < 20
