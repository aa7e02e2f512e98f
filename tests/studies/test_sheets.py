"""Sheets as clubs write them. Each gives exactly its games, or a refusal whose remedy then does.

A game is written `Ada+Ben > Cy = Dot`: partners are joined by `+`, and the better side comes first.
"""

import re
import shlex
from itertools import groupby, islice

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.paths import TESTS

import cardsim
from cardsim.cli import main

SHEETS = TESTS / "cases" / "sheets"
DOUBLES = "Ada+Ben > Cy+Dot; Ada+Cy > Ben+Dot; Ada+Dot > Ben+Cy"
TWO_TABLES = "Ada+Ben > Cy+Dot; Eli+Fay > Gus+Hal"
FILES = {
    "apostrophes": "O’Neil > Bo; O’Neil > Bo",
    "doubles-partner": "Ann+Bo > Cy+Di; Ann+Cy > Bo+Di",
    "doubles-sides": DOUBLES,
    "doubles-winner1-loser1": DOUBLES,
    "extra-number-column": "Ada > Ben > Cy; Ada > Ben > Cy",
    "finishing-order": "Ada > Ben > Cy > Dot; Ada > Cy > Ben; Ada > Ben > Dot > Cy",
    "long-total-rows": "Bo > Ann; Bo > Ann",
    "long-winner-lower": "Ann > Bo; Ann > Bo",
    "name-surname": "Bo Wu > Ann Lee; Ann Park > Bo Wu",
    "openskill-tie": "Ada > Ben = Cy > Dot > Eli > Fay",
    "pair-in-one-cell": "Ada+Ben > Cy+Dot; Ada+Cy > Ben+Dot; Ada+Ben > Cy+Dot",
    "partner-column": TWO_TABLES,
    "partner-column-total": TWO_TABLES,
    "rank-and-position": "Ada > Ben; Ada > Cy",
    "wide-date-total": "Ann > Bo > Cy; Ann > Bo > Cy",
    "wide-total-points": "Ann > Bo > Cy; Ann > Bo > Cy; Bo > Cy > Ann",
    "wide-totals-col": "Ann > Bo > Cy; Ann > Bo > Cy",
    "wide-winner-lower": "Ann > Bo > Cy; Ann > Bo > Cy; Ann > Bo > Cy",
    "winner-3p-lower": "Ann > Bo > Cy; Ann > Bo > Cy; Ann > Bo > Cy",
}

