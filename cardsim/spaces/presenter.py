"""Answering Python's questions about the numbers of one decision, each with one native call."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from cardsim.core.world import World
from cardsim.jit.typed import buffer, clear
from cardsim.knowledge.observers import Observers
from cardsim.language.tree import Rules, once_per_game
from cardsim.spaces.actions import Actions, compact_actions, literal_actions
from cardsim.spaces.blueprint import Blueprint
from cardsim.spaces.compact import compact_blueprint
from cardsim.spaces.literal import literal_blueprint
from cardsim.spaces.menu import Menu
from cardsim.spaces.observer import Observer


@dataclass(frozen=True, eq=False)
class Spaces:
    actions: Actions
    blueprint: Blueprint


@once_per_game
def compact_spaces(rules: Rules) -> Spaces:
    return Spaces(compact_actions(rules), compact_blueprint(rules, compact_actions(rules)))


@once_per_game
def literal_spaces(rules: Rules) -> Spaces:
    return Spaces(literal_actions(rules), literal_blueprint(rules, remembers=True))


class Ask(IntEnum):
    """Each comes with one number."""

    MASK = 0  # a seat
    OBSERVE = auto()  # a seat. It makes the mask too
    OBSERVE_STOPPED = auto()  # a seat, in a game that met a fault or a limit
    TAKE = auto()  # an action. It gives what `Menu.take` does, and changes the example and the depth
    SPELL = auto()  # an option. It gives the length of its spelling


class Presenter:
    """`answer` is in typed Python (see `jit/typed.py`)."""

    asked: memoryview  # an `Ask`, its number, and the menu's example and depth
    menu: Menu
    _world: World
    _observer: Observer
    _remembers: bool
    _vector: memoryview[float]
    _mask: memoryview
    _marks: memoryview

    def __init__(self, rules: Rules, spaces: Spaces, world: World, observers: Observers) -> None:
        self.asked, self.menu, self._world = buffer(4), Menu(rules, spaces.actions, world), world
        self._observer = Observer(rules, spaces.blueprint, world, self.menu, observers)
        self._vector, self._mask = (
            buffer(spaces.blueprint.size, "float32"),
            buffer(spaces.actions.count, "uint8"),
        )
        self.vector, self.mask = np.asarray(self._vector), np.asarray(self._mask).view(bool)
        self._marks = buffer(spaces.actions.count, "uint8")
        self._remembers = bool(spaces.blueprint.memory)

    def answer(self) -> int:
        ask, number, menu = self.asked[0], self.asked[1], self.menu
        menu.example, menu.depth = self.asked[2], self.asked[3]
        if ask == Ask.SPELL:
            return menu.spell(number)
        if ask == Ask.TAKE:
            option = menu.take(number)
            self.asked[2], self.asked[3] = menu.example, menu.depth
            return option
        if number == self._world.seat:
            menu.mark(self._mask, self._marks)
        else:
            clear(self._mask)
        if ask != Ask.MASK:
            self._observer.remembers = self._remembers and ask == Ask.OBSERVE
            self._observer.observe(number, self._vector)
        return 0
