"""Many games at once, stepped in one native call."""

from __future__ import annotations

import os
import secrets
import threading
from collections.abc import Mapping
from functools import cached_property
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardsim.adapters.endless import MOST_PASSED_OVER, Critic, Endless, Result
from cardsim.adapters.opponents import Opponents, players_of
from cardsim.adapters.rewards import Rewards
from cardsim.engine import Game, load
from cardsim.engine.game import deal_number
from cardsim.engine.native.code import compiled, refusing_too_much
from cardsim.engine.native.snapshot import halt_of
from cardsim.engine.native.tables import Display, Tables, display_columns
from cardsim.engine.native.workspace import Workspace
from cardsim.errors import UsageError
from cardsim.jit.arrays import Arrays, Column
from cardsim.jit.heap import Placed, raise_if_failed
from cardsim.jit.typed import buffer
from cardsim.jit.types import INT
from cardsim.runs.plan import whole_number
from cardsim.spaces.blueprint import Blueprint
from cardsim.spaces.compact import compact_blueprint
from cardsim.spaces.observer import Observer
from cardsim.spaces.presenter import compact_spaces

MOST_GAMES = 1_000_000
MOST_BYTES = 2**32  # of the games, with the arrays of one step
_QUICK_SECONDS = 0.02  # a longer call goes on a thread, so that Ctrl-C can stop it


class Step(NamedTuple):
    """Where the games stand. Each array has a row for each game, and is yours to keep."""

    #: What the seat to move knows, as `float32` numbers from -1 to 1.
    observation: NDArray[np.float32]
    #: True for each of its legal actions.
    mask: NDArray[np.bool_]
    #: Who is to move.
    seat: NDArray[np.int32]
    #: For each seat, what it earned in a game that has just ended, and otherwise 0.
    reward: NDArray[np.float32]
    #: Whether the game has just ended. The first three fields then show the next game.
    terminated: NDArray[np.bool_]
    #: Likewise, for a game that has met a limit.
    truncated: NDArray[np.bool_]


def vector_env(
    game: str | os.PathLike[str] | Game,
    games: int,
    *,
    seed: int | None = None,
    seats: int | None = None,
    settings: Mapping[str, object] | None = None,
    reward: str | None = None,
    opponents: Opponents = None,
    rotate: bool = False,
) -> VectorEnv:
    """So many games at once of a game that is given as for `load`. `reward` is "score", "rank" or "win".

    `opponents` seats built-in players: one player for every seat but seat 0, or a list with None for each
    seat of your own. With `rotate`, the seating moves on by a seat from row to row and from game to game.

    >>> env = vector_env("hearts", 100, seed=1)
    >>> step = env.reset()
    >>> step = env.step(step.mask.argmax(axis=1))
    >>> step.mask.shape
    (100, 52)
    """
    return VectorEnv(load(game, seats, settings), games, seed, reward, opponents, rotate)


