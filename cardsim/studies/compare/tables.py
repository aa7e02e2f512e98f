"""A comparison's numbers as CSV. Seats count from 0 and places from 1."""

from __future__ import annotations

from cardsim.measures.experiments import RANDOM
from cardsim.measures.intervals import Value
from cardsim.measures.leads import TREND_POINTS
from cardsim.report.files import Rows, headed
from cardsim.studies.card_worth import rows as card_rows
from cardsim.studies.compare.result import Comparison
from cardsim.studies.compare.strength import ladder
from cardsim.studies.compare.table_rows import distribution_rows, ending_rows
from cardsim.studies.measuring.flow import Location
from cardsim.studies.measuring.measured_game import ending_counts
from cardsim.studies.recipes import rows as matchup_rows


def _measures(comparison: Comparison) -> Rows:
    names = comparison.measure_names
    yield (
        "game",
        "seats",
        *(name + end for name in names for end in ("", "_low", "_high")),
        "unfinished",
        "failed",
    )
    for game in comparison.games:
        values = map(game.value_of, names)
        cells = (cell for v in values for cell in (v.value, v.low, v.high))
        yield game.label, game.seats, *cells, game.tally.unfinished, game.tally.failed


def _win_shares(comparison: Comparison) -> Rows:
    """Each seat has its side's share."""
    yield "game", "seat", "win_share", "low", "high", "side", "unfinished", "failed"
    for game in comparison.games:
        shares, tally = game.win_shares, game.tallies[RANDOM]
        for seat, side in enumerate(game.convention.sides(game.game.sides) if len(shares) > 1 else ()):
            share = shares[side]
            yield game.label, seat, share.value, share.low, share.high, side, tally.unfinished, tally.failed


def _levels(comparison: Comparison) -> Rows:
    """Each seat has its side's figures."""
    figures = (name + end for name in ("win_share", "points") for end in ("", "_low", "_high"))
    yield "game", "level", "player", "games", "seat", "side", *figures
    for game in comparison.games:
        for level in game.levels.values():
            nothing = [Value()] * len(level.seats)
            columns = level.shares if len(level.seats) > 1 else nothing, level.leads or nothing
            for seat, side in enumerate(game.results.terms.sides):
                cells = (cell for v in (each[side] for each in columns) for cell in (v.value, v.low, v.high))
                yield game.label, level.name, level.basis, level.tally.games, seat, side, *cells


def _ladder(comparison: Comparison) -> Rows:
    yield "game", "player", "rival", "games", "margin", "low", "high", "unit"
    for game in comparison.games:
        unit = "points" if game.game.payoff == "score" else "places"
        for one in ladder(game.trial) if game.trial else ():
            margin = one.margin
            yield game.label, one.player, one.rival, one.games, margin.value, margin.low, margin.high, unit


def _trends(comparison: Comparison) -> Rows:
    yield "game", "place", "share_played", "scaled_rank"
    for game in comparison.games:
        if game.leads and game.leads.trend.games:
            for place, curve in enumerate(game.leads.trend.curves().T.round(6).tolist(), 1):
                for moment, rank in enumerate(curve):
                    yield game.label, place, round(moment / (TREND_POINTS - 1), 6), rank


def _options(comparison: Comparison) -> Rows:
    yield "game", "decision", "games", "mean_options", "percentile_10", "percentile_90"
    for game in comparison.games:
        columns = (column.round(6).tolist() for column in game.random.options.curve())
        for number, row in enumerate(zip(*columns, strict=True)):
            yield game.label, number, *row


def _scores(comparison: Comparison) -> Rows:
    yield "game", "player", "score", "games"
    for game in comparison.games:
        for player, experiment in (
            ("random", RANDOM),
            (comparison.convention.player, game.thinking_experiment),
        ):
            if scores := game.scores(experiment):
                for row in zip(scores.values.tolist(), scores.counts.tolist(), strict=True):
                    yield game.label, player, *row


def _flows(comparison: Comparison) -> Rows:
    yield "game", *(f"{end}_{part}" for end in ("from", "to") for part in Location._fields), "kind", "cards"
    for game in comparison.games:
        for edge, cards in game.flow.cards.items() if game.random.side_wins.games else ():
            yield game.label, *edge.source, *edge.target, edge.kind, cards


def _experiments(comparison: Comparison) -> Rows:
    rows = [
        {"game": game.label, "experiment": name, **ending_counts(tally)}
        for game in comparison.games
        for name, tally in game.tallies.items()
    ]
    yield from headed(rows)


def _cards(comparison: Comparison) -> Rows:
    found = ((game.label, cards) for game in comparison.games if (cards := game.answers.cards))
    return headed([{"game": label, **row} for label, cards in found for row in card_rows.rows_of(cards)])


def _matchups(comparison: Comparison) -> Rows:
    found = ((game.label, table) for game in comparison.games if (table := game.answers.strategies))
    return headed([{"game": label, **row} for label, table in found for row in matchup_rows.rows_of(table)])


TABLES = {
    "measures.csv": _measures,
    "win_shares.csv": _win_shares,
    "levels.csv": _levels,
    "ladder.csv": _ladder,
    "trends.csv": _trends,
    "options.csv": _options,
    "scores.csv": _scores,
    "flows.csv": _flows,
    "experiments.csv": _experiments,
    "distributions.csv": distribution_rows,
    "endings.csv": ending_rows,
    "cards.csv": _cards,
    "matchups.csv": _matchups,
}
