"""What the end of a game is worth to each seat. More is always better."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.analysis import analyse
from cardsim.engine import Game
from cardsim.engine.worth import places
from cardsim.errors import UsageError

REWARDS = ("score", "rank", "win")


def default_reward(game: Game) -> str:
    """The payoff, if the rules declare one."""
    return game.payoff if game.rules.payoff else "score"


def check_reward(game: Game, reward: str) -> None:
    if reward not in REWARDS:
        raise UsageError(f"there is no reward {reward!r}; the rewards are {', '.join(REWARDS)}")
    if reward == "rank" and not any(game.sides):
        raise UsageError(f"{game.name} has one side, which always comes first; use the reward 'score'")
    if reward == "win" and not any(game.sides) and game.winning_score is None:
        raise UsageError(
            f"{game.name} has one side, and its rules do not say what a win is; use the reward 'score', "
            "or add (win N) to its scoring"
        )


def rewards(game: Game, scores: Sequence[int], ranks: Sequence[int], reward: str) -> list[float]:
    points = [_signed(game, score) for score in scores]
    if reward == "score":
        return [float(one) for one in points]
    if game.winning_score is not None:
        return [float(one >= _signed(game, game.winning_score)) for one in points]
    by_side = places(game, ranks)
    if reward == "rank":
        return [(len(by_side) - by_side[side]) / (len(by_side) - 1) for side in game.sides]
    return [(by_side[side] == 1) / by_side.count(1) for side in game.sides]


def reward_range(game: Game, reward: str) -> tuple[float, float]:
    """The lowest and highest reward, as far as the text of the rules proves them."""
    if reward != "score":
        return 0.0, 1.0
    lowest, highest = sorted(float(_signed(game, end)) for end in analyse(game.rules).scoring.span)
    return lowest, highest


def _signed(game: Game, score: int) -> int:
    return score if game.higher_wins else -score
