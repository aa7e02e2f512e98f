"""The candidates of a search, as a table and as a figure. No text from a rules file goes into the figure."""

from __future__ import annotations

import io
from base64 import b64encode
from math import isfinite
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cardsim.measures.intervals import Value
from cardsim.report.workbench.changes import decimals, number, span
from cardsim.studies.balance import Balance
from cardsim.studies.quantities import QUANTITIES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_NUMBERED = 12


class Entry(NamedTuple):
    label: str
    standing: str  # "pick", "trade-off" or nothing
    games: int
    cells: list[tuple[str, str]]  # for each measure shown, its value and its interval
    flaw: str


def entries(balance: Balance) -> list[Entry]:
    """The pick first, and then the best in the search."""
    candidates, shown = balance.candidates, balance.shown
    places = [decimals(name, [candidates[0].values.get(name, Value())]) for name in shown]
    # Those that meet every bound alike give nothing up, so they are no trade-off.
    pick = candidates[0].shortfalls
    return [
        Entry(
            one.label,
            "pick" if not index else "trade-off" * (one.label in balance.front and one.shortfalls != pick),
            one.tally.games,
            [
                (number((value := one.values.get(name, Value())).value, digits), span(value, digits))
                for name, digits in zip(shown, places, strict=True)
            ],
            one.flaw,
        )
        for index, one in enumerate(candidates)
    ]


def confirmed(balance: Balance) -> list[tuple[str, str, str, str, str]]:
    """For each target: its words, the value before, the pick's value and interval, and the verdict."""
    rows = []
    for target, value in balance.results:
        before, places = (
            balance.confirmation.values[0].get(target.measure, Value()),
            decimals(target.measure, [value]),
        )
        words = f"{QUANTITIES[target.measure].title} {target.words}"
        numbers = number(before.value, places), number(value.value, places), span(value, places)
        rows.append((words, *numbers, target.verdict(value) or ""))
    return rows


def figures(balance: Balance) -> list[tuple[str, str]]:
    """A title and an image's address: the first target against each other one, or else the game's length."""
    from matplotlib.figure import Figure

    from cardsim.report.figures import easel

    first, *others = dict.fromkeys(target.measure for target in balance.targets)
    drawn = []
    with easel():
        for other in others or [name for name in ("decisions", "branching") if name != first][:1]:
            figure, text = Figure(figsize=(4.8, 3.4), dpi=72, layout="constrained"), io.BytesIO()
            _scatter(figure.add_subplot(), balance, other, first)
            figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
            title = f"{QUANTITIES[first].title} against {QUANTITIES[other].title}"
            drawn.append((title, "data:image/svg+xml;base64," + b64encode(text.getvalue()).decode()))
    return drawn


def _scatter(axes: Axes, balance: Balance, across: str, up: str) -> None:
    from cardsim.report.figures import BLUE, INK, WINNER

    styles = {"pick": ("D", WINNER, 7.5, 5), "trade-off": ("s", BLUE, 6, 4), "": ("o", "#9aa3ad", 4.5, 3)}
    points = []
    for row, (one, entry) in enumerate(zip(balance.candidates, entries(balance), strict=True), 1):
        if not one.flaw and {across, up} <= one.values.keys():
            (x, left, right), (y, low, high) = (_ends(one.values[name]) for name in (across, up))
            marker, colour, size, layer = styles[entry.standing]
            axes.plot(
                [left, right, np.nan, x, x], [y, y, np.nan, low, high], color=colour, lw=0.8, zorder=layer
            )
            axes.plot(x, y, marker, color=colour, ms=size, mec="white", mew=0.6, zorder=layer)
            points.append((not entry.standing, row, x, y))
    bounded = [target for target in balance.targets if target.aim is None]
    for target in bounded:
        for bound in filter(isfinite, (target.low, target.high)):
            if target.measure in (across, up):
                line = axes.axvline if target.measure == across else axes.axhline
                line(bound, color=INK, lw=1, dashes=(4, 2.5))
    axes.margins(0.08)
    limits = {across: axes.get_xlim(), up: axes.get_ylim()}
    box = dict(limits)
    for target in bounded:
        if target.measure in box:
            low, high = box[target.measure]
            box[target.measure] = max(low, target.low), min(high, target.high)
    if box != limits and all(low < high for low, high in box.values()):
        axes.fill_between(box[across], *box[up], color="#e4f0e6", lw=0, zorder=0)
    placed: list[tuple[float, float]] = []
    for _, row, x, y in sorted(points):
        at = x / np.ptp(limits[across]), y / np.ptp(limits[up])
        if len(placed) < MOST_NUMBERED and all(np.hypot(at[0] - a, at[1] - b) > 0.06 for a, b in placed):
            placed.append(at)
            axes.annotate(str(row), (x, y), (5, 4), textcoords="offset points", fontsize=9, zorder=6)
    axes.set(
        xlim=limits[across], ylim=limits[up], xlabel=QUANTITIES[across].title, ylabel=QUANTITIES[up].title
    )


def _ends(value: Value) -> tuple[float, float, float]:
    middle = value.value or 0.0
    return middle, middle if value.low is None else value.low, middle if value.high is None else value.high
