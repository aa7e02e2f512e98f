"""What any release has stored still opens, replays and gives its report."""

import json
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from support.formats import EXPECTED, KINDS, RUNS, TRAINED_KINDS, tables, unpack
from support.paths import FORMATS

import cardsim
from cardsim.records.manifest import FORMAT_VERSION
from cardsim.studies.rebuild import rebuildable

STORED = [path.name.removesuffix(".tar.xz") for path in sorted(RUNS.glob("*.tar.xz"))]


def test_there_is_a_run_of_each_kind_in_each_format():
    assert set(rebuildable()) <= {*KINDS, *TRAINED_KINDS}
    assert {f"{kind}-{version}" for kind in KINDS for version in range(1, FORMAT_VERSION + 1)} <= set(STORED)


@pytest.mark.parametrize("stored", STORED)
def test_a_stored_run_opens_replays_and_reports(stored, command):
    Path("duel.rcy").unlink()  # the records alone must do
    kind, version = stored.split("-")
    folder = unpack(kind, version)

    expected, found = json.loads((folder / EXPECTED).read_bytes()), tables(folder)
    assert expected[". games score_0"]
    assert {key: found[key] for key in expected} == expected

    run = cardsim.open_run(folder)
    for index in range(len(run.experiments)):
        game, decisions = run[index].games.iloc[-1], run[index].decisions
        replay = command(f"replay {folder} --experiment {index} --game {game.game} --json").json
        assert replay["scores"] == [game.score_0, game.score_1]
        assert len(replay["moves"]) == game.decisions
        choices = decisions.choice[decisions.game == game.game].tolist()
        assert [move["choice"] for move in replay["moves"]][: len(choices)] == choices

    if kind == "play":
        assert replay["moves"][0]["note"] == "a scripted note"
        assert command(f"review {folder} --json").json["reviews"][0]["choices"] == 2
    elif kind == "simulate":  # which has no page
        assert [one["player"] for one in command(f"habits {folder} --json").json["players"]] == [
            "mc",
            "random",
        ]
    else:
        page = Path(command(f"report {folder} --json").json["report"])
        assert "duel" in page.read_text(encoding="utf-8").lower()
        assert tables(folder) == found


@pytest.mark.parametrize(
    ("sample", "kind"), [*((f"{one}-2", one) for one in TRAINED_KINDS), ("answers-1", "compare")]
)
def test_stored_answers_on_cards_and_strategies_open(sample, kind, command):
    shutil.unpack_archive(FORMATS / "levels" / f"{sample}.tar.xz", filter="data")
    found = (
        import_module(f"cardsim.studies.{kind}.{'result' if kind == 'compare' else 'study'}")
        .reopen(Path("run"))
        .to_json()
    )
    found, expected = (
        found["games"][0] if kind == "compare" else found,
        json.loads(Path(EXPECTED).read_bytes()),
    )
    assert expected and {key: found[key] for key in expected} == expected
    assert "Stall" in Path(command("report run --json").json["report"]).read_text(encoding="utf-8")
