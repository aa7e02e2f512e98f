"""Refusing to search a game that never ends, where every rollout of every move would run to the limit."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardsim.errors import Cause, Position, RulesError
from cardsim.players.builtin.random import RandomPlayer
from cardsim.players.registry import is_native
from cardsim.runs.plan import Plan
from cardsim.runs.play import play_batch

TRIAL_GAMES = 100  # if none of so many random games finishes, nothing else is played
AFFORDABLE_GAMES = 3  # each takes seconds
AFFORDABLE_DECISIONS = 500  # the cost of such a game grows with the square of its limit


def refuse_endless(plans: Sequence[Plan]) -> None:
    """A player written in Python may know how to end the game, so a plan that seats one is let through."""
    for plan in {id(plan.game): plan for plan in plans if _searches_far(plan)}.values():
        if position := _where_endless(plan):
            rules = plan.game.rules
            message = (
                f"none of {TRIAL_GAMES} random games finished: they reach "
                f"{rules.limits.passed('decisions')}. "
                "Rollouts would not finish either, so nothing was played. Check that this stage can end, "
                f"or play all the same with --limit decisions={AFFORDABLE_DECISIONS}"
            )
            raise RulesError([rules.bundle.diagnostic("error", position, message)])


def _searches_far(plan: Plan) -> bool:
    built_in = list(filter(is_native, plan.players))
    is_long = plan.game.rules.limits.decisions > AFFORDABLE_DECISIONS and plan.games > AFFORDABLE_GAMES
    return is_long and len(built_in) == len(plan.players) and any(player.budgets for player in built_in)


def _where_endless(plan: Plan) -> Position | None:
    position, seating = None, np.zeros((1, plan.game.seats), np.int16)
    for number in np.arange(TRIAL_GAMES, dtype=np.int64)[:, None]:
        games = play_batch(plan.game, [RandomPlayer()], plan.seed, number, number, seating, False).games
        if games.cause[0] == Cause.NONE:
            return None
        if games.cause[0] == Cause.DECISIONS:
            position = Position.unpacked(int(games.line[0]), int(games.column[0]))
    return position
