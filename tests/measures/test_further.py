"""The further measures against a naive reading of their definitions, other libraries and worked numbers."""

from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from operator import add
from statistics import mean, pvariance, stdev

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from support.batches import Played, batch, done, games_of, history, measured, records, scaled

from cardsim.measures.conventions import BLOG, DEFAULT
from cardsim.measures.counts import Numbers, Share
from cardsim.measures.definitions import clarity, endings, gains, lead_changes, skill_trace
from cardsim.measures.definitions.decision_spread import SCORE_UNIT, decision_spread, score_gaps
from cardsim.measures.definitions.lengths import unforced_lengths
from cardsim.measures.definitions.scores import seat_scores
from cardsim.measures.figures import GapCurve
from cardsim.measures.histogram import Histogram, student
from cardsim.measures.intervals import Mean
from cardsim.measures.notable import Highest, Typical

quick = settings(max_examples=80, deadline=None, derandomize=True)
cuts = st.integers(0, 8)


def in_two(games, seats, cut):
    """Either batch may be empty, and the later comes first."""
    cut = min(cut, len(games))
    return batch(games[cut:], seats, first=cut), batch(games[:cut], seats)


def summed(summary, parts, **others):
    return reduce(add, (summary(games_of(part, **others)) for part in parts))


def agrees(found, values):
    return found.count == len(values) and (not values or found.value == approx(float(mean(values)), abs=1e-9))


def valued_options(game):
    """For each decision with any, its mover and the options that have a finished rollout."""
    found = [(d.mover, [each for each in d.estimates or () if each[0]]) for d in game.decisions]
    return [(mover, options) for mover, options in found if options]


@quick
@given(records(), cuts)
def test_lead_changes(made, cut):
    seats, games = made
    changes, left, levels, variances = [], [], [], []
    for game in done(games):
        if not (points := history(game, seats)):
            continue
        leaders = [{seat for seat in range(seats) if point[seat] == max(point)} for point in points]
        if len(points) > 1:
            changes.append(mean(a != b for a, b in pairwise(leaders)))
        variances.append(mean(pvariance(line) for line in zip(*points, strict=True)))
        winners = {seat for seat in range(seats) if game.ranks[seat] == 1}
        if losers := set(range(seats)) - winners:
            levels.append(max(point[seat] for point in points for seat in losers))
            past = (t for t, point in enumerate(points) if any(point[seat] > levels[-1] for seat in winners))
            left.append(1 - Fraction(next(past, len(points)), len(points)))
    parts = in_two(games, seats, cut)
    assert agrees(summed(lead_changes.lead_change, parts), changes)
    assert agrees(summed(lead_changes.stability, parts), variances)
    assert agrees(summed(lead_changes.decisiveness, parts), left)
    assert agrees(summed(lead_changes.decisive_level, parts), levels)


@quick
@given(records(), cuts)
def test_clarity(made, cut):
    seats, games = made
    narrowness, variances = [], []
    for game in done(games):
        choices = [
            [scaled(Fraction(sums[mover], rollouts), seats) for rollouts, sums in options]
            for mover, options in valued_options(game)
            if len(options) > 1
        ]
        if choices:
            lines = [mean(values) + Fraction(3, 4) * (max(values) - mean(values)) for values in choices]
            shares = (mean(v > line for v in values) for values, line in zip(choices, lines, strict=True))
            narrowness.append(mean(shares))
            variances.append(mean(map(pvariance, choices)))
    parts = in_two(games, seats, cut)
    assert agrees(summed(clarity.narrowness, parts), narrowness)
    assert agrees(summed(clarity.variance, parts), variances)


@quick
@given(records(), cuts)
def test_decision_spread(made, cut):
    seats, games = made

    def with_scores(part):
        scored = replace(part.estimates, score_sum=-7 * part.estimates.rank_sums[:, 0].astype(np.int64))
        return replace(part, estimates=scored)

    by_game = [
        [
            np.ptp([7 * sums[0] / rollouts for rollouts, sums in options])
            for _, options in valued_options(game)
        ]
        for game in done(games)
    ]
    gaps = [gap for line in by_game for gap in line]
    parts = [with_scores(part) for part in in_two(games, seats, cut)]
    if not any(gaps):
        assert measured("decision_spread", with_scores(batch(games))) is None
        return
    assert decision_spread(summed(score_gaps, parts)).value().value == approx(
        mean(gaps) / max(gaps), abs=1e-3
    )
    curve = [mean(line[t] for line in by_game if len(line) > t) for t in range(max(map(len, by_game)))]
    assert summed(GapCurve.of, parts).means / SCORE_UNIT == approx(curve, abs=1e-3)


