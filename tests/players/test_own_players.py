"""Players written in Python: where they come from, what they keep, and how they fail."""

import json
import multiprocessing
import os
import re
import sys
import threading
import time
from dataclasses import dataclass

import numpy as np
import pytest
from support.folders import assert_same_records
from support.paths import FERRY
from support.processes import finish, python

import cardsim
from cardsim.players import parse_player
from cardsim.runs import referee
from cardsim.workers import ordered, processes, timed

METHODS = [method for method in ("fork", "spawn") if method in multiprocessing.get_all_start_methods()]


@pytest.fixture(params=METHODS)
def pooled(request, monkeypatch, pool_at_once):
    """Even the shortest run goes to workers."""
    monkeypatch.setattr(processes, "start_method", lambda **_: request.param)
    monkeypatch.setattr(ordered, "TRIAL_SECONDS", 0)


@pytest.fixture(autouse=True)
def quick_starts(monkeypatch):
    """These players have no threads, so their process may be forked, which is far quicker."""
    monkeypatch.setattr(timed, "START_METHOD", METHODS[0])
    monkeypatch.setattr(timed, "FIRST_MOVE_SECONDS", 0.5)


def player(choose, **attributes):
    """Its class cannot be imported, like one from a notebook."""
    made = type("Mine", (cardsim.Player,), {"choose": choose, "__module__": "__main__"})()
    vars(made).update(attributes)
    return made


def run(players, **options):
    return cardsim.simulate(FERRY, players, **{"games": 30, "seed": 7, "workers": 1, **options})


def counter(**more):
    def choose(self, view, rng):
        self.moves.append(view.seat)
        assert set(self.moves) == {view.seat}
        return (len(self.moves) + rng.randrange(2)) % len(view.options)

    return player(choose, moves=[], **more)


def test_state_changes_nothing_between_games_seats_workers_or_clocks(pooled):
    mine = counter()
    players = [mine, "mc", mine]
    alone = run(players)
    assert (alone.to_json()["finished"], mine.moves) == (30, [])
    assert_same_records(alone, run(players, workers=2))
    assert_same_records(alone, run(players, workers=2, move_timeout=60))


def test_what_cannot_be_copied_is_shared_and_the_rest_is_not():
    assert_same_records(run(counter()), run(counter(lock=threading.Lock())))


def sometimes(misdeed):
    def choose(self, view, rng):
        return misdeed() if rng.random() < 0.1 else 0

    return player(choose)


@pytest.mark.parametrize(
    ("misdeed", "cause", "words"),
    [
        (lambda: {}["trump"], "player_raised", "raised KeyError: 'trump'"),
        (lambda: sys.exit(3), "player_raised", "raised SystemExit: 3"),
        (lambda: 99, "player_illegal", "answered 99, not an index from 0 to"),
        (lambda: -1, "player_illegal", "answered -1"),
        (lambda: None, "player_illegal", "answered None"),
        (lambda: 0.0, "player_illegal", "answered 0.0"),
        (lambda: False, "player_illegal", "answered False"),
    ],
)
def test_a_forfeit_is_named_and_the_other_games_are_kept(misdeed, cause, words, tmp_path):
    found = run(["random", sometimes(misdeed), "random"], out=tmp_path)
    games, clean = cardsim.open_run(tmp_path).games, run(["random", sometimes(lambda: 0), "random"]).games
    failed = games[games.cause != "finished"]
    assert 0 < len(failed) == found.to_json()["failed"] < 30
    assert (set(failed.cause), set(failed.faulty_seat)) == ({cause}, {1})
    kept = games.cause == "finished"
    assert set(games[kept].faulty_seat) == {-1}
    assert games[kept].score_1.tolist() == clean[kept].score_1.tolist()
    [finding] = found.findings
    assert f"the player Mine, in seat 1, {words}" in finding
    assert f"game {failed.game.iloc[0]} with seed 7" in finding
    files = set(re.findall(r"(\w+\.py), line", finding))
    assert files == ({"test_own_players.py"} if cause == "player_raised" else set())
    [resumed] = run(["random", sometimes(misdeed), "random"], out=tmp_path).findings
    assert "the player Mine, in seat 1" in resumed


def test_an_option_or_a_numpy_integer_is_an_answer():
    last = run(player(lambda self, view, rng: len(view.options) - 1))
    assert_same_records(last, run(player(lambda self, view, rng: view.options[-1])))
    assert_same_records(last, run(player(lambda self, view, rng: np.int8(len(view.options) - 1))))


