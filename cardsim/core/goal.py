"""What a search plays for. Its methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from typing import NamedTuple


class Goal(NamedTuple):
    """A search seeks the lowest mean cost: its raw rank, or else its score."""

    by_score: bool
    higher_wins: bool
    worst: int  # the cost of the worst result that the rules allow

    @property
    def sign(self) -> int:
        """Turns a score into a cost."""
        return -1 if self.higher_wins else 1

    def cost(self, rank: int, score: int) -> int:
        """Of one result, or of the sums over some rollouts."""
        return score * self.sign if self.by_score else rank

    def failure_cost(self, low: int, high: int) -> int:
        """Of a rollout that does not finish, where those that did cost from `low` to `high`.

        The rules may allow a score so bad that one unlucky rollout would outweigh all the others. It is
        enough to be worse than any seen, by as much as the largest is from 0.
        """
        if not self.by_score or low > high:
            return self.worst
        return min(self.worst, high + max(high, -low) + 1)

    def mean_cost(self, score_sum: int, rollouts: int) -> int:
        """Of some scores, rounded toward 0."""
        total = score_sum * self.sign
        return total // rollouts if total > 0 else -(-total // rollouts)
