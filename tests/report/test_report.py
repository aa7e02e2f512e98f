import csv
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib
import pytest
from studies.odd_games import KINDS, odd_game

from cardsim import __version__
from cardsim.language.errors import CardsimError
from cardsim.measures.catalogue import MEASURES
from cardsim.measures.intervals import Value
from cardsim.report import words, write_comparison
from cardsim.report.preface import preface
from cardsim.studies.comparison import compare


class Page(HTMLParser):
    """A page's tags, and the text and figures of each section."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.figures, self.section = [], {"": ""}, {}, ""
        self.feed(path.read_text(encoding="utf-8"))
        self.text = {section: " ".join(text.split()) for section, text in self.text.items()}

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        if tag == "section":
            self.section = attributes["id"]
            self.text[self.section], self.figures[self.section] = "", []
        if tag == "img":
            self.figures[self.section].append(
                ElementTree.fromstring(b64decode(attributes["src"].split(",")[1]))
            )

    def handle_data(self, data):
        self.text[self.section] += data


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def section(kind):
    return f"game-{list(KINDS).index(kind) + 1}"


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    return compare([odd_game(folder, kind) for kind in KINDS], count=12, seed=4321)


@pytest.fixture(scope="module")
def report(comparison, tmp_path_factory):
    return write_comparison(comparison, tmp_path_factory.mktemp("report") / "new")


@pytest.fixture(scope="module")
def page(report):
    return Page(report)


def test_every_value_is_shown_with_its_interval_or_its_reason(comparison, page):
    values = [value for game in comparison.games for value in game.measures.values()]
    decimals = words.decimals_for(values)
    for value in values:
        shown = value.reason or f"{words.fixed(value.value, decimals)} {words.interval(value, decimals)}"
        assert shown in page.text["summary"]
    assert all(measure.meaning in page.text["measures"] for measure in MEASURES)


def test_only_a_game_clear_of_the_others_is_singled_out(comparison, page, tmp_path):
    assert "Highest: solo Lowest: crowd" in page.text["measures"]
    twins = replace(comparison, games=(comparison.games[0], replace(comparison.games[0], label="twin")))
    assert Page(write_comparison(twins, tmp_path)).text["measures"].count("No game stands clear") == 7


def test_it_says_how_it_was_made(page):
    assert all(fact in page.text[""] for fact in ("4321", __version__, "default", "mc:memory=seen"))
    assert "It remembers:" in page.text["method"]
    assert "plain.rcy with DEALT=2" in page.text[section("plain")]


def test_a_figure_is_drawn_or_its_absence_explained(page):
    drawn = {kind: len(page.figures[section(kind)]) for kind in KINDS}
    assert drawn == dict.fromkeys(KINDS, 4) | {"solo": 1, "automatic": 1, "endless": 0}
    assert all(("Not drawn" in page.text[section(kind)]) == (count < 4) for kind, count in drawn.items())


def test_nothing_of_one_figure_is_left_in_the_next(page):
    def labels(figure):
        return {text.text for text in figure.iter("{http://www.w3.org/2000/svg}text")}

    histories, trend, seats, options = map(labels, page.figures[section("tied")])
    assert "threshold" in histories - trend - seats - options
    assert {"2nd", "50.0%"} <= seats - options
    assert not any("16th" in found or "3rd" in found for found in (trend, seats))


def test_trouble_is_shown(comparison, page):
    fragile = comparison.games[list(KINDS).index("fragile")].tally
    assert f"fragile: 0 unfinished and {fragile.failed} failed" in page.text["summary"]
    assert "division by zero" in page.text[section("fragile")]
    assert (
        f"{fragile.failed_rollouts:,} of {fragile.rollouts:,} rollouts failed"
        in page.text[section("fragile")]
    )
    assert "100 games unfinished" in page.text[section("endless")]
    assert "--limit decisions=N" in page.text[section("endless")]
    assert "all players tied" in page.text[section("tied")]
    assert "in 2 teams" in page.text[section("partners")]


def test_it_needs_nothing_else_and_every_link_leads_somewhere(report, page):
    anchors = [attributes["id"] for _, attributes in page.tags if "id" in attributes]
    assert len(set(anchors)) == len(anchors)
    for _, attributes in page.tags:
        target = attributes.get("href") or attributes.get("src") or "data:"
        assert target.startswith("data:") or target[1:] in anchors or (report.parent / target).is_file()


def test_the_csv_files_hold_the_same_numbers(comparison, report):
    for game, row in zip(comparison.games, rows(report.parent / "measures.csv"), strict=True):
        for name, value in game.measures.items():
            cells = [float(cell) if (cell := row[name + end]) else None for end in ("", "_low", "_high")]
            assert cells == [value.value, value.low, value.high]
    options = [row["mean_options"] for row in rows(report.parent / "options.csv") if row["game"] == "plain"]
    assert options == ["2.0", "2.0", "1.0", "1.0"]
    assert sum(row["game"] == "crowd" for row in rows(report.parent / "trends.csv")) == 1600


def test_text_from_a_game_stays_text(tmp_path):
    name, comment = "=SUM(1,2) <b id='x'> $\\frac$ {{ 7 }} é", "<script>alert(1)</script> & {{ 7 * 7 }}"
    comparison = compare([odd_game(tmp_path, "plain", comment=f";; {comment}")], count=3, seed=1)
    comparison = replace(comparison, games=(replace(comparison.games[0], label=name),))
    page = Page(write_comparison(comparison, tmp_path))
    assert name in page.text["game-1"] and comment in page.text["game-1"]
    assert not [tag for tag, attributes in page.tags if tag == "script" or attributes.get("id") == "x"]
    files = list(tmp_path.glob("*.csv"))
    assert len(files) == 5
    assert {row["game"] for file in files for row in rows(file)} == {"'" + name}


def test_the_users_matplotlib_settings_neither_matter_nor_change(tmp_path):
    comparison = compare([odd_game(tmp_path, "plain")], count=1, seed=1, convention="blog")
    plain = write_comparison(comparison, tmp_path / "plain").read_bytes()
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert write_comparison(comparison, tmp_path / "styled").read_bytes() == plain
        assert matplotlib.rcParams["font.size"] == 30


def test_a_folder_that_cannot_be_written(comparison, tmp_path):
    (tmp_path / "taken").write_text("")
    with pytest.raises(CardsimError, match=r"cannot write .*taken"):
        write_comparison(comparison, tmp_path / "taken")


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("\n;; Ferry.\n;;   Load crates.\n;;\n;; More.\n(game", "Ferry. Load crates."),
        (";;;;;;\n;; =====\n;; Boxed ;;\n;;;;;;\n(game", "Boxed"),
        ("(game ;; not at the top\n;; nor this", ""),
    ],
)
def test_the_description_is_the_first_paragraph(rules, expected):
    assert preface("ferry", rules).description == expected


def test_a_title_is_taken_only_if_it_spells_the_name():
    rules = (
        ";; Ninety-Eight: Add up.\n;;\n;; Play,\n;; then draw.\n;;\n;; Players: 2-8\n;; Credit: none\n(game"
    )
    more = ["Play, then draw.", "Players: 2-8", "Credit: none"]
    assert preface("ninety-eight", rules) == ("Ninety-Eight", "Add up.", more)
    assert preface("my-variant", rules) == ("my-variant", "Ninety-Eight: Add up.", more)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(0.41, 0.47, "0.41–0.47"), (0.4481, 0.4523, "0.448–0.452"), (-0.1, -0.001, "−0.10 to 0.00")],
)
def test_intervals_in_words(low, high, expected):
    value = Value(low, low, high)
    assert words.interval(value, words.decimals_for([value])) == expected
