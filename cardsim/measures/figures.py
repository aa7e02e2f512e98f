"""What a report draws of the experiments' games, beside the sums of its measures."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.definitions.decision_spread import gaps_by_decision
from cardsim.measures.definitions.drama import drama_and_security
from cardsim.measures.definitions.fairness import side_wins
from cardsim.measures.experiments import LONE, RANDOM, SEARCH, SKILLED, TRAINED, TREE
from cardsim.measures.games import Games, Terms
from cardsim.measures.intervals import Floats
from cardsim.measures.leads import History, Trend
from cardsim.measures.measure import Need
from cardsim.measures.notable import FirstGames, Highest, Typical
from cardsim.measures.options import OptionCounts
from cardsim.measures.side_results import side_results
from cardsim.measures.sums import KEY, Sums
from cardsim.measures.wins import SeatWins
from cardsim.records.batch import decision_numbers

DRAWN_GAMES = 20  # the games whose lead histories and decision spreads are drawn


def figure_needs(terms: Terms) -> list[Need]:
    needs: list[Need] = [(RANDOM, RandomFigures.of), (SKILLED, SkilledFigures.of)]
    needs += [(experiment, side_results) for experiment in (RANDOM, SKILLED, TREE, *TRAINED, *SEARCH)]
    needs += [(experiment, FirstGames.of) for experiment in (RANDOM, LONE, SKILLED, TREE, *TRAINED, *SEARCH)]
    return [*needs, (SKILLED, LeadFigures.of)] if terms.side_count > 1 else needs


@dataclass(frozen=True)
class RandomFigures(Sums):
    side_wins: SeatWins
    seat_wins: SeatWins
    options: OptionCounts

    @staticmethod
    def of(games: Games) -> RandomFigures:
        by_side = games.shared(side_wins)
        by_seat = by_side if games.by_side is games.batch else SeatWins.of(games.batch)
        return RandomFigures(by_side, by_seat, OptionCounts.of(games.batch))


@dataclass(frozen=True)
class GapCurve(Sums):
    """The gap between the best and the worst option's estimated score, over the course of a game."""

    numbers: Annotated[NDArray[np.intp], KEY]  # of decisions within a game
    games: NDArray[np.intp]  # that reach each
    totals: Floats  # of their gaps there
    lines: dict[int, NDArray[np.int64]]  # the gaps of the first games, by game

    @classmethod
    def of(cls, games: Games) -> GapCurve:
        values, gaps = games.option_values, games.shared(gaps_by_decision)
        lengths = values.by_game()
        starts = np.cumsum(lengths) - lengths
        numbers = decision_numbers(lengths)
        return cls(
            np.arange(lengths.max(initial=0)),
            np.bincount(numbers),
            np.bincount(numbers, gaps).astype(np.float64),
            {
                int(values.game[row]): gaps[starts[row] : starts[row] + lengths[row]].copy()
                for row in np.flatnonzero(values.game < DRAWN_GAMES)
            },
        )

    @property
    def means(self) -> Floats:
        return self.totals / self.games


@dataclass(frozen=True)
class SkilledFigures(Sums):
    """Whether there is one side or many."""

    gaps: GapCurve
    longest: Highest
    typical: Typical  # in length and score alone

    @staticmethod
    def of(games: Games) -> SkilledFigures:
        rows = games.finished
        return SkilledFigures(
            GapCurve.of(games),
            Highest.of(rows.game, rows.decisions),
            Typical.of(rows.game, rows.decisions, rows.scores[:, 0]),
        )


@dataclass(frozen=True)
class LeadFigures(Sums):
    """With several sides."""

    trend: Trend
    histories: dict[int, History]  # of the first games, by game
    dramatic: Highest
    typical: Typical

    @staticmethod
    def of(games: Games) -> LeadFigures:
        leads, (drama, security) = games.leads, games.shared(drama_and_security)
        return LeadFigures(
            Trend.of(leads),
            {history.game: history for history in leads.histories(DRAWN_GAMES)},
            Highest.of(leads.game, drama),
            Typical.of(leads.game, leads.lengths, drama, security),
        )
