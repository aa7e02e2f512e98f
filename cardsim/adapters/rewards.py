"""What the end of a game is worth to each seat. More is always better."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.engine import Game
from cardsim.interpreter.control import ranks_of
from cardsim.language.errors import UsageError

REWARDS = ("score", "rank", "win")


def check_reward(game: Game, reward: str) -> None:
    if reward not in REWARDS:
        raise UsageError(f"there is no reward {reward!r}; the rewards are {', '.join(REWARDS)}")
    if reward != "score" and game.seats == 1:
        raise UsageError(f"{game.name} has one seat, which always comes first; use the reward 'score'")


def rewards(game: Game, scores: Sequence[int], reward: str) -> list[float]:
    if reward == "score":
        return [float(score if game.higher_wins else -score) for score in scores]
    ranks = ranks_of(tuple(scores), higher_wins=game.higher_wins)
    if reward == "rank":
        return [(game.seats - rank) / (game.seats - 1) for rank in ranks]
    return [(rank == 1) / ranks.count(1) for rank in ranks]
