"""Each study is killed for real, and must then end as an unbroken run does."""

import os
import sys

import pytest
from support.commands import STAGED_STUDIES, results, run
from support.folders import assert_same_records, contents, shards
from support.processes import finish, python

import cardsim

pytestmark = [
    pytest.mark.usefixtures("blank_figures"),
    pytest.mark.skipif(sys.platform == "win32", reason="needs signals"),
]

# The command stops itself once it has stored so many shards, and waits there to be killed.
STOPPING = """
import itertools, os, signal, sys
from cardsim.cli import main
from cardsim.runs.writer import RunWriter

add, shards = RunWriter.add, itertools.count(1)

def add_and_stop(*arguments):
    add(*arguments)
    if next(shards) == int(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGSTOP)

RunWriter.add = add_and_stop
main(sys.argv[2:])
"""
SHARDS = {"handicap": 12, "tournament": 2, "sweep": 8, "balance": 12, "coverage": 3}


@pytest.mark.parametrize("study", STAGED_STUDIES)
def test_a_killed_study_carries_on_grows_and_is_never_mixed(study, tmp_path):
    out, unbroken = tmp_path / "run", tmp_path / "unbroken"

    def command(games, folder, *more):
        return [*STAGED_STUDIES[study], "--workers", 1, "--games", games, "--out", folder, *more]

    process = python("-c", STOPPING, SHARDS[study], *command(30, out, "--seed", 1))
    try:
        assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
        assert "another run is writing" in run(*command(30, out))[2]
    finally:
        process.kill()
        finish(process)
    assert len(cardsim.open_run(out).games)
    stored = shards(out)

    before = contents(out)
    assert "holds a different run" in run(*command(30, out, "--seed", 2))[2]
    assert contents(out) == before

    for games in 30, 60:
        assert results(*command(games, out)) == results(*command(games, unbroken / str(games), "--seed", 1))
        for name in (each.name for each in cardsim.open_run(unbroken / str(games)).experiments):
            assert_same_records(cardsim.open_run(out)[name], cardsim.open_run(unbroken / str(games))[name])
    assert stored.items() <= shards(out).items()
    assert "can only grow" in run(*command(30, out))[2]
