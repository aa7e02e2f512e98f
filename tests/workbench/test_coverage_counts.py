"""`coverage` counts what was played, and finds no fault with what the constants switch off."""

from contextlib import suppress

import pytest
from support.agreement import TooSlow, effort, rules_of
from support.commands import command
from support.generator import generate
from support.paths import TESTS

import cardsim
from cardsim.core.state import GameState
from cardsim.core.streams import deal_key, split
from cardsim.interpreter import control, events
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import list_options
from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t
from cardsim.studies.coverage.switches import Switches
from cardsim.studies.measuring.flow import Flow

ODDS, SWITCHED = TESTS / "workbench" / "Odds.rcy", TESTS / "workbench" / "Switched.rcy"
STRONG = "mc:rollouts=100"


def test_an_effect_counts_only_when_it_is_played(tmp_path):
    arguments = "coverage", ODDS, "--games", 400, "--watch", 400, "--seed", 1, "--player", STRONG
    sites = command(*arguments, "--out", tmp_path, "--json")["sites"]
    condition, effect, idle = (site for site in sites if site["kind"] == "guard")
    assert condition["condition"] and (condition["true"], condition["false"]) == (2 * 800, 7 * 800)

    # The games' own scores say how often the effect took place.
    games = cardsim.open_run(tmp_path).games
    wins = (games.score_0 == 2).groupby(games.experiment, observed=True).sum().to_dict()
    assert not effect["condition"] and effect["true"] == sum(wins.values())
    assert effect["true_at_random"] == wins["Odds/random"]
    thinking = effect["true"] - effect["true_at_random"]
    assert effect["false"] - effect["false_at_random"] == 400 - thinking
    assert thinking / 400 == pytest.approx(0.6, abs=0.075)
    assert f"(thinking play: {thinking / 400:.0%}, random" in command(*arguments, "--out", tmp_path)
    assert idle["condition"] and idle["remark"] is None


def test_a_test_that_bars_a_move_is_not_called_always_true(tmp_path):
    path = tmp_path / "Barred.rcy"
    path.write_text(ODDS.read_text().replace("CALL) 0))", "CALL) 0)) ((== 'N 3) (turn pass))"))
    result = cardsim.coverage(path, games=30, seed=1, player="random", engine="interpreter")
    barring, idle = (site for site in result.sites if site.kind == "guard" and site.position.line == 12)
    assert barring.counts["true"] and not barring.counts["false"] and barring.remark is None
    assert idle.remark == "never true" and idle.counts["false"] == barring.counts["true"]


def test_the_flow_of_cards_leaves_out_the_options_not_taken():
    flow = Flow.of(cardsim.load("agram", engine="interpreter").rules, 1)
    played = sum(count for edge, count in flow.cards.items() if edge.source.name == "HAND")
    assert played == 24 * flow.games


def remarks(game, **options):
    result = cardsim.coverage(game, games=20, seed=1, player="random", engine="interpreter", **options)
    return [(site.position.line, site.remark) for site in result.sites if site.remark]


def test_what_a_constant_switches_off_is_no_finding():
    lines = enumerate(SWITCHED.read_text().split("\n")[1:], 2)
    expected = [(number, line.partition(";; ")[2]) for number, line in lines if ";;" in line]
    assert remarks(SWITCHED) == expected
    assert remarks(SWITCHED, settings={"EXTRA": 1}) == expected[-3:]


@pytest.mark.parametrize("passed", [0, 3])
def test_the_passing_stage_of_hearts(passed):
    result = cardsim.coverage("hearts", games=1, seed=1, player="random", settings={"PASS": passed})
    stage = next(site for site in result.sites if site.kind == "stage")
    assert (stage.remark, stage.is_finding) == (None if passed else "switched off", False)


def outcomes_in_play(rules, seed):
    """Each test with each outcome that it had in one game, whether in play or in listing options."""
    outcomes, (chance, streams) = set(), split(deal_key(seed, 0), rules.seats)

    def hear(event):
        if isinstance(event, events.Tested):
            outcomes.add((event.node, event.outcome))

    interpreter = Interpreter(rules, GameState(), chance, hear)
    with suppress(Stop, TooSlow), effort(5_000):
        while choice := control.advance(interpreter):
            keys = list_options(interpreter, choice, hear)
            control.decide(interpreter, keys[streams[0].draw(len(keys))])
    return outcomes


def test_no_switch_is_contradicted_by_play_in_random_games():
    checked = 0
    for seed in range(30):
        rules = rules_of(generate(seed))
        outcomes, switches = outcomes_in_play(rules, seed), Switches(rules)
        for node in switches.off | switches.on:
            yes, no = (node, True) in outcomes, (node, False) in outcomes
            assert not (no if isinstance(node, t.Stage) or node in switches.on else yes), (
                seed,
                node.position,
            )
            checked += yes or no
    assert checked >= 10
