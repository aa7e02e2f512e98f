"""A sweep's differences in words and as bars, for its page and for the terminal."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import floor, log10
from typing import NamedTuple

from cardsim.measures.intervals import Value
from cardsim.measures.measure import Measure
from cardsim.measures.paired import FEWEST_DEALS, Difference
from cardsim.report.text import counted
from cardsim.studies.compare.baseline import Sweep
from cardsim.studies.compare.strength import rests_on
from cardsim.studies.measuring.key_measures import DECISIONS

VERDICTS = {
    "noise": "Within noise",
    "same": "The same in every game",
    "unknown": f"Fewer than {FEWEST_DEALS} deals to judge by",
    "undefined": "Undefined here or with the {role}",
}
# Each of these counts what another does, but in other games. So does any whose name has such a prefix.
_TWINS = {DECISIONS: "duration", "unforced_duration": "duration", "unforced_duration_sd": "duration_sd"}
_PREFIXES = re.compile("^(random|expert)_")


class Row(NamedTuple):
    """One measure of one variant. Its numbers are text, all to the measure's one precision."""

    label: str
    title: str
    before: str
    value: str
    verdict: str  # or "baseline", or "undefined"
    change: str = ""
    interval: str = ""
    rises: bool = False
    bar: tuple[float, ...] = ()  # the low end, the change and the high end, in percent of the bar's width

    @property
    def movement(self) -> str:
        return f"{'rises' if self.rises else 'falls'} from {self.before} to {self.value}"

    @property
    def margin(self) -> str:
        return f"{self.change}; {self.interval}" if self.interval else f"{self.change} in every game"


class Judged(NamedTuple):
    """One variant against the baseline."""

    label: str
    real: list[Row]
    others: dict[str, list[str]]  # the titles of the other measures, under their verdicts
    summary: str  # what to say if no change is real


def cards(sweep: Sweep, *, further: bool = False) -> list[tuple[Measure, list[Row]]]:
    """Each key measure that some variant has, or each further one, with a row for every variant."""
    return [
        (measure, rows_of(sweep, measure))
        for name, measure in sweep.measures.items()
        if (name not in sweep.key) == further
        and any(name in values for values in sweep.values)
        and not is_repeat(measure, sweep.values)
    ]


def is_repeat(measure: Measure, variants: Sequence[Mapping[str, Value]]) -> bool:
    """Whether its twin has the same value in every variant, as both lengths do in a game of fixed length."""
    twin = _TWINS.get(measure.name) or _PREFIXES.sub("", measure.name)
    return (
        twin != measure.name
        and not measure.is_own
        and all(
            values.get(twin, Value()).value == values.get(measure.name, Value()).value for values in variants
        )
    )


def rows_of(sweep: Sweep, measure: Measure) -> list[Row]:
    return list(_rows(sweep, measure))


def by_variant(sweep: Sweep) -> list[tuple[Judged, Judged]]:
    """For each variant but the baseline: on the key measures, and on the further ones."""
    key, further = cards(sweep), cards(sweep, further=True)
    return [
        (
            _judged(sweep, index, [rows[index] for _, rows in key], "key"),
            _judged(sweep, index, [rows[index] for _, rows in further], "further"),
        )
        for index in range(len(sweep.variants))
        if index != sweep.baseline
    ]


def _judged(sweep: Sweep, index: int, rows: list[Row], kind: str) -> Judged:
    game, base = sweep.games[index], sweep.games[sweep.baseline]
    label, tally, role = sweep.labels[index], game.tally, sweep.role
    if not tally.finished:
        return Judged(
            label, [], {}, f"none of its {counted(tally.games, 'game')} finished, so nothing was measured"
        )
    if not base.tally.finished:
        return Judged(
            label, [], {}, f"no game of the {role} finished, so there is nothing to hold it against"
        )
    verdicts, wording = (
        {row.verdict for row in rows},
        {key: one.format(role=role) for key, one in VERDICTS.items()},
    )
    doubts = []
    if sweep.lacks_games(index) or tally.lacks_rollouts or base.tally.lacks_rollouts:
        doubts.append(f"some {'games' if sweep.lacks_games(index) else 'rollouts'} did not end")
    if game.basis != base.basis:
        doubts.append(f"it is judged by {rests_on(game)}, and the {role} by {rests_on(base)}")
    if doubts:
        wording |= {"unknown": f"Not known, because {', or because '.join(doubts)}"}
    others = {
        words: [row.title for row in rows if row.verdict == verdict]
        for verdict, words in wording.items()
        if verdict in verdicts
    }
    summary = f"no change stands clear of the noise in the {kind} measures"
    summary += " that can be judged" * ("unknown" in verdicts)
    if not verdicts & {"noise", "same"}:
        summary = f"no {kind} measure can be judged"
    return Judged(label, [row for row in rows if row.verdict == "real"], others, summary)


def decimals(measure: Measure, values: Iterable[Value]) -> int:
    """Enough to show the reach of the narrowest interval."""
    widths = [one.high - one.low for one in values if one.low is not None and one.high is not None]
    least = 1 if measure.is_amount else 2
    return max([least, *(min(-floor(log10(width / 2)), least + 2) for width in widths if width)])


def number(value: float | None, places: int, sign: str = "") -> str:
    return "n/a" if value is None else format(value, f"{sign}z,.{places}f")


def span(value: Value, places: int, sign: str = "") -> str:
    if value.low is None or value.low == value.high:
        return ""
    return f"{number(value.low, places, sign)} to {number(value.high, places, sign)}"


def _rows(sweep: Sweep, measure: Measure) -> Iterator[Row]:
    name = measure.name
    found: list[Difference | None] = [changes.get(name) for changes in sweep.changes]
    changes = [one.change for one in found if one]
    places, title = decimals(measure, changes), measure.title
    reach = max((abs(end or 0) for one in changes for end in (one.low, one.value, one.high)), default=0) or 1
    shown = [number(values.get(name, Value()).value, places) for values in sweep.values]
    for index, (label, one) in enumerate(zip(sweep.labels, found, strict=True)):
        row = Row(label, title, shown[sweep.baseline], shown[index], "undefined")
        if one is None:
            yield row._replace(verdict="baseline") if index == sweep.baseline else row
            continue
        middle = one.change.value or 0
        ends = (middle if end is None else end for end in (one.change.low, middle, one.change.high))
        # The interval of a real change must not seem to reach zero.
        nearest = min(abs(one.change.low or 0), abs(one.change.high or 0)) if one.verdict == "real" else 1
        yield row._replace(
            verdict=one.verdict,
            change=number(middle, places, "+"),
            interval=span(one.change, max(places, -floor(log10(2 * nearest))), "+"),
            rises=middle > 0,
            bar=tuple(round(50 + 46 * end / reach, 1) for end in ends),
        )
