"""The beliefs of all who watch one game. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.jit.typed import count, overwrite
from cardsim.knowledge.belief import Action, Belief, Memory
from cardsim.knowledge.capacities import Capacities

_ROUNDED_TO = 16  # seats, so that most games share the same native code


class Observers:
    """The seats and then the onlooker. One whose memory is NONE observes nothing."""

    size: int
    beliefs: list[Belief]
    memories: list[int]
    is_invited: list[int]  # to see or hear what is revealed
    action: Action
    first: list[Belief]  # as they are before a game

    def __init__(self, capacities: Capacities, first: Sequence[Belief]) -> None:
        beliefs, spare = [belief.copy() for belief in first], -len(first) % _ROUNDED_TO
        self.size, self.action = len(first), Action(capacities)
        self.beliefs, self.first = beliefs + beliefs[:1] * spare, [*first] + [*first[:1]] * spare
        self.memories, self.is_invited = [Memory.NONE] * len(self.beliefs), [0] * len(self.beliefs)

    @classmethod
    def keeping(cls, capacities: Capacities, beliefs: list[Belief]) -> Observers:
        """Observers who change these very beliefs. This one is plain Python."""
        observers = cls(capacities, [])
        observers.size, observers.beliefs = len(beliefs), beliefs
        observers.memories, observers.is_invited = [Memory.INFER] * len(beliefs), [0] * len(beliefs)
        return observers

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

    def invite(self, seat: int) -> None:
        self.is_invited[seat] = True

    def dismiss(self) -> None:
        for seat in range(self.size):
            self.is_invited[seat] = False

    def reveal(self, pile: int, depth: int, back: int) -> None:
        """Those who are invited learn that the card in this place is one that the action allows."""
        onlooker, is_face = self.size - 1, count(self.action.allowed) == 1
        self.is_invited[onlooker] = True
        for seat in range(onlooker):
            if not (self.is_invited[seat] or (is_face and self.beliefs[seat].sees[pile])):
                self.is_invited[onlooker] = False
        for seat in range(self.size):
            if self.memories[seat] and self.is_invited[seat]:
                self.beliefs[seat].learn(pile, depth, back, self.action)

    def prove(self, pile: int, depth: int, back: int) -> None:
        """Those who infer learn that the card in this place is one that the action allows."""
        for seat in range(self.size):
            if self.memories[seat] == Memory.INFER:
                self.beliefs[seat].learn(pile, depth, back, self.action)

    def narrow(self, pile: int) -> None:
        for seat in range(self.size):
            if self.memories[seat] == Memory.INFER:
                self.beliefs[seat].narrow(pile, self.action)
