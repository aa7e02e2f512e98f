"""Running commands in this process, and holding them to what every command promises."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from typing import NamedTuple
from unittest.mock import patch

import pytest
from typer.main import get_command

from cardsim.cli import main
from support.paths import FERRY

SMALL = ["--games", "4", "--seed", "1", "--workers", "1"]
STUDIES = {
    "simulate": ["--players", "mc,random"],
    "compare": [],
    "sweep": ["--vary", "LIMIT=4,5"],
    "balance": ["--vary", "LIMIT=4..5"],
    "coverage": ["--watch", "2"],
    "tournament": ["--players", "random,mc"],
    "handicap": ["--vary", "rollouts=1..2"],
}
MOVES = "1\n" * 60
# Runs that play in stages or in several parts.
STAGED_STUDIES = {
    "handicap": ["handicap", FERRY, "--vary", "rollouts=1..9", "--ratio", "3.5"],
    "tournament": ["tournament", FERRY, "--players", "random,mc,mc:rollouts=2"],
    "sweep": ["sweep", FERRY, "--vary", "LIMIT=4,5"],
    "balance": ["balance", FERRY, "--vary", "LIMIT=4..6", "--target", "fairness=0.9.."],
    "coverage": ["coverage", FERRY, "--watch", 5],
}

# Typer would build every command anew for each call, which takes longer than most calls do.
_click_command = cache(get_command)


class Ran(NamedTuple):
    status: int
    output: str
    errors: str


def study(command, game=FERRY):
    if command == "play":
        return [command, game, "--terminal", "--seed", "1", "--rollouts", "20"]
    return [command, game, *STUDIES[command], *SMALL]


def run(*arguments, typed="", may_crash=False):
    """What came of a command that has kept its promises."""
    words, output, errors = list(map(str, arguments)), io.StringIO(), io.StringIO()
    with (
        redirect_stdout(output),
        redirect_stderr(errors),
        patch.object(sys, "stdin", io.StringIO(typed)),
        patch.object(sys, "path", list(sys.path)),
        patch("typer.main.get_command", _click_command),
        pytest.raises(SystemExit) as exit,
    ):
        main(words)
    ran = Ran(exit.value.code, output.getvalue(), errors.getvalue())
    assert ran.status in (0, 1, 2, 130), words
    assert ran.errors or ran.status in (0, 130), f"{words} failed without a word"
    # With --json a crash is caught, and has the status of any fault.
    assert may_crash or "Traceback (most recent call last)" not in ran.errors, ran.errors
    if "--json" in words:
        error = json.loads(ran.output).get("error")
        assert bool(error) == bool(ran.status) and "ended with status" not in str(error), words
    return ran


def command(*arguments, status=0, typed=""):
    """Its output, read as JSON if it asks for that; or its errors, if it is to fail."""
    ran = run(*arguments, typed=typed)
    assert ran.status == status, ran.errors
    return ran.errors if status else json.loads(ran.output) if "--json" in arguments else ran.output


def results(*arguments):
    """A study's JSON, without the path of its report."""
    return {key: value for key, value in command(*arguments, "--json").items() if key != "report"}