# By the games that they hold, with ` / ` between rows.
READ = {
    "Ada+Ben > Cy+Dot": [
        "Team 1,Team 2,Score 1,Score 2 / Ada/Ben,Cy/Dot,10,4",
        "Team A,Team B,Result / Cy + Dot,Ada and Ben,4-10",
        "Home,Away,Winner / Cy & Dot,Ada & Ben,Ben & Ada",
        "Home,Away,Result / Cy & Dot,Ada & Ben,Away",
        "Team 1 Player 1,Team 1 Player 2,Team 2 Player 1,Team 2 Player 2,Winner / Cy,Dot,Ada,Ben,Team 2",
        "Player 1 Team A,Player 2 Team A,Player 1 Team B,Player 2 Team B,Winning team / Ada,Ben,Cy,Dot,A",
        "Team 1,Team 1 Player 1,Team 1 Player 2,Team 2,Team 2 Player 1,Team 2 Player 2,Team 1 Pts,Team 2 Pts"
        " / Aces,Ada,Ben,Kings,Cy,Dot,5,2",
        "A1,A2,B1,B2,Score A,Score B / Cy,Dot,Ada,Ben,1,2",
        "Player 1A,Player 1B,Player 2A,Player 2B,Score 1,Score 2 / Ada,Ben,Cy,Dot,2,1",
        "Player 1A,Player 1B,Player 2A,Player 2B,Score A,Score B / Ada,Cy,Ben,Dot,2,1",
        "Player 1,Partner 1,Player 2,Partner 2,Points 1,Points 2 / Ada,Ben,Cy,Dot,500,-30",
        "Winner,Winner's partner,Loser,Loser's partner / Ada,Ben,Cy,Dot",
        "Winner 1,Winner 2,Loser 1,Loser 2,Winning score,Losing score / Ada,Ben,Cy,Dot,10,3",
        "Winners,Losers,Score / Ada & Ben,Cy & Dot,10-7",
        "We,They,We score,They score / Ada & Ben,Cy & Dot,10,7",
        "Player,Partner,Opponent 1,Opponent 2,Result / Cy,Dot,Ada,Ben,Lost",
        "Player 1,Player 2,Opponent 1,Opponent 2,Won? / Ada,Ben,Cy,Dot,yes",
        "Name,Partner,Opponents,Score / Ada,Ben,Cy & Dot,10-7",
        "Name,Partner,Opponents,Points for,Points against / Ada,Ben,Cy & Dot,10,7",
        "Round,Table,Name,Partner,Trumps,Score / 1,1,Ada,Ben,S,8 / 1,1,Cy,Dot,S,5",
        "Game,Pair,Score / 1,Ada & Ben,8 / 1,Cy & Dot,5",
        "Game,Team,Player,Score / 1,1,Ada,8 / 1,1,Ben, / 1,2,Cy,5 / 1,2,Dot,",
        "Game,Team,Player,Score / 1,x,Ada,8 / 1,x,Ben,3 / 1,y,Cy,5 / 1,y,Dot,4",
        "Name,Partner,Opponent 1,Opponent 2,Result / Ada,Ben,Cy,Dot,W / Ben,Ada,Dot,Cy,W / Cy,Dot,Ada,Ben,L"
        " / Dot,Cy,Ada,Ben,L",
        "1st,2nd / Ada & Ben,Cy & Dot",
        "Blue team,Blue 1,Blue 2,Red team,Red 1,Red 2,Blue pts,Red pts / Aces,Ada,Ben,Kings,Cy,Dot,7,6",
        "Winner,Partner,Loser,Partner / Ada,Ben,Cy,Dot",
        "Date,Cy & Dot,Ada & Ben / 2025-01-06,3,5",
        "North,East,South,West,N/S score,E/W score / Ada,Cy,Ben,Dot,7,6",
        "Game,Team,Player,Winner / 1,Aces,Ada,Aces / 1,Aces,Ben, / 1,Kings,Cy, / 1,Kings,Dot,",
        "Winners,Losers / Ada; Ben,Cy; Dot",
    ],
    "Ada > Ben > Cy": [
        "First,Second,Third,Fourth / Ada,Ben,Cy,-",
        "Date,Winner,Runner-up,3rd place,Notes / 2025-01-06,Ada,Ben,Cy,close",
        "Game,Winner,2nd,Last place / Hearts,Ada,Ben,Cy",
        "1st Place,1st Score,2nd Place,2nd Score,3rd Place,3rd Score / Ada,3,Ben,20,Cy,26",
        "Game,Player,Place,Points / 1,Ada,1st,3 / 1,Ben,2nd,20 / 1,Cy,3rd,26",
        "Game,Player,Seat,Score,Running total / 1,Ada,3,9,1 / 1,Ben,2,8,2 / 1,Cy,1,7,3",
        "Game,Player,Score,Winner / 1,Cy,7,Ada / 1,Ben,8, / 1,Ada,9,",
        "Game,Player,Score,Won / 1,Cy,7, / 1,Ben,9, / 1,Ada,9,x",
        "Round,Name,Opponent 1,Opponent 2,Score / 1,Ada,Ben,Cy,9 / 1,Ben,Ada,Cy,8 / 1,Cy,Ada,Ben,7",
        "Date,Ada,Ben,Cy,Winner,Loser / 2025-01-06,3,20,26,Ada,Cy",
        "#,Ada,Ben,Cy,Dealer / 1,9,8,7,Ben / Wins,1,0,0",
        "Date,Place,Ada,Ben,Cy,Sum / 2025-01-06,The Crown,9,8,7,24",
        "Player 1,Score 1,Player 2,Score 2,Player 3,Score 3,Player 4,Score 4 / Cy,1,Ada,9,Ben,5,,",
        "North,East,South,North score,East score,South score / Cy,Ada,Ben,1,9,5",
        "Name,Score,Name,Score,Name,Score / Cy,1,Ada,9,Ben,4",
        "Player 1,Player 2,Player 3,1st,2nd / Cy,Ben,Ada,Ada,Ben",
        "Date,Cy,Ben,Ada,Dot / 2025-01-06,3rd,2nd,1st,DNP",
        "Day,Month,Year,Ada,Ben,Cy,No. of players / 6,1,2025,9,5,0,3 / Avg,,,9,5,0, / Games won,,,1,0,0,",
    ],
    "Ada > Ben": [
        "First player,Second player,Winner / Ben,Ada,Ada",
        "Away,Home,Result / Ada,Ben,away",
        "Black,White,Result / Ben,Ada,1-0",
        "Round,Player,Opponent,Result / 1,Ada,Ben,W / 1,Ben,Ada,L / 1,Cy,BYE,W",
        "Player,Opponent,Result,Score / Ada,Ben,W,121",
        "Player,Opponent,Score 1,Score 2 / Ada,Ben,121,90",
        "Winner,Loser,Winner rating,Score,Skunk / Ada,Ben,1500,121,yes",
        "homeplayer,awayplayer,homescore,awayscore / Ada,Ben,2,1",
        "gameid,playername,finalscore / 1,Ada,2 / 1,Ben,1 / 1 Total,,3 / Grand Total,,3",
        "Game,Player ID,Player,Points,Score / 1,17,Ada,2,121 / 1,4,Ben,0,90",
        "Date:,6 January,Game:,Cribbage / Game,Ada,Ben / 1,121,90",
        "Player 1,Score,Player 2,Score / Ben,1,Ada,9",
        "Game,Ben,Ada / 1,L,W",
        "Game,Person,Score / 1,Ada,3 / 1,Ben,1",
        "Timestamp,Who lost?,Who won? / 1/13/2025 19:02:11,Ben,Ada",
        "Your name,Opponent's name,Your score,Their score / Ben,Ada,90,121",
        "Game,Ada,Ben,Ada total,Ben total / 1,5,4,5,40",
    ],
    "Frank > Drew > Poston": ["Game,Frank,Drew,Poston / 1,9,2,1"],
    "Kim Won > Average Joe": ["Game,Player,Score / 1,Kim Won,9 / 1,Average Joe,2 / 1,Average score,5.5"],
    "Total Recall > Mean Girls": ["Game,Team,Score / 1,Total Recall,9 / 1,Mean Girls,2 / 1,Total points,11"],
    "Ann-Marie > Ann": ["Winner,Loser / Ann-Marie,Ann"],
    "Ada > Ben; Ada > Ben": [
        "Round,Player,Opponent,Result / 1,Ada,Ben,W / 2,Ben,Ada,L",
        "Player,Opponent,Result / Ada,Ben,W / Ada,Ben,W / Ben,Ada,L / Ben,Ada,L",
    ],
    "Ada > Ben; Cy > Dot": ["Round,Group,Player,Score / 1,A,Ada,3 / 1,A,Ben,1 / 1,B,Cy,3 / 1,B,Dot,1"],
    "Ada > Ben; Ben > Ada; Ada > Ben; Ada > Ben": [
        "Game,Ada,Ben / 1,5,3 / 2,1,4 / ,6,7 / 3,9,1 / 4,2,1 / ,11,2 / Gesamt,17,9"
    ],
    "Ada+Cy > Ben = Dot": ["P1,P2,P3,P4,Winner 1,Winner 2 / Ada,Ben,Cy,Dot,Ada,Cy"],
    "Drew > Ada": ["Player 1,Player 2,Winner / Ada,Drew,Drew"],
    "Ada > Ben+Cy": ["Winner,Loser 1,Loser 2 / Ada,Ben,Cy"],
    "Ada > Ben = Cy": ["P1,P2,P3,Winner / Ben,Ada,Cy,Ada"],
    "Ada = Ben > Cy": ["P1,P2,P3,Loser / Ben,Ada,Cy,Cy", "P1,P2,P3,Winners / Ben,Ada,Cy,Ada & Ben"],
    "Ada = Ben": ["Winner,Loser,Result / Ada,Ben,draw", "P1,P2,Winner,Draw / Ada,Ben,,yes"],
    "Ada > Ben; Ben > Ada": ["Player,Opponent,Result / Ada,Ben,win / Ben,Ada,win"],
    "Lee, Ann > Wu, Bo": ['Winner,Loser / "Lee, Ann","Wu, Bo"'],
}

