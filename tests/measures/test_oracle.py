"""The vectorised measures against a naive reading of their definitions, on any records, cut anywhere."""

from dataclasses import asdict, make_dataclass
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from math import ceil, sqrt
from statistics import linear_regression, mean

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from support.batches import (
    OF_RECORDS,
    batch,
    conventions,
    done,
    estimated,
    games_of,
    history,
    measured,
    records,
    scaled,
)

from cardsim.measures import leads, options
from cardsim.measures.conventions import DEFAULT
from cardsim.measures.definitions.convergence import convergence
from cardsim.measures.definitions.drama import drama, security
from cardsim.measures.definitions.spread import rank_gaps
from cardsim.measures.figures import figure_needs
from cardsim.measures.sums import added

quick = settings(max_examples=120, deadline=None, derandomize=True)


Kept = make_dataclass("Kept", ["sums"])  # so that `asdict` opens any sums


def win(game, seat, convention):
    return Fraction(game.ranks[seat] == 1, game.ranks.count(1) if convention is DEFAULT else 1)


def agrees(found, values):
    assert found.count == len(values)
    if values:
        assert found.value == approx(float(mean(values)), abs=1e-9)


@quick
@given(records(), conventions)
def test_fairness_order_and_skill_gain(record, convention):
    n, games = record
    made, games = batch(games), done(games)
    if not games:
        assert measured("fairness", made, convention) is None
        return
    seats = range(n) if convention is DEFAULT else [0]
    shares = [mean(win(game, seat, convention) for game in games) for seat in seats]
    fairness = min(n * w if w <= Fraction(1, n) else n * (1 - w) / (n - 1) for w in shares)
    found = estimated("fairness", made, convention).value()
    assert found.value == approx(float(fairness), abs=1e-6)
    assert 0 <= found.low <= found.value <= found.high <= 1

    a = mean(win(game, game.seat, convention) for game in games)
    order = (a - Fraction(1, n)) / (1 - Fraction(1, n))
    assert measured("order", made, convention) == approx(float(order), abs=1e-6)

    own = mean(scaled(game.ranks[game.seat], n) for game in games)
    base = mean(scaled(game.ranks[seat], n) for game in games for seat in seats)
    gain = measured("skill_gain", made, convention)
    assert gain == (None if base == 1 else approx(float((own - base) / (1 - base)), abs=1e-8))


@quick
@given(records())
def test_convergence_and_options_over_time(record):
    _, games = record
    counts = [[d.options for d in game.decisions] for game in done(games)]
    slopes = [linear_regression(range(len(ys)), ys).slope for ys in counts if len(ys) > 1]
    agrees(convergence(games_of(batch(games))), [(1 - slope) / 2 for slope in slopes])

    columns = [sorted(ys[t] for ys in counts if len(ys) > t) for t in range(max(map(len, counts), default=0))]
    curve = options.OptionCounts.of(batch(games)).curve()
    assert curve.games.tolist() == [len(column) for column in columns]
    assert curve.mean.tolist() == approx([mean(column) for column in columns])
    assert curve.low.tolist() == [column[ceil(len(column) / 10) - 1] for column in columns]
    assert curve.high.tolist() == [column[ceil(len(column) * 9 / 10) - 1] for column in columns]


@quick
@given(records())
def test_spread(record):
    n, games = record
    gaps = []
    for decision in (d for game in done(games) for d in game.decisions if d.estimates):
        values = [scaled(Fraction(sums[decision.mover], r), n) for r, sums in decision.estimates if r]
        gaps += [max(values) - min(values)] if values else []
    agrees(rank_gaps(games_of(batch(games))), gaps)


@quick
@given(records(), conventions)
def test_drama_and_security(record, convention):
    n, games = record
    theta = 1 - Fraction(1, 2 * (n - 1))
    dramas, securities = [], []
    for game in done(games):
        if points := history(game, n):
            winners = [seat for seat in range(n) if game.ranks[seat] == 1]
            lines = [
                [point[seat] for point in points] for seat in winners[: n if convention is DEFAULT else 1]
            ]
            level_counts = convention is DEFAULT or n == 4
            below = [[e for e in line if e < theta or (e == theta and level_counts)] for line in lines]
            dramas.append(mean(mean(sqrt(theta - e) for e in b) if b else 0 for b in below))
            securities.append(mean(1 - len(b) / len(points) for b in below))
    made = games_of(batch(games), convention)
    agrees(drama(made), dramas)
    agrees(security(made), securities)


@quick
@given(records())
def test_trend(record):
    n, games = record
    curves = []
    for game in done(games):
        if points := history(game, n):
            points.append([scaled(rank, n) for rank in game.ranks])
            lines = np.array(points, float).T[sorted(range(n), key=lambda seat: (game.ranks[seat], -seat))]
            curves.append([np.interp(np.linspace(0, 1, 100), np.linspace(0, 1, len(y)), y) for y in lines])
    trend = leads.Trend.of(leads.Leads.of(batch(games)))
    assert trend.games == len(curves)
    if curves:
        assert trend.curves() == approx(np.mean(curves, axis=0).T, abs=1e-6)


@settings(quick, max_examples=40)
@given(records(), conventions, st.booleans(), st.sets(st.integers(0, 8)))
def test_cuts_and_their_order_change_not_one_bit_of_any_sum(record, convention, is_one_side, cuts):
    n, games = record
    edges = sorted({0, len(games), *(cut for cut in cuts if cut < len(games))})
    kind = {"sides": (0,) * n, "winning_score": -1} if is_one_side else {}
    whole, *parts = (
        games_of(batch(games[start:stop], n, start), convention, is_paired=True, **kind)
        for start, stop in [(0, len(games)), (0, 0), *pairwise(edges)]
    )
    formulas = [measure.formula_for(whole.terms) for measure in OF_RECORDS.values()]
    needs = [need for formula in formulas for need in getattr(formula, "summaries", ())]
    for summary in {summary for _, summary in needs + figure_needs(whole.terms)}:
        total = reduce(added, (summary(part) for part in reversed(parts)))
        np.testing.assert_equal(asdict(Kept(total)), asdict(Kept(summary(whole))))
