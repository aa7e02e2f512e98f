"""Writing an observation by its blueprint. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from bisect import bisect_left

from cardsim.analysis.numbers import numbers_of, pending_turns
from cardsim.core.world import World, choice_number
from cardsim.encoding.deck import numbers
from cardsim.jit.typed import buffer, clear, count
from cardsim.knowledge.observers import Observers
from cardsim.language.tree import Rules
from cardsim.spaces.blueprint import NOWHERE, Blueprint, Entry, Reading
from cardsim.spaces.menu import Menu
from cardsim.spaces.piles import Piles, floats

HALFWAY = 8.0  # the number that is scaled to 1/2
_TABLED = 128  # numbers within this of 0 are scaled by a table, which is quicker than dividing

# Each of these begins a group of entries, which has a loop of its own.
_FIRSTS = Reading.PILE, Reading.NUMBER, Reading.ONE_HOT, Reading.POINTS, Reading.SIZE
_PILES, _NUMBERS, _ONE_HOTS, _KEPT, _MORE_OF_PILES = range(_GROUPS := len(_FIRSTS))


class Observer:
    remembers: bool  # False for a game that was stopped, whose beliefs cannot be had
    _world: World
    _menu: Menu
    _piles: Piles
    _starts: memoryview  # of the entries, by seat and group
    _readings: memoryview  # by entry, as are the next three
    _sources: memoryview
    _targets: memoryview
    _extras: memoryview
    _codes: memoryview
    _is_compact: bool
    _scale: memoryview[float]
    _begun: memoryview
    _outer_turns: int
    _numbers: memoryview
    _turns: memoryview  # a part of the numbers, as is the next
    _pending: memoryview

    def __init__(
        self, rules: Rules, blueprint: Blueprint, world: World, menu: Menu, observers: Observers
    ) -> None:
        self._world, self._menu, self._piles = world, menu, Piles(rules, blueprint, world, observers)
        self._codes, self._is_compact = numbers(blueprint.codes), blueprint.is_compact
        self._scale = floats(map(self._divided, range(-_TABLED, _TABLED)))
        self.remembers, listed = bool(blueprint.memory), numbers_of(rules)
        self._numbers = buffer(listed.size + blueprint.is_compact * len(pending_turns(rules)))
        self._turns = self._numbers[listed.size - listed.turns : listed.size]
        self._pending = self._numbers[listed.size :]
        self._begun, self._outer_turns = numbers(blueprint.begun), blueprint.outer_turns
        entries: list[Entry] = []
        starts = []
        for of_seat in map(sorted, blueprint.entries):
            starts += [len(entries) + bisect_left(of_seat, (first,)) for first in _FIRSTS]
            entries += of_seat
        self._starts = numbers([*starts, len(entries)])
        self._readings, self._sources, self._targets, self._extras = (
            numbers(entry[field] for entry in entries) for field in range(len(Entry._fields))
        )

    def observe(self, seat: int, vector: memoryview[float]) -> None:
        """The world's count of options must be 0 if nobody is to move."""
        starts, piles = self._starts[seat * _GROUPS :], self._piles
        sources, targets, extras = self._sources, self._targets, self._extras
        clear(vector)
        self._world.read_table(piles.masks, self._numbers)
        if len(self._pending):
            self._world.read_turns(self._pending)
        if self.remembers:
            piles.consult(seat)
        vector[seat] = 1.0
        if self._world.option_count:
            self._read_turn(seat, vector)
        for at in range(starts[_PILES], starts[_NUMBERS]):
            cards = piles.masks[sources[at]]
            vector[targets[at]] = piles.sizes[count(cards)]
            if extras[at] != NOWHERE:
                piles.add_cards(cards, vector[extras[at] :])
        for at in range(starts[_NUMBERS], starts[_ONE_HOTS]):
            vector[targets[at]] = self._scaled(self._numbers[sources[at]])
        for at in range(starts[_ONE_HOTS], starts[_KEPT]):
            self._mark(extras[at], self._numbers[sources[at]], vector[targets[at] :])
        for at in range(starts[_KEPT], starts[_MORE_OF_PILES]):
            self._read_kept(self._readings[at], sources[at], extras[at], vector[targets[at] :])
        for at in range(starts[_MORE_OF_PILES], starts[_GROUPS]):
            if piles.masks[sources[at]] and (self.remembers or self._readings[at] < Reading.POSSIBLE):
                piles.read(self._readings[at], sources[at], extras[at], vector[targets[at] :])

    def _read_turn(self, seat: int, vector: memoryview[float]) -> None:
        world, menu, seats = self._world, self._menu, len(self._world.scores)
        vector[seats + self._counted(seat, world.seat)] = 1.0
        vector[2 * seats + choice_number(world)] = 1.0
        target = self._outer_turns
        for depth in range(len(self._turns) if target != NOWHERE else 0):
            outer = self._turns[len(self._turns) - 1 - depth]
            if outer >= 0:
                vector[target + self._counted(seat, outer)] = 1.0
                target += seats
        if menu.depth and seat == world.seat:
            menu.spell(menu.example)
            for action in menu.spelling[: menu.depth]:
                place = self._begun[action]
                vector[place] = (vector[place] + 1) / 2 if self._is_compact else vector[place] + 1

    def _counted(self, seat: int, other: int) -> int:
        onward = other - seat if other >= seat else other - seat + len(self._world.scores)
        return onward if self._is_compact else other

    def _read_kept(self, reading: int, source: int, table: int, part: memoryview[float]) -> None:
        members, piles = self._piles.listed, self._piles
        if reading == Reading.POINTS:
            self._world.read_points(source, members)
            for card in range(len(piles.columns)):
                part[piles.columns[card]] = self._scaled(members[card])
            return
        size = self._world.read_slot(source, members)
        if reading == Reading.KEPT_NUMBER:
            part[0] = self._scaled(members[0] if size else 0)
            return
        for member in members[:size]:
            if reading == Reading.KEPT_MEMBERS:
                self._mark(table, member, part)
            elif self._codes[table + piles.home(member)]:
                part[piles.columns[member]] = 1.0

    def _mark(self, table: int, value: int, part: memoryview[float]) -> None:
        place = self._codes[table + value]
        if place != NOWHERE:
            part[place] = 1.0

    def _scaled(self, number: int) -> float:
        return self._scale[number + _TABLED] if -_TABLED <= number < _TABLED else self._divided(number)

    def _divided(self, number: int) -> float:
        return number / (abs(float(number)) + HALFWAY) if self._is_compact else float(number)
