"""The built-in players of a game in native code. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from cardsim.encoding.recall import Recalling
from cardsim.engine.native.log import Log
from cardsim.engine.searches import fruitless_after, is_worth_searching
from cardsim.engine.turn import Policy, Thinker, Turn
from cardsim.jit.typed import buffer, clear
from cardsim.knowledge.belief import Memory
from cardsim.knowledge.observers import Observers

_ROUNDED_TO = 8  # players, so that most runs share the same native code


class Count(IntEnum):
    """What is noted over a game."""

    GAME = 0  # its number
    DECISIONS = auto()
    OPTIONS = auto()
    TRIED = auto()  # rollouts
    FINISHED = auto()
    FRUITLESS = auto()  # one for each seat; see `is_worth_searching`


class Seated(NamedTuple):
    """Without a policy, a player picks at random."""

    policy: Policy | None = None
    memory: Memory = Memory.NONE
    needs_onlooker: bool = False

    @property
    def recalls(self) -> bool:
        return isinstance(self.policy, Recalling)


def seated(players: Sequence[Thinker], turn: Turn) -> list[Seated]:
    """A player in several seats has one policy, since a network's weights are large."""
    policies = {key: one.policy(turn) for key, one in {id(player): player for player in players}.items()}
    return [Seated(policies[id(one)], one.memory, one.memory is Memory.INFER) for one in players]


class Seats:
    """A player is given by its index."""

    turn: Turn
    log: Log
    counts: memoryview
    _policies: list[Callable[[], int] | None]
    _memories: list[Memory]
    _needs_onlooker: list[int]
    _begin_belief: Callable[[int, Memory], None] | None

    def __init__(self, turn: Turn, players: Sequence[Seated], observers: Observers | None, log: Log) -> None:
        padded = [*players] + [Seated()] * (-len(players) % _ROUNDED_TO)
        self.turn, self.log, self.counts = turn, log, buffer(Count.FRUITLESS + turn.rules.seats)
        self._policies = [one.policy.choose if one.policy else None for one in padded]
        self._memories = [one.memory for one in padded]
        self._needs_onlooker = [int(one.needs_onlooker) for one in padded]
        self._begin_belief = observers.begin if observers else None

    def begin(self, game: int, seating: memoryview) -> None:
        """Before a game, given the player in each seat."""
        clear(self.counts)
        self.counts[Count.GAME] = game
        if self._begin_belief:
            onlooker = Memory.NONE
            for seat in range(len(seating)):
                self._begin_belief(seat, self._memories[seating[seat]])
                onlooker = Memory.INFER if self._needs_onlooker[seating[seat]] else onlooker
            self._begin_belief(len(seating), onlooker)

    def decide(self, player: int) -> int:
        turn, choose = self.turn, self._policies[player]
        turn.stop_if_interrupted()
        turn.begin()
        fruitless = self.counts[Count.FRUITLESS + turn.seat]
        if choose and is_worth_searching(fruitless):
            choice = choose()
            assert 0 <= choice < turn.options
        else:
            choice = turn.stream.draw(turn.options)
        turn.end()
        finished = turn.finished()
        self.counts[Count.FRUITLESS + turn.seat] = fruitless_after(fruitless, turn.tried, finished)
        self.counts[Count.TRIED] += turn.tried
        self.counts[Count.FINISHED] += finished
        self.note(choice)
        return choice

    def note(self, choice: int) -> None:
        """A decision whose turn has begun."""
        if self.log.is_on:
            self.log.add(self.counts[Count.GAME], self.turn, choice)
        self.counts[Count.DECISIONS] += 1
        self.counts[Count.OPTIONS] += self.turn.options
