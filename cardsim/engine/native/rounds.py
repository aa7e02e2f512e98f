"""Playing a batch of games side by side, so that a player outside can choose for many of them at once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.core.streams import Stream
from cardsim.core.world import Status
from cardsim.engine.native.batches import finished, no_games
from cardsim.engine.native.code import workspace_for
from cardsim.engine.native.log import FIRST_ROOM, Pages
from cardsim.engine.native.loops import Games
from cardsim.engine.native.tables import Display, Tables, display_columns
from cardsim.engine.native.workspace import Workspace
from cardsim.engine.turn import Thinker
from cardsim.jit.arrays import Arrays
from cardsim.jit.typed import buffer
from cardsim.jit.types import INT
from cardsim.language.tree import Rules
from cardsim.records.batch import Batch, GameColumns
from cardsim.spaces.presenter import compact_spaces

_MOST_GAMES, _MOST_NUMBERS = 1024, 2**24  # at once, and in their observations
_ILLEGAL = -1


class Waiting(NamedTuple):
    """A row for each game that waits for an action."""

    game: NDArray[np.int64]
    player: NDArray[np.int64]
    observation: NDArray[np.float32]
    mask: NDArray[np.bool_]
    seat: NDArray[np.int32]
    random: NDArray[np.float64]


Chooser = Callable[[Waiting], NDArray[Any] | None]


def most_at_once(rules: Rules) -> int:
    spaces = compact_spaces(rules)
    return max(1, min(_MOST_GAMES, _MOST_NUMBERS // (spaces.blueprint.size + spaces.actions.count)))


def play(
    rules: Rules,
    players: Sequence[Thinker | None],
    seed: int,
    columns: GameColumns,
    keep_decisions: bool,
    choose: Chooser,
) -> Batch | None:
    """Of at most `most_at_once` games, whose decisions come in no order.

    `choose` moves for the players that are None. If it gives None or an illegal action, so does this.
    """
    with workspace_for(rules) as space:
        purpose = "rounds", keep_decisions, *(player is None for player in players)
        hall = space.kept(purpose, list(filter(None, players)), lambda: _Hall(space, players, keep_decisions))
        return hall.play(seed, columns, choose)


class _Hall:
    """The native memory for one list of players."""

    def __init__(self, space: Workspace, players: Sequence[Thinker | None], keep_decisions: bool) -> None:
        self._space, self._rules, heap = space, space.program.rules, space.heap.child()
        spaces, most = compact_spaces(self._rules), most_at_once(self._rules)
        self._tables = tables = Tables(
            space, spaces, players, most, counts=True, keeps_decisions=keep_decisions
        )
        games, display = (
            Games(tables.world, tables.seats.turn, 0, no_games(self._rules)),
            Display(space, spaces, tables),
        )
        self._rounds = Rounds(games, tables, display, most)
        self._placed, self._games, self._log = map(heap.place, (self._rounds, games, tables.seats.log))
        self._shown = display_columns(heap.place(display), spaces)

    def play(self, seed: int, columns: GameColumns, choose: Chooser) -> Batch | None:
        tables, room = self._tables, FIRST_ROOM
        games = Games(tables.world, tables.seats.turn, seed, columns)
        self._games.assign(games)
        tables.seating[: len(games.seating)] = games.seating
        tables.watch()
        while True:
            pages = Pages(self._log, room, games.turn.width)
            is_played = self._play_through(columns.game, choose)
            rows, room = pages.close(), 4 * room
            if not (is_played and self._log["is_full"]):
                self._games.drop_buffers()
                return finished(self._rules, columns, games, *rows) if is_played else None

    def _play_through(self, numbers: NDArray[np.int64], choose: Chooser) -> bool:
        rounds, method, count = self._rounds, "start", len(numbers)
        while True:
            observation, mask, seat = (Arrays(count, column).lent()[0] for column in self._shown)
            method, count = "step", self._space.call_long(self._placed, method, self._tables.seats.turn, INT)
            if count <= 0:
                return not count
            tables, players, randoms = (
                np.array(one[:count]) for one in (rounds.tables, rounds.players, rounds.randoms)
            )
            actions = choose(
                Waiting(numbers[tables], players, observation[:count], mask[:count], seat[:count], randoms)
            )
            if actions is None:
                return False
            np.asarray(rounds.actions)[:count] = actions


class Rounds:
    """The methods are in typed Python (see `jit/typed.py`). `start` and `step` give how many games wait."""

    games: Games
    _tables: Tables
    _display: Display
    _stream: Stream
    _count: int
    # By row.
    tables: memoryview
    players: memoryview
    randoms: memoryview[float]
    actions: memoryview

    def __init__(self, games: Games, tables: Tables, display: Display, most: int) -> None:
        self.games, self._tables, self._display, self._stream, self._count = (
            games,
            tables,
            display,
            Stream(0),
            0,
        )
        self.tables, self.players, self.actions = buffer(most), buffer(most), buffer(most)
        self.randoms = buffer(most, "float64")

    def start(self) -> int:
        self._count = 0
        for table in range(len(self.games.numbers)):
            self._settle(table, self._tables.deal(table, self.games.key(table), self.games.numbers[table]))
        return self._count

    def step(self) -> int:
        count, self._count = self._count, 0
        for row in range(count):
            table = self.tables[row]
            if not self._tables.is_legal(table, self.actions[row]):
                return _ILLEGAL
            self._tables.load(table)
            self._settle(table, self._tables.act(table, self.actions[row]))
        return self._count

    def _settle(self, table: int, status: int) -> None:
        tables, world, row = self._tables, self._tables.world, self._count
        if status != Status.DECIDING:
            self.games.played = table
            self.games.record_counted(status, tables.seats.counts)
            return
        self._stream.state = world.streams[world.seat]
        self.tables[row], self.players[row], self.randoms[row] = (
            table,
            tables.mover(table),
            self._stream.fraction(),
        )
        world.streams[world.seat], self._count = self._stream.state, row + 1
        self._display.show(table, row)
        tables.save(table)
