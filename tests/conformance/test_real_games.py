"""The public games against their published statistics, and both engines move for move on real games."""

from pathlib import Path

import pytest
from conformance.figures import GAMES, misfits, samples_of
from support.agreement import TooSlow, batches_differ, effort, late_estimates_differ, play
from support.paths import EXACT, LISTED
from support.thorough import IS_THOROUGH

from cardsim import RulesError
from cardsim.errors import Cause
from cardsim.language import bundled_games
from cardsim.loading import read_rules


def listed(kind):
    """Without the files there is one case, which the `public` fixture skips with its reason."""
    return [name for name, entry in LISTED.items() if entry["expect"] == kind] or ["absent"]


def assert_engines_agree(rules, searching=True):
    assert batches_differ(rules, ["random"], [0, 1], keep=False) is None
    if not searching:
        return
    assert batches_differ(rules, ["random"], [2], keep=True) is None
    try:
        with effort(60_000):
            assert batches_differ(rules, ["mc:rollouts=1", "random"], [3], keep=True) is None
    except TooSlow:
        assert late_estimates_differ(rules, 3, rollouts=1, decisions=3) is None


@pytest.mark.parametrize("name", listed("plays"))
def test_public_statistics(public, name):
    games = play(read_rules(public / name), "native", ["random"], range(GAMES)).games
    assert misfits(LISTED[name], samples_of(games)) == []


def test_the_statistics_tell_two_variants_apart(public):
    games = play(read_rules(public / "2019/Hearts4.gdl"), "native", ["random"], range(GAMES)).games
    assert misfits(LISTED["2019/Hearts.gdl"], samples_of(games))


@pytest.mark.parametrize("name", listed("error"))
@pytest.mark.parametrize("engine", ["native", "interpreter"])
def test_broken_public_games_are_refused_or_fail(public, name, engine):
    try:
        rules = read_rules(public / name)
    except RulesError as error:
        assert error.diagnostics[0].position.line > 1
    else:
        causes = set(map(Cause, play(rules, engine, ["random"], range(5)).games.cause))
        assert all(cause and not cause.is_limit for cause in causes)


@pytest.mark.parametrize("name", listed("may not end"))
def test_endless_public_games_meet_the_limit_on_decisions(public, name):
    rules = read_rules(public / name, limits={"decisions": 100})
    causes = set(play(rules, "native", ["random"], range(200)).games.cause.tolist())
    assert causes - {Cause.NONE} == {Cause.DECISIONS}
    assert_engines_agree(rules)


@pytest.mark.parametrize("name", listed("plays"))
def test_engines_agree_on_public_games(public, name):
    """Searches take most of the time, so every fourth file has them, or all with CARDSIM_THOROUGH=1."""
    searching = listed("plays").index(name) % 4 == 0 or IS_THOROUGH
    assert_engines_agree(read_rules(public / name), searching)


@pytest.mark.parametrize(
    "game", [*bundled_games(), *sorted(EXACT.glob("*.rcy"))], ids=lambda game: Path(game).stem
)
def test_engines_agree_on_our_games(game):
    assert_engines_agree(read_rules(game))