# A sheet, words of its refusal, the options that settle it, and its games.
REFUSED = [
    (
        "Spiel,Spieler,Punkte / 1,Ada,9 / 1,Ben,5",
        "--column Spiel=MEANING",
        "--column Spiel=game --column spieler=player --column Punkte=score",
        "Ada > Ben",
    ),
    (
        "Player 1,Player 2,Player 3,Player 4,Score 1,Score 2 / Ada,Ben,Cy,Dot,9,5",
        "a column like 'Score 2' for every side, or `partner` columns",
        "--column 'Player 2=partner 1' --column 'Player 3=player 2' --column 'Player 4=partner 2'",
        "Ada+Ben > Cy+Dot",
    ),
    (
        "Game,Player,Result,Score / 1,Ada,win,9 / 1,Ben,loss,5 / 2,Ada,win,5 / 2,Ben,loss,9",
        "line 4: 'Result' and 'Score' disagree.* --column Score=ignore",
        "--column Score=ignore",
        "Ada > Ben; Ada > Ben",
    ),
    (
        "P1,P2,Score 1,Score 2,Winner / Ada,Ben,9,5,draw",
        "'Winner' and 'Score 1' disagree",
        "--column Winner=ignore",
        "Ada > Ben",
    ),
    (
        "Game,Team,Player,Score / 1,x,Ada,4 / 1,x,Ben,4 / 1,y,Cy,5 / 1,y,Dot,0",
        "best and their sum in 'Score' .* --column Score=share",
        "--column Score=share",
        "Ada+Ben > Cy+Dot",
    ),
    (
        "Player,Game 1,Game 2,Total / Ada,9,1,10 / Ben,5,,5 / Cy,2,3,5",
        "--transpose",
        "--transpose",
        "Ada > Ben > Cy; Cy > Ada",
    ),
    ("Game,Ada,Ben,Pub / 1,9,5,Crown", "'Pub' holds 'Crown'.*Pub=ignore", "--column Pub=ignore", "Ada > Ben"),
    ("Game,Ada,White / 1,9,5", "player 'White'", "--column White=person", "Ada > White"),
    ("Ada,Ben / 9,5", "--column Ada=MEANING", "--column Ada=person", "Ada > Ben"),
    ("Date,Winner,Loser / 6 Jan,Ada,Ben", "needs a date.*Date=ignore", "--column Date=ignore", "Ada > Ben"),
    (
        "Game,Player,Name,Score / 1,7,Ada,9 / 1,8,Ben,5",
        "only one column like 'Player'",
        "--column Player=ignore",
        "Ada > Ben",
    ),
    ("Winner,Loser / Al & Ben,Al & Cy", "'Al' is in this game twice", "--pairs none", "Al & Ben > Al & Cy"),
    (
        'Winners,Losers / "Ada, Ben","Cy, Dot" / "Cy, Ada","Ben, Dot"',
        "'Ada, Ben' may be partners; add --pairs ,",
        "--pairs ,",
        "Ada+Ben > Cy+Dot; Ada+Cy > Ben+Dot",
    ),
    (
        "Home,Score,Score,Away / Ben,1,9,Ada",
        "a column like 'Score#2' for every side",
        "--column 'Score#3=away score'",
        "Ada > Ben",
    ),
    ("Winners,Losers / Al-Bo,Cy-Di / Cy-Al,Bo-Di", "--pairs -", "--pairs -", "Al+Bo > Cy+Di; Al+Cy > Bo+Di"),
    ("Game,Ada,Ben / 1,1,2 / 2,1,2", "may be places", "--lower-wins", "Ada > Ben; Ada > Ben"),
    ("Game,Ada,Ben,Cy / 1,3,2,1", "--higher-wins", "--higher-wins", "Ada > Ben > Cy"),
    (
        'Players,Winner / "Cy, Ada, Ben",Ada',
        "`others` column.*--column Players=MEANING",
        "--column Players=others --pairs ,",
        "Ada > Ben = Cy",
    ),
    (
        "Winners,,Losers, / Ada,Ben,Cy,Dot / Ben,Dot,Ada,Cy",
        "line 2: the column '#2' holds 'Ben'.* left out",
        "--column '#2=winner 2' --column '#4=loser 2'",
        "Ada+Ben > Cy+Dot; Ben+Dot > Ada+Cy",
    ),
    (
        "Player,Opponent,Result / Ada,Ben,W / Ben,Ada,L / Ada,Cy,W",
        "line 4: most games are listed alike .* --column 'Opponent=partner 2'",
        "--column 'Opponent=partner 2'",
        "Ada > Ben; Ada > Ben; Ada > Cy",
    ),
    (
        "Round,Name,Opponent 1,Opponent 2,Score / 1,Ada,Ben,Cy,9 / 1,Ben,Ada,Cy,8",
        "'cy' has no row of this game",
        "--column 'Opponent 2=ignore'",
        "Ada > Ben",
    ),
    ("Game,Ada,Ben,Winner / 1,5,3,Ada & Zed", "holds 'Ada & Zed'", "--column Winner=ignore", "Ada > Ben"),
    (
        "Game,Ada,Ben,Winner / 1,5,3,Ada / 2,,,Ben",
        "line 3: .*no players",
        "--column Winner=ignore",
        "Ada > Ben",
    ),
]


