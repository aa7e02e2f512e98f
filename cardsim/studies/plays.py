"""What is kept of each experiment's games. Two digests of one kind add up, part by part."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any, Self

from cardsim.measures import leads, options, skill_trace, wins
from cardsim.measures.conventions import Convention
from cardsim.measures.endings import Duration, Endings, Teams
from cardsim.measures.finished import finished
from cardsim.measures.histogram import Histogram
from cardsim.measures.intervals import Mean
from cardsim.measures.notable import Highest, Typical
from cardsim.measures.scores import SeatResults
from cardsim.measures.stakes import DecisionSpread, Weighed, clarity
from cardsim.measures.swings import Swings
from cardsim.records.batch import Batch
from cardsim.studies.own_measures import OwnTotals

DRAWN_GAMES = 20  # the games whose lead histories and decision spreads are drawn


@dataclass(frozen=True)
class _Parts:
    def __add__(self, other: Self) -> Self:
        pairs = {part.name: (getattr(self, part.name), getattr(other, part.name)) for part in fields(self)}
        sums: dict[str, Any] = {name: None if a is None else a + b for name, (a, b) in pairs.items()}
        return type(self)(**sums)


@dataclass(frozen=True, kw_only=True)
class Play(_Parts):
    own: OwnTotals | None = None  # the user's measures


@dataclass(frozen=True)
class Course(_Parts):
    """How games go when every seat is skilled, whether there is one seat or many."""

    endings: Endings
    duration: Duration
    decision_spread: DecisionSpread
    longest: Highest
    ordinary: Typical  # in length and score alone

    @classmethod
    def of(cls, batch: Batch, weighed: Weighed, teams: Teams | None) -> Course:
        scored = finished(batch)
        games = scored.games
        return cls(
            Endings.of(batch, teams),
            Duration.of(scored),
            DecisionSpread.of(weighed, DRAWN_GAMES),
            Highest.of(games.game, games.decisions),
            Typical.of(games.game, games.decisions, games.scores[:, 0]),
        )


@dataclass(frozen=True)
class RandomPlay(Play):
    """Every seat plays at random."""

    wins: wins.SeatWins
    rank: Mean
    options: options.OptionCounts
    lengths: Histogram
    branching: Mean
    results: SeatResults

    @classmethod
    def of(cls, batch: Batch, convention: Convention) -> RandomPlay:
        batch = finished(batch)
        games, lengths = batch.games, Histogram.of(batch.games.decisions)
        return cls(
            wins.SeatWins.of(batch),
            wins.seat_rank(batch, convention),
            options.OptionCounts.of(batch),
            lengths,
            Mean.of(games.deal, games.options, games.decisions),
            SeatResults.of(batch, convention),
        )


@dataclass(frozen=True)
class LonePlay(Play):
    """One skilled player sits among random ones."""

    wins: Mean
    rank: Mean
    score: Mean
    convergence: Mean
    spread: Mean
    results: SeatResults
    course: Course | None  # if it plays alone

    @classmethod
    def of(cls, batch: Batch, convention: Convention) -> LonePlay:
        scored = finished(batch)
        weighed = Weighed.of(scored)
        return cls(
            wins.player_wins(scored, convention),
            wins.player_rank(scored),
            wins.player_score(scored),
            options.convergence(scored),
            weighed.spread(),
            SeatResults.of(scored, convention),
            Course.of(batch, weighed, None) if weighed.seats == 1 else None,
        )


@dataclass(frozen=True)
class SkilledPlay(Play):
    """Every seat is skilled."""

    spread: Mean
    drama: Mean
    security: Mean
    trend: leads.Trend
    histories: tuple[leads.History, ...]  # in no set order
    swings: Swings
    narrowness: Mean
    option_variance: Mean
    course: Course
    dramatic: Highest
    typical: Typical

    @classmethod
    def of(cls, batch: Batch, convention: Convention, teams: Teams | None = None) -> SkilledPlay:
        scored = finished(batch)
        lines, weighed = leads.Leads.of(scored), Weighed.of(scored)
        drama, security = leads.drama_and_security_by_game(lines, convention)
        return cls(
            weighed.spread(),
            Mean.of(lines.deal, drama),
            Mean.of(lines.deal, security),
            leads.Trend.of(lines),
            lines.histories(DRAWN_GAMES),
            Swings.of(lines),
            *clarity(weighed),
            Course.of(batch, weighed, teams),
            Highest.of(lines.game, drama),
            Typical.of(lines.game, lines.lengths, drama, security),
        )


@dataclass(frozen=True)
class TracePlay(Play):
    """One level of the skill trace: one player searches twice as much as the others."""

    edge: Mean

    @classmethod
    def of(cls, batch: Batch) -> TracePlay:
        return cls(skill_trace.edge(batch))
