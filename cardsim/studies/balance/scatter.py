"""The figure of a search's candidates, one measure against another. It holds no text from a rules file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import dist, isfinite

from cardsim.measures.intervals import Value
from cardsim.measures.measure import Measure
from cardsim.report.canvas import BLUE, INK, MUTED, WINNER, Canvas, Picture
from cardsim.report.scales import Scale, round_numbers
from cardsim.studies.balance.targets import Target

Point = tuple[int, str, Mapping[str, Value]]  # its row in the table, its standing and its values

MOST_NUMBERED = 12
_APART = 14  # points between two numbers
# The colours of the dot and of its intervals, and its size.
_STYLES = {"pick": (WINNER, WINNER, 9.0), "trade-off": (BLUE, BLUE, 6.5), "": (MUTED, "#d3d8dd", 4.5)}


def scatter(
    board: Canvas, points: Sequence[Point], targets: Sequence[Target], x_measure: Measure, y_measure: Measure
) -> Picture:
    across, up = x_measure.name, y_measure.name
    marks = [
        (row, standing, _ends(values[across]), _ends(values[up]))
        for row, standing, values in points
        if across in values and up in values
    ]
    bounds = {
        name: [(one.low, one.high) for one in targets if one.measure == name and one.aim is None]
        for name in (across, up)
    }
    x_scale = _scale(x_measure.title, [end for mark in marks for end in mark[2]], bounds[across])
    y_scale = _scale(y_measure.title, [end for mark in marks for end in mark[3]], bounds[up])
    board.axes(x_scale, y_scale)

    (left, right), (low, high) = _within(x_scale, bounds[across]), _within(y_scale, bounds[up])
    if any(bounds.values()) and left < right and low < high:
        board.areas([[(left, low), (right, low), (right, high), (left, high)]], color="#e4f0e6", zorder=-1)
    lines = [[(x, y_scale.low), (x, y_scale.high)] for x in _finite(bounds[across])]
    lines += [[(x_scale.low, y), (x_scale.high, y)] for y in _finite(bounds[up])]
    board.lines(lines, color=INK, linewidth=1, linestyle=(0, (4, 2.5)))

    marks.sort(key=lambda mark: not mark[1])
    for _, standing, (x, left, right), (y, low, high) in reversed(marks):
        colour, faint, size = _STYLES[standing]
        board.lines([[(left, y), (right, y)], [(x, low), (x, high)]], color=faint, linewidth=0.9)
        board.dots([x], [y], color=colour, markersize=size, markeredgecolor="white", markeredgewidth=0.6)
    numbered: list[tuple[float, float]] = []
    for row, _, (x, *_), (y, *_) in marks:
        place = board.place(x, y)
        if len(numbered) < MOST_NUMBERED and all(dist(place, other) > _APART for other in numbered):
            numbered.append(place)
            board.text(place[0] + 4, place[1] + 6, str(row), size=9, zorder=4)
    return board.finish()


def _scale(title: str, numbers: Sequence[float], bounds: Sequence[tuple[float, float]]) -> Scale:
    shown = [*numbers, *_finite(bounds)]
    margin = 0.07 * (max(shown) - min(shown)) or 0.5
    low, high = min(shown) - margin, max(shown) + margin
    labels = {tick: f"{tick:zg}".replace("-", "−") for tick in round_numbers(low, high)}
    return Scale(low, high, title, labels)


def _within(scale: Scale, bounds: Sequence[tuple[float, float]]) -> tuple[float, float]:
    lows, highs = zip((scale.low, scale.high), *bounds, strict=True)
    return max(lows), min(highs)


def _finite(bounds: Sequence[tuple[float, float]]) -> list[float]:
    return [end for pair in bounds for end in pair if isfinite(end)]


def _ends(value: Value) -> tuple[float, float, float]:
    middle = value.value or 0.0
    return middle, middle if value.low is None else value.low, middle if value.high is None else value.high
