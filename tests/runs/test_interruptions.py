"""Real signals and a real write failure. Afterwards the same command must give an unbroken run's results."""

import json
import os
import signal
import sys

import pytest
from support.commands import run
from support.folders import assert_same_records
from support.paths import FERRY
from support.processes import finish, python, wait_until

import cardsim

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups and signals")

PLAYERS = "support.players:Dawdler"
GAMES = 300
SIMULATE = "simulate", FERRY, "--players", PLAYERS, "--games", GAMES, "--json"


def command(out, method):
    start = (
        f"import multiprocessing as m; m.set_start_method({method!r}); from cardsim.cli import main; main()"
    )
    return ["-c", start, *SIMULATE, "--workers", 2, "--out", out]


def under_way(tmp_path, method):
    """A run whose two workers are playing, with some games stored; and the workers."""
    out, workers = tmp_path / "run", tmp_path / "workers"
    workers.mkdir()
    process = python(*command(out, method), env={"DAWDLE": str(workers)}, start_new_session=True)
    wait_until(lambda: len(os.listdir(workers)) == 2 and len(list(out.glob("*/*/games/0*"))) > 2, process)
    return process, [int(name) for name in os.listdir(workers)]


def assert_unbroken(out, output):
    stored = cardsim.open_run(out)
    unbroken = cardsim.simulate(FERRY, PLAYERS, games=GAMES, seed=stored.seed, workers=1)
    assert json.loads(output) == unbroken.to_json()
    assert_same_records(stored, unbroken)


def assert_carries_on(out):
    assert 0 < len(cardsim.open_run(out).games) < GAMES
    before = {path: path.stat().st_mtime_ns for path in out.glob("*/*/games/0*")}
    status, output, errors = run(*SIMULATE, "--workers", 1, "--out", out)
    assert status == 0, errors
    assert before == {path: path.stat().st_mtime_ns for path in before}
    assert_unbroken(out, output)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_ctrl_c(tmp_path, method):
    process, _ = under_way(tmp_path, method)
    os.killpg(process.pid, signal.SIGINT)
    status, output, errors = finish(process)
    assert (status, json.loads(output)) == (130, {"error": errors.splitlines()[-1]})
    assert f"repeat the command with --out {tmp_path}" in errors
    assert "Traceback" not in errors
    assert_carries_on(tmp_path / "run")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_second_writer_is_turned_away_but_a_killed_run_leaves_no_worker_and_no_lock(tmp_path, method):
    process, _ = under_way(tmp_path, method)
    process.send_signal(signal.SIGSTOP)
    try:
        with pytest.raises(cardsim.StorageError, match="another run is writing"):
            cardsim.simulate(FERRY, PLAYERS, games=GAMES, out=tmp_path / "run")
    finally:
        process.kill()
    assert finish(process)[0] == -signal.SIGKILL
    assert_carries_on(tmp_path / "run")


def test_a_killed_worker_is_replaced(tmp_path):
    process, workers = under_way(tmp_path, "fork")
    os.kill(workers[0], signal.SIGKILL)
    status, output, errors = finish(process)
    assert status == 0, errors
    assert len(os.listdir(tmp_path / "workers")) == 3
    assert_unbroken(tmp_path / "run", output)


def test_a_disk_that_takes_no_more(tmp_path):
    import resource

    def small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    # The manifest and the shard of the first game fit; a longer shard does not.
    arguments = ["simulate", FERRY, "--games", 20_000, "--out", tmp_path, "--json"]
    status, output, errors = finish(python("-B", "-m", "cardsim", *arguments, preexec_fn=small_files_only))
    assert (status, list(json.loads(output))) == (1, ["error"])
    assert "cannot write" in errors and "Traceback" not in errors
    assert not list(tmp_path.rglob("*.partial"))
    assert 0 < len(cardsim.open_run(tmp_path).games) < 20_000
    assert run(*arguments).status == 0
    stored = cardsim.open_run(tmp_path)
    assert_same_records(stored, cardsim.simulate(FERRY, games=20_000, seed=stored.seed))
