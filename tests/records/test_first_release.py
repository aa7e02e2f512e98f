"""Carrying on and replaying the runs of release 0.1.0, whose searches differ in some games."""

import json
import shutil
from pathlib import Path

import pytest
from robustness.support import run
from runs.support import Fixed, assert_same_records, contents

import cardsim
from cardsim.runs.recall import Archive, NotKept

pytestmark = pytest.mark.usefixtures("first_release")

DUEL = {"game": "duel.rcy", "players": "mc,random", "games": 50, "seed": 1, "keep_decisions": 10}
CHANGED = {
    "together": ("Together2.rcy", "mc", "play for the score"),
    "gamble": ("Gamble2.rcy", "mc,random", "does not finish"),
}


@pytest.mark.parametrize("more", [{}, {"games": 60}, {"keep_decisions": 20}])
def test_a_run_that_would_be_the_same_today_carries_on(more):
    for _ in range(2):
        cardsim.simulate(**DUEL | more, out="simulate")
        assert_same_records(cardsim.open_run("simulate"), cardsim.simulate(**DUEL | more))
    assert Archive(Path("simulate")).recall(49).played_again


@pytest.mark.parametrize("name", CHANGED)
def test_a_run_that_would_differ_is_not_carried_on_and_replays_only_stored_moves(name):
    game, players, reason = CHANGED[name]
    before = contents(Path(name))
    with pytest.raises(cardsim.UsageError, match=reason):
        cardsim.simulate(game, players, games=60, keep_decisions=10, out=name)
    assert contents(Path(name)) == before
    archive, stored = Archive(Path(name)), cardsim.open_run(name)
    for number in range(10):
        assert archive.recall(number).choices == stored.decisions.query("game == @number").choice.tolist()
    for number in range(10, 50):
        with pytest.raises(NotKept, match=f"{reason}.*Replay it with cardsim 0.1.0"):
            archive.recall(number)


def test_a_player_whose_code_is_not_on_record_is_not_carried_on():
    player = Fixed()
    del player.option
    player.name = "mine:Mine"
    with pytest.raises(cardsim.UsageError, match="no record of the code of mine:Mine"):
        cardsim.simulate(**DUEL | {"players": [player, "random"]}, out="own")
    assert len(cardsim.open_run("own").games) == 50 and run("replay", "own", "--game", 9)[0] == 0


def test_a_gap_is_named():
    min(Path().glob("simulate/records/*/games/*")).unlink()
    with pytest.warns(UserWarning, match="lacks game 0 of duel"):
        assert len(cardsim.open_run("simulate").games) == 49
    assert_same_records(cardsim.simulate(**DUEL, out="simulate"), cardsim.simulate(**DUEL))


@pytest.mark.parametrize("kind", ["coverage", "tournament"])
def test_records_of_another_seed_are_found_out_by_replaying_them(kind):
    path = Path(kind, "manifest.json")
    path.write_text(path.read_text().replace('"seed": 1', '"seed": 2'))
    line = "tournament duel.rcy --players random,mc,ismcts:iterations=20 --games 12 --out tournament"
    status, errors = run(*(line if kind == "tournament" else "report coverage").split())
    assert status == 1 and "does not belong" in errors
    assert json.loads(path.read_text())["version"] == 1


@pytest.mark.parametrize("carried_on", [False, True])
def test_files_of_either_format_are_not_taken_for_the_others(carried_on):
    name = "records/00-duel/games/000000000000-000000000000.parquet"
    cardsim.simulate(**DUEL | {"seed": 2}, out="new")
    if carried_on:
        cardsim.simulate(**DUEL, out="simulate")
    shutil.copy(Path("own" if carried_on else "new", name), Path("simulate", name))
    with pytest.raises(cardsim.StorageError, match="does not belong"):
        _ = cardsim.open_run("simulate").games
