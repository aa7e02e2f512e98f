"""What is kept of each experiment's games. Two digests of one kind add up, part by part."""

from __future__ import annotations

from dataclasses import dataclass
from operator import add
from typing import TYPE_CHECKING, Annotated, NamedTuple

from cardsim.measures import leads, options, skill_trace, wins
from cardsim.measures.conventions import Convention
from cardsim.measures.endings import Duration, Endings
from cardsim.measures.finished import finished, unknown_games
from cardsim.measures.histogram import Histogram
from cardsim.measures.intervals import Mean
from cardsim.measures.lead_changes import Swings
from cardsim.measures.notable import Highest, Typical
from cardsim.measures.one_side import Scored
from cardsim.measures.option_values import MOST_VARIANCE, Budget, DecisionSpread, Weighed, clarity
from cardsim.measures.scores import SeatResults
from cardsim.measures.sides import by_side, side_weights
from cardsim.measures.sums import Sums
from cardsim.measures.wins import SeatWins
from cardsim.players import parse_player
from cardsim.players.registry import is_native, kind_named
from cardsim.records.batch import Batch
from cardsim.studies.own_measures import OwnTotals

if TYPE_CHECKING:
    from cardsim.engine import Game

DRAWN_GAMES = 20  # the games whose lead histories and decision spreads are drawn


class Terms(NamedTuple):
    """What a digest must know beside the records."""

    convention: Convention
    sides: tuple[int, ...]  # of each seat, as the convention ranks them
    higher_wins: bool
    winning_score: int | None
    mc: Budget | None  # the skilled player's, if that is `mc`

    @classmethod
    def of(cls, game: Game, convention: Convention) -> Terms:
        name = convention.player
        player = parse_player(name) if kind_named(name) else None
        budget = player.rollouts_each if player and is_native(player) and player.rollouts_each(1) else None
        return cls(convention, convention.sides(game.sides), game.higher_wins, game.winning_score, budget)

    def scored(self, batch: Batch) -> Scored | None:
        is_by_score = self.convention.by_sides and not any(self.sides)
        return Scored.of(batch, self.winning_score, self.higher_wins) if is_by_score else None


@dataclass(frozen=True, kw_only=True)
class Play(Sums):
    own: OwnTotals | None = None  # the user's measures


@dataclass(frozen=True)
class Course(Sums):
    """How games go when every seat is skilled, whether there is one side or many."""

    endings: Endings
    duration: Duration
    decision_spread: DecisionSpread
    longest: Highest
    ordinary: Typical  # in length and score alone

    @classmethod
    def of(cls, batch: Batch, weighed: Weighed) -> Course:
        games = finished(batch).games
        return cls(
            Endings.of(batch),
            Duration.of(batch),
            DecisionSpread.of(weighed, DRAWN_GAMES).lacking(unknown_games(batch)),
            Highest.of(games.game, games.decisions),
            Typical.of(games.game, games.decisions, games.scores[:, 0]),
        )


@dataclass(frozen=True)
class RandomPlay(Play):
    """Every seat plays at random."""

    wins: SeatWins  # by side
    seat_wins: SeatWins
    rank: Mean
    options: options.OptionCounts
    lengths: Histogram
    branching: Mean
    results: SeatResults
    scored: Scored | None  # with one side

    @classmethod
    def of(cls, batch: Batch, terms: Terms) -> RandomPlay:
        sided, games = by_side(batch, terms.sides), finished(batch).games
        side_wins = SeatWins.of(sided)
        return cls(
            side_wins,
            side_wins if sided is batch else SeatWins.of(batch),
            wins.seat_rank(sided, terms.convention),
            options.OptionCounts.of(batch),
            Histogram.of(games.decisions),
            Mean.of(games.deal, games.options, games.decisions).lacking(unknown_games(batch)),
            SeatResults.of(batch, terms.convention),
            terms.scored(batch),
        )


@dataclass(frozen=True)
class LonePlay(Play):
    """One skilled player sits among random ones, or the only side is skilled and has no opponent."""

    wins: Mean
    rank: Mean
    convergence: Mean
    spread: Mean
    results: SeatResults
    course: Course | None  # these two, with one side
    scored: Scored | None

    @classmethod
    def of(cls, batch: Batch, terms: Terms) -> LonePlay:
        sided, unknown = by_side(batch, terms.sides), unknown_games(batch)
        weighed, weights = Weighed.of(sided, terms.mc), side_weights(sided, terms.sides)
        return cls(
            wins.player_wins(sided, terms.convention, weights),
            wins.player_rank(sided, weights),
            options.convergence(batch).lacking(unknown),
            weighed.spread().lacking(unknown.by_decision, 0, 1),
            SeatResults.of(batch, terms.convention),
            None if any(terms.sides) else Course.of(sided, weighed),
            terms.scored(batch),
        )


@dataclass(frozen=True)
class SkilledPlay(Play):
    """Every seat is skilled, and there are several sides."""

    spread: Mean
    drama: Mean
    security: Mean
    trend: leads.Trend
    histories: Annotated[tuple[leads.History, ...], add]  # in no set order
    swings: Swings
    narrowness: Mean
    option_variance: Mean
    course: Course
    dramatic: Highest
    typical: Typical

    @classmethod
    def of(cls, batch: Batch, terms: Terms) -> SkilledPlay:
        sided, unknown = by_side(batch, terms.sides), unknown_games(batch)
        lines, weighed = leads.Leads.of(sided), Weighed.of(sided, terms.mc)
        drama, security = leads.drama_and_security_by_game(lines, terms.convention)
        narrowness, variance = clarity(weighed)
        return cls(
            weighed.spread().lacking(unknown.by_decision, 0, 1),
            Mean.of(lines.deal, drama).lacking(unknown, 0, leads.deepest_drama(lines.seats)),
            Mean.of(lines.deal, security).lacking(unknown, 0, 1),
            leads.Trend.of(lines),
            lines.histories(DRAWN_GAMES),
            Swings.of(lines).lacking(unknown),
            narrowness.lacking(unknown.by_decision, 0, 1),
            variance.lacking(unknown.by_decision, 0, MOST_VARIANCE),
            Course.of(sided, weighed),
            Highest.of(lines.game, drama),
            Typical.of(lines.game, lines.lengths, drama, security),
        )


@dataclass(frozen=True)
class TracePlay(Play):
    """One level of the skill trace: one player searches twice as much as the others."""

    edge: Mean | None  # None with one side

    @classmethod
    def of(cls, batch: Batch, terms: Terms) -> TracePlay:
        sided = by_side(batch, terms.sides)
        return cls(skill_trace.edge(sided, side_weights(sided, terms.sides)) if any(terms.sides) else None)