class VectorEnv:
    """Games that are stepped together, and dealt anew as they end. Make one with `vector_env`."""

    def __init__(
        self, game: Game, games: int, seed: int | None, reward: str | None, opponents: Opponents, rotate: bool
    ) -> None:
        rules, count = game.rules, whole_number("the number of games", games, 1, MOST_GAMES)
        self._spaces = spaces = compact_spaces(rules)
        #: The `Game` that is played.
        self.game = game
        #: How many games are played at once.
        self.games = count
        #: The seed, which was drawn if you gave none.
        self.seed = secrets.randbits(63) if seed is None else deal_number("seed", seed)
        #: What each action means.
        self.action_names = tuple(spaces.actions.names)
        #: The slice of an observation that holds each thing, by name.
        self.observation_layout = dict(spaces.blueprint.layout)
        self._refuse_beyond(shown := 4 * spaces.blueprint.size + 2 * spaces.actions.count)
        rewards, players = Rewards(game, reward), players_of(game, opponents)
        with refusing_too_much():
            self._space = space = Workspace(compiled(rules).program)
            self._tables = Tables(
                space, spaces, players, count, vet=lambda kept: self._refuse_beyond(shown + kept)
            )
            display = Display(space, spaces, self._tables)
            self._endless = Endless(self._tables, display, count, rewards, bool(rotate))
            self._placed = placed = space.heap.place(self._endless)
        observation, mask, seat = display_columns(space.heap.place(display), spaces)
        ends = (Column(placed, name, (), np.bool_) for name in ("terminated", "truncated"))
        # Apart, so that keeping a small array does not keep a large one.
        self._observations, self._masks = Arrays(count, observation), Arrays(count, mask)
        self._small = Arrays(count, seat, Column(placed, "reward", (game.seats,), np.float32), *ends)
        self._result = buffer(1)
        self._step = placed.method("step", self._result)
        self._tables.watch()
        self._numbers, self._actions = np.asarray(self._endless.games), np.asarray(self._endless.actions)
        self._numbers[:] = np.arange(-count, 0)
        self._is_ready, self._is_quick, self._lock = False, False, threading.Lock()

    @property
    def deals(self) -> NDArray[np.int64]:
        """For each game, the number that `Game.new_state(seed, number)` takes to deal the same cards."""
        return self._numbers.copy()

    @property
    def state_layout(self) -> dict[str, slice]:
        """The slice of a row of `state()` that holds each thing, by name."""
        return dict(self._full.layout)

    def reset(self, seed: int | None = None) -> Step:
        """Deal new games: the first ones of this seed, or without one the next ones."""
        with self._lock:
            if seed is not None:
                self.seed, self._numbers[:] = deal_number("seed", seed), np.arange(-self.games, 0)
            self._numbers += self.games
            self._placed["seed"], self._is_quick = self.seed, False
            return self._play("reset")

    def step(self, actions: ArrayLike) -> Step:
        """Take one action in each game, and play on until each waits for another."""
        try:
            given = np.asarray(actions)
        except ValueError:  # its rows differ in length
            given = np.asarray(actions, object)
        if given.shape != (self.games,) or given.dtype.kind not in "iu":
            raise UsageError(
                f"step takes {self.games:,} whole numbers, one action for each game, "
                f"not an array of {given.dtype} with the shape {given.shape}"
            )
        with self._lock:
            self._require_games()
            self._actions[:] = given
            return self._play("step")

    def state(self) -> NDArray[np.float32]:
        """The full state of each game, for a critic. It is an observation in which every card is seen."""
        with self._lock:
            self._require_games()
            self._refuse_beyond(4 * self._full.size)
            [state] = Arrays(self.games, Column(self._critic, "state", (self._full.size,), np.float32)).lent()
            self._critic.call("look", result=INT)
            return state

    def __repr__(self) -> str:
        return f"<VectorEnv of {self.games:,} games of {self.game.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        raise UsageError("a vector_env cannot be copied or pickled; make one in each process that needs one")

    def _play(self, method: str) -> Step:
        placed, began, self._is_ready = self._placed, perf_counter(), False
        step = Step._make(self._observations.lent() + self._masks.lent() + self._small.lent())
        if self._is_quick:
            raise_if_failed(self._step())
            result = self._result[0]
        else:
            result = self._space.call_long(placed, method, self._tables.seats.turn, INT)
        self._space.raise_if_failed()
        self._is_quick = method == "step" and perf_counter() - began < _QUICK_SECONDS
        self._is_ready = not result or result == Result.ILLEGAL
        if result:
            self._explain(result, placed["table"])
        return step

    def _explain(self, result: int, table: int) -> None:
        if halt := halt_of(result):
            raise halt.error(self.game.rules)
        if result == Result.IDLE:
            raise UsageError(
                f"{MOST_PASSED_OVER:,} games of {self.game.name} in a row ended before any of your seats had "
                "a decision to make"
            )
        legal = np.asarray(self._tables.marks).reshape(self.games, -1)[table].nonzero()[0].tolist()
        raise UsageError(
            f"action {self._actions[table]} is not legal in game {table}; the legal ones there are {legal}"
        )

    def _require_games(self) -> None:
        if not self._is_ready:
            raise UsageError("call reset() first, and again after a fault in the rules or an interruption")

    def _refuse_beyond(self, bytes_each: int) -> None:
        if self.games * bytes_each > MOST_BYTES:
            raise UsageError(
                f"{self.games:,} games of {self.game.name} would take over {MOST_BYTES >> 30} GiB; "
                f"play at most {MOST_BYTES // bytes_each:,} at once"
            )

    @cached_property
    def _full(self) -> Blueprint:
        return compact_blueprint(self.game.rules, self._spaces.actions, sees_all=True)

    @cached_property
    def _critic(self) -> Placed:
        space, tables = self._space, self._tables
        observer = Observer(self.game.rules, self._full, tables.world, tables.menu, space.observers)
        return space.heap.place(Critic(tables, observer, self.games))
