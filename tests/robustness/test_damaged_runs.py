import json
import random
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal
from robustness.damage import damages, spoilt, with_cell
from support.commands import STUDIES, run, study

import cardsim

pytestmark = pytest.mark.usefixtures("blank_figures")


KINDS = [*STUDIES, "play"]


def tables(folder):
    opened = cardsim.open_run(folder)
    return opened.games, opened.decisions, opened.estimates


def read_every_way(folder):
    """The statuses of the commands that read a run."""
    with suppress(cardsim.StorageError):
        tables(folder)
    commands = ["report"], ["replay", "--html"], ["habits", "--games", 2], ["review", "--rollouts", 20]
    return [run(command, folder, *options, "--json")[0] for command, *options in commands]


@pytest.mark.parametrize("kind", KINDS)
def test_damage_is_an_error_or_harmless(kind, stored):
    folder, statuses = stored(kind), []
    for _, path, contents in random.Random(1).sample(list(damages(folder)), 5):
        with spoilt(path, contents()):
            statuses += read_every_way(folder)
    assert 1 in statuses


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("games", "player_0", -1),
        ("games", "rank_1", 100),
        ("games", "decisions", None),
        ("games", "options", 32_767),
        ("decisions", "choice", 100),
        ("decisions", "mover", -1),
        ("decisions", "game", 100),
        ("estimates", "rank_sum_0", -1),
        ("decisions", None, None),
    ],
)
def test_impossible_records_are_refused_and_then_played_again(table, column, value, stored):
    folder = stored("simulate")
    before, path = tables(folder), min(folder.glob(f"records/*/{table}/*"))
    path.write_bytes(with_cell(path, column, value)) if column else path.unlink()
    with pytest.raises(cardsim.StorageError, match=f"{path.name} is damaged"):
        tables(folder)
    assert run(*study("simulate"), "--out", folder)[0] == 0
    for mended, whole in zip(tables(folder), before, strict=True):
        assert_frame_equal(mended, whole)


@pytest.mark.parametrize("players", [-1, ["mc"]])
def test_a_handicap_needs_its_two_players(players, stored):
    path = stored("handicap") / "manifest.json"
    manifest = json.loads(path.read_text())
    manifest["study"]["players"] = players
    path.write_text(json.dumps(manifest))
    status, _, errors = run("report", path.parent)
    assert status == 1 and "is damaged" in errors


def test_a_newer_format_is_named_and_left_alone(stored):
    path = stored("play") / "manifest.json"
    path.write_text(newer := json.dumps(json.loads(path.read_text()) | {"version": 99}))
    for command in ["report"], ["replay"], ["habits"], ["review"], [*study("play"), "--out"]:
        status, _, errors = run(*command, path.parent)
        assert status == 1 and "a newer cardsim" in errors
    assert path.read_text() == newer


@pytest.mark.parametrize("kind", KINDS)
def test_code_that_a_run_names_is_never_imported(kind, stored, monkeypatch):
    folder, mark = stored(kind), Path("imported").absolute()
    for place in Path(), folder:
        (place / "marker.py").write_text(f"open({str(mark)!r}, 'w').close()")
        monkeypatch.syspath_prepend(place.absolute())
    for path in folder.rglob("manifest.json"):
        text = re.sub('"mc[^"]*"', '"marker:Mark"', path.read_text())
        manifest = json.loads(text.replace('"random"', '"habits:marker.Rule"'))
        manifest["study"]["measures"] = ["marker:measure"]
        path.write_text(json.dumps(manifest))
    assert 0 in read_every_way(folder)
    # Without its moves, a game could be told only by seating its players again.
    for path in folder.rglob("manifest.json"):
        path.write_text(re.sub(r'"keep_decisions": \d+', '"keep_decisions": 0', path.read_text()))
    for path in list(folder.rglob("decisions")):
        shutil.rmtree(path)
    assert read_every_way(folder)[1] == 1
    assert not mark.exists() and "marker" not in sys.modules
    assert run(*study("simulate"), "--players", "marker:Mark")[0] == 2 and mark.exists()
    sys.modules.pop("marker")


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege there")
@pytest.mark.parametrize(
    "name", ["replays", "figures", "records", "index.html.part", ".lock", "manifest.json"]
)
def test_a_run_cannot_reach_outside_through_a_link(name, stored):
    folder, outside = stored("compare"), Path("outside").absolute()
    (folder / name).rename(outside) if (folder / name).exists() else outside.write_text("kept")
    (folder / name).symlink_to(outside)
    before = {path: path.stat().st_mtime_ns for path in (outside, *outside.rglob("*"))}
    assert read_every_way(folder) == [1] * 4
    assert run(*study("compare"), "--out", folder)[0] == 1
    assert {path: path.stat().st_mtime_ns for path in (outside, *outside.rglob("*"))} == before
