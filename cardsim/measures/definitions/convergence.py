"""Whether the choices narrow as a game goes on."""

from __future__ import annotations

import numpy as np

from cardsim.measures.experiments import LONE
from cardsim.measures.finished import finished, kept_decisions
from cardsim.measures.games import Games
from cardsim.measures.intervals import Mean
from cardsim.measures.measure import Measure, average
from cardsim.records.batch import decision_numbers


def convergence(games: Games) -> Mean:
    """(1 - slope)/2 of each game's least-squares line through its option counts."""
    batch = finished(games.batch)
    lengths = kept_decisions(batch)
    rows, options = np.repeat(np.arange(len(lengths)), lengths), batch.decisions.options
    sum_y = np.bincount(rows, options, len(lengths))
    sum_xy = np.bincount(rows, decision_numbers(lengths) * options, len(lengths))
    sloped = lengths > 1
    t = lengths[sloped].astype(np.float64)
    slopes = (12 * sum_xy[sloped] - 6 * (t - 1) * sum_y[sloped]) / (t * (t * t - 1))
    return games.mean((1 - slopes) / 2, deals=batch.games.deal[sloped])


CONVERGENCE = Measure(
    "convergence",
    "Convergence",
    "Whether the number of options shrinks or grows as the game goes on.",
    average(LONE, convergence, "no game had two decisions"),
    question="Do the choices narrow?",
    guide="0.5 is steady. Above it the options dwindle toward the end, and below it they open up. "
    "Long games crowd toward 0.5, so small differences count.",
    neutral=0.5,
)
