"""`sweep` and `compare --baseline`."""

import pickle

import pytest
from support.commands import command
from support.folders import as_if_interrupted, report_files, shards
from support.games import FERRY_FAIRNESS, FERRY_SHARES
from support.paths import FERRY, HIGH_CARD

import cardsim
from cardsim.studies.measuring.variant_runs import play
from cardsim.studies.runner import Runner
from cardsim.studies.variants import axes_of, original


def test_ferry_matches_its_exact_answers(tmp_path):
    arguments = "--vary", "limit=4..6", "--games", 500, "--seed", 1, "--out", tmp_path, "--json"
    found = command("sweep", FERRY, *arguments)
    assert [game["settings"] for game in found["games"]] == [{"LIMIT": 4}, {"LIMIT": 5}, {"LIMIT": 6}]
    assert (found["baseline"], found["comparisons"]) == (1, 2 * 13)
    for game, (limit, shares) in zip(found["games"], FERRY_SHARES.items(), strict=True):
        assert game["win_share"] == pytest.approx(list(map(float, shares)), abs=4 * 0.5 / 50_000**0.5)
        assert game["measures"]["decisions"]["value"] == 9
        if limit != 5:
            change = game["differences"]["fairness"]
            assert change["low"] <= FERRY_FAIRNESS[limit] - FERRY_FAIRNESS[5] <= change["high"]
            assert (change["verdict"], game["differences"]["decisions"]["verdict"]) == ("real", "same")
    assert "Fairness up</b> from 0.5" in (tmp_path / "index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("seats", [1, 3])
def test_what_is_paired_is_what_compare_reports_under_the_blogs_convention_too(seats):
    base = original(cardsim.load(FERRY, seats), "blog", None)
    (played,) = play(Runner("sweep", 1), [base], 60, {})
    (alone,) = cardsim.compare(base.game, games=60, seed=1, convention="blog").games
    assert played.game.values == alone.values


def test_a_grid_of_seats_and_budgets():
    result = cardsim.sweep(FERRY, {"seats": "2..3", "rollouts": [1, 10]}, games=100, seed=1)
    assert list(result.table.index) == [f"seats={n} rollouts={r}" for n in (2, 3) for r in (1, 10)]
    assert list(result.table.seats) == [2, 2, 3, 3] and result.baseline == 3
    assert result.games[1].tally.rollouts == 10 * result.games[0].tally.rollouts
    verdicts = result.differences.set_index(["variant", "measure"]).verdict
    assert verdicts["seats=3 rollouts=1", "fairness"] == "same"  # random play has no budget
    assert verdicts["seats=3 rollouts=1", "spread"] == verdicts["seats=2 rollouts=10", "decisions"] == "real"
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()


def test_files_against_a_baseline(tmp_path):
    light = tmp_path / "light.rcy"
    light.write_text(FERRY.read_text().replace("declare 5", "declare 4"))
    swept = cardsim.sweep(FERRY, {"LIMIT": [5, 4]}, games=50, seed=1).to_json()["games"][1]
    arguments = "--games", 50, "--seed", 1, "--out", tmp_path / "out", "--json"
    found = command("compare", light, "--baseline", FERRY, *arguments)
    assert [game["name"] for game in found["games"]] == ["Ferry3", "light"]
    assert found["games"][1]["differences"] == swept["differences"]
    among = cardsim.compare([light, FERRY], baseline=FERRY, games=50, seed=1)
    assert (len(among.games), among.baseline) == (2, 1)
    assert set(cardsim.compare(FERRY, baseline=FERRY, games=50, seed=1).differences.verdict) == {"same"}


def test_a_stored_sweep_resumes_grows_and_rebuilds(tmp_path, monkeypatch):
    monkeypatch.setattr("cardsim.studies.sweep.page.MOST_DETAILED", 0)
    monkeypatch.setattr("cardsim.workers.dispatch.WORTH_FORKING", 0)
    vary = {"LIMIT": "4,5", "rollouts": "2,10"}
    cardsim.sweep(FERRY, vary, games=25, seed=3, out=tmp_path, workers=1)
    max(tmp_path.glob("records/00-*/games/*")).unlink()
    assert "has lost game" in command("report", tmp_path, status=1)
    as_if_interrupted(tmp_path)
    assert "has not ended" in command("report", tmp_path, status=1)
    kept = shards(tmp_path)
    grown = cardsim.sweep(FERRY, vary, games=40, out=tmp_path, workers=2)
    assert kept.items() <= shards(tmp_path).items()
    assert grown.to_json() == cardsim.sweep(FERRY, vary, games=40, seed=3, workers=1).to_json()
    written = report_files(tmp_path)
    (tmp_path / "index.html").unlink()
    command("report", tmp_path)
    assert report_files(tmp_path) == written
    assert "different run" in command("sweep", FERRY, "--vary", "LIMIT=4,6", "--out", tmp_path, status=2)


def test_a_variant_that_cannot_be_played_spoils_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr("cardsim.studies.sweep.page.MOST_DETAILED", 0)
    arguments = "--vary", "seats=3,4", "--games", 20, "--seed", 1, "--out", tmp_path
    assert "--seats 4" in command("sweep", FERRY, *arguments, status=1)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "100 failed, of 100 games" in page and "None of its 100 games finished" in page
    assert "clear of the noise" not in page


@pytest.mark.parametrize(
    ("vary", "axes"),
    [
        ({"turns": "1, 5,10..30:10"}, {"TURNS": [1, 5, 10, 20, 30]}),
        ({"'REST": "-2..0", "SEATS": range(2, 4)}, {"REST": [-2, -1, 0], "seats": [2, 3]}),
        ({"RANKS": "(ONE, TWO),THREE"}, {"RANKS": ["ONE,TWO", "THREE"]}),
        ({"RANKS": [("ONE", "TWO")]}, {"RANKS": ["ONE,TWO"]}),
    ],
)
def test_values_are_spelt_out(vary, axes):
    assert axes_of(original(cardsim.load(HIGH_CARD), "default", None), vary) == axes


@pytest.mark.parametrize(
    ("vary", "status", "message"),
    [
        ("LIMT=4,5", 2, "did you mean LIMIT"),
        ("LIMIT", 2, "takes NAME=VALUES"),
        ("LIMIT=4,x", 2, "takes whole numbers"),
        ("LIMIT=6..4", 2, "takes whole numbers"),
        ("LIMIT=1..9:0", 2, "takes whole numbers"),
        ("LIMIT=4,3..5", 2, "the value 4 twice"),
        ("LIMIT=1..600", 2, "600 variants"),
        ("LIMIT=0..2000000000", 2, "over 100,000 values"),
        ("rollouts=0,1", 2, "rollouts must be"),
        ("iterations=1,2", 2, "budget of ismcts"),
        ("playouts=0", 2, "playouts must be"),
        ("seats=0..2", 2, "at least one seat"),
    ],
)
def test_wrong_usage_leaves_nothing_behind(vary, status, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in command("sweep", FERRY, "--vary", vary, status=status)
    assert not list(tmp_path.glob("results/*"))


def test_an_error_in_the_rules_names_its_variant():
    with pytest.raises(cardsim.RulesError, match=r"HighCard.rcy:8:19: error: with PLAYERS=0: "):
        cardsim.sweep(HIGH_CARD, {"PLAYERS": "0..2"})
