"""Information-set Monte Carlo tree search.

One tree serves all the sampled worlds. A node is a move, known by its mover and its key, and it is judged
only against the visits at which it was on offer. Each mover seeks its own best rank, so any number of
players and teams will do.
"""

from __future__ import annotations

from math import inf, sqrt
from typing import ClassVar

import numpy as np

from cardsim.core.world import Status, mixed
from cardsim.engine.history import memory_named
from cardsim.engine.turn import Rollouts, Turn
from cardsim.errors import UsageError
from cardsim.jit.typed import Word, buffer
from cardsim.players.native import BuiltInPlayer, budget

FORCED_ITERATIONS = 50  # a forced move needs no search, only a point for the lead history
_LOG_OF_TWO = 0.6931471805599453
_VAST = 2**40  # beyond any gain


class TreeSearchPlayer(BuiltInPlayer):
    """It takes the option that it tried most often."""

    _name = "ismcts"
    level = 2
    about = "grows a search tree over many rollouts, redealing the cards that it cannot see for each."
    budgets: ClassVar = {"iterations": 8}

    def __init__(self, iterations: int = 1000, exploration: float = 0.7, memory: str = "seen") -> None:
        if not (isinstance(exploration, int | float) and 0 <= exploration <= 100):
            raise UsageError(f"exploration must be a number from 0 to 100, not {exploration!r}")
        self.iterations, self.exploration = budget("iterations", iterations), round(1000 * exploration) / 1000
        self.memory = memory_named(memory)

    def rollouts_in_all(self, options: int) -> int:
        return _iterations(self.iterations, options)

    def policy(self, turn: Turn) -> _Search:
        return _Search(turn, self.iterations, self.exploration)


def _iterations(iterations: int, options: int) -> int:
    return iterations if options > 1 else min(iterations, FORCED_ITERATIONS)


class _Tree:
    """A hash table, in which a node is found by a 64-bit digest of the moves that lead to it."""

    digests: memoryview  # by slot; 0 in an empty one
    visits: memoryview
    offers: memoryview
    gains: memoryview  # summed for the node's mover: minus the cost of each result
    _last_slot: int

    def __init__(self, most_nodes: int) -> None:
        self._last_slot, slots = 0, 2 << most_nodes.bit_length()
        self.digests = buffer(slots, "uint64")
        self.visits, self.offers, self.gains = buffer(slots), buffer(slots), buffer(slots)

    def clear(self, nodes: int) -> None:
        """Leave from two to four slots for each node."""
        self._last_slot = (2 << nodes.bit_length()) - 1
        for slot in range(self._last_slot + 1):
            self.digests[slot] = 0

    def slot(self, digest: Word) -> int:
        """Where the node with this digest is, or would go."""
        slot = digest >> 32 & self._last_slot
        while self.digests[slot] and self.digests[slot] != digest:
            slot = (slot + 1) & self._last_slot
        return slot

    def add(self, slot: int, digest: Word) -> None:
        self.digests[slot], self.visits[slot], self.offers[slot], self.gains[slot] = digest, 0, 1, 0


