"""The candidates of a search and its pick, for its page and for the terminal."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.measures.intervals import Value
from cardsim.measures.measure import Measure
from cardsim.studies.balance.study import Balance
from cardsim.studies.compare.changes import decimals, is_repeat, number, span


class Entry(NamedTuple):
    label: str
    standing: str  # "pick", "trade-off" or nothing
    games: int
    is_baseline: bool
    cells: list[tuple[str, str]]  # for each measure shown, its value and its interval
    flaw: str
    stopped: int  # of its games


def columns(balance: Balance) -> list[Measure]:
    """The measures to show of each candidate, with no quantity twice."""
    aimed, values = {one.measure for one in balance.targets}, [one.values for one in balance.tried]
    measures = (balance.measures[name] for name in balance.shown)
    return [one for one in measures if one.name in aimed or not is_repeat(one, values)]


def entries(balance: Balance) -> list[Entry]:
    """The pick first, and then the best in the search."""
    candidates, shown = balance.candidates, [measure.name for measure in columns(balance)]
    places = [decimals(balance.measures[name], [candidates[0].values.get(name, Value())]) for name in shown]
    # Those that meet every bound alike give nothing up, so they are no trade-off.
    pick = None if candidates[0].flaw else candidates[0].shortfalls  # an earlier release's pick can have one
    return [
        Entry(
            one.label,
            "pick" if not index else "trade-off" * (one.label in balance.front and one.shortfalls != pick),
            one.tally.games,
            one.label == balance.confirmation.labels[0],
            [
                (number((value := one.values.get(name, Value())).value, digits), span(value, digits))
                for name, digits in zip(shown, places, strict=True)
            ],
            one.flaw,
            one.tally.stopped,
        )
        for index, one in enumerate(candidates)
    ]


def confirmed(balance: Balance) -> list[tuple[str, str, str, str, str]]:
    """For each target: its words, the value before, the pick's value and interval, and the verdict."""
    rows: list[tuple[str, str, str, str, str]] = []
    for target, value in balance.results:
        before = balance.confirmation.values[0].get(target.measure, Value())
        places = decimals(balance.measures[target.measure], [value])
        words = f"{balance.measures[target.measure].title} {target.words}"
        numbers = number(before.value, places), number(value.value, places), span(value, places)
        rows.append((words, *numbers, target.verdict(value) or ""))
    return rows


def figures(balance: Balance) -> list[tuple[str, str]]:
    """A title and an image's address: the first target against each other one, or else the game's length."""
    from cardsim.report.canvas import Canvas, house_style
    from cardsim.studies.balance.scatter import scatter

    first, *others = dict.fromkeys(target.measure for target in balance.targets)
    rows = enumerate(zip(balance.candidates, entries(balance), strict=True), 1)
    points = [(row, entry.standing, one.values) for row, (one, entry) in rows if not one.flaw]
    with house_style():
        board = Canvas(png=False)
        return [
            (
                f"{balance.measures[first].title} against {balance.measures[other].title}",
                scatter(board, points, balance.targets, balance.measures[other], balance.measures[first]).uri,
            )
            for other in others or [name for name in ("decisions", "branching") if name != first][:1]
            if points and other in points[0][2]
        ]
