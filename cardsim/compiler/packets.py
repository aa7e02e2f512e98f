"""A compiled game at one moment as one string of bytes, which Python can hold and hand back cheaply.

A packet is a head, the state, and then the rows of the options or else the scores and the ranks.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum, auto
from struct import Struct, pack, unpack_from

import numpy as np

from cardsim.compiler.layout import Layout
from cardsim.compiler.world import CompiledWorld
from cardsim.core.keys import OptionKey
from cardsim.core.streams import deal_key
from cardsim.core.world import Status
from cardsim.jit.typed import buffer


class Head(IntEnum):
    """The words that a packet begins with."""

    STATUS = 0
    CHANCE = auto()
    SEAT = auto()
    CHOICE = auto()
    OPTION_COUNT = auto()  # 0 once the game is over


_HEAD_SIZE = 8 * len(Head)
_STATUS = Struct("q").unpack_from


class Format:
    """Reading the packets of one game."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.tail = layout, _HEAD_SIZE + layout.size
        self._by_seat = Struct(f"{layout.rules.seats}q")

    def status(self, packet: bytes) -> int:
        return _STATUS(packet)[0]  # type: ignore[no-any-return]

    def head(self, packet: bytes, word: Head) -> int:
        number: int = unpack_from("Q" if word is Head.CHANCE else "q", packet, 8 * word)[0]
        return number

    def state(self, packet: bytes) -> bytes:
        return packet[_HEAD_SIZE : self.tail]

    def keys(self, rows: bytes) -> list[OptionKey]:
        words = memoryview(rows).cast("q").tolist()
        starts = range(0, len(words), self.layout.key_width)
        return [(words[at], *words[at + 2 : at + 2 + words[at + 1]]) for at in starts]

    def results(self, packet: bytes, which: int) -> tuple[int, ...] | None:
        """Of a finished game: 0 gives the scores, and 1 the ranks."""
        by_seat = self._by_seat
        return None if _STATUS(packet)[0] else by_seat.unpack_from(packet, self.tail + which * by_seat.size)

    def offering(self, packet: bytes, options: Sequence[int]) -> bytes:
        """The same decision with only these options, in this order."""
        rows, size = packet[self.tail :], 8 * self.layout.key_width
        head = packet[: 8 * Head.OPTION_COUNT] + pack("q", len(options))
        return b"".join([head, self.state(packet), *(rows[at * size : (at + 1) * size] for at in options)])


class Packer:
    """Moves a world to and from `room`. The methods are in typed Python, and give the packet's size."""

    world: CompiledWorld
    asked: memoryview  # the numbers that a method is given, as passing them costs more
    head: memoryview
    _chance: memoryview  # the one word of the head that has no sign
    _state: memoryview
    _rows: memoryview
    _results: memoryview
    _row_width: int
    _tail: int

    def __init__(self, layout: Layout, world: CompiledWorld) -> None:
        self.world, self._row_width, self._tail = world, layout.key_width, Format(layout).tail
        self.room = buffer(self._tail + 8 * max(len(world.rows), 2 * layout.rules.seats), "uint8")
        signed, unsigned = (np.frombuffer(self.room, kind) for kind in (np.int64, np.uint64))
        self.head, self._chance = signed[: len(Head)].data, unsigned[Head.CHANCE : Head.CHANCE + 1].data
        self.asked, self.size = buffer(2), buffer(1)  # the second is for `Placed.method`
        self._state = self.room[_HEAD_SIZE : self._tail]
        self._rows, self._results = unsigned[self._tail // 8 :].data, signed[self._tail // 8 :].data

    def deal(self) -> int:
        """Run the game of a seed and a number to its first decision."""
        self.world.start(deal_key(self.asked[0], self.asked[1]))
        return self.packed(self.world.advance())

    def take(self) -> int:
        status = self.world.apply(self.world, self.asked[0])
        return self.packed(self.world.advance() if status == Status.APPLIED else status)

    def pack(self) -> int:
        return self.packed(self.asked[0])

    def packed(self, status: int) -> int:
        world, head, words = self.world, self.head, 0
        head[Head.STATUS], head[Head.SEAT], head[Head.CHOICE] = status, world.seat, world.choice
        world.option_count = world.option_count if status == Status.DECIDING else 0
        head[Head.OPTION_COUNT], self._chance[0] = world.option_count, world.chance
        self._state[:] = world.state
        if status == Status.DECIDING:
            words = world.option_count * self._row_width
            self._rows[:words] = world.rows[:words]
        elif status == Status.FINISHED:
            world.rank_seats()
            seats, words = len(world.scores), 2 * len(world.scores)
            for seat in range(len(world.scores)):
                self._results[seat], self._results[seats + seat] = world.scores[seat], world.ranks[seat]
        return self._tail + 8 * words

    def unpack(self) -> int:
        world, head = self.world, self.head
        world.seat, world.choice = head[Head.SEAT], head[Head.CHOICE]
        world.option_count, world.chance = head[Head.OPTION_COUNT], self._chance[0]
        world.state[:] = self._state
        words = world.option_count * self._row_width
        world.rows[:words] = self._rows[:words]
        return self._tail + 8 * words
