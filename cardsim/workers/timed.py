"""A process for players that are on the clock, as nothing less is sure to stop an endless move."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from math import ceil
from multiprocessing.connection import Connection, wait
from time import perf_counter
from typing import Any, NamedTuple

import cloudpickle

from cardsim.engine import Random, View
from cardsim.engine.snapshot import Decision
from cardsim.errors import Cause, PlayerError, WorkerError
from cardsim.players.guard import ask, fresh, in_brief, is_built_in
from cardsim.players.patience import LOG, frames_of, oversee
from cardsim.players.player import Player
from cardsim.runs.inventory import Inventory
from cardsim.runs.play import prepare_views
from cardsim.runs.referee import FIRST_MOVE_SECONDS
from cardsim.workers.pickling import dump_with_globals, load_with_globals
from cardsim.workers.processes import flush_output, leave_signals_to_parent, starting

START_METHOD = "spawn"  # a fork would leave the players' threads behind
GRACE_SECONDS = 0.25  # for a reply to arrive on a busy machine; the move itself is timed where it is made


class _Request(NamedTuple):
    player: int
    view: View
    rng: tuple[Any, ...]
    is_first: bool  # of its seat in this game
    seconds: float


class _Reply(NamedTuple):
    answer: Decision | PlayerError
    rng: tuple[Any, ...]
    seconds: float


class TimedProcess:
    """Starts its process when a move is needed, and again after it has been stopped.

    A player that cannot be sent there is timed in this process.
    """

    def __init__(self, players: Iterable[Player]) -> None:
        self._players = list({id(player): player for player in players}.values())
        self._allowances: dict[int, float] = {}  # for each player's first move, once it has been seen
        self._pickled: Any = None
        self._reset()

    def _reset(self) -> None:
        self._process: Any = None
        self._moves: Any = None
        self._questions: Any = None
        self._sent: dict[int, Player] | None = None
        self._here = _Seats(dict(enumerate(self._players)))
        self._warm: set[tuple[int, str]] = set()  # who has moved in which rules, in its present process

    def decide(self, player: Player, view: View, rng: Random, seconds: float, *, is_first: bool) -> Decision:
        index = next(index for index, one in enumerate(self._players) if one is player)
        request, reply = _Request(index, view, rng.getstate(), is_first, seconds), None
        if is_first and (index, view.game.name) not in self._warm:
            reply = self._first_reply(request)
        # A slow first move is asked for again, so that it counts the same in whichever process it falls.
        if reply is None or reply.seconds > seconds:
            reply = self._reply(request, seconds)
        if reply.seconds > seconds:
            raise _overrun(seconds)
        if isinstance(reply.answer, PlayerError):
            raise reply.answer
        rng.setstate(reply.rng)
        return reply.answer

    def checksums(self) -> tuple[int, dict[str, int]]:
        """The process that the players are in, and what they hold there."""
        if self._is_running():
            with suppress(EOFError, OSError):
                return self._process.pid, self._ask("checksums")
            self.close()
        return 0, Inventory.of(self._players).checksums

    def hand_over(self) -> None:
        """Have copies of this object begin with the players as they are now."""
        if self._process:
            with suppress(EOFError, OSError):
                self._pickled = self._ask("pickled")

    def close(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        self._warm = {entry for entry in self._warm if entry[0] not in (self._sent or ())}
        process.kill()
        process.join()
        self._moves.close()
        self._questions.close()
        code: int = process.exitcode
        return code

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("_players", "_allowances", "_pickled")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._reset()

    def _first_reply(self, request: _Request) -> _Reply:
        allowance = self._allowances.get(request.player, FIRST_MOVE_SECONDS)
        self._allowances.setdefault(request.player, 0.0)  # unless it answers
        reply = self._reply(request, request.seconds + allowance)
        self._warm.add((request.player, request.view.game.name))
        known = max(self._allowances[request.player], 1 + 4 * reply.seconds)
        self._allowances[request.player] = min(known, FIRST_MOVE_SECONDS)
        return reply

    def _reply(self, request: _Request, waited: float) -> _Reply:
        if request.player not in self._sendable() or not self._is_running():
            return self._reply_here(request, waited)
        try:
            self._moves.send(request._replace(seconds=waited))
            if request.is_first:
                self._moves.recv()  # all is loaded, and the clock starts
            if not self._moves.poll(waited + GRACE_SECONDS):
                raise _overrun(request.seconds, self._frames())
            reply: _Reply = self._moves.recv()
        except (EOFError, OSError):
            self._process.join(1)
            raise PlayerError(Cause.PLAYER_RAISED, f"ended its process (exit code {self.close()})") from None
        except BaseException:
            self.close()
            raise
        return reply

    def _reply_here(self, request: _Request, waited: float) -> _Reply:
        request = request._replace(
            view=View(request.view.game, request.view._snapshot, request.view.seat)
        )  # none has changed it
        if request.is_first:
            self._here.seat(request)
        deadline = perf_counter() + waited

        def check() -> None:
            if perf_counter() > deadline:
                raise _overrun(request.seconds)

        return oversee(lambda: self._here.move(request), check)

    def _sendable(self) -> dict[int, Player]:
        if self._sent is None:
            self._sent = {}
            for index, player in enumerate(self._players):
                with suppress(Exception):
                    cloudpickle.dumps(player)
                    self._sent[index] = player
        return self._sent

    def _is_running(self) -> bool:
        if self._process is None and (players := self._sendable()):
            try:
                self._start()
                problem = self._ask(
                    self._pickled or dump_with_globals(players, Inventory.of(players.values()).holdings)
                )
            except (EOFError, OSError):
                problem = "the process ended"
            except BaseException:
                self.close()
                raise
            if problem:
                LOG.info(
                    f"note: moves are timed in this process, as no other can load the players: {problem}"
                )
                self.close()
                self._sent = {}
        return self._process is not None

    def _start(self) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        # A worker is a daemon, which may have no children lest they outlive it. Ours watches its parent.
        current = multiprocessing.current_process()
        was_daemon, current.daemon = current.daemon, False
        try:
            (self._moves, moves), (self._questions, questions) = context.Pipe(), context.Pipe()
            process = context.Process(target=_serve, args=(moves, questions), daemon=True)
            with moves, questions, starting(START_METHOD):
                process.start()
                self._process = process
        except OSError as error:
            raise WorkerError(f"cannot start a process for timed players: {error.strerror}") from error
        finally:
            current.daemon = was_daemon

    def _ask(self, message: object) -> Any:
        self._moves.send(message)
        return self._moves.recv()

    def _frames(self) -> str:
        self._questions.send(None)
        return str(self._questions.recv()) if self._questions.poll(GRACE_SECONDS) else ""


@contextmanager
def timed_process_for(players: Iterable[Player]) -> Iterator[TimedProcess | None]:
    """One for all the plans of a run, so that the players start up once. Built-in players need none."""
    if own := [player for player in players if not is_built_in(player)]:
        with closing(TimedProcess(own)) as timed:
            yield timed
    else:
        yield None


class _Seats:
    """The copies that play the game under way."""

    def __init__(self, players: dict[int, Player]) -> None:
        self._players = players
        self._seated: dict[int, Player] = {}

    def seat(self, request: _Request) -> None:
        """Before the clock starts, whatever the player may ask of its view is compiled."""
        prepare_views(request.view.game)
        self._seated[request.view.seat] = fresh(self._players[request.player], _generator(request))

    def move(self, request: _Request) -> _Reply:
        rng, began = _generator(request), perf_counter()
        answer: Decision | PlayerError
        try:
            answer = ask(self._seated[request.view.seat], request.view, rng)
        except PlayerError as error:
            answer = error
        return _Reply(answer, rng.getstate(), perf_counter() - began)


def _generator(request: _Request) -> Random:
    rng = Random()
    rng.setstate(request.rng)
    return rng


def _overrun(seconds: float, frames: str = "") -> PlayerError:
    return PlayerError(Cause.PLAYER_TIMEOUT, f"took more than {seconds:g} s over a move{frames}")


def _serve(moves: Connection, questions: Connection) -> None:
    leave_signals_to_parent()
    threading.Thread(target=_watch, args=(questions, threading.get_ident()), daemon=True).start()
    with suppress(EOFError, OSError):
        pickled = moves.recv()
        try:
            players = load_with_globals(pickled)
        except (Exception, SystemExit) as error:
            return moves.send(in_brief(error))
        del pickled
        moves.send(None)
        seats = _Seats(players)
        while True:
            request = moves.recv()
            reply: object = None
            if request == "checksums":
                reply = Inventory.of(players.values()).checksums
            elif request == "pickled":
                with suppress(Exception):
                    reply = dump_with_globals(players, Inventory.of(players.values()).holdings)
            else:
                if request.is_first:
                    seats.seat(request)
                    moves.send(None)
                _end_process_in(ceil(request.seconds) + 10)
                reply = seats.move(request)
                _end_process_in(0)
                flush_output()
            moves.send(reply)


def _end_process_in(seconds: int) -> None:
    """For when the parent is killed during a move that lets no other thread run. 0 calls it off."""
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(seconds)


def _watch(questions: Connection, mover: int) -> None:
    """Tell the parent where a slow move has got to, and end when the parent does or closes the pipe."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    with suppress(EOFError, OSError):
        while parent.sentinel not in wait([questions, parent.sentinel]):
            questions.recv()
            questions.send(frames_of(mover, _serve))
    os._exit(1)
