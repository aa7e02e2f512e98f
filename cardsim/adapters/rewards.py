"""What the end of a game is worth to each seat. More is always better."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.engine import Game
from cardsim.engine.snapshot import Snapshot
from cardsim.errors import UsageError

REWARDS = ("score", "rank", "win")
_SCORE, _RANK, _WIN = range(len(REWARDS))


class Rewards:
    """`earned` and what it calls are in typed Python (see `jit/typed.py`)."""

    _kind: int
    _sign: int
    _sides: list[int]  # by seat
    _count: int  # of the sides
    _winning: int  # with one side, the least signed score that is a win

    def __init__(self, game: Game, name: str | None = None) -> None:
        """Without a name, it is the payoff that the rules declare, or else the score."""
        self.name = name = (game.payoff if game.rules.payoff else "score") if name is None else name
        _check(game, name)
        self._kind, self._sign = REWARDS.index(name), 1 if game.higher_wins else -1
        self._sides, self._count = list(game.sides), max(game.sides) + 1
        self._winning = self._sign * (game.winning_score or 0)

    def of(self, end: Snapshot) -> list[float]:
        scores, ranks = end.scores or (), (end.ranks or () if self._kind != _SCORE else ())
        return [self.earned(seat, scores, ranks) for seat in range(len(scores))]

    def between(self, scores: Sequence[int]) -> tuple[float, float]:
        """The lowest and the highest, if the scores lie between these two."""
        lowest, highest = sorted(float(self._sign * score) for score in scores)
        return (lowest, highest) if self._kind == _SCORE else (0.0, 1.0)

    def earned(self, seat: int, scores: Sequence[int], ranks: Sequence[int]) -> float:
        if self._kind == _SCORE:
            return float(self._sign * scores[seat])
        if self._count == 1:
            return float(self._sign * scores[seat] >= self._winning)
        own, better, level = self._best_rank(self._sides[seat], ranks), 0, 0
        for side in range(self._count):
            rank = self._best_rank(side, ranks)
            better, level = better + (rank < own), level + (rank == own)
        if self._kind == _RANK:
            return (self._count - 1 - better) / (self._count - 1)
        return 0.0 if better else 1 / level

    def _best_rank(self, side: int, ranks: Sequence[int]) -> int:
        best = len(self._sides)
        for seat in range(len(self._sides)):
            if self._sides[seat] == side:
                best = min(best, ranks[seat])
        return best


def _check(game: Game, reward: str) -> None:
    if reward not in REWARDS:
        raise UsageError(f"there is no reward {reward!r}; the rewards are {', '.join(REWARDS)}")
    if reward == "rank" and not any(game.sides):
        raise UsageError(f"{game.name} has one side, which always comes first; use the reward 'score'")
    if reward == "win" and not any(game.sides) and game.winning_score is None:
        raise UsageError(
            f"{game.name} has one side, and its rules do not say what a win is; use the reward 'score', "
            "or add (win N) to its scoring"
        )
