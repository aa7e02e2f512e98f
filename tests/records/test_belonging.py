"""Records belong to their manifest, and a gap is named."""

import re
import shutil
from pathlib import Path

import pytest
from support.commands import run
from support.folders import assert_same_records, contents
from support.paths import FERRY

import cardsim

pytestmark = pytest.mark.usefixtures("blank_figures", "in_empty_folder")


def play(**changes):
    return cardsim.simulate(FERRY, **{"games": 50, "seed": 1, "workers": 1, "out": "run", **changes})


def games_of(path):
    first, last = map(int, path.stem.split("-"))
    return range(first, last + 1)


@pytest.mark.parametrize("kept", [0, 50])
@pytest.mark.parametrize("place", [0, 1, -1])
def test_a_lost_file_is_named_everywhere_and_played_again(place, kept):
    play(keep_decisions=kept)
    path = sorted(Path().glob("run/records/*/games/*"))[place]
    path.unlink()
    lost = games_of(path)
    named = f"game {lost[0]} " if len(lost) == 1 else f"games {lost[0]} to {lost[-1]} "
    with pytest.raises(cardsim.StorageError, match=f"has lost {named}"):
        _ = cardsim.open_run("run").games
    with pytest.warns(UserWarning, match=f"lacks {named}"):
        assert set(cardsim.open_run("run", allow_gaps=True).games.game) == set(range(50)) - set(lost)
    for line in ["replay", "run", "--game", lost[0]], ["habits", "run"]:
        status, _, errors = run(*line)
        assert status == 1 and named in errors
    assert run("replay", "run", "--game", 49 if place == 0 else 0)[0] == 0
    status, _, errors = run("simulate", FERRY, "--games", 50, "--keep-decisions", kept, "--out", "run")
    assert status == 0 and re.search(f"warning: .*{named}", errors)
    assert_same_records(cardsim.open_run("run"), play(keep_decisions=kept, out=None))


def test_an_interrupted_run_opens_and_names_what_it_lacks():
    def interrupt(status):
        if status.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(progress=interrupt)
    with pytest.warns(UserWarning, match="lacks games 1 to 49 of Ferry3"):
        assert len(cardsim.open_run("run").games) == 1


@pytest.mark.parametrize("other", [{"seed": 2}, {"players": "mc"}, {"settings": {"LIMIT": 4}}])
@pytest.mark.parametrize("what", ["records", "manifest.json", "games", "decisions"])
def test_another_runs_files_are_refused_and_kept(other, what):
    play(games=5)
    play(games=5, out="other", **other)
    if what == "records":
        shutil.rmtree("run/records")
        shutil.copytree("other/records", "run/records")
    else:
        name = what if "." in what else f"records/00-ferry3/{what}/000000000000-000000000000.parquet"
        shutil.copy(Path("other", name), Path("run", name))
    before = contents(Path("run"))
    with pytest.raises(cardsim.StorageError, match=r"\.parquet does not belong"):
        _ = cardsim.open_run("run").games
    with pytest.raises(cardsim.StorageError, match=r"\.parquet does not belong"):
        play(games=5, **(other if what == "manifest.json" else {}))
    status, _, errors = run("replay", "run")
    assert status == 1 and "does not belong" in errors
    assert contents(Path("run")) == before


def test_a_report_names_lost_and_foreign_records():
    line = "tournament", FERRY, "--players", "random,mc", "--games", 6, "--workers", 1
    for seed in 1, 2:
        assert run(*line, "--seed", seed, "--out", seed)[0] == 0
    path = min(Path().glob("1/records/*/games/*"))
    path.unlink()
    status, _, errors = run("report", 1)
    assert status == 1 and "has lost game 0 of Ferry3" in errors
    shutil.copy(Path("2", *path.parts[1:]), path)
    status, _, errors = run("report", 1)
    assert status == 1 and "does not belong" in errors


def test_a_search_knows_its_steps_and_its_pick(monkeypatch):
    monkeypatch.setattr("cardsim.report.files.Report.write", lambda *_: Path())
    for seed in 1, 2:
        cardsim.balance(FERRY, {"LIMIT": "4,5"}, games=2, seed=seed, workers=1, out=str(seed))
    assert run("report", 1)[0] == 0
    shutil.rmtree(last := max(Path("1/steps").iterdir()))
    status, _, errors = run("report", 1)
    assert status == 1 and f"{last} is missing" in errors
    shutil.copytree("2/steps/001", last)
    status, _, errors = run("report", 1)
    assert status == 1 and f"{last} belongs to another run" in errors


def test_the_table_carries_on_past_a_lost_game_and_names_it():
    line = "play", FERRY, "--terminal", "--seed", 1, "--rollouts", 20, "--out", "run"
    run(*line)
    max(Path().glob("run/records/*/games/*")).unlink()
    moves = contents(Path("run/records/00-ferry3/decisions"))
    for words in line, ("review", "run", "--rollouts", 20):
        status, _, errors = run(*words)
        assert status == 0 and "lacks game 0 of Ferry3" in errors
    assert moves.items() < contents(Path("run/records/00-ferry3/decisions")).items()