def test_forfeits_are_alike_for_any_number_of_workers(pooled):
    players = [sometimes(lambda: 1 / 0), "random", sometimes(lambda: None)]
    alone, shared = run(players), run(players, workers=2)
    assert_same_records(alone, shared)
    assert "\n".join(alone.findings) == "\n".join(shared.findings)
    assert len(alone.findings) == 2


@pytest.mark.parametrize(
    "hang",
    [lambda: time.sleep(3600), lambda: re.match("(a+)+b", "a" * 99)],
    ids=["asleep", "holding the GIL"],
)
def test_a_player_that_always_hangs_is_waited_for_only_a_few_times(hang, tmp_path):
    def choose(self, view, rng):
        with open(tmp_path / "asked", "a") as file:
            file.write("x")
        hang()

    found = run(["random", player(choose)], games=300, move_timeout=0.2)
    assert (tmp_path / "asked").read_text() == "x" * referee.TIMEOUTS_FROM_THE_START
    assert found.games[["cause", "faulty_seat", "decisions"]].drop_duplicates().values.tolist() == [
        ["player_timeout", 1, 1]
    ]
    assert "in seat 1, took more than 0.2 s over a move" in found.findings[0]


@pytest.mark.parametrize("pooled", METHODS[:1], indirect=True)
def test_workers_carry_on_past_a_hang_and_a_crash(pooled):
    def choose(self, view, rng):
        luck = rng.random()
        if luck < 0.04:
            return time.sleep(3600) if self.real else None
        if luck > 0.96:
            return os._exit(9) if self.real else 1 / 0
        return 0

    expected = run([player(choose, real=False), "random"], games=14).games.cause.tolist()
    assert set(expected) == {"finished", "player_illegal", "player_raised"}
    found = run([player(choose, real=True), "random"], games=14, workers=2, move_timeout=1)
    assert found.games.cause.tolist() == [cause.replace("illegal", "timeout") for cause in expected]
    assert "ended its process (exit code 9)" in "".join(found.findings)


def test_the_process_of_timed_players_ends_with_the_run():
    assert_same_records(run(counter(), move_timeout=60), run(counter()))
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf"), "1", True])
def test_a_wrong_timeout(seconds):
    with pytest.raises(cardsim.UsageError, match="move timeout"):
        run("random", move_timeout=seconds)


@dataclass(frozen=True)
class Frozen(cardsim.Player):
    depth: int = 1

    def __post_init__(self):
        assert self.depth > 0, "too shallow"

    def choose(self, view, rng):
        return 0


def test_names_of_classes():
    assert parse_player(f"{__name__}:Frozen:depth=2").name.endswith(":Frozen:depth=2")
    with pytest.raises(cardsim.UsageError, match=r"cannot make the player .*too shallow"):
        parse_player(f"{__name__}:Frozen:depth=0")
    with pytest.raises(cardsim.UsageError, match=r"write Frozen\(\)"):
        parse_player(Frozen)


BOT = """
import time, cardsim

class Bot(cardsim.Player):
    def choose(self, view, rng):
        while rng.random() < 0.05:
            time.sleep(3600)
        return 0
"""


def test_the_command_names_a_slow_player_from_the_current_folder(tmp_path):
    (tmp_path / "bots").mkdir()
    (tmp_path / "bots" / "slow.py").write_text(BOT)
    arguments = ["--players", "bots.slow:Bot,mc", "--games", 12, "--seed", 1, "--move-timeout", 0.5, "--json"]
    status, output, errors = finish(
        python("-P", "-m", "cardsim", "simulate", FERRY, *arguments, cwd=tmp_path)
    )
    summary = json.loads(output)
    assert status == 1
    assert 0 < summary["failed"] < 12 == summary["failed"] + summary["finished"]
    assert summary["stops"][0]["player"] == "bots.slow:Bot"
    assert "the player bots.slow:Bot, in seat 0, took more than 0.5 s" in errors
    assert "time.sleep(3600)" in errors
    assert "--move-timeout 0.5 --players bots.slow:Bot,mc --seed 1 --game" in errors
    assert "Traceback" not in errors


def test_a_timed_script_needs_no_main_guard_under_spawn(tmp_path):
    (tmp_path / "script.py").write_text(
        f"{BOT.replace('0.05', '0')}\nimport multiprocessing\nmultiprocessing.set_start_method('spawn')\n"
        f"print(cardsim.simulate({str(FERRY)!r}, Bot(), games=5, move_timeout=60).to_json()['finished'])"
    )
    assert finish(python(tmp_path / "script.py")) == (0, "5\n", "")
