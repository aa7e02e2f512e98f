"""A club's file gives the same answer however it was saved, or an error that names the cause."""

import csv
import json
import re
from datetime import date

import pandas as pd
import pytest
from pytest import approx
from support.commands import run
from support.paths import FERRY, PROJECT

import cardsim
from cardsim.ratings import elo
from cardsim.studies.standings import forecasts
from cardsim.studies.standings.ratings import records

PLAIN = """\
date,game,player,score
2024-03-02,1,Ann,12.5
2024-03-02,1,José,1200
2024-03-02,2,Cy,40
2024-03-02,2,Ann,40
2024-03-14,1,Ann,-3
2024-03-14,1,José,2
2024-03-14,2,Ann,30
2024-03-14,2,Cy,4.25
"""
HEADER, *ROWS = PLAIN.splitlines()
SEMICOLONS = PLAIN.replace(",", ";")
GAMES = [
    ("2024-03-02", "José", "Ann", 1200, 12.5),
    ("2024-03-02", "Ann", "Cy", 40, 40),
    ("2024-03-14", "Ann", "José", -3, 2),
    ("2024-03-14", "Ann", "Cy", 30, 4.25),
]


def dated(first, second):
    return PLAIN.replace("2024-03-02", first).replace("2024-03-14", second)


def by_game(header, cells):
    return "\n".join([header, *(",".join(map(str, [game[0], *cells(*game[1:])])) for game in GAMES)])


def pick(a, b, *choices):
    """The first choice for a win, the second for a draw and the third for a loss."""
    return choices[(a <= b) + (a < b)]


SAME = {
    "semicolons and decimal commas": SEMICOLONS.replace(".", ",").replace("1200", "1.200"),
    "tabs": PLAIN.replace(",", "\t"),
    "title": "Club night, spring; 2024\nDate:,1 April,by,Ann\n\n" + PLAIN,
    "separator line": "sep=;\n" + SEMICOLONS,
    "blank rows": PLAIN.replace("1200\n", "1200\n\n,,,\n  \n") + ",,,\n",
    "headings": PLAIN.replace(HEADER, " DATE ,Game No.,Player Name,Score (pts)"),
    "one name in several ways": PLAIN.replace("1,Ann,12", "1, ANN ,12").replace("José,2", "Jose\u0301,2"),
    "total": PLAIN + "Total,,,1325.75\n",
    "merged cells": re.sub(r"(?m)^(.*\n)[^,]*,\d(,.*\n)", r"\1,\2", PLAIN[len(HEADER) + 1 :]).join(
        [HEADER + "\n", ""]
    ),
    "other columns": "\n".join(f"{row},x," for row in PLAIN.splitlines()),
    "numbers": PLAIN.replace("1200", '"1,200.0"').replace("-3", "(3)").replace("12.5", "12½"),
    "sorted by date, newest first": "\n".join([HEADER, *ROWS[4:], *ROWS[:4]]),
    "day first": dated("02/03/2024", "14/03/24"),
    "month first": dated("3/2/2024 7:30 PM", "3/14/2024"),
    "dots": dated("2.3.2024", "14.03.2024"),
    "month names": dated('"Saturday, March 2nd, 2024"', "14-Mar-24"),
    "serial numbers": dated("45353", "45365"),
    "windows": PLAIN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": PLAIN.replace("\n", "\r"),
    "byte order mark": PLAIN.encode("utf-8-sig"),
    "unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "a row for each game": by_game("Date,Player 1,Player 2,Score 1,Score 2", lambda *cells: cells),
    "home and away": by_game("date,away,home,away score,home score", lambda *cells: cells),
    "places": by_game("date,p1,p2,rank1,rank2", lambda p, q, a, b: (p, q, 1 + (a < b), 1 + (b < a))),
    "chess": by_game("date,white,black,result", lambda p, q, a, b: (p, q, pick(a, b, "1-0", "½-½", "0-1"))),
    "words": by_game("date,player,opponent,result", lambda p, q, a, b: (p, q, pick(a, b, "Won", "tie", "L"))),
    "named winner": by_game(
        "date,player a,player b,winner", lambda p, q, a, b: (p, q, pick(a, b, p, "Draw", q))
    ),
    "winner and loser": by_game(
        "date,winner,loser,draw", lambda p, q, a, b: pick(a, b, (p, q, ""), (p, q, "yes"), (q, p, "no"))
    ),
    "a column for each player": by_game(
        "date,Ann,Cy,José,notes",
        lambda p, q, a, b: [{p: a, q: b}.get(name, "") for name in ("Ann", "Cy", "José")],
    ),
}

