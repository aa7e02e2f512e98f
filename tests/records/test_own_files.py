"""Nothing replaces or deletes a file that cardsim did not write."""

from pathlib import Path

import pytest
from support.commands import run
from support.folders import contents
from support.paths import FERRY, PROJECT

import cardsim
from cardsim import cache
from cardsim.records.manifest import Manifest
from cardsim.records.outputs import refuse_others, write_file
from cardsim.studies.runner import check_report

CLUB = PROJECT / "docs" / "examples" / "club.csv"
MINE = b"game,my notes\r\n"
COMMANDS = {
    "balance": "balance duel.rcy --vary START=0,1 --games 4",
    "coverage": "coverage duel.rcy --games 6 --watch 2",
    "tournament": "tournament duel.rcy --players random,mc,ismcts:iterations=20 --games 12",
    "handicap": "handicap duel.rcy --vary START=0,1 --games 8",
    "compare": "compare duel.rcy --games 2 --skill-trace 1",
}


def report_files(folder):
    endings = ".html", ".csv", ".svg", ".png"
    return [path for path in Path(folder).rglob("*") if path.suffix in endings or path.name == "ratings.json"]


@pytest.mark.parametrize("kind", COMMANDS)
def test_a_report_is_written_again_and_each_of_its_files_is_foreseen(kind, first_release):
    """All but the comparison go over what 0.1.0 wrote."""
    line, folder = [*COMMANDS[kind].split(), "--seed", 1, "--workers", 1, "--out", kind], Path(kind)
    folder.mkdir(exist_ok=True)
    beside = ["notes.txt", *["my.csv", "01-notes.html", "index.html.part"] * (kind != "compare")]
    for name in beside:
        (folder / name).write_bytes(MINE)
    assert run(*line)[0] == 0
    assert all((folder / name).read_bytes() == MINE for name in beside)
    manifest = Manifest.read(folder)
    check_report(folder, manifest)
    for path in report_files(folder):
        if path.name not in beside:
            ours = path.read_bytes()
            path.write_bytes(ours + b"an edit")
            with pytest.raises(cardsim.UsageError, match=path.name):
                check_report(folder, manifest)
            path.write_bytes(ours)


def test_each_file_of_the_first_release_is_known_and_no_other(first_release):
    paths = report_files(".")
    assert {path.suffix for path in paths} == {".html", ".csv", ".svg", ".png", ".json"}
    refuse_others(paths)
    for path in paths:
        heading, end, rest = path.read_bytes().partition(b"\r\n")
        path.write_bytes(heading + b",My column" + end + rest if path.name == "measures.csv" else MINE)
        with pytest.raises(cardsim.UsageError, match=path.name):
            refuse_others([path])


@pytest.mark.parametrize(
    "name", ["details/index.html", "details/trends.csv", "details", "pick/manifest.json"]
)
def test_a_new_run_is_refused_before_any_game(name, tmp_path):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(MINE)
    status, _, errors = run("sweep", FERRY, "--vary", "LIMIT=4,5", "--games", 2, "--out", tmp_path)
    assert status == 2 and name.split("/")[0] in errors
    assert (tmp_path / name).read_bytes() == MINE and not list(tmp_path.rglob("*.parquet"))


def test_a_stored_run_is_neither_extended_nor_reported_over_a_users_file(first_release):
    Path("coverage/cards.csv").write_bytes(MINE)
    before = contents(Path("coverage"))
    for line in "report coverage", "coverage duel.rcy --games 60 --watch 2 --out coverage":
        status, _, errors = run(*line.split())
        assert status == 2 and "cards.csv" in errors
    assert contents(Path("coverage")) == before


def test_a_replay_replaces_only_a_page_of_cardsims(first_release):
    for _ in range(2):
        assert run("replay", "simulate", "--html", "lone.html", "--game", 1)[0] == 0
    Path("lone.html").rename("moved.html")
    assert run("replay", "simulate", "--html", "moved.html")[0] == 0
    assert [path.name for path in Path().glob(".*")] == [".lone.html.1.old"]
    Path("link.html").symlink_to("moved.html")
    for name, text in ("mine.html", MINE), ("edited.html", Path("moved.html").read_bytes() + MINE):
        Path(name).write_bytes(text)
        assert run("replay", "simulate", "--html", name)[0] == 2
        assert Path(name).read_bytes() == text
    assert run("replay", "simulate", "--html", "link.html")[0] == 2 and Path("link.html").is_symlink()


def test_an_edit_to_a_file_of_the_first_release_is_not_lost(first_release):
    paths = Path("handicap/handicap.csv"), Path("handicap/index.html")
    for path in paths:
        path.write_bytes(path.read_bytes() + MINE)
    edited = {path.read_bytes() for path in paths}
    for _ in range(2):
        assert run("report", "handicap")[0] == 0
        assert sorted(path.read_bytes() for path in Path("handicap").glob(".*.old")) == sorted(edited)


def test_a_clubs_report_is_refused_before_its_sheet_is_read(first_release):
    cardsim.rate(CLUB, out="rate")
    Path("rate/standings.csv").write_bytes(MINE)
    with pytest.raises(cardsim.UsageError, match=r"standings\.csv"):
        cardsim.rate("no such sheet.csv", out="rate")


def test_a_write_that_fails_leaves_the_earlier_file_known(tmp_path, monkeypatch):
    path = write_file(tmp_path / "table.csv", "first")
    with monkeypatch.context() as patch, pytest.raises(cardsim.CardsimError, match="cannot write"):
        patch.setattr(Path, "replace", lambda *_: (tmp_path / "no room").read_bytes())
        write_file(path, "second")
    assert path.read_text() == "first" and not list(tmp_path.glob("*.partial"))
    assert write_file(path, "third").read_text() == "third"


def test_tidying_the_records_loses_no_file(tmp_path):
    def play():
        return cardsim.simulate(FERRY, games=3, seed=1, out=tmp_path)

    play()
    shard = min(tmp_path.glob("records/*/games/*.parquet"))
    for path in shard, shard.with_name(".mine.partial"):
        path.write_bytes(MINE)
    with pytest.warns(UserWarning, match="damaged"):
        assert len(play().games) == 3
    assert list(contents(tmp_path).values()).count(MINE) == 2


def test_the_cache_clears_only_its_own_files(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDSIM_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "_MOST_FILES", 2)
    (tmp_path / "mine.code").write_bytes(MINE)
    for number in range(5):
        cache.cached(str(number), lambda: b"code")
    assert (tmp_path / "mine.code").exists() and len(list(tmp_path.iterdir())) == 3
