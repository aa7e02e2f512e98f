"""The random and Monte Carlo players. `compiler/routines` holds their native twins."""

from __future__ import annotations

from math import inf

from cardsim.engine import Random, View
from cardsim.engine.moment import Estimate
from cardsim.engine.past import memory_named
from cardsim.engine.view import MOST_ROLLOUTS
from cardsim.language.errors import UsageError
from cardsim.players.player import Decision, Player


class RandomPlayer(Player):
    _name = "random"

    def choose(self, view: View, rng: Random) -> int:
        return rng.stream.draw(len(view.options))


class MonteCarloPlayer(Player):
    """Takes the option with the best mean raw rank over random playouts, or score if it plays alone."""

    _name = "mc"

    def __init__(self, rollouts: int = 10, memory: str = "seen") -> None:
        if not (isinstance(rollouts, int) and 1 <= rollouts <= MOST_ROLLOUTS):
            raise UsageError(f"rollouts must be a whole number from 1 to {MOST_ROLLOUTS:,}, not {rollouts!r}")
        memory_named(memory)
        self.rollouts = rollouts
        self.memory = memory

    def choose(self, view: View, rng: Random) -> int:
        return self._decide(view, rng).choice

    def _decide(self, view: View, rng: Random) -> Decision:
        estimates = view.estimates(rng, self.rollouts, self.memory)
        costs = [_cost(estimate, view) for estimate in estimates]
        least = min(costs)
        tied = [option for option, cost in enumerate(costs) if cost == least]
        choice = tied[rng.stream.draw(len(tied))] if len(tied) > 1 else tied[0]
        return Decision(choice, estimates, self.rollouts * len(estimates))


def _cost(estimate: Estimate, view: View) -> float:
    if estimate.rollouts == 0:
        return inf
    if view.game.seats > 1:
        return estimate.rank_sums[view.seat] / estimate.rollouts
    return (-estimate.score_sum if view.game.rules.higher_wins else estimate.score_sum) / estimate.rollouts
