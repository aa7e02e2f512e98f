"""A built-in player as plain numbers, which both engines follow."""

from __future__ import annotations

from typing import NamedTuple


class Strategy(NamedTuple):
    """All zeros is the random player. Otherwise one of the first three is the budget."""

    rollouts: int = 0  # for each option
    playouts: int = 0  # for each move, shared evenly among its options
    iterations: int = 0  # of tree search
    exploration: int = 0  # in thousandths
    memory: int = 0  # a `Memory`

    def rollouts_for(self, options: int) -> int:
        return self.rollouts or max(1, self.playouts // options)

    def iterations_for(self, options: int) -> int:
        return self.iterations if options > 1 else min(self.iterations, FORCED_ITERATIONS)


FORCED_ITERATIONS = 50  # a forced move needs no search, only a point for the lead history
LOG_OF_TWO = 0.6931471805599453
