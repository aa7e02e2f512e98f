from pathlib import Path

import pytest
from support.commands import MOVES, SMALL, STUDIES, run, study
from support.games import odd_game
from support.paths import MISTAKES

ENDLESS = MISTAKES / "14_endless_stage.rcy"


@pytest.mark.parametrize("kind", ["solo", "automatic", "tied", "crowd", "failing", "endless"])
def test_every_command_copes_with(kind):
    failing = {"kind": "plain", "scoring": "(// 1 ((current player) sto ZERO))"}
    odd_game(Path(), name=kind, **failing if kind == "failing" else {"kind": kind})
    statuses = {}
    for command in [*STUDIES, "play"]:
        words = [
            str(word).replace("LIMIT=4", "DEALT=1").replace("5", "2")
            for word in study(command, f"{kind}.rcy")
        ]
        statuses[command] = run(*words, "--out", command, *["--json"] * (command != "play"), typed=MOVES)[0]
    expected = dict.fromkeys(statuses, int(kind in ("failing", "endless")))
    for command, *options in ["replay", "--html"], ["habits"], ["review", "--rollouts", 20]:
        statuses[command], expected[command] = run(command, "play", *options, "--json").status, 0
    exceptions = {
        "solo": {"simulate": 2, "handicap": 2, "balance": 2},  # two players, and fairness among one
        "automatic": {"habits": 1},  # nobody had a choice
        "endless": {"play": 0, "habits": 1},  # the person leaves, having had no choice
    }
    assert statuses == expected | exceptions.get(kind, {})


@pytest.mark.parametrize("player", ["mc", "ismcts"])
def test_nobody_searches_a_game_that_never_ends(player):
    status, _, errors = run("simulate", ENDLESS, "--players", player, "--out", "run")
    assert status == 1 and f"{ENDLESS}:15:2: error: none of 100 random games finished" in errors
    assert not Path("run").exists()


def test_one_endless_game_is_searched_and_counted_as_unfinished():
    status, _, errors = run(
        "simulate", ENDLESS, "--players", "mc", "--limit", "decisions=900", "--games", "1"
    )
    assert status == 1 and "1 of 1 games went unfinished" in errors


def test_a_low_limit_lets_an_endless_game_be_searched():
    status, _, errors = run("simulate", ENDLESS, "--players", "mc", "--limit", "decisions=500", *SMALL)
    assert status == 1 and "4 of 4 games went unfinished" in errors
