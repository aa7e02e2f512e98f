"""The scores and wins by which a game with one side is measured."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.counts import Numbers
from cardsim.measures.estimate import Estimate, Undefined
from cardsim.measures.experiments import RANDOM, SKILLED
from cardsim.measures.games import Games
from cardsim.measures.intervals import NONE_FINISHED, Mean
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.wins import are_won, win_interval


def seat_cells(games: Games) -> NDArray[np.int64]:
    """In a table of finished games by seats, where the convention would seat the lone skilled player."""
    rows = games.finished
    count, seats = rows.ranks.shape
    cells = np.arange(0, count * seats, seats)
    if games.terms.convention.every_seat:
        cells += rows.game - rows.game // seats * seats  # NumPy's % is slower
    return cells


def seat_scores(games: Games) -> Numbers:
    """Of the lone skilled player's seat, whoever sat there."""
    return Numbers.of(games, games.finished.scores.take(games.shared(seat_cells)))


SCORE = Measure(
    "score",
    "Score",
    "The average score when every seat thinks.",
    by_score=Formula(Numbers.mean, [(SKILLED, seat_scores)]),
    form="amount",
)

SCORE_SD = Measure(
    "score_sd",
    "Score: variation",
    "The standard deviation of the score when every seat thinks.",
    by_score=Formula(Numbers.deviation, [(SKILLED, seat_scores)]),
    form="amount",
)

RANDOM_SCORE = Measure(
    "random_score",
    "Score in random play",
    "The average score when every seat plays at random.",
    by_score=Formula(Numbers.mean, [(RANDOM, seat_scores)]),
    form="amount",
)


def games_won(games: Games) -> Mean:
    terms = games.terms
    assert terms.winning_score is not None
    return games.mean(are_won(games.finished.scores[:, 0], terms.winning_score, terms.higher_wins), 0, 1)


def win_rate(won: Mean) -> Estimate:
    if not won.count:
        raise Undefined(NONE_FINISHED)
    return replace(Estimate.of(won), interval=lambda: win_interval(won), counts_games=True)


WIN_RATE = Measure(
    "win_rate",
    "Games won",
    "Games that are won when every seat thinks.",
    by_score=Formula(win_rate, [(SKILLED, games_won)], counts_wins=True),
    form="share",
)

RANDOM_WIN_RATE = Measure(
    "random_win_rate",
    "Games won in random play",
    "Games that random players win.",
    by_score=Formula(win_rate, [(RANDOM, games_won)], counts_wins=True),
    form="share",
)
