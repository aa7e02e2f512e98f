"""Records written out in plain Python, and their conversion to a batch."""

from dataclasses import dataclass

import numpy as np

from cardsim.measures.intervals import Mean
from cardsim.measures.leads import drama_and_security_by_game
from cardsim.measures.option_values import Weighed
from cardsim.records.batch import Batch, DecisionColumns, EstimateColumns, GameColumns


@dataclass
class Decision:
    mover: int
    options: int
    choice: int = 0
    estimates: list | None = None  # for each option: (rollouts, the rank sum of each seat)


@dataclass
class Played:
    ranks: tuple
    decisions: tuple = ()
    cause: int = 0
    seat: int = 0  # of the plan's first player


def batch(games, seats=None, first=0):
    seats = seats or len(games[0].ranks)
    numbers = np.arange(first, first + len(games), dtype=np.int64)
    decisions = [(number, d) for number, game in zip(numbers, games, strict=True) for d in game.decisions]
    estimates = [row for _, d in decisions for row in d.estimates or ()]

    def column(values, dtype):
        return np.array(list(values), dtype)

    ranks = column((g.ranks if not g.cause else [0] * seats for g in games), np.int16).reshape(-1, seats)
    return Batch(
        GameColumns(
            game=numbers,
            deal=numbers,
            seating=column((np.roll(range(seats), g.seat) for g in games), np.int16).reshape(-1, seats),
            cause=column((g.cause for g in games), np.int8),
            line=np.zeros(len(games), np.int32),
            column=np.zeros(len(games), np.int32),
            decisions=column((len(g.decisions) for g in games), np.int32),
            options=column((sum(d.options for d in g.decisions) for g in games), np.int64),
            scores=-ranks.astype(np.int32),
            ranks=ranks,
            rollouts=np.zeros(len(games), np.int64),
            failed_rollouts=np.zeros(len(games), np.int64),
            faulty_seat=np.full(len(games), -1, np.int16),
        ),
        DecisionColumns(
            game=column((number for number, _ in decisions), np.int64),
            mover=column((d.mover for _, d in decisions), np.int16),
            options=column((d.options for _, d in decisions), np.int32),
            choice=column((d.choice for _, d in decisions), np.int32),
            estimated=column((d.estimates is not None for _, d in decisions), np.bool_),
        ),
        EstimateColumns(
            rollouts=column((rollouts for rollouts, _ in estimates), np.int32),
            rank_sums=column((sums for _, sums in estimates), np.int32).reshape(-1, seats),
            score_sum=np.zeros(len(estimates), np.int64),
        ),
    )


def forced(*rank_sums, rollouts=10):
    """A decision with one option, whose rollouts gave these sums."""
    return Decision(0, 1, 0, [(rollouts, rank_sums)])


def mean_drama_and_security(leads, convention):
    return [Mean.of(leads.deal, values) for values in drama_and_security_by_game(leads, convention)]


def spread(games, budget=None):
    return Weighed.of(games, budget).spread()
