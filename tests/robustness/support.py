"""Running commands in this process, and holding them to what every command promises."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest
from runs.support import FERRY

from cardsim.cli import main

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


def study(command, game=FERRY):
    if command == "play":
        return [command, game, "--terminal", "--seed", "1", "--rollouts", "20"]
    return [command, game, *STUDIES[command], *SMALL]


def run(*arguments):
    """The status and the errors of a command that has kept its promises. Any other exception escapes."""
    words, output, errors = list(map(str, arguments)), io.StringIO(), io.StringIO()
    with (
        redirect_stdout(output),
        redirect_stderr(errors),
        patch.object(sys, "stdin", io.StringIO(MOVES)),
        patch.object(sys, "path", list(sys.path)),
        pytest.raises(SystemExit) as exit,
    ):
        main(words)
    status = exit.value.code
    assert status in (0, 1, 2), words
    assert not status or errors.getvalue(), f"{words} failed without a word"
    if "--json" in words:
        error = json.loads(output.getvalue()).get("error")
        assert bool(error) == bool(status) and "ended with status" not in str(error), words
    return status, errors.getvalue()
