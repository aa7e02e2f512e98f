"""Tables at which a new game is dealt as soon as one ends. The methods are in typed Python."""

from __future__ import annotations

from enum import IntEnum, auto

from cardsim.adapters.rewards import Rewards
from cardsim.core.streams import deal_key
from cardsim.core.world import Status
from cardsim.encoding.deck import numbers
from cardsim.engine.native.tables import Display, Tables
from cardsim.errors import Cause
from cardsim.jit.typed import buffer, clear
from cardsim.spaces.observer import Observer

MOST_PASSED_OVER = 10_000  # games in a row without a decision from outside
_CAUSE = 255  # the part of a stop code


class Result(IntEnum):
    """What a method gives. A fault in the rules is negative instead, as for `Status`."""

    DONE = 0
    ILLEGAL = auto()
    IDLE = auto()


class Endless:
    """Table i plays the games i, i + n, i + 2n and so on."""

    seed: int
    table: int  # at which something has gone wrong
    games: memoryview  # by table, the number of its game
    actions: memoryview
    # The caller points these at new arrays before each step.
    reward: memoryview[float]
    terminated: memoryview
    truncated: memoryview
    _tables: Tables
    _rewards: Rewards
    _rotates: bool
    _is_limit: memoryview  # by cause
    _display: Display

    def __init__(self, tables: Tables, display: Display, count: int, rewards: Rewards, rotates: bool) -> None:
        self.seed = self.table = 0
        self.games, self.actions, self.reward = buffer(count), buffer(count), buffer(0, "float32")
        self.terminated = self.truncated = buffer(0, "uint8")
        self._tables, self._display, self._rewards, self._rotates = tables, display, rewards, rotates
        limits = {cause.value for cause in Cause if cause.is_limit}
        self._is_limit = numbers(cause in limits for cause in range(_CAUSE + 1))

    def reset(self) -> int:
        self._clear()
        for table in range(len(self.games)):
            self.table = table
            result = self._deal(table)
            if result != Result.DONE:
                return result
            self._show(table)
        return Result.DONE

    def step(self) -> int:
        """If any action is illegal, nothing changes."""
        tables = self._tables
        for table in range(len(self.games)):
            if not tables.is_legal(table, self.actions[table]):
                self.table = table
                return Result.ILLEGAL
        self._clear()
        for table in range(len(self.games)):
            tables.seats.turn.stop_if_interrupted()
            tables.load(table)
            status = tables.act(table, self.actions[table])
            if status != Status.DECIDING:
                self.table = table
                result = self._end(table, status)
                if result != Result.DONE:
                    return result
            self._show(table)
        return Result.DONE

    def _clear(self) -> None:
        clear(self.reward)
        clear(self.terminated)
        clear(self.truncated)

    def _end(self, table: int, status: int) -> int:
        world = self._tables.world
        if status == Status.FINISHED:
            world.rank_seats()
            self.terminated[table] = 1
            for seat in range(len(world.scores)):
                self.reward[table * len(world.scores) + seat] = self._rewards.earned(
                    seat, world.scores, world.ranks
                )
        elif self._is_limit[-status & _CAUSE]:
            self.truncated[table] = 1
        else:
            return status
        self.games[table] += len(self.games)
        return self._deal(table)

    def _deal(self, table: int) -> int:
        tables, seats = self._tables, len(self._tables.world.scores)
        for _ in range(MOST_PASSED_OVER):
            game = self.games[table]
            turns = (table + game // len(self.games)) % seats if self._rotates else 0
            for seat in range(seats):
                tables.seating[table * seats + seat] = seat - turns + seats * (seat < turns)
            status = tables.deal(table, deal_key(self.seed, game), game)
            if status == Status.DECIDING:
                return Result.DONE
            if status != Status.FINISHED and not self._is_limit[-status & _CAUSE]:
                return status
            self.games[table] += len(self.games)
        return Result.IDLE

    def _show(self, table: int) -> None:
        self._display.show(table, table)
        self._tables.save(table)


class Critic:
    """Writes the full state of every table."""

    state: memoryview[float]
    _tables: Tables
    _observer: Observer
    _count: int

    def __init__(self, tables: Tables, observer: Observer, count: int) -> None:
        self.state, self._tables, self._observer, self._count = buffer(0, "float32"), tables, observer, count

    def look(self) -> int:
        tables, size = self._tables, len(self.state) // self._count
        for table in range(self._count):
            tables.load(table)
            if tables.menu.depth:
                tables.world.list_again()
            self._observer.observe(tables.world.seat, self.state[table * size : (table + 1) * size])
        return Result.DONE
