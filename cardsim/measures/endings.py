"""How games end and how long they take: completion, drawishness, time-outs and duration."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cardsim.language.limits import Cause
from cardsim.measures.finished import finished, game_rows, unknown_games
from cardsim.measures.histogram import Histogram
from cardsim.measures.intervals import Mean, Value, share_interval
from cardsim.measures.sums import Sums
from cardsim.measures.wins import NONE_FINISHED
from cardsim.records.batch import Batch

_LIMITS = [cause for cause in Cause if cause.is_limit]


@dataclass(frozen=True)
class Endings(Sums):
    won: int  # by one side
    drawn: int  # first place was shared by opposing sides
    timed_out: int  # at any limit
    failed: int = 0  # these could have ended in any of those ways

    @classmethod
    def of(cls, batch: Batch) -> Endings:
        first = finished(batch).games.ranks.T == 1
        drawn = int(np.count_nonzero(first.sum(axis=0) > 1))
        timed_out = int(np.isin(batch.games.cause, _LIMITS).sum())
        return cls(
            first.shape[1] - drawn, drawn, timed_out, len(batch.games.game) - first.shape[1] - timed_out
        )

    def share(self, count: int, doubtful: int = 0) -> Value:
        """`doubtful` of the other games might belong with these."""
        games = self.won + self.drawn + self.timed_out
        if not games:
            return Value(reason=NONE_FINISHED)
        bounds = share_interval(count, count, games - doubtful, unknown=self.failed + doubtful)
        return Value.of(count / games, bounds)

    def drawishness(self) -> Value:
        return self.share(self.drawn, self.timed_out)


@dataclass(frozen=True)
class Duration(Sums):
    """Of finished games that kept their decisions."""

    decisions: Histogram
    unforced: Histogram  # those with two options or more
    forced_share: Mean

    @classmethod
    def of(cls, batch: Batch) -> Duration:
        batch, unknown = finished(batch), unknown_games(batch)
        games = batch.games
        forced = np.bincount(game_rows(batch)[batch.decisions.options == 1], minlength=len(games.game))
        return cls(
            Histogram.of(games.decisions),
            Histogram.of(games.decisions - forced),
            Mean.of(games.deal, forced, games.decisions).lacking(unknown.by_decision, 0, 1),
        )
