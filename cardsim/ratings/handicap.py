"""A handicap that adjusts itself over a series of games between two players, and their ratings under it."""

from __future__ import annotations

from collections import deque
from math import inf, isfinite
from typing import Literal

from cardsim.errors import UsageError
from cardsim.ratings import elo

LEAD_IN = 10  # games


class RunningHandicap:
    """Aims to have the stronger player win `ratio` games to one; `math.inf` means no handicap.

    The handicap, `points`, is measured in Elo points of the stronger player's edge to cancel, and
    never more than `most`. After each game it moves by `step` times the surprise. Ratings are frozen until
    it has moved less than `tolerance` over `window` games, and then move by `k`, phased in over ten games.

    >>> series = RunningHandicap(1300, 900)
    >>> round(series.points, 1), series.phase
    (279.6, 'frozen')
    """

    def __init__(
        self,
        stronger: float,
        weaker: float,
        *,
        ratio: float = 2,
        k: float = 20,
        step: float = 20,
        window: int = 15,
        tolerance: float = 40,
        most: float = inf,
    ) -> None:
        if not (isfinite(stronger) and isfinite(weaker) and stronger >= weaker):
            raise UsageError(f"give two ratings, the higher first, not {stronger!r} and {weaker!r}")
        for name, value, least in ("ratio", ratio, 1), ("k", k, 0), ("window", window, 1), ("most", most, 0):
            if not value >= least:
                raise UsageError(f"{name} must be at least {least}, not {value!r}")
        if not (0 < step < inf and tolerance > 0):
            raise UsageError(f"step and tolerance must be above 0, not {step!r} and {tolerance!r}")
        self.stronger = float(stronger)  #: The stronger player's rating now.
        self.weaker = float(weaker)  #: The weaker player's rating now.
        self._allowed_gap = elo.gap_for(ratio)
        self._target = 1 - 1 / (ratio + 1)
        self._k, self._step, self._tolerance, self._most = k, step, tolerance, most if ratio < inf else 0.0
        #: The handicap for the next game.
        self.points = self._bounded(stronger - weaker - self._allowed_gap)
        self._recent = deque([self.points], maxlen=int(window) + 1)
        self._rated: int | None = None if self._most else LEAD_IN  # games since the handicap settled

    @property
    def phase(self) -> Literal["frozen", "lead-in", "rated"]:
        """How the next game will count."""
        return "frozen" if self._rated is None else "lead-in" if self._rated < LEAD_IN else "rated"

    @property
    def predicted(self) -> tuple[float, float]:
        """The ratings that the two should play like under the handicap. Games are rated against these."""
        mean, gap = (self.stronger + self.weaker) / 2, self.stronger - self.weaker
        left = gap - self._bounded(gap - self._allowed_gap)
        return mean + left / 2, mean - left / 2

    def record(self, score: float) -> None:
        """Take in a game. `score` is the stronger player's: 1 for a win, 0.5 for a draw, 0 for a loss."""
        if not 0 <= score <= 1:
            raise UsageError(f"a score is from 0 to 1, not {score!r}")
        self.points = self._bounded(self.points + self._step * (score - self._target))
        if self._rated is None:
            self._recent.append(self.points)
            moved = round(abs(self.points - self._recent[0]), 6)  # a tie must not hang on rounding
            if len(self._recent) == self._recent.maxlen and moved < self._tolerance:
                self._rated = 0
            return
        self._rated += 1
        change = elo.change(*self.predicted, score, self._k) * min(self._rated / LEAD_IN, 1)
        self.stronger += change
        self.weaker -= change

    def __repr__(self) -> str:
        return (
            f"<RunningHandicap of {self.points:.0f}, {self.stronger:.0f} to {self.weaker:.0f}, {self.phase}>"
        )

    def _bounded(self, points: float) -> float:
        return min(max(0.0, points), self._most)