WRONG = [
    ("", "is empty"),
    (HEADER, "no games"),
    ("a,b\n1,2", "needs a `player` column.*--column a=MEANING"),
    (b"PK\x03\x04", "save the sheet as CSV"),
    (PLAIN.replace("score", "wibble"), "line 1: the table needs a `score` or `place` column"),
    (PLAIN.replace("player", "who"), "line 1: the table needs a `player` column"),
    (PLAIN.replace("score", "score,name"), "line 1: the table needs only one column like 'player'"),
    (PLAIN.replace("1200", "#DIV/0!"), "line 3: the column 'score' holds '#DIV/0!'"),
    (PLAIN.replace("1200", "nan"), "line 3: .* needs a number"),
    (PLAIN.replace("1200", ""), "line 3: the column 'score' is empty"),
    (PLAIN.replace("12.5", "12,5"), "line 2: more cells than headings"),
    (PLAIN.replace("1,José,1200", '1,"José,1200'), "line 3: a quotation mark"),
    (PLAIN.replace("José,1200", "ann,1200"), "line 3: 'ann' is in this game twice"),
    (PLAIN.replace("1,José,1200", "7,José,1200"), "line 2: 'Ann' has no opponent"),
    (PLAIN.replace("José,1200", ",1200"), "line 3: .* needs a name"),
    (dated("02/03/2024", "04/03/2024"), "line 2: '02/03/2024' may be 02 March 2024 or 03 Feb.*--dates"),
    (dated("13/03/2024", "03/14/2024"), "line 6: .* in the order of the other rows"),
    (dated("2024-02-30", "2024-03-14"), "line 2: .* needs a date"),
    (dated("March 2024", "2024-03-14"), "line 2: .* needs a date"),
    ("game;name;score\n1;A;1.200\n1;B;900", "1.200 or 900 .*thousands separator"),
    ("player1,player2,winner\nA,B,C", "line 2: .*a player of this game"),
    ("game,player,result\n1,A,1\n1,B,2", "line 3: .*`win`, `draw` or `loss`.*--column"),
    ("date,who,how many\n2024-01-31,Ann,3", "line 1: .*a `player` column.*--column who=MEANING"),
    ("date,Ann,Bo\n2024-01-31,x,3", "line 2: the column 'Ann' .*needs a number"),
]


@pytest.fixture
def rate(tmp_path):
    def rated(text, **options):
        path = tmp_path / "results.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return cardsim.rate(path, **options)

    return rated


def answer(ratings):
    return ratings.standings.to_dict(), ratings.history.to_dict(), ratings.form.to_dict()


def test_the_plain_file(rate):
    ratings = rate(PLAIN)
    assert ratings.standings[["player", "games", "win_share"]].values.tolist() == [
        ["José", 2, 1],
        ["Ann", 4, 0.375],
        ["Cy", 2, 0.25],
    ]
    assert ratings.head_to_head.loc["Ann", "Cy"] == 0.75
    assert ratings.history.query("games == 1").elo.tolist() == [1484, 1500, 1516]
    assert ratings.form.day.unique().tolist() == [date(2024, 3, 2), date(2024, 3, 14)]
    assert "José never lost" in ratings.notes[0]


@pytest.mark.parametrize("variant", SAME)
def test_the_same_games_saved_another_way(variant, rate):
    assert answer(rate(SAME[variant])) == answer(rate(PLAIN))


@pytest.mark.parametrize(("text", "words"), WRONG, ids=[words for _, words in WRONG])
def test_what_cannot_be_read_is_named(text, words, rate):
    with pytest.raises(cardsim.UsageError, match=words):
        rate(text)


def test_options_settle_what_the_file_leaves_open(rate):
    text = dated("02/03/2024", "04/03/2024")
    assert "2024-03-02 to 2024-03-04" in rate(text, dates="dmy").reading
    assert "2024-02-03 to 2024-04-03" in rate(text, dates="mdy").reading
    assert list(rate(PLAIN, lower_wins=True).standings.player) == ["Cy", "Ann", "José"]


def test_the_standings_do_not_depend_on_the_order_of_rows():
    table = pd.read_csv(PROJECT / "docs" / "examples" / "club.csv")
    shuffled = table.sample(frac=1, random_state=1)
    assert cardsim.rate(shuffled).standings.equals(cardsim.rate(table).standings)


def test_thousands_of_games_keep_their_luck(rate):
    (gap,) = rate("winner,loser\n" + "A,B\nB,A\n" * 2018).gaps.itertuples()
    assert gap.high - gap.low == approx(2 * 1.96 * elo.POINTS * 2 / 4036**0.5, rel=0.1)


def test_partners_and_strangers(rate):
    ratings = rate("game,team,player,place\n1,NS,A,1st\n1,EW,B,2nd\n1,NS,C,1st\n1,EW,D,2nd\n2,,E,=1\n2,,F,=1")
    assert pd.isna(ratings.head_to_head.loc["A", "C"]) and ratings.head_to_head.loc["A", "D"] == 1
    assert "no result links one group with another. One group is made up of E and F." in ratings.notes[0]
    assert "never met" not in " ".join(ratings.notes)


