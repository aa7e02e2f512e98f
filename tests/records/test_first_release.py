"""Carrying on, replaying and reporting the runs of release 0.1.0, whose searches differ in some games."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from support.commands import run
from support.folders import assert_same_records, contents
from support.players import Fixed

import cardsim
from cardsim.errors import NotKept
from cardsim.runs.archive import Archive
from cardsim.studies.compare import result as comparison
from cardsim.studies.sweep import study as sweep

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
    status, _, errors = run(*(line if kind == "tournament" else "report coverage").split())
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


@pytest.mark.parametrize("kind", ["compare", "balance", "coverage", "handicap", "tournament"])
def test_a_report_says_that_the_searches_have_changed(kind):
    reason = CHANGED["gamble" if kind in ("handicap", "tournament") else "together"][2]
    status, _, errors = run("report", folder := Path("changed", kind))
    assert status == 0 and errors.count(reason) == 1
    for page in *folder.glob("*.html"), *folder.glob("details/*.html"):
        text = page.read_text(encoding="utf-8")
        assert reason in text and "Skill shows no clear effect" not in text
    if kind == "compare":
        (row,) = csv.DictReader((folder / "measures.csv").read_text(encoding="utf-8").splitlines())
        assert row["skill_gain"] == row["score"] == ""
        assert float(row["random_score"]) == pytest.approx(7, abs=0.15)  # two cards that average 3.5
        assert reason in run("habits", folder).errors


def test_random_moves_are_not_measured_as_skill():
    (game,) = comparison.reopen(Path("changed/compare")).games
    assert "moved at random" in game.measures["skill_gain"].reason
    for values in sweep.reopen(Path("changed/sweep")).values:
        assert values.keys() == {"decisions", "branching", "random_score"}


def test_a_report_has_no_such_notice_where_the_searches_are_as_they_were():
    assert run("report", "coverage")[::2] == (0, "")
    assert "another release" not in Path("coverage/index.html").read_text(encoding="utf-8")
