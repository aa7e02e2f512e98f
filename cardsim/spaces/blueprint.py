"""The plan of an observation: which slice of the vector holds what, and where each seat reads it from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import NamedTuple

from cardsim.errors import UsageError
from cardsim.knowledge.belief import Memory

MOST_NUMBERS = 1_000_000
MOST_PLACES = 8  # from the top of a pile, which are given one by one
NOWHERE = -1


class Reading(IntEnum):
    """What an entry writes, with what its `source` and its `extra` are.

    A *table* is where a part of `Blueprint.codes` begins.
    """

    PILE = 0  # a real pile; where its cards go, or NOWHERE. Its size goes at the target
    NUMBER = auto()  # an index into the numbers of `World.read_table`, which those of `read_turns` follow
    ONE_HOT = auto()  # the same; a table by value
    POINTS = auto()  # a point map
    KEPT_NUMBER = auto()  # a slot with a list of numbers
    KEPT_MEMBERS = auto()  # a slot; a table by member
    KEPT_CARDS = auto()  # a slot; a table by pile, which says whether the seat sees it
    # The source of the rest is a pile.
    SIZE = auto()  # of a `mem` pile
    BACKS = auto()
    CARDS = auto()
    ORDER = auto()
    PLACES = auto()  # the card in each of its top places
    POSSIBLE = auto()  # the cards that a belief allows in each of those; whose belief it is
    SURE = auto()
    KNOWN = auto()  # as SURE, with -1 for what is ruled out
    PINNED = auto()  # as ORDER, for the cards whose places the seat knows


class Entry(NamedTuple):
    reading: Reading
    source: int
    target: int  # the first number that it writes
    extra: int = 0


@dataclass(eq=False)
class Blueprint:
    """Every vector begins with the seat, the mover and the choice."""

    name: str  # of the game
    entries: list[list[Entry]]  # by seat
    columns: list[int]  # by card, its place in a slice that has a number for each card or for each kind
    is_compact: bool  # so that numbers are scaled, and seats are counted from the observer
    memory: Memory = Memory.NONE  # which the seat's belief must have
    needs_onlooker: bool = False
    layout: dict[str, slice] = field(default_factory=dict)
    size: int = 0
    begun: list[int] = field(default_factory=list)  # by action, the number that counts it
    outer_turns: int = NOWHERE  # where their slices begin
    codes: list[int] = field(default_factory=list)

    def reserve(self, name: str, size: int) -> int:
        """Add a slice, and give its start."""
        if self.size + size > MOST_NUMBERS:
            raise UsageError(
                f"{self.name} is too wide for a fixed observation: it needs more than "
                f"{MOST_NUMBERS:,} numbers; if it computes the indexes of piles, lower the limit pile_index"
            )
        while name in self.layout:
            name += "'"
        self.layout[name] = slice(self.size, self.size + size)
        self.size += size
        return self.size - size

    def table(self, codes: Iterable[int]) -> int:
        start = len(self.codes)
        self.codes += codes
        return start
