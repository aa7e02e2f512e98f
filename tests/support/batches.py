"""Records written out in plain Python, and their conversion to a batch."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from cardsim.measures.conventions import BLOG, DEFAULT
from cardsim.measures.experiments import SKILLED
from cardsim.measures.games import Games, Terms
from cardsim.measures.registry import MEASURES
from cardsim.measures.sittings import SITTINGS
from cardsim.records.batch import Batch, DecisionColumns, EstimateColumns, GameColumns
from cardsim.runs.outcome import Tally
from cardsim.studies.measuring.results import Results

# Those that need no replay, since these records are of no rules.
OF_RECORDS = {
    name: one
    for name, one in MEASURES.items()
    if not (one.formula and (SKILLED, SITTINGS) in one.formula.needs)
}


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
            tracked=np.zeros((len(games), 0), np.int64),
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


def terms(seats, convention=DEFAULT, **others):
    return Terms(convention, **{"sides": tuple(range(seats))} | others)


def games_of(made, convention=DEFAULT, **others):
    """A batch as a measure sees it."""
    return Games(made, terms(made.games.ranks.shape[1], convention, **others))


def estimated(name, made, convention=DEFAULT, *, random=None, **others):
    """A measure's estimate, or why it has none, if every experiment gave this batch, or else `random`."""
    games, measure = games_of(made, convention, **others), MEASURES[name]
    played = {"one-skilled": games, "random": games_of(random, convention, **others) if random else games}
    sums = {}
    for experiment, summary in getattr(measure.formula_for(games.terms), "summaries", ()):
        sums.setdefault(experiment, {})[summary] = played.setdefault(experiment, games).shared(summary)
    tallies = {experiment: Tally.of(each.batch) for experiment, each in played.items()}
    return Results(games.terms, sums, tallies).estimate(measure)


def measured(*arguments, **others):
    """Its value, or None."""
    estimate = estimated(*arguments, **others)
    return None if isinstance(estimate, str) else estimate.value().value


conventions = st.sampled_from([DEFAULT, BLOG])


@st.composite
def records(draw):
    seats = draw(st.sampled_from([2, 3, 4, 4, 5, 16]))
    rng = draw(st.randoms(use_true_random=True))

    def estimate():
        rollouts = rng.choice([0, 2, 7, 10, 10])
        return rollouts, [sum(rng.choice([1, 1, 2, seats]) for _ in range(rollouts)) for _ in range(seats)]

    def decision():
        count = rng.randint(1, 4)
        estimates = [estimate() for _ in range(count)] if rng.random() < 0.7 else None
        return Decision(rng.randrange(seats), count, rng.randrange(count), estimates)

    def game(length):
        scores = [rng.randrange(4) for _ in range(seats)]
        ranks = [1 + sum(other > score for other in scores) for score in scores]
        return Played(
            ranks, [decision() for _ in range(length)], rng.choice([0] * 4 + [1, 38]), rng.randrange(seats)
        )

    return seats, [game(length) for length in draw(st.lists(st.integers(0, 7), min_size=1, max_size=8))]


def done(games):
    return [game for game in games if not game.cause]


def scaled(rank, seats):
    return Fraction(seats - rank) / (seats - 1)


def history(game, seats):
    chosen = [d.estimates[d.choice] for d in game.decisions if d.estimates]
    return [
        [scaled(Fraction(total, rollouts), seats) for total in sums] for rollouts, sums in chosen if rollouts
    ]
