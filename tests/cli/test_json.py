"""With --json, standard output is one object, which has an "error" exactly when the command fails."""

import json
import re
import signal
import sys

import pytest
from support.commands import run
from support.paths import FERRY, MISTAKES
from support.processes import finish, python, wait_until
from typer.main import get_command

from cardsim.cli import application
from cardsim.studies.simulate import study as simulation

pytestmark = pytest.mark.usefixtures("in_empty_folder")


NOISY = """
import atexit, ctypes, os, subprocess, sys, time, cardsim

print("noise at import")
atexit.register(print, "noise at exit")

class Bot(cardsim.Player):
    def choose(self, view, rng):
        print("noise from print")
        print("noise from the first stdout", file=sys.__stdout__)
        os.write(1, b"noise from the descriptor\\n")
        ctypes.CDLL(None).puts(b"noise from C")
        subprocess.run(["echo", "noise from a child"])
        return 0

class Sleeper(cardsim.Player):
    def choose(self, view, rng):
        open("asleep", "w").close()
        time.sleep(3600)
"""
POOLED = "import cardsim.workers.dispatch as d, cardsim.cli as c; d.WORTH_FORKING = -1; c.main()"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and the C library")


def answer(*arguments, **options):
    status, output, _ = run(*arguments, "--json", **options)
    return status, json.loads(output)


@posix
def test_nothing_that_a_player_prints_reaches_the_json(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    options = ["--players", "noisy:Bot,random", "--games", 4, "--workers", 2, "--json"]
    status, output, errors = finish(python("-c", POOLED, "simulate", FERRY, *options, cwd=tmp_path))
    assert (status, json.loads(output)["finished"], "error" in json.loads(output)) == (0, 4, False)
    assert all(noise in errors for noise in re.findall(r'"(noise [\w ]+)', NOISY))
    assert errors.count("noise from print") == 12


@posix
def test_a_terminated_command_says_so(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    process = python("-m", "cardsim", "simulate", FERRY, "--players", "noisy:Sleeper", "--json", cwd=tmp_path)
    wait_until((tmp_path / "asleep").exists, process)
    process.terminate()
    status, output, _ = finish(process)
    assert (status, json.loads(output)) == (128 + signal.SIGTERM, {"error": "Terminated."})


@pytest.mark.parametrize("command", [*get_command(application()).commands, "shuffle"])
def test_wrong_arguments(command):
    status, document = answer(command, "--nonsense")
    assert (status, list(document)) == (2, ["error"])
    assert ("shuffle" if command == "shuffle" else "--nonsense") in document["error"]


@pytest.mark.parametrize(
    ("arguments", "status", "words", "key"),
    [
        (["simulate", "no-such-game"], 2, "no-such-game", "error"),
        (["simulate", MISTAKES / "03_misspelt_keyword.rcy"], 1, "shufle", "error"),
        (["check", MISTAKES / "03_misspelt_keyword.rcy"], 1, "shufle", "games"),
        (["check", MISTAKES / "06_misspelt_location.rcy", "--strict"], 1, "--strict", "games"),
        (["simulate", FERRY, "--players", "support.players:Fixed:option=9"], 1, "answered 9", "failed"),
        (["simulate", FERRY, "--limit", "decisions=1"], 1, "no game finished", "unfinished"),
        (["simulate", FERRY, "--limit", "decisions=1", "--game", 0], 1, "decisions", "moves"),
    ],
)
def test_an_error_comes_with_whatever_results_there_are(arguments, status, words, key):
    found, document = answer(*arguments)
    assert (found, words in document["error"], key in document) == (status, True, True)


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [(KeyboardInterrupt(), 130, "Interrupted."), (KeyError(1), 1, "KeyError: 1")],
)
def test_what_nobody_expected(error, status, words, monkeypatch):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(simulation, "seated", fail)
    assert answer("simulate", FERRY, may_crash=True) == (status, {"error": words})
