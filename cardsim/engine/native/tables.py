"""Many games in progress at once, each waiting for an action from outside.

They take turns in one world: a game is loaded, played on as far as its next outside decision, and saved.
The methods of `Tables` are in typed Python (see `jit/typed.py`).
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from cardsim.compiler.world import CompiledWorld
from cardsim.core.world import Status
from cardsim.engine.native.log import Log
from cardsim.engine.native.seats import Seated, Seats, seated
from cardsim.engine.native.workspace import Workspace
from cardsim.engine.turn import Thinker
from cardsim.jit.arrays import Column
from cardsim.jit.heap import Placed
from cardsim.jit.typed import Word, buffer
from cardsim.knowledge.belief import Memory
from cardsim.spaces.menu import LATER, UNFINISHED, Menu
from cardsim.spaces.observer import Observer
from cardsim.spaces.presenter import Spaces


class Tables:
    world: CompiledWorld
    seats: Seats
    menu: Menu
    seating: memoryview  # by table and seat, the index of a player
    marks: memoryview  # by table and action; see `Menu.mark`
    _is_outside: memoryview  # by player
    _actions: int
    _examples: memoryview  # by table, as is the next: see `Menu`
    _depths: memoryview
    # A table's part of `_saved` has a copy of each of these in turn.
    _saved: memoryview
    _stride: int
    _frame: memoryview
    _extras: list[memoryview]
    _has_extras: bool
    _beliefs: list[memoryview]
    _memories: memoryview  # by seat, and then the onlooker's: a belief without one is not copied

    def __init__(
        self,
        space: Workspace,
        spaces: Spaces,
        players: Sequence[Thinker | None],
        count: int,
        *,
        counts: bool = False,
        keeps_decisions: bool = False,
        vet: Callable[[int], None] = lambda _: None,
    ) -> None:
        """A player that is None is outside. With `counts`, the `counts` of the seats hold for each game.

        `vet` is told the bytes that each table needs, before they are taken.
        """
        rules, blueprint, self._space = space.program.rules, spaces.blueprint, space
        built_in = [player for player in players if player]
        self._memory = max(blueprint.memory, *(player.memory for player in built_in), Memory.NONE)
        turn, outside = space.turn(self._memory), Seated(None, blueprint.memory, blueprint.needs_onlooker)
        policies = iter(seated(built_in, turn))
        everyone = [next(policies) if player else outside for player in players]
        self._recalls = any(one.recalls for one in everyone)
        space.real.link_steps()
        if spaces.actions.needs_tracing:
            space.real.link_tracing()
        self.world, self.menu = space.real.world, Menu(rules, spaces.actions, space.real.world)
        self.seats = Seats(
            turn, everyone, space.observers if self._memory else None, Log(is_on=keeps_decisions)
        )
        self._is_outside = np.array([player is None for player in players], np.int64).data
        self.seating, self._actions = buffer(count * rules.seats, "int16"), spaces.actions.count
        self.marks = buffer(count * self._actions, "uint8")
        self._examples, self._depths = buffer(count), buffer(count)

        self._frame = space.real.placed.span("chance", "streams")
        nothing, memories = buffer(0, "uint8"), space.heap.place(space.observers).words("memories")
        self._memories = memories[: rules.seats + 1].data
        self._beliefs = [one.span("hidden", "spare") if self._memory else nothing for one in space.beliefs]
        recall = space.heap.place(space.recall).bytes if self._recalls else nothing
        self._extras = [self._memories.cast("B"), self.seats.counts.cast("B"), recall]
        self._has_extras = bool(counts or built_in or self._memory)
        parts = [self._frame, self.world.state, *self._extras * self._has_extras, *self._beliefs]
        self._stride = sum(map(len, parts))
        vet(self._stride)
        self._saved = buffer(count * self._stride, "uint8")

    def watch(self) -> None:
        """Before any play. This one is plain Python."""
        self._space.watch(self._memory, recalls=self._recalls)

    def deal(self, table: int, key: Word, game: int) -> int:
        """Start a game at a table whose `seating` is set. Like `act`, it gives the status that it runs to."""
        seats = len(self.world.scores)
        self.world.start(key)
        self.seats.begin(game, self.seating[table * seats : (table + 1) * seats])
        self.menu.depth = 0
        return self._run(table)

    def act(self, table: int, action: int) -> int:
        """Take a legal action at the table that is loaded."""
        world = self.world
        world.list_again()
        mark = self.marks[table * self._actions + action]
        option = self.menu.take(action) if mark == LATER else mark - 1
        if option == UNFINISHED:
            return Status.DECIDING
        if self._has_extras:
            self.seats.turn.begin()
            self.seats.note(option)
        world.apply(world, option)
        return self._run(table)

    def mark(self, table: int, mask: memoryview) -> None:
        """The legal actions of the table that has just been played on."""
        self.menu.mark(mask, self.marks[table * self._actions : (table + 1) * self._actions])

    def is_legal(self, table: int, action: int) -> bool:
        return 0 <= action < self._actions and self.marks[table * self._actions + action] != 0

    def mover(self, table: int) -> int:
        """The player, at the table that is loaded."""
        return self.seating[table * len(self.world.scores) + self.world.seat]

    def load(self, table: int) -> None:
        self.menu.example, self.menu.depth = self._examples[table], self._depths[table]
        self._copy(table, False)

    def save(self, table: int) -> None:
        self._examples[table], self._depths[table] = self.menu.example, self.menu.depth
        self._copy(table, True)

    def _run(self, table: int) -> int:
        world = self.world
        status = world.advance()
        while status == Status.DECIDING and not self._is_outside[self.mover(table)]:
            world.apply(world, self.seats.decide(self.mover(table)))
            status = world.advance()
        return status

    def _copy(self, table: int, is_saving: bool) -> None:
        saved = self._saved[table * self._stride :]
        at = _copied(self._frame, saved, 0, is_saving)
        at = _copied(self.world.state, saved, at, is_saving)
        if self._has_extras:
            for part in self._extras:
                at = _copied(part, saved, at, is_saving)
            for seat in range(len(self._beliefs)):
                if self._memories[seat]:
                    at = _copied(self._beliefs[seat], saved, at, is_saving)


def _copied(part: memoryview, saved: memoryview, at: int, is_saving: bool) -> int:
    if is_saving:
        saved[at : at + len(part)] = part
    else:
        part[:] = saved[at : at + len(part)]
    return at + len(part)


class Display:
    """Writes what the mover of the loaded table knows into a row of arrays that the caller lends it."""

    observation: memoryview[float]
    mask: memoryview
    seat: memoryview
    _tables: Tables
    _observer: Observer
    _features: int
    _width: int

    def __init__(self, space: Workspace, spaces: Spaces, tables: Tables) -> None:
        self.observation, self.mask, self.seat = buffer(0, "float32"), buffer(0, "uint8"), buffer(0, "int32")
        self._observer = Observer(
            space.program.rules, spaces.blueprint, tables.world, tables.menu, space.observers
        )
        self._tables, self._features, self._width = tables, spaces.blueprint.size, spaces.actions.count

    def show(self, table: int, row: int) -> None:
        seat = self.seat[row] = self._tables.world.seat
        self._tables.mark(table, self.mask[row * self._width : (row + 1) * self._width])
        self._observer.observe(seat, self.observation[row * self._features : (row + 1) * self._features])


def display_columns(display: Placed, spaces: Spaces) -> list[Column]:
    return [
        Column(display, "observation", (spaces.blueprint.size,), np.float32),
        Column(display, "mask", (spaces.actions.count,), np.bool_),
        Column(display, "seat", (), np.int32),
    ]