def games(ratings):
    results, written = ratings._results, []
    for row in zip(results.places, results.sides, results.entrants, strict=True):
        slots = sorted((at, side, results.names[who]) for at, side, who in zip(*row, strict=True) if who >= 0)
        sides = [(at, "+".join(s[2] for s in side)) for (at, _), side in groupby(slots, lambda s: s[:2])]
        written.append(" > ".join(" = ".join(s[1] for s in tie) for _, tie in groupby(sides, lambda s: s[0])))
    return "; ".join(written)


@pytest.fixture
def saved(tmp_path):
    def save(sheet):
        (tmp_path / "sheet.csv").write_text(sheet.replace(" / ", "\n"), encoding="utf-8")
        return tmp_path / "sheet.csv"

    return save


@pytest.mark.parametrize("name", FILES)
def test_the_files(name):
    assert games(cardsim.rate(SHEETS / f"{name}.csv")) == FILES[name]


def test_a_position_that_is_a_seat():
    with pytest.raises(cardsim.UsageError, match=r"line 2: 'position' and 'points' .*position=ignore"):
        cardsim.rate(SHEETS / "position-is-seat.csv")
    ratings = cardsim.rate(SHEETS / "position-is-seat.csv", columns={"position": "ignore"})
    assert games(ratings) == "Ada > Ben > Cy; Ada > Ben > Cy" and "ignored 'position'" in ratings.reading


