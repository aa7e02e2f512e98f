"""The beliefs of all who watch one game. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.jit.typed import overwrite
from cardsim.knowledge.belief import Action, Belief, Memory
from cardsim.knowledge.capacities import Capacities

_ROUNDED_TO = 16  # seats, so that most games share the same native code


class Observers:
    """The seats and then the onlooker. One whose memory is NONE observes nothing."""

    size: int
    beliefs: list[Belief]
    memories: list[int]
    action: Action
    first: list[Belief]  # as they are before a game

    def __init__(self, capacities: Capacities, first: Sequence[Belief]) -> None:
        beliefs, spare = [belief.copy() for belief in first], -len(first) % _ROUNDED_TO
        self.size, self.action = len(first), Action(capacities)
        self.beliefs, self.first = beliefs + beliefs[:1] * spare, [*first] + [*first[:1]] * spare
        self.memories = [Memory.NONE] * len(self.beliefs)

    def begin(self, seat: int, memory: Memory) -> None:
        """Ready a seat for a new game."""
        self.action.size, self.action.in_hand = 0, 0  # a fault may have cut an action short
        self.memories[seat] = memory
        if memory:
            overwrite(self.beliefs[seat], self.first[seat])

    def create(self, pile: int, first: int, stop: int) -> None:
        for seat in range(self.size):
            if self.memories[seat]:
                self.beliefs[seat].create(pile, first, stop)

    def observe(self) -> None:
        for seat in range(self.size):
            if self.memories[seat]:
                self.beliefs[seat].observe(self.action)

    def shuffle(self, pile: int) -> None:
        for seat in range(self.size):
            if self.memories[seat]:
                self.beliefs[seat].shuffle(pile)

    def narrow(self, pile: int) -> None:
        for seat in range(self.size):
            if self.memories[seat] == Memory.INFER:
                self.beliefs[seat].narrow(pile, self.action)
