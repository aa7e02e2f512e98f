import json
import re
import shlex
import shutil
import sys

import pytest
from support.commands import run
from support.paths import FERRY, LEDGE, MISTAKES
from support.processes import finish, python

import cardsim
from cardsim.terminal.output import show_table

pytestmark = pytest.mark.usefixtures("blank_figures", "in_empty_folder")


def test_check_reports_every_file():
    status, output, errors = run("check", MISTAKES / "03_misspelt_keyword.rcy", FERRY)
    assert status == 1
    before, indent = re.search(
        r"03_misspelt_keyword.rcy:12:5: error: .*\n(.*)shufle.*\n( +)\^", errors
    ).groups()
    assert len(before) == len(indent)
    assert output.splitlines() == [f"{MISTAKES / '03_misspelt_keyword.rcy'}: 1 error", f"{FERRY}: ok"]


@pytest.mark.parametrize(
    ("name", "strict"), [("06_misspelt_location", 1), ("28_no_shuffle", 0), ("00_base", 0)]
)
def test_strict_counts_warnings_but_not_notes(name, strict):
    assert run("check", MISTAKES / f"{name}.rcy")[0] == 0
    status, output, _ = run("check", "--strict", "--json", MISTAKES / f"{name}.rcy")
    assert (status, json.loads(output)["games"][0]["ok"]) == (strict, not strict)


@pytest.mark.parametrize("words", [["check", FERRY], ["--help"]], ids=["check", "help"])
def test_check_and_help_import_nothing_heavy(words):
    status, _, errors = finish(python("-X", "importtime", "-m", "cardsim", *words))
    imported = set(re.findall(r"\| +(\w+)", errors))
    assert status == 0 and "typer" in imported
    assert not imported & {"llvmlite", "numpy", "pandas", "pyarrow", "matplotlib", "scipy"}


def test_simulate_prints_json_and_stores_nothing(tmp_path):
    status, output, errors = run("simulate", FERRY, "--games", 200, "--seed", 1, "--set", "LIMIT=4", "--json")
    summary = json.loads(output)
    assert (status, errors, list(tmp_path.iterdir())) == (0, "", [])
    assert summary == cardsim.simulate(FERRY, games=200, seed=1, settings={"LIMIT": 4}).to_json()
    expected = {"game": "Ferry3", "seats": 3, "seed": 1, "games": 200, "finished": 200, "unfinished": 0}
    assert summary.items() >= {**expected, "failed": 0, "decisions": {"mean": 9, "sd": 0}}.items()


def test_a_drawn_seed_is_printed():
    _, output, _ = run("simulate", FERRY, "--games", 50)
    seed = re.search(r"seed (\d+)", output)[1]
    assert run("simulate", FERRY, "--games", 50, "--seed", seed, "--engine", "interpreter")[1] == output
    assert f"seed {seed}" not in run("simulate", FERRY, "--games", 50)[1]


@pytest.mark.skipif(sys.platform == "win32", reason="reads the command as a POSIX shell would")
@pytest.mark.parametrize("command", ["simulate", "compare"])
def test_each_stop_is_reported_once_with_a_command_that_shows_it(command):
    name = shutil.copy(LEDGE, "-Zoë's $game; 1.rcy")
    options = ["--games", 100, "--seed", 4, "--seats", 3, "--set", "STRIDE=2", "--limit", "decisions=3"]
    status, output, errors = run(command, *options, "--json", "--", name)
    summary = json.loads(output) if command == "simulate" else json.loads(output)["games"][0]
    reports = re.findall(r"rcy(:\d+:\d+): (\w+): (.*)\n.*\n.*\n  ([\d,]+) of .*\n +(cardsim .*)", errors)
    assert status == 1
    assert [(severity, int(count.replace(",", ""))) for _, severity, _, count, _ in reports] == [
        ("error", summary["failed"]),
        ("warning", summary["unfinished"]),
    ]
    for place, _, message, _, line in reports:
        status, moves, errors = run(*shlex.split(line)[1:])
        assert status == 1 and "seat 0:" in moves
        assert f"{place}: error: {message}" in errors


def test_game_k_is_that_game_of_the_run():
    games = cardsim.simulate(FERRY, "mc,random", games=8, seed=9).games
    status, output, _ = run("simulate", FERRY, "--players", "mc,random", "--seed", 9, "--game", 7)
    assert status == 0
    assert output.splitlines()[-1] == "scores: " + ", ".join(map(str, games.filter(like="score_").iloc[7]))


def test_limits_alone_are_a_fault_only_if_no_game_finishes(tmp_path):
    safe = tmp_path / "safe.rcy"
    safe.write_text(LEDGE.read_text().replace("FOOTING) 0", "FOOTING) 2"))
    status, output, _ = run("simulate", safe, "--limit", "decisions=2", "--games", 99, "--seed", 1, "--json")
    assert status == 0 and json.loads(output)["unfinished"] > 0
    status, output, errors = run("simulate", FERRY, "--limit", "decisions=2", "--games", 9, "--json")
    assert status == 1 and "--limit decisions=N" in errors
    assert json.loads(output)["win_share"] == [None] * 3


def test_playing_shows_warnings_and_errors_stop_all_play(tmp_path):
    status, _, errors = run("simulate", MISTAKES / "10_misspelt_storage.rcy", "--games", 5)
    assert status == 0 and "SCROE" in errors and "tie" in errors
    status, output, errors = run("compare", *sorted(MISTAKES.glob("0[035]_*")))
    assert (status, output, list(tmp_path.iterdir())) == (1, "", [])
    assert "shufle" in errors and "'CARD" in errors


