"""What OpenSpiel must be told of a whole game: its length, and the range and the sum of its rewards."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cardsim.adapters.rewards import Rewards
from cardsim.adapters.spiel.score_range import score_range
from cardsim.adapters.spiel.tree import TERMINAL, Tree
from cardsim.engine import Game, load
from cardsim.language.limits import INT_MAX
from cardsim.players.builtin.random import RandomPlayer
from cardsim.runs.play import play_batch

MOST_SURVEYED = 50_000  # nodes in a tree that is walked
_SURELY_TOO_WIDE = 4 * MOST_SURVEYED  # the product of the counts of actions along one path
TRIAL_GAMES, _TRIAL_DECISIONS = 20_000, 2_000_000
_FIRST_TRIALS = 100
_MOST_MOVES = INT_MAX // 4  # OpenSpiel adds up the bounds on decisions and on draws, in 32 bits


class Survey(NamedTuple):
    """Of the games that finish. It is exact if the tree was walked."""

    lowest: float
    highest: float
    decisions: int
    draws: int
    total: float | None  # the sum of the seats' rewards, if that is always the same
    meets_limit: bool  # as far as is known


def walked(tree: Tree, rewards: Rewards) -> Survey | None:
    """None if the tree is too large. Otherwise its nodes are kept, as solvers walk it again and again."""
    paid: list[list[float]] = []
    most_decisions, most_draws, meets_limit = 0, 0, False
    waiting, count = [(tree.root, 0, 0, 1)], 1
    while True:
        node, decisions, draws, siblings = waiting.pop()
        siblings, count = siblings * len(node.actions), count + len(node.actions)
        if siblings > _SURELY_TOO_WIDE or count > MOST_SURVEYED:
            tree.root.children = None
            return None
        if node.player == TERMINAL:
            most_decisions, most_draws = max(most_decisions, decisions), max(most_draws, draws)
            meets_limit |= node.prompt.snapshot.scores is None
            paid += filter(None, [rewards.of(node.prompt.snapshot)])
        else:
            node.children, further = (
                node.children or {},
                (decisions + (not node.draw), draws + bool(node.draw), siblings),
            )
            waiting += [(node.after(action), *further) for action in node.actions]
        if not waiting:
            lowest, highest = min(map(min, paid), default=0.0), max(map(max, paid), default=0.0)
            return Survey(lowest, highest, most_decisions, most_draws, _one_total(paid), meets_limit)


def tried(game: Game, rewards: Rewards, longest_option: int) -> Survey:
    """The range is proved from the rules. The sum is that of many random games, so it has to be checked."""
    decisions = min(game.rules.limits.decisions * longest_option, _MOST_MOVES)
    total, is_constant = None, any(game.sides) and rewards.name != "rank"  # where any tie changes the sum
    games, compiled = _FIRST_TRIALS, load(game, engine="native")
    for _ in range(2 * is_constant):
        numbers, seating = np.arange(games, dtype=np.int64), np.zeros((games, game.seats), np.int16)
        played = play_batch(compiled, [RandomPlayer()], 0, numbers, numbers, seating, False).games
        results = np.unique(np.hstack([played.scores, played.ranks]), axis=0).tolist()
        paid = [[rewards.earned(n, one, one[game.seats :]) for n in range(game.seats)] for one in results]
        total = None if played.cause.any() or len(results) < 2 else _one_total(paid)
        if total is None:
            break
        games = min(TRIAL_GAMES, max(games, _TRIAL_DECISIONS * games // max(1, int(played.decisions.sum()))))
    return Survey(*rewards.between(score_range(game.rules)), decisions, _MOST_MOVES, total, False)


def _one_total(paid: list[list[float]]) -> float | None:
    totals = {round(sum(earned), 9) for earned in paid}
    return totals.pop() if len(totals) == 1 else None
