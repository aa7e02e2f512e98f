"""`coverage`."""

import pytest
from support.commands import command
from support.folders import report_files
from support.paths import FERRY, HIGH_CARD, TOLL

import cardsim
from cardsim.studies.coverage.study import reopen


@pytest.fixture(scope="module")
def toll():
    return cardsim.coverage(TOLL, games=200, seed=1)


def test_each_remark_is_made_at_its_line_and_no_other(toll):
    lines = enumerate(TOLL.read_text().split("\n")[1:], 2)
    expected = [(number, line.partition(";; ")[2]) for number, line in lines if ";;" in line]
    assert [
        (site.position.line, site.remark) for site in toll.sites if site.remark and not site.pick
    ] == expected
    assert [(site.pick, site.remark) for site in toll.sites if site.pick] == [
        (n, "never chosen") for n in (1, 2, 3)
    ]


def test_counts_match_the_exact_odds(toll):
    gold, *_ = toll.sites
    assert gold.counts["true"] + gold.counts["false"] == 400
    assert gold.counts["true"] / 400 == pytest.approx(1 / 4, abs=4 * (3 / 16 / 200) ** 0.5)
    take = next(site for site in toll.sites if site.kind == "option")
    assert take.counts == {
        **dict.fromkeys(["offered", "offered_at_random", "chosen", "weighed", "best"], 200),
        "best_by_chance": 50,
        "undecided": 0,
    }
    assert toll.forced["skilled"].value == toll.forced["random"].value == 0.5


def test_a_test_within_an_option_counts_once_for_each_decision():
    table = cardsim.coverage("lama", games=5, seed=1).table
    decisions = table[table.kind == "choice"].decisions.item()
    guards = table[(table.kind == "guard") & table.line.isin(table[table.kind == "option"].line)]
    assert len(guards) == 4 and (guards.true + guards.false == decisions).all()
    runs = [cardsim.simulate("lama", player, games=5, seed=1).decisions for player in ("random", "mc")]
    assert decisions == sum(map(len, runs))
    assert table.forced.sum() == sum((run.options == 1).sum() for run in runs)
    assert table.chosen[table.pick.isna()].sum() == len(runs[1])


def test_cards_match_their_exact_odds():
    result = cardsim.coverage(HIGH_CARD, games=1000, watch=100, seed=1)
    assert not [site for site in result.sites if site.remark]  # the calls are all alike
    cards = result.cards.set_index(["when", "cards"])
    for rank, name in enumerate(["ONE", "TWO", "THREE", "FOUR"]):
        card = cards.loc["dealt", name]
        assert card.low <= rank / 3 - 1 / 2 <= card.high and card.verdict == "real"
    assert cards.held.groupby("when").sum().to_dict() == {"dealt": 2000, "kept": 200}


def test_games_that_stop_early_are_watched_as_far_as_they_go():
    result = cardsim.coverage(FERRY, games=10, seed=1, limits={"decisions": 4}, engine="interpreter")
    assert result.table.decisions.sum() == 4 * 20 and result.cards.empty
    dealt_short = cardsim.coverage(FERRY, games=10, seed=1, seats=4)
    assert [site.remark for site in dealt_short.sites] == ["never reached"]


def test_results_are_alike_however_they_are_reached(tmp_path, monkeypatch):
    monkeypatch.setattr("cardsim.workers.dispatch.WORTH_FORKING", 0)
    expected = cardsim.coverage(FERRY, games=40, watch=25, seed=1, workers=1).to_json()
    cardsim.coverage(FERRY, games=5, watch=3, seed=1, engine="interpreter", out=tmp_path)
    arguments = "--games", 40, "--watch", 25, "--workers", 2, "--out", tmp_path, "--json"
    assert command("coverage", FERRY, *arguments) == {
        **expected,
        "report": str(tmp_path / "index.html"),
    }
    written = report_files(tmp_path)
    (tmp_path / "index.html").unlink()
    command("report", tmp_path)
    assert report_files(tmp_path) == written

    manifest = tmp_path / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"seed": 1,', '"seed": 2,'))
    with pytest.raises(cardsim.CardsimError, match="does not replay"):
        reopen(tmp_path)


def test_the_terminal_shows_the_source(tmp_path):
    output = command("coverage", TOLL, "--games", 50, "--seed", 1, "--out", tmp_path).split("\n")
    assert [int(line[:4]) for line in output if line[4:7] == " x "] == [10, 11, 12, 14, 18, 20, 21]
    at = next(number for number, line in enumerate(output) if line.startswith("  10 x"))
    assert output[at + 1] == "     !       ^ test: never true; true in 0% of 100 trials"
    assert f"{TOLL}:18:4: option: never offered" in output


@pytest.mark.parametrize("game", ["golf-patience", "pairs"])
def test_bundled_games_replay(game):
    table = cardsim.coverage(game, games=2, seed=1, player="random").table
    assert table.decisions.sum() > table.forced.sum() >= 0
