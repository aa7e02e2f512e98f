"""The parts of an observation that tell of one pile. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from cardsim.analysis import analyse
from cardsim.analysis.slots import is_listed
from cardsim.core.world import World
from cardsim.encoding.deck import numbers
from cardsim.jit.typed import Mask, buffer, count, each, has, lowest, single
from cardsim.knowledge.belief import Belief
from cardsim.knowledge.capacities import Capacities
from cardsim.knowledge.certainty import Certainty, possible_at
from cardsim.knowledge.observers import Observers
from cardsim.knowledge.seating import back_numbers
from cardsim.language.tree import Rules, Type
from cardsim.spaces.blueprint import MOST_PLACES, Blueprint, Reading


class Piles:
    masks: list[Mask]  # by pile
    sizes: memoryview[float]  # by count of cards
    _unit: float  # what one card adds to a size
    columns: memoryview  # by card, as are the next three
    _shares: memoryview[float]  # what it adds to its column
    _backs: memoryview
    _alike: list[Mask]  # the cards of its column
    listed: memoryview  # working space
    _cards: list[int]
    _width: int
    _real_count: int
    _world: World
    _observers: Observers
    _certainty: Certainty
    _hidden: Mask

    def __init__(self, rules: Rules, blueprint: Blueprint, world: World, observers: Observers) -> None:
        facts, capacities, copies = analyse(rules), Capacities.of(rules), Counter(blueprint.columns)
        self._world, self._observers, self._certainty = world, observers, Certainty(capacities.piles)
        self.masks, self._cards, self._hidden = [0] * capacities.all_piles, [0] * capacities.cards, 0
        self._unit = 1 / max(1, len(rules.cards)) if blueprint.is_compact else 1.0
        self.sizes = floats(size * self._unit for size in range(len(rules.cards) + 1))
        self.columns, self._backs = numbers(blueprint.columns), numbers(back_numbers(rules))
        self._shares = floats((1 / copies[column] for column in blueprint.columns), np.float64)
        of_column = [0] * len(copies)
        for card, column in enumerate(blueprint.columns):
            of_column[column] |= single(card)
        self._alike = [of_column[column] for column in blueprint.columns]
        self._alike += [0] * (capacities.cards - len(self._alike))
        self._width, self._real_count = len(copies), facts.piles.real_count
        lists = (slot for slot in facts.slots.all if is_listed(slot) and slot.type is not Type.CARD)
        sizes = [facts.bounds.size(facts.places.source(slot)) for slot in lists]
        self.listed = buffer(max([facts.bounds.memory_size, *sizes]))

    def consult(self, seat: int) -> None:
        """Before anything is read of what the seat remembers."""
        self._certainty.sum_up(self._observers.beliefs[seat])
        self._hidden = self._observers.beliefs[seat].hidden

    def home(self, card: int) -> int:
        pile = 0
        while not has(self.masks[pile], card):
            pile += 1
        return pile

    def add_cards(self, cards: Mask, part: memoryview[float]) -> None:
        if self._width == len(self.columns):
            for card in each(cards):
                part[card] = 1.0
            return
        while cards:
            card = lowest(cards)
            part[self.columns[card]] = count(cards & self._alike[card]) * self._shares[card]
            cards &= ~self._alike[card]

    def read(self, reading: int, pile: int, seat: int, part: memoryview[float]) -> None:
        """Of a pile that is not empty. `seat` is the one whose belief counts."""
        if reading == Reading.CARDS:
            self.add_cards(self.masks[pile], part)
        elif reading == Reading.SURE:
            self.add_cards(self._certainty.sure[pile], part)
        elif reading == Reading.ORDER and pile < self._real_count and count(self.masks[pile]) == 1:
            part[self.columns[lowest(self.masks[pile])]] = 1.0
        elif reading == Reading.KNOWN:
            self.add_cards(self._certainty.sure[pile], part)
            allowed = self._certainty.allowed[pile]
            for card in each(self._hidden & ~allowed):
                if not allowed & self._alike[card]:
                    part[self.columns[card]] = -1.0
        elif reading == Reading.PINNED:
            if self._certainty.has_pinned and self._certainty.is_narrow[pile]:
                self._read_pinned(self._observers.beliefs[seat], pile, part)
        else:
            self._read_listed(reading, pile, seat, part)

    def _read_listed(self, reading: int, pile: int, seat: int, part: memoryview[float]) -> None:
        size = self._list(pile)
        if reading == Reading.SIZE:  # a `mem` pile can hold a card many times
            part[0] = min(size * self._unit, 1.0)
        elif reading == Reading.BACKS:
            for card in self.listed[:size]:
                part[self._backs[card]] += 1.0
            for back in range(self._observers.beliefs[0].backs):
                part[back] *= self._unit
        elif reading == Reading.ORDER:
            for place in range(size):
                part[self.columns[self.listed[place]]] = 1 / (size - place)
        else:
            for depth in range(min(size, MOST_PLACES)):
                cards = single(self.listed[size - 1 - depth])
                if reading == Reading.POSSIBLE:
                    cards = self._possible(self._observers.beliefs[seat], pile, size, depth)
                for card in each(cards):
                    part[depth * self._width + self.columns[card]] = 1.0

    def _list(self, pile: int) -> int:
        """Put its cards in `listed`, from the bottom up, and give their count."""
        if pile >= self._real_count:
            return self._world.read_memory(pile - self._real_count, self.listed)
        size = self._world.read_pile(pile, self._cards)
        for place in range(size):
            self.listed[place] = self._cards[place]
        return size

    def _possible(self, belief: Belief, pile: int, size: int, depth: int) -> Mask:
        """Of the cards that really lie there, it reads only the backs."""
        back, in_lane = self._backs[self.listed[size - 1 - depth]], 0
        for card in self.listed[size - depth : size]:
            in_lane += self._backs[card] == back
        return possible_at(belief, pile, in_lane, back)

    def _read_pinned(self, belief: Belief, pile: int, part: memoryview[float]) -> None:
        for back in range(belief.backs):
            for depth in range(belief.list_lane(pile, back, False)):
                slot = belief.lane[depth]
                cards = belief.may_be[slot] & belief.hidden
                if cards and not belief.loose[slot] and not cards & ~self._alike[lowest(cards)]:
                    column = self.columns[lowest(cards)]
                    part[column] = max(part[column], 1 / (depth + 1))


def floats(values: Iterable[float], kind: type = np.float32) -> memoryview[Any]:
    return np.array(list(values), kind).data
