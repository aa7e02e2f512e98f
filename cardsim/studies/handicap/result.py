"""What a handicap study found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from cardsim.errors import UsageError
from cardsim.measures.finished import finished
from cardsim.measures.intervals import share_interval
from cardsim.measures.sides import by_side
from cardsim.ratings import elo
from cardsim.records.batch import Batch
from cardsim.runs.outcome import Outcome
from cardsim.studies.handicap.match import Terms

if TYPE_CHECKING:
    import pandas as pd

Shares = Counter[Fraction]  # how many games gave the stronger side each share of a win
Verdict = Literal["confirmed", "unconfirmed", "out_of_reach", "unplayable"]


def shares_in(batch: Batch, seats: list[int], sides: Sequence[int]) -> Shares:
    games = by_side(finished(batch), sides).games
    first = games.ranks == 1
    own = first & np.isin(games.seating, seats)
    pairs, counts = np.unique(
        np.column_stack([own.sum(axis=1), first.sum(axis=1)]), axis=0, return_counts=True
    )
    shares: Shares = Counter()
    for (won, winners), count in zip(pairs.tolist(), counts.tolist(), strict=True):
        shares[Fraction(won, winners)] += count
    return shares


@dataclass(frozen=True)
class Trial:
    """The stronger side's share of the wins at one value, and its 95% interval. None if no game finished."""

    value: int
    finished: int
    win_share: float | None
    low: float | None
    high: float | None
    unfinished: int  # games that met a limit or a fault; the interval covers any results of theirs

    @classmethod
    def of(cls, value: int, shares: Shares, played: int) -> Trial:
        if not (games := shares.total()):
            return cls(value, 0, None, None, None, played)
        total, squares = (float(sum(n * share**power for share, n in shares.items())) for power in (1, 2))
        return cls(
            value,
            games,
            total / games,
            *share_interval(total, squares, games, unknown=played - games),
            played - games,
        )

    @property
    def is_blurred(self) -> bool:
        """Whether most of its interval is owed to the games that did not finish."""
        if self.low is None or self.high is None:
            return True
        return 2 * self.unfinished / (self.finished + self.unfinished) > self.high - self.low

    def could_be(self, share: float) -> bool:
        return self.low is None or self.high is None or self.low <= share <= self.high


@dataclass(frozen=True, repr=False)
class Handicap:
    """The value found, how it did on fresh deals, and the trials that led to it."""

    terms: Terms
    trials: tuple[Trial, ...]  # by value
    confirmation: Trial | None
    outcomes: tuple[Outcome[Any], ...]  # in the order played

    @property
    def value(self) -> int | None:
        """The value that comes nearest to the target, whatever the verdict."""
        return self.confirmation.value if self.confirmation else None

    @property
    def verdict(self) -> Verdict:
        fresh, target = self.confirmation, self.terms.target
        if fresh is None:
            return "unplayable"
        if fresh.could_be(target):
            return "unplayable" if fresh.is_blurred else "confirmed"
        # Fresh deals may fall on the other side of the target from all the trials.
        shares = [trial.win_share for trial in (*self.trials, fresh) if trial.win_share is not None]
        if min(shares) <= target <= max(shares):
            return "unconfirmed"
        is_open = any(trial.unfinished and trial.could_be(target) for trial in self.trials)
        return "unplayable" if is_open else "out_of_reach"

    @property
    def summary(self) -> str:
        """The verdict in words."""
        terms, fresh = self.terms, self.confirmation
        if fresh is None or fresh.win_share is None:
            return f"Too few games finished to find a value of {terms.setting}."
        goal, found = f"{terms.ratio:g}:1", f"{terms.setting}={fresh.value}"
        opening = {
            "confirmed": f"{found} gives {goal}, to within chance.",
            "unconfirmed": f"{found} comes nearest to {goal}, but fresh deals do not confirm it: "
            "the setting's steps are too coarse, or the search needs more games.",
            "out_of_reach": f"{terms.setting}={terms.span} cannot reach {goal}. "
            f"The nearest of the values tried is {fresh.value}.",
            "unplayable": f"Too few games finished to tell whether any value gives {goal}. "
            f"In those that did, {found} comes nearest.",
        }[self.verdict]
        ratio, low, high = (odds(terms.ratio_at(share)) for share in (fresh.win_share, fresh.low, fresh.high))
        return (
            f"{opening} On {fresh.finished:,} fresh deals the stronger player took {fresh.win_share:.1%} "
            f"of the wins, which is {ratio}{' against each other side' * (terms.sides > 2)} "
            f"(95% interval {low} to {high})."
        )

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The trials of the search, and then the confirmation."""
        stages = [("search", trial) for trial in self.trials] + [("fresh", self.confirmation)]
        return [{"stage": stage, **self._row(trial)} for stage, trial in stages if trial]

    @property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.rows)

    def value_for(self, points: float) -> int:
        """The value that cancels so many Elo points, counted from the end that suits the stronger player."""
        values, cancelled = self._curve()
        between = np.interp(points, cancelled, values) if points > 0 else values[0]
        return min(self.terms.values, key=lambda value: abs(value - between))

    @property
    def most_points(self) -> float:
        """The Elo points that the whole range cancels."""
        return float(self._curve()[1][-1])

    def to_json(self) -> dict[str, Any]:
        plan, terms = self.outcomes[0].plan, self.terms
        return {
            "game": plan.game.name,
            "seats": plan.game.seats,
            "seed": plan.seed,
            "games": plan.games,
            "players": terms.players,
            "stronger_seats": "all" if terms.rotate else terms.seats,
            "setting": terms.setting,
            "range": terms.span,
            "target": {"ratio": terms.ratio, "win_share": terms.target},
            "verdict": self.verdict,
            "value": self.value,
            "confirmation": self._row(self.confirmation) if self.confirmation else None,
            "trials": [self._row(trial) for trial in self.trials],
        }

    def __repr__(self) -> str:
        return f"<Handicap: {self.summary}>"

    def _row(self, trial: Trial) -> dict[str, Any]:
        return {**vars(trial), "ratio": self.terms.ratio_at(trial.win_share)}

    def _curve(self) -> tuple[list[int], Any]:
        from scipy.optimize import isotonic_regression

        # Half a win and half a loss more keep a clean sweep finite.
        shares = {
            trial.value: (trial.win_share * trial.finished + 0.5) / (trial.finished + 1)
            for trial in self.trials
            if trial.win_share is not None
        }
        if not shares:
            raise UsageError("no game finished, so nothing is known of what a value is worth")
        values = sorted(shares, reverse=shares[min(shares)] < shares[max(shares)])
        falling = isotonic_regression([shares[value] for value in values], increasing=False).x
        gaps = np.array([elo.gap_for(share / (1 - share)) for share in falling])
        return values, gaps[0] - gaps


def odds(ratio: float | None) -> str:
    return "∞:1" if ratio is None else f"{ratio:.2f}:1"
