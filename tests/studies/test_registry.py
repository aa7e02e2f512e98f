"""A new study is one new package. `added/lengths` is one, and is put among the others here."""

import sys
from collections import Counter
from pathlib import Path

import pytest
from support.commands import SMALL, command
from support.paths import FERRY

import cardsim
from cardsim import studies


@pytest.fixture(autouse=True)
def added(monkeypatch, in_empty_folder):
    monkeypatch.setattr(studies, "__path__", [*studies.__path__, str(Path(__file__).with_name("added"))])
    yield
    for name in [name for name in sys.modules if name.startswith("cardsim.studies.lengths")]:
        del sys.modules[name]


def test_its_command_is_found_and_has_the_shared_options():
    assert "lengths     Count the decisions in random games." in command("--help")
    found = command("lengths", FERRY, *SMALL, "--set", "LIMIT=9", "--json")
    played = cardsim.simulate(FERRY, games=4, seed=1, workers=1, settings={"LIMIT": 9})
    assert found["lengths"] == Counter(map(str, played.games.decisions))
    assert Path(found["report"]).match("results/lengths-*/index.html")


def test_its_report_is_written_rebuilt_and_kept_off_a_users_file():
    *_, (decisions, games), _, _ = map(
        str.split, command("lengths", FERRY, *SMALL, "--out", "run").splitlines()
    )
    page, table = Path("run/index.html"), Path("run/lengths.csv")
    written = page.read_text(encoding="utf-8")
    assert f"had {decisions} decisions" in written and f"{decisions},{games}" in table.read_text()
    page.unlink()
    command("report", "run")
    assert page.read_text(encoding="utf-8") == written

    table.write_text("mine")
    assert "lengths.csv" in command("lengths", FERRY, "--games", 9, "--out", "run", status=2)
    assert len(cardsim.open_run("run").games) == 4


def test_one_line_makes_its_call_public(monkeypatch):
    assert not hasattr(cardsim, "lengths")
    monkeypatch.setattr(cardsim, "__all__", [*cardsim.__all__, "lengths"])
    assert cardsim.lengths(FERRY, games=3, workers=1).outcome.tally.finished == 3
