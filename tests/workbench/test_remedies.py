"""A sweep's verdict, what it calls its baseline, and the remedies that it and a later comparison name."""

import re
from dataclasses import replace

import pytest
from support.commands import command
from support.paths import FERRY, LEDGE

import cardsim
from cardsim.measures.intervals import Value
from cardsim.report.finding import FLAW, GRAVE_FLAW, Finding
from cardsim.studies.compare.changes import cards
from cardsim.studies.compare.remedies import by_topic, remedies
from cardsim.studies.compare.stored_sweeps import reopen, stored_remedies
from cardsim.studies.compare.sweep_verdict import sweep_verdict
from cardsim.studies.measuring.variant_runs import Played
from cardsim.studies.variants import is_current, original

SMALLER = r"With LIMIT=4 the flaw is smaller: Fairness rises from 0\.5\d+ to 0\.[67]\d+"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """Seat 0 is ahead in Ferry: less so with a limit of 4, and more so with one of 6."""
    folder = tmp_path_factory.mktemp("sweep")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cardsim.studies.sweep.page.MOST_DETAILED", 0)
        return folder, cardsim.sweep(FERRY, {"LIMIT": "4..6"}, games=100, seed=1, out=folder)


def planted(monkeypatch, by_label):
    monkeypatch.setattr(
        "cardsim.studies.compare.remedies.findings", lambda game: by_label.get(game.label, [])
    )


def flaw(topic, measure, severity=FLAW):
    return Finding(f"Bad {topic}", "", "", True, severity, topic, measure)


def test_the_verdict_names_the_change_and_the_remedy(stored):
    folder, sweep = stored
    changes, flaws = sweep_verdict(sweep, found := remedies(sweep))
    assert changes.startswith("Against the current setting, LIMIT=5, ")
    assert re.search(r"Fairness rises from \S+ to \S+ with LIMIT=4", changes)
    assert re.search(rf"“Seat 0 has a large advantage”\. {SMALLER}\.", flaws)
    assert [one.label for one in found[0].helps] == ["LIMIT=4"]
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert page.index(changes) < page.index("<main") < page.index(found[0].sentence)


def test_a_finding_that_fades_is_no_remedy_unless_its_measure_really_improves(stored, monkeypatch):
    sweep = stored[1]
    assert sweep.changes[0]["order"].verdict == "noise"
    planted(monkeypatch, {"LIMIT=5": [flaw("seats", "fairness"), flaw("order", "order"), flaw("none", "")]})
    seats, *others = remedies(sweep)
    assert [(one.label, one.is_gone) for one in seats.helps] == [("LIMIT=4", True)]
    assert not any(one.helps for one in others) and list(by_topic([seats, *others])) == ["seats"]
    planted(monkeypatch, {"LIMIT=4": [flaw("seats", "fairness")]})
    held = type(sweep).of(list(map(Played, sweep.variants, sweep.games)), 0)
    assert held.changes[2]["fairness"].verdict == "real" and not remedies(held)[0].helps


def test_a_remedy_tells_of_the_flaws_that_it_brings(stored, monkeypatch):
    before = [flaw("seats", "fairness"), flaw("ties", ""), flaw("lead", "")]
    after = [flaw("ties", "", GRAVE_FLAW), flaw("lead", "", FLAW + 0.5), flaw("deal", "")]
    planted(monkeypatch, {"LIMIT=5": before, "LIMIT=4": after})
    assert remedies(stored[1])[0].sentence.endswith("But that brings new flaws: “Bad ties” and “Bad deal”.")


def test_other_players_are_no_remedy(stored, monkeypatch):
    sweep = stored[1]
    weaker = replace(sweep.variants[0], settings={"LIMIT": 4, "rollouts": 1})
    planted(monkeypatch, {"LIMIT=5": [flaw("seats", "fairness")]})
    assert not remedies(replace(sweep, variants=(weaker, *sweep.variants[1:])))[0].helps


def test_a_variant_whose_games_end_mends_one_whose_games_stop():
    sweep = cardsim.sweep(FERRY, {"seats": [4, 2]}, games=20, seed=1)
    assert sweep.baseline_name == "the baseline, seats=4"
    assert re.match(
        r"With seats=2 the flaw is no longer found: 0 of [\d,]+ games meet a fault, against (\d+) of \1\.",
        remedies(sweep)[0].sentence,
    )


@pytest.mark.parametrize(
    ("settings", "changes", "is_own"),
    [
        ({"LIMIT": 5, "seats": 3, "rollouts": 10}, {"settings": {"LIMIT": 5}}, True),
        ({"LIMIT": 4}, {"settings": {"LIMIT": 4}}, False),
        ({"seats": 2}, {"seats": 2}, False),
        ({"LIMIT": 5}, {"seats": 2}, True),
        ({"rollouts": 1}, {}, False),
        ({"iterations": 10}, {}, False),
    ],
)
def test_only_the_rules_own_values_are_current(settings, changes, is_own):
    base = original(cardsim.load(FERRY, **changes), "default", None)
    assert is_current(replace(base, settings=settings)) == is_own


def test_no_two_rows_carry_one_quantity(stored):
    sweep = stored[1]

    def titles(sweep):
        return {measure.title for further in (False, True) for measure, _ in cards(sweep, further=further)}

    assert "Duration" in titles(sweep) and "decisions" in sweep.changes[0]
    assert not {"Decisions", "Duration in random play", "Fairness in random play"} & titles(sweep)
    longer = {**sweep.values[0], "decisions": Value(10)}
    assert "Duration in random play" in titles(replace(sweep, values=(longer, *sweep.values[1:])))


def test_a_comparison_names_the_remedy_of_a_stored_sweep(stored, tmp_path):
    folder = stored[0]
    arguments = "--games", 30, "--seed", 1, "--out", tmp_path
    assert re.search(SMALLER, " ".join(command("compare", FERRY, "--sweep", folder, *arguments).split()))
    assert re.search(rf"A remedy:</b> {SMALLER}", (tmp_path / "index.html").read_text(encoding="utf-8"))
    assert re.search(SMALLER, reopen(tmp_path, sweeps=folder).remedies["Ferry3"]["seats"])
    other = stored_remedies([folder], {"six": cardsim.load(FERRY, settings={"LIMIT": 6})})
    assert re.match(r"With LIMIT=4 .* Fairness rises from 0\.[45]", other["six"]["seats"])

    assert "never played Ferry3 with" in command(
        "compare", FERRY, "--set", "LIMIT=7", "--sweep", folder, status=2
    )
    assert "the very same rules" in command("compare", LEDGE, "--sweep", folder, status=2)
    assert "holds a run of compare" in command("report", tmp_path, "--sweep", tmp_path, status=2)