def test_the_leaders_of_two_groups_are_not_held_against_each_other(rate):
    ratings = rate("winner,loser\n" + "A,B\n" * 30 + "C,D\n" * 20)
    assert list(ratings.standings.player) == ["A", "C", "D", "B"]
    assert re.match(r"A is ahead of B by .* Nobody can be named best of all", ratings.verdict)


def test_the_worst_forecaster_is_not_called_as_good_as_the_best():
    judged = records(cardsim.rate(PROJECT / "docs" / "examples" / "club.csv").judge)
    best, *_, worst = judged
    assert worst["gap"] == approx(worst["log_loss"] - best["log_loss"], abs=2e-4)
    assert worst["system"] == "openskill" and worst["gap_low"] < 0 and not worst["behind_best"]
    assert re.fullmatch(r"behind by 0.094 \(−.*\): that may be chance", forecasts.standing(worst, best))
    why, caution = forecasts.cautions(judged)
    assert re.search("OpenSkill forecast worse than Win ratio.* swung much more from deal to deal", why)
    assert "does not show that a system is as good" in caution
    assert "varied too much" in next(forecasts.cautions([best, worst]))
    assert not list(forecasts.cautions([row for row in judged if row is best or row["behind_best"]]))


def test_two_players_have_no_daily_ratings(rate):
    ratings = rate("winner,loser\n" + "Sum,Total\n" * 3 + "Total,Sum\n")
    assert ratings.gaps.gap[0] == approx(elo.gap_for(3.5 / 1.5), abs=0.05)
    assert set(ratings.judge.system) == {"elo", "dynamo", "win_ratio", "weighted_win_ratio", "openskill"}


def test_names_stay_text_in_every_output(tmp_path):
    names = ["=1+1", "<img src=x onerror=alert(1)>", "$\\frac{$ [bold]", "007", "NaN", "@镑咕", "{{ 7 }}"]
    path, out = tmp_path / "<b>.csv", tmp_path / "report"
    path.write_text("game,player,place\n" + "".join(f"1,{n},{i}\n" for i, n in enumerate(names)), "utf-8")
    status, output, _ = run("rate", path, "--out", out)
    assert status == 0 and all(name in output for name in names)
    stored = json.loads((out / "ratings.json").read_bytes())
    assert [row["player"] for row in stored["standings"]] == names
    page = (out / "index.html").read_text(encoding="utf-8")
    assert "<img src=x" not in page and "<b>.csv" not in page
    assert "&lt;img src=x" in page and "{{ 7 }}" in page
    for table in out.glob("*.csv"):
        cells = {cell for row in csv.reader(table.read_text(encoding="utf-8").splitlines()) for cell in row}
        assert not any(cell.startswith(("=", "@")) for cell in cells)
        assert "'=1+1" in cells or table.name == "judge.csv"


def test_long_work_shows_its_progress(tmp_path, monkeypatch):
    monkeypatch.setattr("cardsim.terminal.running.LOG_SECONDS", -1)
    (path := tmp_path / "results.csv").write_text(PLAIN, encoding="utf-8")
    status, output, log = run("rate", path, "--out", tmp_path / "report", "--json")
    assert status == 0 and json.loads(output)["games"] == 4
    for step in "finding the games", "finding the winners", "following OpenSkill", "writing the report":
        assert f"50% of this step: {step}" in log
    assert "reading the file" in log and "finding the intervals" in log


def test_a_report_replaces_only_its_own_kind(tmp_path, rate):
    duel = "winner,loser\nA,B"
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(cardsim.UsageError, match=r"other work \(index.html\)"):
        rate(duel, out=tmp_path)
    assert (tmp_path / "index.html").read_text() == "mine"
    out = tmp_path / "report"
    out.mkdir()
    (out / "ratings.json").write_text('{"format": "cardsim-ratings", "version": 1}')
    rate(duel, out=out)
    (out / "form.csv").write_text(duel)
    with pytest.raises(cardsim.UsageError, match="would replace"):
        cardsim.rate(out / "form.csv", out=out)


def test_the_commands_json_and_statuses(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("rate", "missing.csv")[0] == 2
    assert run("tournament", FERRY, "--players", "mc")[0] == 2
    assert not list((tmp_path / "results").iterdir())
    status, output, _ = run("tournament", FERRY, "--players", "random, mc:rollouts=20", "--json")
    document = json.loads(output)
    best, worst = document["standings"]
    assert status == 0 and (best["player"], worst["player"], best["games"]) == (
        "mc:rollouts=20",
        "random",
        1002,
    )
    assert best["high"] > best["rating"] > best["low"] > worst["high"]
    assert best["win_share"] + worst["win_share"] == approx(1)
    assert cardsim.open_run((tmp_path / document["report"]).parent).seed == document["seed"]