def test_short_years_that_may_come_first():
    with pytest.raises(cardsim.UsageError, match=r"26 January 2008 or 08 January 2026.*--dates ymd"):
        cardsim.rate(SHEETS / "ymd-short.csv")
    assert "2026-01-08 to 2026-02-03" in cardsim.rate(SHEETS / "ymd-short.csv", dates="ymd").reading


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cp1250", "taken as Windows-1252"),
        ("extra-number-column", "person 'Ada', 'Ben', 'Cy'; ignored 'Hands'"),
        ("extra-number-column", "--column NAME=ignore"),
        ("long-total-rows", "totals or byes: lines 4 and 7"),
        ("wide-winner-lower", "The lowest score wins"),
    ],
)
def test_the_reading_says_what_was_taken(name, words):
    assert words in cardsim.rate(SHEETS / f"{name}.csv").reading


def test_a_tie_stays_above_those_it_beat():
    ratings = cardsim.rate(SHEETS / "openskill-tie.csv")
    last = ratings.history.query("games == 1").set_index("player")
    assert (last.loc["Ben"] == last.loc["Cy"]).all() and (last.loc["Cy"] >= last.loc["Dot"]).all()


@pytest.mark.parametrize(("sheet", "right"), [(sheet, right) for right in READ for sheet in READ[right]])
def test_other_sheets(sheet, right, saved):
    ratings = cardsim.rate(saved(sheet))
    assert games(ratings) == right
    headings = next(row for row in sheet.split(" / ") if ":" not in row).split(",")
    assert all(re.search(f"['\"]{re.escape(each)}(#\\d+)?['\"]", ratings.reading) for each in headings)


