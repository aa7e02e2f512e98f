import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest
from support.folders import assert_same_records, contents
from support.paths import FERRY, FORMATS, LEDGE
from support.players import Fixed

import cardsim
from cardsim.records.folder import folder_for
from cardsim.records.manifest import FORMAT_VERSION

pytestmark = pytest.mark.usefixtures("blank_figures")


SAMPLES = FORMATS / "records"
RUN = {"players": ["mc", "random"], "games": 60, "seed": 5, "limits": {"decisions": 2}, "keep_decisions": 40}


def play(game=LEDGE, **changes):
    return cardsim.simulate(game, **{**RUN, **changes})


@pytest.fixture
def stored(tmp_path):
    play(out=tmp_path / "run")
    return tmp_path / "run"


def test_stored_records_are_those_held_in_memory(stored):
    run = cardsim.open_run(stored)
    assert_same_records(run, play())
    (experiment,) = run.experiments
    assert (experiment.rules, experiment.players, run.seed) == (LEDGE.read_text(), ["mc", "random"], 5)


def test_any_parquet_reader_can_read_a_table(tmp_path):
    play(players="random", out=tmp_path)
    games = pd.read_parquet(tmp_path / "records" / "00-ledge" / "games")
    assert games.game.tolist() == list(range(60))
    assert set(games.cause) == {"finished", "division_by_zero", "decisions"}


def test_a_repeated_run_keeps_its_seed_and_plays_nothing(stored, monkeypatch):
    expected, before = play().to_json(), contents(stored)
    monkeypatch.delattr("cardsim.workers.tasks.play_batch")
    assert play(out=stored, seed=None, engine="interpreter").to_json() == expected
    assert contents(stored) == before


@pytest.mark.parametrize(
    "more", [{"games": 90}, {"keep_decisions": 50}, {"games": 200, "keep_decisions": 200}]
)
def test_a_run_grows(stored, more):
    assert play(out=stored, **more).to_json() == play(**more).to_json()
    assert_same_records(cardsim.open_run(stored), play(**more))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"seed": 6}, "seed: 5 there, 6 here"),
        ({"players": "mc"}, "players"),
        ({"seats": 3}, "seats"),
        ({"settings": {"STRIDE": 2}}, "settings"),
        ({"limits": {"decisions": 4}}, "limit decisions"),
        ({"game": FERRY}, "Ferry3"),
        ({"games": 59}, "can only grow"),
        ({"keep_decisions": 3}, "can only grow"),
    ],
)
def test_a_different_run_is_refused(stored, change, reason):
    before = contents(stored)
    with pytest.raises(cardsim.UsageError, match=reason):
        play(out=stored, **change)
    assert contents(stored) == before


def test_edited_rules_and_another_study_are_different_runs(stored, tmp_path):
    edited = tmp_path / LEDGE.name
    edited.write_text(LEDGE.read_text().replace("scoring max", "scoring min"))
    with pytest.raises(cardsim.UsageError, match="rules of Ledge have changed"):
        play(edited, out=stored)
    with pytest.raises(cardsim.UsageError, match="study"):
        cardsim.compare([LEDGE], games=2, out=stored)


def test_players_of_one_name_are_told_apart_by_their_attributes(tmp_path):
    play(players=Fixed(0), out=tmp_path)
    with pytest.raises(cardsim.UsageError, match="player settings"):
        play(players=Fixed(1), out=tmp_path)


def test_a_setting_is_the_same_however_it_is_spelt(tmp_path):
    play(settings={"stride": "2"}, out=tmp_path)
    assert play(settings={"STRIDE": 2}, out=tmp_path).experiments[0].settings == {"STRIDE": 2}


@pytest.mark.parametrize("name", ["index.html", "measures.csv", "manifest.json"])
def test_other_peoples_files_are_not_replaced(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(cardsim.CardsimError, match=name):
        cardsim.compare([FERRY], games=2, out=tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"{}"}


def flipped(data):
    """With one bit changed in the last byte of the first column."""
    column = pq.read_metadata(io.BytesIO(data)).row_group(0).column(0)
    at = column.data_page_offset + column.total_compressed_size - 1
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize("table", ["games", "decisions", "estimates"])
@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"", flipped])
def test_a_damaged_shard_is_named_and_then_played_again(stored, table, damage):
    path = sorted(stored.glob(f"*/*/{table}/*.parquet"))[1]
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(cardsim.StorageError, match=f"{path.name} is damaged"):
        _ = cardsim.open_run(stored).games
    with pytest.warns(UserWarning, match=f"{path.name} are damaged"):
        assert_same_records(play(out=stored), play())


def test_a_cause_that_no_game_met_need_not_be_known(stored, monkeypatch):
    from cardsim.records import tables

    before = cardsim.open_run(stored).games.cause.tolist()
    renamed = {name.replace("overflow", "too_large"): cause for name, cause in tables._CAUSES.items()}
    monkeypatch.setattr(tables, "_CAUSES", renamed)
    assert cardsim.open_run(stored).games.cause.tolist() == before


def test_what_an_interrupted_write_left_is_cleared(stored):
    games = sorted(stored.glob("*/*/games/*.parquet"))[1]
    partial = games.rename(games.with_name(f".{games.name}.partial"))
    orphan = games.parents[1] / "decisions" / "000000000070-000000000071.parquet"
    orphan.write_bytes(b"")
    with pytest.warns(UserWarning, match="has lost games 1 to"):
        assert_same_records(play(out=stored), play())
    assert not partial.exists() and not orphan.exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (f'"version": {FORMAT_VERSION}', '"version": 999', "a newer cardsim"),
        ('"seed": 5', '"seed": "5"', "'seed' is missing or of the wrong type"),
        ('"00-ledge"', '"../elsewhere"', "not the name of an experiment's folder"),
        ("{", "", "is damaged"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(stored, old, new, message):
    manifest = stored / "manifest.json"
    manifest.write_text(manifest.read_text().replace(old, new))
    for attempt in lambda: cardsim.open_run(stored), lambda: play(out=stored):
        with pytest.raises(cardsim.StorageError, match=message):
            attempt()


def test_a_comparison_opens_as_one_table_or_by_experiment(tmp_path):
    cardsim.compare([FERRY, LEDGE], games=3, seed=1, out=tmp_path)
    grown = cardsim.compare([FERRY, LEDGE], games=12, out=tmp_path)
    assert grown.to_json() == cardsim.compare([FERRY, LEDGE], games=12, seed=1).to_json()
    run = cardsim.open_run(tmp_path)
    assert run.games.experiment.value_counts().to_dict() == {
        each.name: each.games for each in run.experiments
    }
    assert run["Ferry3/all-skilled"].decisions.estimated.tolist() == [True] * 12 * 9
    assert run[1].games.player_1.tolist()[0] == "random" != run[1].games.player_1.tolist()[1]


def test_each_default_folder_is_new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with folder_for("compare", None) as one, folder_for("compare", None) as other:
        assert sorted(Path("results").iterdir()) == sorted({one, other})
        assert one != other


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_run_of_every_format_still_opens(version, tmp_path):
    """The samples are never made again: they stand for the runs on users' disks."""
    sample = shutil.copytree(SAMPLES / f"format-{version}", tmp_path / "sample")
    assert json.loads((sample / "manifest.json").read_text())["version"] == version
    run = cardsim.open_run(sample)
    for table in "games", "decisions", "estimates":
        expected = pd.read_csv(SAMPLES / f"format-{version}-{table}.csv", dtype=str)
        assert getattr(run, table)[expected.columns].to_csv(index=False) == expected.to_csv(index=False)
