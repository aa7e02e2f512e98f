"""The record through which a game's code reaches the seats' minds, and the memory behind it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.knowledge.records import Record, format_of
from cardsim.compiler.layout import CallFrame, Layout
from cardsim.jit.ir import Array, Value
from cardsim.knowledge.belief import Belief, Event, Memory
from cardsim.knowledge.portable import Capacities
from cardsim.knowledge.sampler import Sampler


class Word(IntEnum):
    """The 64-bit words of the record. The level of memory of each seat, and the onlooker's, follow them."""

    CREATE = 0  # the addresses of the translated methods
    OBSERVE = auto()
    SHUFFLE = auto()
    NARROW = auto()
    PLAN = auto()
    DEAL = auto()
    DEDUCE = auto()  # the address of that function, or 0 if nobody infers
    DEDUCE_SCRATCH = auto()
    EVENT = auto()
    SAMPLER = auto()
    MINDS = auto()
    FRESH_MINDS = auto()  # as they are before a game
    ON_TRIAL = auto()  # 1 while an option is run only to see its sign
    SIGN = auto()
    PLAYED = auto()
    MEMORIES = auto()


METHODS = {
    Word.CREATE: (Belief, "create"),
    Word.OBSERVE: (Belief, "observe"),
    Word.SHUFFLE: (Belief, "shuffle"),
    Word.NARROW: (Belief, "narrow"),
    Word.PLAN: (Sampler, "plan"),
    Word.DEAL: (Sampler, "deal"),
}


class WatchSpace:
    """What one native call at a time needs in order to watch a game."""

    def __init__(self, room: Capacities, seats: int) -> None:
        self.words = np.zeros(Word.MEMORIES + seats + 1, np.int64)
        self.beliefs: NDArray[np.uint8] = np.zeros((seats + 1, format_of(Belief, room).size), np.uint8)
        self.fresh_minds = np.zeros_like(self.beliefs)
        self._event, self._sampler = (
            np.zeros(format_of(one, room).size, np.uint8) for one in (Event, Sampler)
        )
        self.words[[Word.EVENT, Word.SAMPLER, Word.MINDS, Word.FRESH_MINDS]] = [
            array.ctypes.data for array in (self._event, self._sampler, self.beliefs, self.fresh_minds)
        ]
        self.address = self.words.ctypes.data

    def clear(self) -> None:
        self._event[:] = self.words[Word.MEMORIES :] = 0


class Watch:
    """The record of a run, while code is being written. Nothing else may be read unless `is_on` holds."""

    def __init__(self, layout: Layout, run: Array) -> None:
        self._f, self._seats, self._room = run.f, layout.rules.seats, Capacities.of(layout.rules)
        address = run[CallFrame.WATCH]
        self.is_on, self.words = address.ne(0), run.f.array_at(address)

    def event(self) -> Record:
        return Record(Event, self._room, self.words[Word.EVENT])

    def sampler(self) -> Record:
        return Record(Sampler, self._room, self.words[Word.SAMPLER])

    def memory(self, seat: Value) -> Value:
        return self.words[seat + Word.MEMORIES]

    def belief(self, seat: Value, beliefs: Word = Word.MINDS) -> Value:
        return self.words[beliefs] + seat * format_of(Belief, self._room).size

    def call(self, method: Word, *arguments: Value | int) -> Value:
        return self._f.call(self.words[method], *arguments)

    @contextmanager
    def each_mind(self, least: Memory = Memory.SEEN) -> Iterator[Value]:
        """Each mind with at least this memory. None of them sees a trial."""
        f = self._f
        with f.when(self.words[Word.ON_TRIAL].eq(0)), f.loop(self._seats + 1) as seat:  # noqa: SIM117
            with f.when(self.memory(seat) >= least):
                yield self.belief(seat)

    def seat_afresh(self, seat: Value, memory: Value) -> None:
        """Ready a seat for a new game."""
        self.words[seat + Word.MEMORIES] = memory
        with self._f.when(memory.ne(Memory.NONE)):
            fresh = self._f.array_at(self.belief(seat, Word.FRESH_MINDS), 8)
            self._f.array_at(self.belief(seat), 8).copy_from(fresh, format_of(Belief, self._room).size)

    def drop_event(self) -> None:
        """Forget the cards of an action that a fault cut short."""
        event = self.event()
        event["size"][0] = event["in_hand"][0] = 0
