"""Information-set Monte Carlo tree search, as the interpreter plays it.

One tree serves all the sampled worlds. A node is a move, known by its mover and its key, and it is judged
only against the visits at which it was on offer. Each mover seeks its own best rank, so any number of
players and teams will do. `compiler/routines/tree_search.py` is the native twin.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from math import frexp, sqrt

from cardsim.core.keys import OptionKey
from cardsim.core.ranks import ranks_of
from cardsim.core.strategy import LOG_OF_TWO, Strategy
from cardsim.core.streams import Stream
from cardsim.engine.snapshot import Estimate, Search, Snapshot
from cardsim.interpreter.sides import Goal

# The moment after an option in a fresh world, and that world's streams; None if no world has the option.
Opening = Callable[[OptionKey], tuple[Snapshot, list[Stream]] | None]


@dataclass
class _Node:
    visits: int = 0
    offers: int = 1
    gain: int = 0  # summed for its mover: minus the cost of each result
    children: dict[Hashable, _Node] = field(default_factory=dict)


def search(root: Snapshot, stream: Stream, strategy: Strategy, opening: Opening) -> Search:
    rules, goal = root.game.rules, Goal.of(root.game.rules)
    tree = _Tree(stream, strategy.exploration)
    top, options = _Node(), range(len(root.keys))
    estimates = [Estimate(0, [0] * rules.seats, 0) for _ in root.keys]
    iterations = strategy.iterations_for(len(root.keys))
    for _ in range(iterations):
        option = tree.pick(top, options)
        path = [(top.children[option], root.seat)]
        opened = opening(root.keys[option])
        scores = tree.descend(*opened, path) if opened else None
        if scores is None:
            tree.learn_failure(path, goal)
            continue
        ranks = ranks_of(scores, higher_wins=rules.higher_wins)
        estimates[option].add(scores[root.seat], ranks)
        tree.learn(path, [-goal.cost(rank, score) for rank, score in zip(ranks, scores, strict=True)])
    results = [top.children.get(option, _Node()) for option in options]
    best = max(options, key=lambda option: (results[option].visits, results[option].gain))
    return Search(best, estimates, iterations)


class _Tree:
    def __init__(self, stream: Stream, exploration: int) -> None:
        self._stream, self._exploration = stream, exploration / 1000
        self._low, self._high = 2**40, -(2**40)  # of all gains so far, which sets the scale of exploration

    def pick(self, parent: _Node, moves: Sequence[Hashable]) -> int:
        """An untried move at random, or else the first with the highest upper confidence bound."""
        nodes = [parent.children[move] for move in moves if move in parent.children]
        for node in nodes:
            node.offers += 1
        if untried := [place for place, move in enumerate(moves) if move not in parent.children]:
            place = untried[self._stream.draw(len(untried))]
            parent.children[moves[place]] = _Node()
            return place
        scale = self._exploration * max(self._high - self._low, 1)
        bounds = [node.gain / node.visits + scale * sqrt(_log(node.offers) / node.visits) for node in nodes]
        return bounds.index(max(bounds))

    def descend(
        self, snapshot: Snapshot, streams: list[Stream], path: list[tuple[_Node, int]]
    ) -> tuple[int, ...] | None:
        """Follow the tree to a new node, adding to the path, and play on at random from there."""
        while path[-1][0].visits and snapshot.keys:
            parent, here = path[-1][0], (snapshot.seat, tuple(snapshot.table().block))
            moves = [(here, key) for key in snapshot.keys]
            option = self.pick(parent, moves)
            path.append((parent.children[moves[option]], snapshot.seat))
            snapshot = snapshot._after(snapshot.keys[option])
        return snapshot.played_out(snapshot.chance, streams).scores

    def learn(self, path: list[tuple[_Node, int]], gains: Sequence[int]) -> None:
        self._low, self._high = min(self._low, *gains), max(self._high, *gains)
        for node, mover in path:
            node.visits += 1
            node.gain += gains[mover]

    def learn_failure(self, path: list[tuple[_Node, int]], goal: Goal) -> None:
        """A fault or a limit is the worst result for everyone, so that the search turns away from it."""
        if self._low <= self._high:
            goal = goal.within(-self._high, -self._low)
        for node, _ in path:
            node.visits += 1
            node.gain -= goal.worst


def _log(count: int) -> float:
    """Straight between powers of two: close enough, and unlike `math.log` the same on every machine."""
    fraction, exponent = frexp(count)
    return (exponent + 2 * fraction - 2) * LOG_OF_TWO
