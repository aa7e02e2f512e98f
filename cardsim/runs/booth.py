"""A process for players that are on the clock, since nothing less can stop a move that never returns."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile
from math import ceil
from multiprocessing.connection import Connection, wait
from time import perf_counter
from typing import Any

import cloudpickle

from cardsim.engine import Random, View
from cardsim.language.errors import UsageError
from cardsim.language.limits import Cause
from cardsim.players.builtin import MonteCarloPlayer
from cardsim.players.conduct import PlayerError, ask, fresh, own_frames
from cardsim.players.player import Decision, Player
from cardsim.runs.play import prepare
from cardsim.runs.pool import WorkerError, start_method, starting

IDLE_SECONDS = 2.0  # between batches, after which the process ends by itself
GRACE_SECONDS = 0.25  # for a reply to arrive on a busy machine; the move itself is timed where it is made


class Booth:
    """Starts its process when a move is needed, and again after it has ended or been stopped."""

    def __init__(self, players: Mapping[int, Player], seconds: float) -> None:
        self._players, self._seconds = players, seconds
        self._process: Any = None
        self._resting = False

    def decide(self, index: int, view: View, rng: Random, *, is_first: bool) -> Decision:
        try:
            self._begin((index, is_first, view, rng.getstate()))
            if not self._moves.poll(self._seconds + GRACE_SECONDS):
                raise _overrun(self._seconds, self._whereabouts())
            reply = self._moves.recv()
        except (EOFError, OSError):
            self._process.join(1)
            raise PlayerError(Cause.PLAYER_RAISED, f"ended its process (exit code {self._stop()})") from None
        except BaseException:
            self._stop()
            raise
        if isinstance(reply, PlayerError):
            raise reply
        decision: Decision = reply[0]
        rng.setstate(reply[1])
        return decision

    def rest(self) -> None:
        if self._process and not self._resting:
            self._resting = True
            with suppress(OSError):
                self._moves.send(None)

    def _begin(self, request: tuple[Any, ...]) -> None:
        """Hand over a move, and wait until all is loaded and the clock starts."""
        was_resting, self._resting = self._resting, False
        if self._process is None:
            self._start()
        try:
            self._moves.send(request)
            if problem := self._moves.recv():
                raise WorkerError(f"a timed player cannot be loaded in its own process ({problem})")
        except (EOFError, OSError):
            if not was_resting:
                raise
            self._stop()
            self._begin(request)

    def _start(self) -> None:
        context: Any = multiprocessing.get_context(start_method())
        try:
            players = self._players if start_method() == "fork" else cloudpickle.dumps(self._players)
        except Exception as error:
            raise UsageError(f"a move timeout needs players that can be pickled ({error})") from error
        # A worker is a daemon, which may have no children lest they outlive it. Ours watches its parent.
        current = multiprocessing.current_process()
        was_daemon, current.daemon = current.daemon, False
        try:
            (self._moves, moves), (self._questions, questions) = context.Pipe(), context.Pipe()
            process = context.Process(
                target=_serve, args=(players, self._seconds, moves, questions), daemon=True
            )
            with moves, questions, starting():
                process.start()
                self._process = process
        except OSError as error:
            raise WorkerError(f"cannot start a process for timed players: {error.strerror}") from error
        finally:
            current.daemon = was_daemon

    def _whereabouts(self) -> str:
        self._questions.send(None)
        return str(self._questions.recv()) if self._questions.poll(GRACE_SECONDS) else ""

    def _stop(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        process.kill()
        process.join()
        self._moves.close()
        self._questions.close()
        code: int = process.exitcode
        return code


def _overrun(seconds: float, frames: str = "") -> PlayerError:
    return PlayerError(Cause.PLAYER_TIMEOUT, f"took more than {seconds:g} s over a move{frames}")


def _serve(
    given: Mapping[int, Player] | bytes, seconds: float, moves: Connection, questions: Connection
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_watch, args=(questions, threading.get_ident()), daemon=True).start()
    seated: dict[int, Player] = {}
    with suppress(EOFError, OSError):
        while True:
            if (request := moves.recv()) is None:
                if moves.poll(IDLE_SECONDS):
                    continue
                return
            index, is_first, view, state = request
            try:
                given = players = pickle.loads(given) if isinstance(given, bytes) else given
            except Exception as error:
                moves.send(repr(error))
                return
            if is_first:
                # Whatever the player may ask of its view is compiled before the clock starts.
                prepare(view.game, [MonteCarloPlayer(memory="infer")], keep_decisions=True)
                seated[view.seat] = fresh(players[index])
            moves.send(None)
            moves.send(_move(seated[view.seat], view, state, seconds))


def _move(player: Player, view: View, state: tuple[Any, ...], seconds: float) -> object:
    rng, began = Random(), perf_counter()
    rng.setstate(state)
    _end_process_in(ceil(seconds) + 10)
    try:
        decision = ask(player, view, rng)
        return (decision, rng.getstate()) if perf_counter() - began <= seconds else _overrun(seconds)
    except PlayerError as error:
        return error
    finally:
        _end_process_in(0)
        with suppress(Exception):
            sys.stdout.flush()  # what it printed would be lost when this process is killed


def _end_process_in(seconds: int) -> None:
    """For when the parent is killed during a move that lets no other thread run. 0 calls it off."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(seconds)


def _watch(questions: Connection, mover: int) -> None:
    """Tell the parent where a slow move has got to, and end when the parent does."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    with suppress(EOFError, OSError):
        while parent.sentinel not in wait([questions, parent.sentinel]):
            questions.recv()
            stack = traceback.walk_stack(sys._current_frames()[mover])
            within = list(takewhile(lambda entry: entry[0].f_code is not _move.__code__, stack))
            questions.send(own_frames(reversed(within)))
    os._exit(1)