@pytest.mark.parametrize(("sheet", "words", "options", "right"), REFUSED, ids=[case[0] for case in REFUSED])
def test_a_refusal_has_a_remedy(sheet, words, options, right, saved, monkeypatch, capsys):
    rated = []
    monkeypatch.setattr("cardsim.studies.rate.page.write_club", lambda ratings, *_: rated.append(ratings))
    monkeypatch.setattr("cardsim.studies.rate.command.show_study", lambda *arguments: None)
    for more, status in ([], 2), (shlex.split(options), 0):
        with pytest.raises(SystemExit) as exit:
            main(["rate", str(path := saved(sheet)), "--out", str(path.parent / "report"), *more])
        assert exit.value.code == status
    assert re.search(words, capsys.readouterr().err) and games(*rated) == right


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"columns": {"pot": "ignore"}}, "there is no column 'pot'.*'winner'"),
        ({"columns": {"n": "money"}}, "no column 'n' that can be 'money'"),
        ({"columns": {"n": "score 3"}}, "no column 'n' that can be 'score 3'"),
        ({"columns": ["n"]}, "headings with their meanings"),
        ({"pairs": "commas"}, "one sign"),
    ],
)
def test_wrong_statements(options, words):
    with pytest.raises(cardsim.UsageError, match=words):
        cardsim.rate(pd.DataFrame({"winner": ["Ada"], "loser": ["Ben"], "n": [3]}), **options)


def test_a_stated_direction_is_never_overruled():
    with pytest.raises(cardsim.UsageError, match="'Winner' and 'Ann' disagree"):
        cardsim.rate(SHEETS / "wide-winner-lower.csv", lower_wins=False)


def by_player(played):
    return [
        {"Game": game, "Team": team, "Player": name, "Score": score}
        for game, sides in enumerate(played)
        for team, (side, score) in enumerate(sides)
        for name in side
    ]


def by_game(cells):
    return lambda played: [
        {heading: cell for at, each in enumerate(sides, 1) for heading, cell in cells(at, *each).items()}
        for sides in played
    ]


def numbered(at, side, score):
    return dict(zip((f"Player {at}", f"Partner {at}"), side, strict=False)) | {f"Score {at}": score}


def finishing(played):
    ordered = [sorted(sides, key=lambda side: -side[1]) for sides in played]
    return by_game(lambda at, side, _: {("1st", "2nd", "3rd", "4th")[at - 1]: "/".join(side)})(ordered)


def by_person(played):
    return [
        {"Game": n} | {" & ".join(side): score for side, score in sides} for n, sides in enumerate(played)
    ]


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.randoms(use_true_random=True))
def test_every_layout_gives_the_games_that_were_written_in_it(chance):
    played, people = [], ["Ada", "Ben Wu", "Cy", "Dot", "Élie", "Fay", "Gus", "O'Neil"]
    for _ in range(chance.randint(1, 5)):
        seated = iter(chance.sample(people, 8))
        scores = chance.sample(range(-20, 300, 5), chance.randint(2, 4))
        played.append([(sorted(islice(seated, chance.randint(1, 2)), key=people.index), s) for s in scores])
    best_first = (sorted(sides, key=lambda side: -side[1]) for sides in played)
    right = "; ".join(" > ".join("+".join(sorted(side)) for side, _ in sides) for sides in best_first)
    for layout in by_player, by_game(numbered), finishing, by_person:
        table = pd.DataFrame(layout(played))
        assert games(cardsim.rate(table[chance.sample(list(table), table.shape[1])])) == right


HEADINGS = "date|game|player|partner|opponent|team|score|total|place|result|winner|loser|draw|surname|2nd"
HEADINGS += "|player 1|player 2|score 1|score 2|team 1|Ada|Ben||winner 2|opponent score|others"
CELLS = "Ada|Ben|Cy|Ada & Ben|&|1|2|0|1-0|1,5|win|draw|yes||-|total|bye|2025-01-06|3/4/25"


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(st.randoms(use_true_random=True))
def test_any_sheet_is_read_or_refused(chance):
    headings = chance.choices(HEADINGS.split("|"), k=chance.randint(2, 6))
    rows = [chance.choices(CELLS.split("|"), k=len(headings)) for _ in range(chance.randint(0, 3))]
    try:
        ratings = cardsim.rate(pd.DataFrame(rows, columns=headings), transpose=chance.random() < 0.1)
    except cardsim.UsageError as error:
        assert str(error).startswith("table")
    else:
        assert all(" > " in game or " = " in game for game in games(ratings).split("; "))