class _Search:
    _turn: Turn
    _rollouts: Rollouts
    _iterations: int
    _exploration: float
    _logs: memoryview
    _tree: _Tree
    _low: int  # of all gains so far, which sets the scale of exploration
    _high: int
    # One iteration.
    _depth: int
    _path: memoryview  # a slot for each move
    _movers: memoryview
    _gains: list[int]  # by seat
    _slots: memoryview  # of the moves on offer at one node

    def __init__(self, turn: Turn, iterations: int, exploration: float) -> None:
        self._turn, self._rollouts, self._tree = turn, turn.rollouts, _Tree(iterations)
        self._iterations, self._exploration = iterations, exploration
        # Straight between powers of two: close enough, and unlike `log` the same on every machine.
        fractions, exponents = np.frexp(np.arange(iterations + 1.0))
        self._logs = ((exponents + 2 * fractions - 2) * _LOG_OF_TWO).data
        self._low = self._high = self._depth = 0
        self._path, self._movers, self._gains = buffer(iterations), buffer(iterations), [0] * turn.rules.seats
        self._slots = buffer(turn.most_options)

    def choose(self) -> int:
        turn, iterations = self._turn, _iterations(self._iterations, self._turn.options)
        self._tree.clear(iterations)
        self._low, self._high = _VAST, -_VAST
        for _ in range(iterations):
            self._depth = 0
            option = self._pick(turn.options, turn.seat, 0)
            if self._rollouts.begin(option) and self._descend() == Status.FINISHED:
                self._rollouts.tally(option)
                self._weigh_result()
            else:
                self._weigh_failure()
            for step in range(self._depth):
                self._tree.visits[self._path[step]] += 1
                self._tree.gains[self._path[step]] += self._gains[self._movers[step]]
        return self._most_visited()

    def _descend(self) -> int:
        """Follow the tree to a new node, and play on at random from there."""
        world, tree = self._rollouts.world, self._tree
        while tree.visits[self._path[self._depth - 1]]:
            status = world.advance()
            if status != Status.DECIDING:
                return status
            here = mixed(tree.digests[self._path[self._depth - 1]], world.choice << 8 | world.seat)
            world.apply(world, self._pick(world.option_count, world.seat, here))
        return world.play_out()

    def _pick(self, count: int, mover: int, here: Word) -> int:
        """An untried move at random, or else the most promising. It is added to the path."""
        tree, untried = self._tree, 0
        for move in range(count):
            slot = self._slots[move] = tree.slot(self._digest(move, here))
            tree.offers[slot] += 1
            untried += not tree.digests[slot]
        if untried:
            chosen = self._untried(self._turn.stream.draw(untried))
            tree.add(self._slots[chosen], self._digest(chosen, here))
        else:
            chosen = self._most_promising(count) if count > 1 else 0
        self._path[self._depth], self._movers[self._depth] = self._slots[chosen], mover
        self._depth += 1
        return chosen

    def _digest(self, move: int, here: Word) -> Word:
        return self._rollouts.world.digest(move, here) | 1 if self._depth else _first_move(move)

    def _untried(self, place: int) -> int:
        """The move at this place among those that have no node."""
        move = -1
        while place >= 0:
            move += 1
            place -= not self._tree.digests[self._slots[move]]
        return move

    def _most_promising(self, count: int) -> int:
        """The first move with the highest upper confidence bound."""
        tree, scale = self._tree, self._exploration * max(self._high - self._low, 1)
        best, highest = 0, -inf
        for move in range(count):
            slot = self._slots[move]
            visits = float(tree.visits[slot])
            bound = tree.gains[slot] / visits + scale * sqrt(self._logs[tree.offers[slot]] / visits)
            best, highest = move if bound > highest else best, max(highest, bound)
        return best

    def _weigh_result(self) -> None:
        world, goal = self._rollouts.world, self._rollouts.goal
        for seat in range(len(self._gains)):
            gain = self._gains[seat] = -goal.cost(world.rank(seat, goal.higher_wins), world.scores[seat])
            self._low, self._high = min(self._low, gain), max(self._high, gain)

    def _weigh_failure(self) -> None:
        """A fault or a limit is the worst result for everyone, so that the search turns away from it."""
        for seat in range(len(self._gains)):
            self._gains[seat] = -self._rollouts.goal.failure_cost(-self._high, -self._low)

    def _most_visited(self) -> int:
        """Of those with as many visits, the first with the most gain."""
        tree, best, most, gain = self._tree, 0, 0, 0
        for option in range(self._turn.options):
            slot = tree.slot(_first_move(option))
            visits = tree.visits[slot] if tree.digests[slot] else 0
            if visits > most or (visits and visits == most and tree.gains[slot] > gain):
                best, most, gain = option, visits, tree.gains[slot]
        return best


def _first_move(option: int) -> Word:
    return mixed(option + 1, 0) | 1
