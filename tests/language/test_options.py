"""Finding a game, settings, seats and dialects."""

import subprocess
import sys

import pytest
from support.trees import BASE, DECK, errors, game, value

from cardsim.errors import UsageError
from cardsim.language import bundled_games
from cardsim.loading import parse_rules, read_rules

DECLARED = game(
    declare="(declare 3 'N) (declare (* 2 'N) 'TWICE) (declare A 'TOP) (declare (A, B) 'L) "
    "(declare (range 1 .. 'N) 'R)",
    players="'N",
)


def test_later_declarations_see_a_setting():
    rules = parse_rules(DECLARED, settings={"n": "5"})
    assert rules.constants == {"N": 5, "TWICE": 10, "TOP": "A", "L": ("A", "B"), "R": range(1, 6)}
    assert rules.seats == 5


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        *[("TWICE", -2, -2), ("TOP", "7", "7"), ("L", "X, Y", ("X", "Y")), ("L", ["X"], ("X",))],
        *[("R", "-1..2", range(-1, 3)), ("R", range(4), range(4))],
    ],
)
def test_settings_take_text_or_values(name, given, expected):
    assert parse_rules(DECLARED, settings={name: given}).constants[name] == expected


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"settings": {"TWISE": 1}}, r"N=3, TWICE=6.*did you mean TWICE"),
        *[({"settings": {"N": bad}}, "whole number") for bad in ("many", 1.5, True, 2**31, None)],
        ({"settings": {"TOP": "two words"}}, "a name"),
        ({"settings": {"L": ""}}, "names"),
        ({"settings": {"R": "3"}}, "a range"),
        ({"seats": 0}, "at least one seat"),
        ({"seats": 65}, "--limit players"),
        ({"seats": 4, "settings": {"N": 5}}, "number of players"),
    ],
)
def test_wrong_options(options, words):
    with pytest.raises(UsageError, match=words):
        parse_rules(DECLARED, **options)


def test_seats_set_the_constant_and_the_teams_of_one():
    rules = parse_rules(DECLARED.replace(DECK, f"(create teams (0) (1) (2)) {DECK}"), seats=2)
    assert (rules.seats, rules.constants["TWICE"], rules.teams) == (2, 4, ((0,), (1,)))
    assert parse_rules(game(), seats=16).teams == tuple((seat,) for seat in range(16))


def test_partnerships_cannot_be_reseated():
    text = game(players="4", setup=f"(create teams (1, 3) (2, 4)) {DECK}")
    assert parse_rules(text, seats=4).teams == ((0, 2), (1, 3))
    with pytest.raises(UsageError, match="for 4 players"):
        parse_rules(text, seats=5)


@pytest.mark.parametrize(
    ("actions", "year"),
    [
        ("(turn pass)", 2025),
        ("(put points 'P ()) (inc (game sto X))", 2019),
        ("(cycle next (owner (top (game vloc S))))", 2025),
        *[(form, 2026) for form in ("(inc (game sto X))", "(cycle next (next player))")],
        *[(form, 2026) for form in ("(set (game sto X) (+ 1 2 3))", "(shuffle (game vloc S 1))")],
    ],
)
def test_dialect_is_detected(actions, year):
    assert parse_rules(game(actions)).dialect == year


@pytest.mark.parametrize("unrelated", ["", "(inc (game sto X))"])
@pytest.mark.parametrize(
    ("parts", "base"),
    [
        ({"declare": "(dialect 2025)"}, 0),
        ({"declare": "(dialect 2026)"}, 1),
        ({"setup": f"(create teams (0, 1, 2)) {DECK}"}, 0),
        ({"setup": f"(create teams (1, 2, 3)) {DECK}"}, 1),
        ({"blocks": "(cycle next (0 player))"}, 0),
    ],
)
def test_a_settled_base_ignores_unrelated_forms(parts, base, unrelated):
    rules = parse_rules(game(f"(let (1 player) 'P (turn pass)) {unrelated}", **parts))
    assert rules.blocks[1].body[0].value.base == base
    assert not rules.warnings


@pytest.mark.parametrize("seat", ["1", "(size (game vloc S))"])
def test_an_unsettled_seat_number_is_flagged(seat):
    (warning,) = parse_rules(game(f"(let ({seat} player) 'P (turn pass))")).warnings
    assert "(dialect 2026)" in warning.message


def test_a_seat_number_must_exist():
    assert value("(3 player)", declare="(dialect 2026)").number.value == 3
    (error,) = errors(game("(cycle next (0 player))", declare="(dialect 2026)"))
    assert "numbered 1 to 3" in error.message


def test_the_dialect_may_stand_before_the_game():
    assert parse_rules("(dialect 2019)\n" + game()).dialect == 2019


def test_games_by_name_and_by_path(tmp_path, monkeypatch):
    path = tmp_path / "tug of wär.rcy"
    path.write_text(BASE)
    monkeypatch.setattr("cardsim.language.files.data_folder", lambda name: tmp_path)
    assert bundled_games() == {"tug of wär": path}
    assert read_rules("tug of wär").name == read_rules(path).name == "tug of wär"
    for wrong, words in [("tug of war", "did you mean tug of wär"), (tmp_path, "folder"), ("\0", "no file")]:
        with pytest.raises(UsageError, match=words):
            read_rules(wrong)


def test_importing_the_reader_is_light():
    code = "import sys, cardsim.language; print({'lark', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
