"""Among players who start level, a better place never gives a lower rating, and a tie gives the same."""

from itertools import combinations, permutations

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openskill.models import PlackettLuce
from pytest import approx

from cardsim.ratings.bradley_terry import PRIOR, strengths
from cardsim.ratings.history import follow
from cardsim.ratings.results import Results
from cardsim.ratings.systems import SYSTEMS, OpenSkill


def repeated(places, partners=1, games=1):
    """The same game on each of several days, a week apart."""
    slots = np.arange(len(sides := np.repeat(range(len(places)), partners)))
    return Results.of(
        [str(slot) for slot in slots],
        [slots] * games,
        [np.repeat(places, partners)] * games,
        sides=[sides] * games,
        days=np.arange(games) * 7 + 6,
    )


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.integers(1, 6), st.integers(1, 3)), min_size=2, max_size=8), st.booleans())
@example([(1, 1), (2, 1), (2, 1), (4, 1), (5, 1), (6, 1)], True)
def test_in_every_system(sides, alone):
    places, sizes = zip(*sides, strict=True)
    results = repeated(places, 1, games=3) if alone else repeated(places, sizes)
    count = len(results.names)
    history = follow(results, [kind(count) for kind in SYSTEMS])
    ratings = {track.system.name: track.ratings[1:] for track in history.tracks}
    if alone:
        ratings["headline"] = strengths(results.meetings()[1][None] + PRIOR / count, np.zeros(count))
    for name, rating in ratings.items():
        for one, other in combinations(np.argsort(results.places[0]), 2):
            if results.places[0, one] < results.places[0, other]:
                assert all(rating[:, one] >= rating[:, other] - 1e-9), name
            elif alone:
                assert rating[:, one] == approx(rating[:, other], abs=1e-6), name


def test_an_openskill_tie_is_the_mean_of_the_ways_to_break_it():
    model = PlackettLuce()
    ways = [
        [team[0].mu for team in model.rate([[model.rating()] for _ in range(5)], ranks=[1, *tied, 5])]
        for tied in permutations([2, 3, 4])
    ]
    (track,) = follow(repeated([1, 2, 2, 2, 5]), [OpenSkill(5)]).tracks
    assert track.ratings[-1] == approx(np.mean(ways, axis=0))
