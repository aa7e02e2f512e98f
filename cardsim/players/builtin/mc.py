"""The Monte Carlo player."""

from __future__ import annotations

from typing import ClassVar

from cardsim.core.goal import Goal
from cardsim.engine.history import memory_named
from cardsim.engine.sides import goal_of
from cardsim.engine.turn import Rollouts, Turn
from cardsim.errors import UsageError
from cardsim.jit.typed import buffer
from cardsim.players.built_in_player import BuiltInPlayer, budget
from cardsim.records.rows import RANK_SUMS, ROLLOUTS, SCORE_SUM

_HOPELESS = 2**63 - 1  # the cost of an option after which no rollout finished


class MonteCarloPlayer(BuiltInPlayer):
    """It gives each option `rollouts`, ten by default, or else shares `playouts` among a move's options."""

    _name = "mc"
    level = 1
    about = (
        "is a Monte Carlo player. It tries each option in rollouts: it redeals the cards it cannot see and "
        "plays on at random to the end. It takes the option with the best average place, or with the best "
        "average score if the game has one side."
    )
    budgets: ClassVar = {"rollouts": 1, "playouts": 8}

    def __init__(
        self, rollouts: int | None = None, memory: str = "seen", playouts: int | None = None
    ) -> None:
        if rollouts is not None and playouts is not None:
            raise UsageError("give mc either rollouts for each option or playouts for each move, not both")
        self.playouts = 0 if playouts is None else budget("playouts", playouts)
        self.rollouts = 0 if self.playouts else budget("rollouts", 10 if rollouts is None else rollouts)
        self.memory = memory_named(memory)

    def rollouts_each(self, options: int) -> int:
        return _rollouts_each(self.rollouts, self.playouts, options)

    def policy(self, turn: Turn) -> _MonteCarlo:
        return _MonteCarlo(turn, self.rollouts, self.playouts)


def _rollouts_each(rollouts: int, playouts: int, options: int) -> int:
    return rollouts if rollouts else max(1, playouts // options)


class _MonteCarlo:
    _turn: Turn
    _rollouts: Rollouts
    _goal: Goal
    _each: int
    _shared: int
    _best: memoryview  # the options that are tied so far

    def __init__(self, turn: Turn, each: int, shared: int) -> None:
        self._turn, self._rollouts, self._each, self._shared = turn, turn.rollouts, each, shared
        self._best, self._goal = buffer(turn.most_options), goal_of(turn.rules, "rank")

    def choose(self) -> int:
        """The option with the lowest mean raw rank or, with one side, the best mean score. Ties are drawn."""
        turn, goal = self._turn, self._goal
        times = _rollouts_each(self._each, self._shared, turn.options)
        self._rollouts.try_each_option(times)
        failure_cost, least, tied = self._failure_cost(), _HOPELESS, 0
        for option in range(turn.options):
            finished, cost = turn.estimate(option, ROLLOUTS), _HOPELESS
            if finished:  # every option had as many rollouts, so sums compare as means do
                cost = goal.cost(
                    turn.estimate(option, RANK_SUMS + turn.seat), turn.estimate(option, SCORE_SUM)
                )
                cost += (times - finished) * failure_cost
            if cost < least:
                least, tied = cost, 0
            if cost == least:
                self._best[tied] = option
                tied += 1
        return self._best[turn.stream.draw(tied) if tied > 1 else 0]

    def _failure_cost(self) -> int:
        turn, goal = self._turn, self._goal
        low, high = _HOPELESS, -_HOPELESS
        for option in range(turn.options if goal.by_score else 0):
            finished = turn.estimate(option, ROLLOUTS)
            if finished:
                mean = goal.mean_cost(turn.estimate(option, SCORE_SUM), finished)
                low, high = min(low, mean), max(high, mean)
        return goal.failure_cost(low, high)
