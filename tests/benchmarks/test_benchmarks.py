"""The benchmarks run and compare like with like. Nothing here depends on how long anything takes."""

import sys

import pytest

from benchmarks import lanes
from benchmarks.__main__ import main
from benchmarks.bench import HEARTS, Missing
from benchmarks.yardstick import Yardstick, cardsim_scores


def test_the_c_yardstick_scores_every_game_as_cardsim_does(public, tmp_path):
    try:
        yardstick = Yardstick(tmp_path)
    except Missing as missing:
        pytest.skip(str(missing))
    scores = yardstick.scores(7, 2000)
    assert scores == cardsim_scores(public / HEARTS, 7, 2000)
    assert any(-26 in game for game in scores)


def test_vector_lanes_play_the_games_of_the_yardstick(tmp_path):
    try:
        in_lanes, plain = lanes.in_lanes(tmp_path), Yardstick(tmp_path)
    except Missing as missing:
        pytest.skip(str(missing))
    assert lanes.agree(in_lanes, plain, 200)


def test_a_run_goes_on_without_the_public_files(tmp_path, capsys):
    assert main(["--quick", "--public", str(tmp_path), "yardstick", "growth"]) == 0
    printed = capsys.readouterr().out
    assert "| Cost of a decision from 32 to 128 cards, 4 players | " in printed
    assert f"`yardstick` was not measured: the public file {HEARTS} is not in {tmp_path}" in printed


def test_a_missing_rival_is_named(public, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    monkeypatch.setenv("CC", "no-such-compiler")
    assert main(["--quick", "--public", str(public), "openspiel", "yardstick"]) == 0
    printed = capsys.readouterr().out
    assert "`openspiel` was not measured: open-spiel is not installed" in printed
    assert "`yardstick` was not measured: there is no C compiler `no-such-compiler`" in printed


def test_stepping_is_measured_as_far_as_its_peers_are_there(monkeypatch, capsys):
    pytest.importorskip("pyspiel")
    monkeypatch.setitem(sys.modules, "pgx", None)
    assert main(["--quick", "vector"]) == 0
    printed = capsys.readouterr().out
    assert "| `vector_env` of `hearts`, speed against pyspiel with a tensor | " in printed
    assert "`vector` was not measured: pgx is not installed" in printed