def test_a_player_in_the_current_folder(tmp_path):
    (tmp_path / "my_bot.py").write_text(
        "import cardsim\nclass Wild(cardsim.Player):\n    def choose(self, view, rng):\n        return 99\n"
    )
    status, _, errors = run("simulate", FERRY, "--players", "my_bot:Wild", "--seed", 3)
    assert status == 1 and "my_bot:Wild, in seat 0, answered 99" in errors and "seed 3" in errors


def test_compare_writes_a_fresh_folder_and_prints_what_python_returns(tmp_path):
    status, output, _ = run("compare", FERRY, "--games", 20, "--seed", 1, "--convention", "blog")
    (folder,) = (tmp_path / "results").iterdir()
    assert status == 0 and (folder / "index.html").is_file() and folder.name in output
    expected = cardsim.compare([FERRY], games=20, seed=1, convention="blog")
    assert output.startswith("How fair? In Ferry3, seat 0 has a large advantage")
    drama = output.partition("security\n")[2].splitlines()[0].split()[-2]
    assert drama == f"{expected.table.drama.iloc[0]:.{len(drama) - 2}f}"
    assert f"<b>{drama}</b>" in (folder / "index.html").read_text(encoding="utf-8")  # with the same decimals
    _, output, _ = run("compare", FERRY, "--games", 20, "--convention", "blog", "--out", folder, "--json")
    assert json.loads(output)["games"] == expected.to_json()["games"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("check missing.rcy", "missing.rcy"),
        ("check FERRY --limit nope=3", "nope"),
        ("simulate FERRY --games 0", "number of games"),
        ("simulate FERRY --games many", "--games"),
        ("simulate FERRY --seed -1", "seed"),
        ("simulate FERRY --game -1", "--game"),
        ("simulate FERRY --game 1 --out x", "--out"),
        ("simulate FERRY --workers 0", "workers"),
        ("simulate FERRY --engine steam", "steam"),
        ("simulate FERRY --players mc,mc,mc,mc", "4 were given"),
        ("simulate FERRY --players mc:depth=2", "depth"),
        ("simulate FERRY --set LIMIT", "NAME=VALUE"),
        ("simulate FERRY --set LIMIT=4 --set LIMIT=5", "two values"),
        ("simulate FERRY --set NOPE=1", "NOPE"),
        ("simulate FERRY --limit steps=lots", "whole number"),
        ("simulate FERRY --out FERRY", "is a file"),
        ("compare FERRY --convention mine", "blog"),
        ("compare FERRY --games -5", "number of games"),
        ("compare FERRY --workers 0", "workers"),
    ],
)
def test_wrong_usage_exits_2_and_leaves_nothing(tmp_path, words, cause):
    status, output, errors = run(*(FERRY if word == "FERRY" else word for word in words.split()))
    assert (status, output) == (2, "")
    assert cause in errors
    assert not list(tmp_path.glob("*/*"))


def test_a_rules_file_cannot_send_commands_to_the_terminal(tmp_path):
    (tmp_path / "odd.rcy").write_text(FERRY.read_text().replace("(scoring min", "(scoring \x1b[2J min"))
    status, _, errors = run("check", "odd.rcy")
    assert status == 1 and "\x1b" not in errors


def test_a_table_wider_than_the_terminal_goes_on_below(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "13")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    show_table([["game", "a", "bb", "c"], ["牌", "1.0", "2", "3.00"]], labels=1)
    assert capsys.readouterr().out == "game    a  bb\n牌    1.0   2\n\ngame     c\n牌    3.00\n"


def test_all_stands_for_the_bundled_games_unless_a_file_has_that_name(monkeypatch):
    monkeypatch.setattr("cardsim.language.files.bundled_games", lambda: {"one": FERRY, "two": LEDGE})
    _, output, _ = run("compare", "all", "--games", 2, "--seed", 1, "--json")
    names = [game["name"] for game in json.loads(output)["games"]]
    assert names == list(cardsim.compare("all", games=2, seed=1).table.index) == [FERRY.stem, LEDGE.stem]
    shutil.copy(FERRY, "all")
    assert list(cardsim.compare("all", games=2, seed=1).table.index) == ["all"]


@pytest.mark.parametrize(
    ("entrant", "options", "is_told"),
    [
        ("cardsim.players.builtin.random:RandomPlayer", [], True),
        ("cardsim.players.builtin.random:RandomPlayer", ["--move-timeout", 60], False),
        ("mc:rollouts=1", [], False),
    ],
)
def test_a_tournament_says_when_python_players_are_not_timed(entrant, options, is_told):
    status, _, errors = run("tournament", FERRY, "--players", f"random,{entrant}", "--games", 2, *options)
    assert (status, "--move-timeout SECONDS" in errors) == (0, is_told)


@pytest.mark.parametrize(
    ("file", "advice"),
    [("bots.py", "write bots:Duck"), ("./a/bots.py", "write a.bots:Duck"), ("../bots.py", "file's folder")],
)
def test_a_player_named_by_its_file_is_told_the_way(tmp_path, file, advice):
    (tmp_path / "bots.py").touch()
    status, _, errors = run("simulate", FERRY, "--players", f"{file}:Duck")
    assert status == 2 and advice in errors
