"""Play at the table, through the studies: planted flaws, the pace, and the files."""

import csv
import html

import pytest
from pytest import approx
from support.commands import command
from support.paths import FERRY, HIGH_CARD

import cardsim
from cardsim.studies.compare.result import reopen
from cardsim.studies.compare.table_findings import table_findings

pytestmark = pytest.mark.usefixtures("blank_figures")

QUICK = {"seed": 1, "workers": 1}
SLOW = {"move": 100, "think": 0, "shuffle": 0}

PLANTED = """(game (dialect 2026)
  (setup (create players 3) (create deck (game hloc STOCK) (deck (RANK (A, B)))))
  (inc (((random 2 .. 3) player) sto SCORE) 100)
  (set (game sto LENGTH) (if (== (random 1) 0) 7 31))
  (stage player (each TURN)
    (end (or (== (game sto N) (game sto LENGTH))
             (> (game sto N) 99)))
    (inc (game sto N))
    (choice ((inc ((current player) sto SCORE)) (do ((inc ((current player) sto SCORE)) (track DARES 1)))))
    (if (== (game sto N) 1) (eliminate (current player))))
  (scoring max ((current player) sto SCORE)))
"""


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Seat 0 is out after its turn, and one rival starts far ahead. A game has 7 turns or 31."""
    (path := tmp_path_factory.mktemp("planted") / "planted.rcy").write_text(PLANTED, encoding="utf-8")
    return path


def by_topic(game):
    return {finding.topic: finding for finding in table_findings(game)}


def test_planted_flaws_are_found_with_their_lines_and_games(planted, tmp_path):
    (game,) = cardsim.compare(planted, games=200, pace=SLOW, out=tmp_path, **QUICK).games
    games = cardsim.open_run(tmp_path)["planted/all-skilled"].games
    found, turns = by_topic(game), games.track_TURN
    assert found.keys() == {
        "length",
        "uneven length",
        "sitting out",
        "waiting",
        "runaway leader",
        "rare ending",
    }
    assert game.values["minutes"].value == approx(turns.mean() * 100 / 60)
    assert game.values["time_out"].value == approx((1 - 1 / turns).mean())
    assert [game.values[name].value for name in ("longest_wait", "leader_wins", "lead_settled")] == [
        200,
        1,
        0,
    ]
    assert [[at.line for at in found[topic].lines] for topic in ("sitting out", "rare ending")] == [[10], [7]]
    assert found["sitting out"].watch.what.startswith("seat 0 sit out") and found["sitting out"].severity >= 2
    assert turns[found["uneven length"].watch.number] == 31

    with (tmp_path / "distributions.csv").open(encoding="utf-8") as file:
        bars = [row for row in csv.DictReader(file) if row["quantity"] == "track_DARES"]
    within = [
        games.track_DARES.between(float(bar["from"]), float(bar["below"]), "left").sum() for bar in bars
    ]
    assert [int(bar["games"]) for bar in bars] == within and sum(within) == 200
    assert "(> (game sto N) 99),planted.rcy,7,0,0.0" in (tmp_path / "endings.csv").read_text(encoding="utf-8")
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "<code>(&gt; (game sto N) 99)</code>" in page and 'aria-label="Histogram: DARES"' in page
    assert all(finding.claim in html.unescape(page) for finding in found.values())


def test_a_sound_game_has_only_its_length():
    (game,) = cardsim.compare(FERRY, games=200, **QUICK).games
    assert [finding.claim for finding in table_findings(game)] == ["A game takes about 67 seconds"]


def test_games_that_do_not_end_are_counted_and_prove_nothing(planted):
    (game,) = cardsim.compare(planted, games=60, pace=SLOW, limits={"decisions": 20}, **QUICK).games
    table, stopped = game.to_json()["at_table"], game.tallies["all-skilled"].unfinished
    assert 0 < stopped == table["unfinished"] == 60 - table["distributions"]["turns"]["games"]
    assert game.values["minutes"].low is None and game.values["main_ending"].low < 1 - stopped / 60
    assert by_topic(game).keys() <= {"sitting out"}


def test_the_pace_is_kept_and_can_be_changed_without_new_games(tmp_path):
    def minutes(*options):
        result = command(
            "compare", FERRY, "--games", 5, "--workers", 1, "--out", tmp_path, "--json", *options
        )
        return result["games"][0]["measures"]["minutes"]["value"]

    assert minutes("--pace", "move=60,think=0,shuffle=0") == 9
    stored = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}
    assert reopen(tmp_path).games[0].values["minutes"].value == 9
    assert minutes("--pace", "move=0,think=0,shuffle=20") == 3
    command("report", tmp_path, "--pace", "move=120,think=0,shuffle=0")
    assert "ferry3,mc,minutes,18.0," in (tmp_path / "distributions.csv").read_text(encoding="utf-8").lower()
    assert stored and stored == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.parquet")}
    assert "it has no 'fast'" in command("report", tmp_path, "--pace", "fast", status=2)


def test_a_search_aims_at_minutes_at_its_own_pace(tmp_path, monkeypatch):
    monkeypatch.setattr("cardsim.studies.runner.Runner.publish", lambda self, result: result)
    pace = "move=60,think=0,shuffle=0"
    search = {"vary": {"TURNS": "1,3"}, "targets": "minutes=2..4", "games": 25, "out": tmp_path, **QUICK}
    assert cardsim.balance(HIGH_CARD, pace=pace, **search).settings == {"TURNS": 3}
    assert f"aimed at the pace {pace}" in command("report", tmp_path, "--pace", "move=1", status=2)
    with pytest.raises(cardsim.UsageError, match="holds a different run"):
        cardsim.balance(HIGH_CARD, pace="move=1", **search)


def test_the_experts_figures_are_the_same_whether_or_not_they_are_stored(tmp_path, monkeypatch):
    monkeypatch.setattr("cardsim.studies.runner.Runner.publish", lambda self, result: result)
    results = [
        cardsim.compare("kuhn-poker", games=50, level="expert", out=out, **QUICK) for out in (None, tmp_path)
    ]
    unstored, stored, again = (one.games[0].at_table.to_json() for one in (*results, reopen(tmp_path)))
    assert unstored == stored == again and (stored["player"], stored["games"]) == ("solution", 1200)
    assert sum(ending["games"] for ending in stored["endings"]) == 300
