"""Meeting a graph's situations in real games, which are played at random.

The methods of `_Tour` are in typed Python (see `jit/typed.py`).
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from cardsim.core.streams import word_at
from cardsim.core.world import Status, World
from cardsim.encoding.recall import Recall
from cardsim.engine.native.code import compiled
from cardsim.engine.native.workspace import Workspace
from cardsim.engine.turn import Turn
from cardsim.jit.typed import buffer
from cardsim.knowledge.belief import Memory
from cardsim.language.tree import Rules
from cardsim.solvers.graph import Floats, Ints, Words
from cardsim.solvers.lookup import Lookup

SEED = 0
_MOST_DECISIONS = 3_000_000
_MOST_ASKED = 16  # times in one situation


class Weighing(Protocol):
    """A policy that tells its mixed strategy."""

    chances: memoryview[float]

    def weigh(self) -> None:
        """Fill in the chance of each option, at the turn that the policy was made for."""


class Situated(NamedTuple):
    """What a `Lookup` takes."""

    recalls: bool
    keys: Words
    first_actions: Ints
    labels: Words


class Met(NamedTuple):
    games: Ints  # by situation: the first game of `SEED` in which it came up, or -1
    decisions: Ints  # and after how many decisions
    options: Ints  # by action: the index of an option for it there
    chances: Floats  # by action: the sum of what the policy gave it


def tour(
    rules: Rules,
    kinds: Sequence[int],
    situated: Situated,
    wanted: Ints,
    policy: Callable[[Turn], Weighing] | None = None,
    memory: Memory = Memory.NONE,
) -> Met:
    """Play until the wanted situations have all come up, or it has taken too long."""
    space = Workspace(compiled(rules).program)
    space.real.link_steps()
    space.recall = Recall(rules, space.real.world, space.observers.action, kinds)
    turn = space.turn(memory)
    work = _Tour(space, turn, situated, wanted, policy(turn) if policy else None, memory)
    placed = space.heap.place(work)
    space.watch(memory, recalls=True)
    space.call_long(placed, "play", turn)
    space.unwatch()
    return Met(np.array(work.games), np.array(work.decisions), np.array(work.options), np.array(work.sums))


class _Tour:
    games: memoryview
    decisions: memoryview
    options: memoryview
    sums: memoryview[float]
    _world: World
    _turn: Turn
    _lookup: Lookup
    _memory: Memory
    _begin_belief: Callable[[int, Memory], None]
    _weigh: Callable[[], None] | None
    _chances: memoryview[float]
    _asked: memoryview
    _is_wanted: memoryview
    _missing: int

    def __init__(
        self,
        space: Workspace,
        turn: Turn,
        situated: Situated,
        wanted: Ints,
        policy: Weighing | None,
        memory: Memory,
    ) -> None:
        count = len(situated.keys)
        self._world, self._turn, self._lookup = space.real.world, turn, Lookup(turn, *situated)
        self._memory, self._begin_belief = memory, space.observers.begin
        self._weigh, self._chances = (
            (policy.weigh, policy.chances) if policy else (None, buffer(0, "float64"))
        )
        self.games, self.decisions, self._asked = (
            np.full(count, -1, np.int64).data,
            buffer(count),
            buffer(count),
        )
        self._is_wanted, self._missing = np.isin(np.arange(count), wanted).astype(np.int64).data, len(wanted)
        self.options, self.sums = buffer(len(situated.labels)), buffer(len(situated.labels), "float64")

    def play(self) -> None:
        world, turn, game, spent = self._world, self._turn, 0, 0
        while self._missing and spent < _MOST_DECISIONS:
            turn.stop_if_interrupted()
            world.start(word_at(word_at(SEED, 0), game))
            for seat in range(len(world.scores) + 1):
                self._begin_belief(seat, self._memory)
            decision = 0
            while world.advance() == Status.DECIDING:
                turn.begin()
                self._meet(self._lookup.situation(), game, decision)
                option = turn.stream.draw(turn.options)
                turn.end()
                world.apply(world, option)
                decision += 1
            game, spent = game + 1, spent + decision + 1

    def _meet(self, situation: int, game: int, decision: int) -> None:
        if self.games[situation] < 0:
            self.games[situation], self.decisions[situation] = game, decision
            self._missing -= self._is_wanted[situation]
            self._lookup.match(situation)
            for option in range(self._turn.options):
                self.options[self._lookup.actions[option]] = option
        if self._weigh and self._asked[situation] < _MOST_ASKED:
            self._asked[situation] += 1
            self._weigh()
            self._lookup.match(situation)
            for option in range(self._turn.options):
                self.sums[self._lookup.actions[option]] += self._chances[option]
