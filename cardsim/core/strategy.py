"""A built-in player as plain numbers, which both engines follow."""

from __future__ import annotations

from typing import NamedTuple

# Raised whenever `mc` or `ismcts` would play any game otherwise. `runs/searches.py` says which games.
SEARCHES_VERSION = 2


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
PATIENCE = 8  # searches for each doubling of the decisions at which no rollout finished


def is_worth_searching(fruitless: int) -> bool:
    """Whether a seat searches, so many of its decisions after one of its rollouts last finished.

    In a game that is stuck, every rollout runs to the limit and the choice is random anyway. So after
    2 * PATIENCE such decisions the seat searches ever more rarely, and otherwise plays at random.
    """
    return fruitless % (1 << (fruitless // PATIENCE | 1).bit_length() - 1) == 0
