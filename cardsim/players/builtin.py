"""The built-in players. `compiler/routines` holds their native twins."""

from __future__ import annotations

from cardsim.core.strategy import Strategy
from cardsim.engine import Random, View
from cardsim.engine.history import memory_named
from cardsim.engine.snapshot import mean_costs
from cardsim.engine.view import MOST_ROLLOUTS
from cardsim.errors import UsageError
from cardsim.knowledge.belief import Memory
from cardsim.players.player import Decision, Player


class BuiltInPlayer(Player):
    """A player that native code can seat, by its strategy."""

    strategy = Strategy()

    def choose(self, view: View, rng: Random) -> int:
        return self._decide(view, rng).choice


class RandomPlayer(BuiltInPlayer):
    _name = "random"

    def _decide(self, view: View, rng: Random) -> Decision:
        return Decision(rng.stream.draw(len(view.options)))


class TreeSearchPlayer(BuiltInPlayer):
    """Information-set Monte Carlo tree search. It takes the option that it tried most often."""

    _name = "ismcts"

    def __init__(self, iterations: int = 1000, exploration: float = 0.7, memory: str = "seen") -> None:
        if not (isinstance(exploration, int | float) and 0 <= exploration <= 100):
            raise UsageError(f"exploration must be a number from 0 to 100, not {exploration!r}")
        self.strategy = Strategy(
            iterations=_budget("iterations", iterations),
            exploration=round(1000 * exploration),
            memory=int(memory_named(memory)),
        )

    def _decide(self, view: View, rng: Random) -> Decision:
        return Decision(*view._snapshot.search(rng.stream, self.strategy))


class MonteCarloPlayer(BuiltInPlayer):
    """Takes the option with the best mean raw rank over random playouts, or score if there is one side.

    It gives each option `rollouts`, ten by default, or else shares `playouts` among the options of a move.
    """

    _name = "mc"

    def __init__(
        self, rollouts: int | None = None, memory: str = "seen", playouts: int | None = None
    ) -> None:
        if rollouts is not None and playouts is not None:
            raise UsageError("give mc either rollouts for each option or playouts for each move, not both")
        if playouts is None:
            budget = Strategy(rollouts=_budget("rollouts", 10 if rollouts is None else rollouts))
        else:
            budget = Strategy(playouts=_budget("playouts", playouts))
        self.strategy = budget._replace(memory=int(memory_named(memory)))

    def _decide(self, view: View, rng: Random) -> Decision:
        rollouts = self.strategy.rollouts_for(len(view.options))
        estimates = view._snapshot.estimates(rng.stream, rollouts, Memory(self.strategy.memory))
        costs = mean_costs(view.game, estimates, view.seat, rollouts)
        least = min(costs)
        tied = [option for option, cost in enumerate(costs) if cost == least]
        choice = tied[rng.stream.draw(len(tied))] if len(tied) > 1 else tied[0]
        return Decision(choice, estimates, rollouts * len(estimates))


def strategy_of(player: Player) -> Strategy | None:
    """None for a player that only Python can play, which includes a user's subclass of a built-in one."""
    exact = type(player) in (RandomPlayer, MonteCarloPlayer, TreeSearchPlayer)
    return player.strategy if exact and isinstance(player, BuiltInPlayer) else None


def _budget(name: str, value: object) -> int:
    if not (isinstance(value, int) and 1 <= value <= MOST_ROLLOUTS):
        raise UsageError(f"{name} must be a whole number from 1 to {MOST_ROLLOUTS:,}, not {value!r}")
    return value
