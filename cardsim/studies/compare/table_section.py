"""How a game plays at the table, as its page shows it: small histograms, and the ways in which games end."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from cardsim.language.suggestions import listed
from cardsim.measures.definitions.runaway import LEAD_SETTLED
from cardsim.measures.definitions.table import ROUNDS
from cardsim.measures.distribution import Distribution
from cardsim.measures.turn_order import turn_order
from cardsim.records.rows import tracked_column
from cardsim.report.words import fixed, percent, stated, why_stopped
from cardsim.studies.compare.strength import PLAYERS
from cardsim.studies.compare.table_words import amount, half_time, left_out, played, usual
from cardsim.studies.measuring.at_table import AtTable
from cardsim.studies.measuring.measured_game import MeasuredGame

WIDTH, HEIGHT = 240, 48  # of a histogram, in its own units
_RESULTS = {"outright": "won outright", "tie_break": "won on a tie-break"}


class Bar(NamedTuple):
    x: float
    width: float
    height: float
    is_usual: bool  # it lies from the 10th to the 90th percentile
    words: str


class Chart(NamedTuple):
    title: str
    meaning: str
    median: str
    usual: str  # the 10th to the 90th percentile
    bars: list[Bar]  # none if every game is alike
    median_at: float
    ends: tuple[str, str]  # of the axis


class Way(NamedTuple):
    """In which games end."""

    text: str
    is_code: bool
    place: str
    share: float
    figure: str


class TableSection(NamedTuple):
    played: str
    pace: str
    charts: list[Chart]
    half_time: str
    ways: list[Way]
    heard: int  # the games that those shares are of
    results: str
    size: tuple[int, int] = WIDTH, HEIGHT

    @classmethod
    def of(cls, game: MeasuredGame) -> TableSection | None:
        if not (table := game.at_table):
            return None
        return cls(
            f"These figures come from {played(table)}.{left_out(table)}",
            table.pace.words,
            list(_charts(game, table)),
            half_time(game, table) if table.runaways else "",
            list(_ways(table)),
            sum(one.games for one in table.endings),
            _results(table),
        )


def _results(table: AtTable) -> str:
    seen = {_RESULTS.get(name, name): share for name, share in table.outcomes.items() if share.value}
    if len(seen) < 2:
        return "".join(f"Every game that ended was {result}." for result in seen)
    shares = (f"{stated(share, 'share')} are {result}" for result, share in seen.items())
    return f"Of the games that end, {listed(shares)}."


def _charts(game: MeasuredGame, table: AtTable) -> Iterator[Chart]:
    order, spreads = turn_order(table.rules), table.distributions
    titles = {
        ROUNDS.name: f"Rounds: passes of {order.round_name}" if order.round_name else "Times round the table"
    }
    if table.searchers != table.players:
        titles[LEAD_SETTLED.name] = f"{LEAD_SETTLED.title}, between {PLAYERS[table.searchers]}"
    for one in game.built_in:
        if one.name in spreads and (one.name != ROUNDS.name or table.has_rounds):
            yield _chart(titles.get(one.name, one.title), one.meaning, spreads[one.name])
    for name in table.tracked:
        title = f"Passes of {name}" if name in order.stages else name
        yield _chart(title, "The rules count this. It is the total in a game.", spreads[tracked_column(name)])


def _chart(title: str, meaning: str, spread: Distribution) -> Chart:
    median = amount(spread, spread.median)
    if not spread.varies:
        return Chart(title, meaning, median, "", [], 0, ("", ""))
    bins, (low, high) = spread.bins, spread.usual
    width, tallest, step = WIDTH / len(bins), max(one.games for one in bins), bins[0].high - bins[0].low
    # A bar of one value stands for that value, and not for a range that begins there.
    are_single = round(step * spread.unit) == 1

    def label(edge: float) -> str:
        return percent(min(edge, 1)) if spread.is_share else fixed(edge, 1).removesuffix(".0")

    bars = [
        Bar(
            round(place * width, 1),
            round(width * 0.88, 1),
            round(max(HEIGHT * one.games / tallest, 1), 1),
            one.high > low and one.low <= high,
            f"{label(one.low)}{f' to under {label(one.high)}' * (not are_single)}: {one.games:,}",
        )
        for place, one in enumerate(bins)
        if one.games
    ]
    middle = round(width * (spread.median + 0.44 / spread.unit - bins[0].low) / step, 1)
    ends = label(bins[0].low), label(bins[-1].low if are_single else bins[-1].high)
    return Chart(title, meaning, median, usual(spread), bars, middle, ends)


def _ways(table: AtTable) -> Iterator[Way]:
    rules = table.rules
    for ending in table.endings:
        rule, is_only = ending.rule, len(table.endings) == 1 and not table.stopped
        place = rules.bundle.line_of(rule.position) if rule.position else ""
        figure = "every game" if is_only else stated(ending.share, "share")
        yield Way(rule.text, rule.is_written, place, ending.share.value or 0, figure)
    games = len(table.sittings.rows)
    for cause, count in table.stopped.items():
        words = f"It does not end: {why_stopped(cause, rules.limits)}"
        yield Way(words, False, "", count / games, f"{count:,} of {games:,}")