@quick
@given(records(), cuts)
def test_endings_and_duration(made, cut):
    seats, games = made
    sides = tuple(seat % 2 for seat in range(seats))
    parts = in_two(games, seats, cut)
    drawn = sum(len({seat % 2 for seat in range(seats) if game.ranks[seat] == 1}) > 1 for game in done(games))
    timed_out = sum(game.cause == 38 for game in games)
    failed = len(games) - len(done(games)) - timed_out
    expected = {endings.won: len(done(games)) - drawn, endings.drawn: drawn, endings.timed_out: timed_out}
    for summary, hits in expected.items():
        assert summed(summary, parts, sides=sides) == Share(hits, len(games) - failed, failed)
    assert summed(endings.drawn, parts).hits == sum(game.ranks.count(1) > 1 for game in done(games))
    real = [sum(d.options > 1 for d in game.decisions) for game in done(games)]
    unforced = summed(unforced_lengths, parts).histogram
    assert np.repeat(unforced.values, unforced.counts).tolist() == sorted(real)


@quick
@given(st.lists(st.integers(-(2**31), 2**31 - 1) | st.integers(-5, 5), min_size=2, max_size=30), cuts)
def test_a_histogram_has_exact_moments_and_few_bins(numbers, cut):
    parts = [Histogram.of(np.array(part, np.int32)) for part in (numbers[:cut], numbers[cut:])]
    whole = parts[1] + parts[0]
    assert (whole.mean, whole.variance**0.5) == approx((mean(numbers), stdev(numbers)))
    assert np.repeat(whole.values, whole.counts) == approx(sorted(numbers), rel=2**-9)
    np.testing.assert_equal(vars(whole), vars(Histogram.of(np.array(numbers, np.int32))))


def test_many_different_scores_take_little_room():
    assert len(Histogram.of(np.arange(300_000)).values) < 6000


@pytest.mark.parametrize("freedom", [1, 7.5, 500, 501, 10**6])
def test_students_reach(freedom):
    assert student(freedom) == approx(stats.t.ppf(0.975, freedom), abs=2e-5)


def test_the_score_test_is_welchs():
    rng = np.random.default_rng(1)
    ours, theirs = rng.poisson(5, 40), rng.poisson(4, 300)
    expected = stats.ttest_ind(ours, theirs, equal_var=False)
    test = gains.t_test(Histogram.of(ours), Histogram.of(theirs))
    gain = gains.score_gain(Numbers(Histogram.of(ours)), Numbers(Histogram.of(theirs))).value()
    assert (test.t, test.p, test.freedom) == approx((expected.statistic, expected.pvalue, expected.df))
    assert (gain.low, gain.high) == approx(tuple(expected.confidence_interval()))
    assert gains.TTest(3.701, 1, 30).is_beyond_doubt and gains.TTest(3.701, 1, 30).p < 0.001


def test_intervals_cover_as_often_as_they_say():
    rng, hits = np.random.default_rng(2), []
    for _ in range(400):
        lengths = Numbers(Histogram.of(rng.geometric(0.2, 200)))  # mean 5, variance 20, and a long tail
        sides = [Share(rng.binomial(n, p), n) for n, p in ((80, 0.4), (900, 0.25))]
        found = [one.value() for one in (lengths.mean(), lengths.deviation(), gains.win_gain(*sides))]
        hits.append([v.low <= true <= v.high for v, true in zip(found, (5, 20**0.5, 0.15), strict=True)])
    assert np.mean(hits, axis=0) == approx([0.95] * 3, abs=0.035)


def test_the_random_player_is_scored_in_the_skilled_players_seats():
    games = batch([Played((1, 2, 3))] * 4, first=1)  # the scores are -1, -2 and -3
    rotating, fixed = (games_of(games, convention) for convention in (DEFAULT, BLOG))
    assert (seat_scores(rotating).histogram.mean, gains.seat_firsts(rotating).hits) == (
        (-2 - 3 - 1 - 2) / 4,
        1,
    )
    assert (seat_scores(fixed).histogram.mean, gains.seat_firsts(fixed).hits) == (-1, 4)


@pytest.mark.parametrize(
    ("ranks", "seat", "edge"),
    [((1, 2, 3), 0, 1), ((1, 1, 3), 1, 0.5), ((1, 1, 1), 2, 0), ((1, 2, 2), 1, -0.5)],
)
def test_an_edge_averages_tied_places(ranks, seat, edge):
    assert skill_trace.edge(games_of(batch([Played(ranks, seat=seat)]))).value == edge


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ([0.2] * 8, 0.2 + 0.8 * 0.2),
        ([0.5, 0.4, 0.3, 0.2, 0.1, 0, -0.1, -0.2], 1.5 / 8),  # the line ends below 0
        ([0.05 * level for level in range(8)], 0.4 + 0.6 * 0.175),
        ([1] * 8, 1),
    ],
)
def test_the_skill_trace(edges, expected):
    levels = [Mean.of(np.arange(3), np.full(3, float(edge))) for edge in edges]
    assert skill_trace.skill_trace(*levels).value().value == approx(expected)


def test_notable_games_do_not_depend_on_the_order_of_batches():
    games, lengths = np.arange(5), np.array([9, 30, 14, 30, 2])
    for first, second in (slice(2), slice(2, 5)), (slice(2, 5), slice(2)):
        for kind, expected in (Highest, 1), (Typical, 2):
            assert (
                kind.of(games[first], lengths[first]) + kind.of(games[second], lengths[second])
            ).game == expected
    assert Highest.of(games[:0], lengths[:0]).game is Typical.of(games[:0], lengths[:0]).game is None
