"""How games end and how long they take: completion, drawishness, time-outs and duration."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardsim.language.limits import Cause
from cardsim.measures.finished import finished, game_rows
from cardsim.measures.histogram import Histogram
from cardsim.measures.intervals import Mean, Value, share_interval
from cardsim.records.batch import Batch

Teams = Sequence[Sequence[int]]

_LIMITS = [cause for cause in Cause if cause.is_limit]


@dataclass(frozen=True)
class Endings:
    """Games that met a fault are not among these."""

    won: int  # by one player or one team
    drawn: int  # first place was shared by opposing sides
    timed_out: int  # at any limit

    @classmethod
    def of(cls, batch: Batch, teams: Teams | None = None) -> Endings:
        """Without `teams`, each seat plays for itself."""
        first = finished(batch).games.ranks.T == 1
        sides = first if teams is None else np.array([first[list(team)].any(axis=0) for team in teams])
        drawn = int(np.count_nonzero(sides.sum(axis=0) > 1))
        return cls(first.shape[1] - drawn, drawn, int(np.isin(batch.games.cause, _LIMITS).sum()))

    def __add__(self, other: Endings) -> Endings:
        return Endings(self.won + other.won, self.drawn + other.drawn, self.timed_out + other.timed_out)

    def share(self, count: int) -> Value:
        games = self.won + self.drawn + self.timed_out
        if not games:
            return Value(reason="every game failed")
        return Value.of(count / games, share_interval(count, count, games))


@dataclass(frozen=True)
class Duration:
    """Of finished games that kept their decisions."""

    decisions: Histogram
    unforced: Histogram  # those with two options or more
    forced_share: Mean

    @classmethod
    def of(cls, batch: Batch) -> Duration:
        batch = finished(batch)
        games = batch.games
        forced = np.bincount(game_rows(batch)[batch.decisions.options == 1], minlength=len(games.game))
        return cls(
            Histogram.of(games.decisions),
            Histogram.of(games.decisions - forced),
            Mean.of(games.deal, forced, games.decisions),
        )

    def __add__(self, other: Duration) -> Duration:
        return Duration(
            self.decisions + other.decisions,
            self.unforced + other.unforced,
            self.forced_share + other.forced_share,
        )
