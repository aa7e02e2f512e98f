"""An information state as a vector of fixed length."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cardsim.adapters.spiel.tree import Node, Tree
from cardsim.core.streams import word_at
from cardsim.engine.prompt import Prompt
from cardsim.spaces.compact import compact_blueprint

RECENT = 16  # actions, whose movers are given
FINGERPRINT_BITS = 32


class Tensor:
    def __init__(self, tree: Tree) -> None:
        actions, self._seats = tree.spaces.actions, tree.rules.seats
        self._spaces = replace(tree.spaces, blueprint=compact_blueprint(tree.rules, actions))
        sizes = {
            "observation": self._spaces.blueprint.size,
            "own actions": actions.count,
            "recent movers": RECENT * self._seats,
            "fingerprint": FINGERPRINT_BITS,
        }
        ends = np.cumsum(list(sizes.values())).tolist()
        self.layout = {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}
        self.size: int = ends[-1]

    def fill(self, vector: NDArray[np.float32], node: Node, seat: int) -> None:
        observation, own, movers, fingerprint = (vector[part] for part in self.layout.values())
        vector[:], (snapshot, _, *progress) = 0, shown(node)
        observation[:] = Prompt(snapshot, self._spaces, *progress).observe(seat)[0]
        key, taken, ago = node.moment.keys[seat], 0, 0
        for action in node.prompt.begun() if node.player == seat else ():
            key = word_at(key, action)
        fingerprint[:] = key >> np.arange(FINGERPRINT_BITS, dtype=np.uint64) & 1
        while before := node.past(seat):
            if before.player == seat:
                taken += 1
                own[node.action] = max(own[node.action], 1 / taken)
            if (
                ago < RECENT and not node.prompt.depth
            ):  # how many actions spell an option is the mover's secret
                movers[ago * self._seats + (before.player - seat) % self._seats] = 1
                ago += 1
            node = before


def shown(node: Node) -> Prompt:
    """At a draw, it is the table of the last decision, with nobody to move."""
    prompt = node.prompt
    return Prompt(prompt.snapshot.offering([]), prompt.spaces) if node.draw else prompt
