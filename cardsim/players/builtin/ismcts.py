"""Information-set Monte Carlo tree search.

One tree serves all the sampled worlds. A node is a move, known by its mover and its key, and it is judged
only against the visits at which it was on offer. Each mover seeks its own best payoff, so any number of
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
from cardsim.players.built_in_player import BuiltInPlayer, budget

FORCED_ITERATIONS = 50  # a forced move needs no search, only a point for the lead history
_LOG_OF_TWO = 0.6931471805599453
_LOW_BITS = 2**32 - 1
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
    """Nodes are numbered from 1, and 0 is none. A hash table finds a child by a digest of its move."""

    visits: memoryview
    offers: memoryview
    gains: memoryview  # summed for the node's mover: minus the cost of each result
    _size: int
    _digests: memoryview  # by slot
    _nodes: memoryview  # by slot; 0 in an empty one
    _zeros: memoryview
    _last_slot: int

    def __init__(self, most_nodes: int) -> None:
        self.visits, self.offers, self.gains = (buffer(most_nodes + 1) for _ in range(3))
        self._nodes, self._zeros = (buffer(_slots(most_nodes), "int32") for _ in range(2))
        self._digests, self._size, self._last_slot = buffer(_slots(most_nodes), "uint64"), 0, 0

    def clear(self, most_nodes: int) -> None:
        slots = _slots(most_nodes)
        self._size, self._last_slot, self._nodes[:slots] = 0, slots - 1, self._zeros[:slots]

    def new_node(self) -> int:
        node = self._size = self._size + 1
        self.visits[node], self.offers[node], self.gains[node] = 0, 1, 0
        return node

    def find(self, digest: Word) -> int:
        return self._nodes[self._slot(digest)]

    def file(self, node: int, digest: Word) -> None:
        slot = self._slot(digest)
        self._nodes[slot], self._digests[slot] = node, digest

    def _slot(self, digest: Word) -> int:
        slot = digest >> 32 & self._last_slot
        # With `and`, the processor would have to guess whether each move is known.
        while (self._nodes[slot] != 0) & (self._digests[slot] != digest):
            slot = (slot + 1) & self._last_slot
        return slot


def _slots(nodes: int) -> int:
    """So many that a lookup seldom needs a second try."""
    return 2 << nodes.bit_length()


class _Search:
    _turn: Turn
    _rollouts: Rollouts
    _iterations: int
    _exploration: float
    _logs: memoryview
    _tree: _Tree
    _first: memoryview  # the node of each of the real options
    _low: int  # of all gains so far, which sets the scale of exploration
    _high: int
    # One iteration.
    _depth: int
    _path: memoryview  # a node for each move
    _movers: memoryview
    _gains: list[int]  # by seat
    _round: int  # a new number for each set of secret picks
    _rounds: list[int]  # by seat, the latest that it picked in
    _offered: memoryview  # the node of each move that is on offer
    _digests: memoryview
    _untried: memoryview

    def __init__(self, turn: Turn, iterations: int, exploration: float) -> None:
        self._turn, self._rollouts, self._tree = turn, turn.rollouts, _Tree(iterations)
        self._iterations, self._exploration = iterations, exploration
        # Straight between powers of two: close enough, and unlike `log` the same on every machine.
        fractions, exponents = np.frexp(np.arange(iterations + 1.0))
        self._logs = ((exponents + 2 * fractions - 2) * _LOG_OF_TWO).data
        self._low = self._high = self._depth = self._round = 0
        self._rounds = [0] * turn.rules.seats
        self._digests = buffer(turn.most_options, "uint64")
        self._path, self._movers, self._gains = buffer(iterations), buffer(iterations), [0] * turn.rules.seats
        self._first, self._offered, self._untried = (buffer(turn.most_options) for _ in range(3))

    def choose(self) -> int:
        turn, iterations = self._turn, _iterations(self._iterations, self._turn.options)
        self._tree.clear(iterations)
        self._low, self._high = _VAST, -_VAST
        first = self._first[: turn.options]
        for option in range(len(first)):
            first[option] = 0
        for _ in range(iterations):
            self._depth = 0
            option = self._pick(first, turn.seat)
            if self._rollouts.begin(option) and self._descend() == Status.FINISHED:
                self._rollouts.tally(option)
                self._weigh_result()
            else:
                self._weigh_failure()
            for step in range(self._depth):
                self._tree.visits[self._path[step]] += 1
                self._tree.gains[self._path[step]] += self._gains[self._movers[step]]
        return self._most_visited(first)

    def _descend(self) -> int:
        """Follow the tree to a new node, and play on at random from there."""
        world, tree, node = self._rollouts.world, self._tree, self._path[0]
        picked: Word = node << 40  # stands for the path so far
        known: Word = picked  # as much of it as the mover knows
        round_of = 0  # the secret choice whose picks are being made
        if world.choice < 0:
            known, round_of = 0, world.choice
            self._open_round(self._turn.seat)
        while tree.visits[node]:
            status = world.advance()
            if status != Status.DECIDING:
                return status
            # Those who pick together all start from the same node, so that none answers another's pick.
            if world.choice != round_of or self._rounds[world.seat] == self._round:
                known, round_of = picked, min(world.choice, 0)
                self._open_round(world.seat)
            self._rounds[world.seat] = self._round
            world.digest_options(mixed(known, (world.choice & _LOW_BITS) << 8 | world.seat), self._digests)
            nodes = self._offered[: world.option_count]
            for move in range(len(nodes)):
                nodes[move] = tree.find(self._digests[move])
            move = self._pick(nodes, world.seat)
            node = nodes[move]
            if not tree.visits[node]:
                tree.file(node, self._digests[move])
            picked = mixed(picked, node) if round_of else node << 40
            world.apply(world, move)
        return world.play_out()

    def _open_round(self, seat: int) -> None:
        self._round += 1
        self._rounds[seat] = self._round

    def _pick(self, nodes: memoryview, mover: int) -> int:
        """An untried move at random, which gets its node, or else the most promising. It joins the path."""
        untried = 0
        for move in range(len(nodes)):
            node, self._untried[untried] = nodes[move], move
            self._tree.offers[node] += 1
            untried += not node
        if untried:
            move = self._untried[self._turn.stream.draw(untried)]
            nodes[move] = self._tree.new_node()
        else:
            move = self._most_promising(nodes) if len(nodes) > 1 else 0
        self._path[self._depth], self._movers[self._depth] = nodes[move], mover
        self._depth += 1
        return move

    def _most_promising(self, nodes: memoryview) -> int:
        """The first move with the highest upper confidence bound."""
        tree, scale = self._tree, self._exploration * max(self._high - self._low, 1)
        best, highest = 0, -inf
        for move in range(len(nodes)):
            node = nodes[move]
            visits = float(tree.visits[node])
            bound = tree.gains[node] / visits + scale * sqrt(self._logs[tree.offers[node]] / visits)
            best, highest = move if bound > highest else best, max(highest, bound)
        return best

    def _weigh_result(self) -> None:
        world, goal = self._rollouts.world, self._rollouts.goal
        for seat in range(len(self._gains)):
            gain = self._gains[seat] = -goal.cost(world.ranks[seat], world.scores[seat])
            self._low, self._high = min(self._low, gain), max(self._high, gain)

    def _weigh_failure(self) -> None:
        """A fault or a limit is the worst result for everyone, so that the search turns away from it."""
        for seat in range(len(self._gains)):
            self._gains[seat] = -self._rollouts.goal.failure_cost(-self._high, -self._low)

    def _most_visited(self, nodes: memoryview) -> int:
        """Of those with as many visits, the first with the most gain."""
        visits, gains, best = self._tree.visits, self._tree.gains, 0
        for move in range(len(nodes)):
            one, other = nodes[move], nodes[best]
            if visits[one] > visits[other] or (visits[one] == visits[other] and gains[one] > gains[other]):
                best = move
        return best
