"""The figures of a game's measures. No text from a rules file goes into them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from cardsim.measures.histogram import Histogram
from cardsim.measures.intervals import Floats, Value
from cardsim.measures.leads import History
from cardsim.measures.options import OptionCurve
from cardsim.measures.registry import MAIN_MEASURES
from cardsim.report.canvas import BLUE, DARK_WINNER, GREY, GRID, INK, MUTED, WINNER, Canvas, Picture
from cardsim.report.scales import Scale, apart, round_numbers
from cardsim.report.words import fixed, percent
from cardsim.studies.compare.place_scale import PlaceScale

_LOSERS = LinearSegmentedColormap.from_list("losers", ["#123a5a", BLUE, "#74aed3"])
_PALE = "#a9cbe3"
_MOST_BARS = 30
_LETTERS_ACROSS = 56
_THRESHOLD = 1.5  # of Drama, as a place

_PLAYED = Scale(
    0, 1, "Share of the game played", {0: "start", 0.25: "25%", 0.5: "50%", 0.75: "75%", 1: "result"}
)


def main_measures(
    canvas: Canvas, measures: Mapping[str, Value], others: Mapping[str, Sequence[float]]
) -> Picture:
    """A number line for each main measure, with a tick for each of the `others`."""

    def across(number: float) -> float:
        return 78 + 222 * min(max(number, 0), 1)

    grid = {across(tick): f"{tick:g}" for tick in (0, 0.25, 0.5, 0.75, 1)}
    canvas.lines([[(x, 22), (x, 210)] for x in grid], page=True, color=GRID, linewidth=0.8, zorder=0)
    for x, label in grid.items():
        canvas.text(x, 12, label, ha="center", color=MUTED)
    ticks, spans, dots = [], [], []
    for row, measure in enumerate(MAIN_MEASURES):
        y, value = 197 - 27 * row, measures[measure.name]
        canvas.text(69, y, measure.title, ha="right")
        ticks += [[(across(other), y - 7), (across(other), y + 7)] for other in others[measure.name]]
        if value.value is None:
            canvas.text(310, y, "n/a", color=MUTED)
            continue
        canvas.text(310, y, fixed(value.value), weight="bold")
        dots.append((across(value.value), y))
        if value.low is not None and value.high is not None:
            spans.append([(across(value.low), y), (across(value.high), y)])
    canvas.lines(ticks, page=True, color=GREY, linewidth=0.9)
    canvas.lines(spans, page=True, color=DARK_WINNER, linewidth=2.2)
    canvas.dots(*np.reshape(dots, (-1, 2)).T, page=True, color=WINNER, markeredgecolor="white", markersize=8)
    return canvas.finish()


def lead_histories(canvas: Canvas, histories: Sequence[History], scale: PlaceScale) -> Picture:
    winners: list[Floats] = []
    others: list[Floats] = []
    for history in histories:
        for seat, rank in enumerate(history.ranks):
            line = np.column_stack([history.x, scale.height(history.mean_ranks[:, seat])])
            (winners if rank == 1 else others).append(line)
    canvas.axes(_PLAYED, scale.axis)
    canvas.lines(others[:30], color="#8b949e", linewidth=0.5, alpha=0.22)
    canvas.lines(winners[1:20], color=WINNER, linewidth=0.6, alpha=0.28)
    canvas.lines(winners[:1] * 2, color=["white", DARK_WINNER], linewidth=[3.6, 1.8])
    canvas.reference(scale.height(_THRESHOLD), "drama\nthreshold")
    return canvas.finish()


def trend(canvas: Canvas, places: Floats, labels: Sequence[str], scale: PlaceScale) -> Picture:
    curves = scale.height(places)
    moments, seats = curves.shape
    colours: list[Any] = [WINNER, *_LOSERS(np.linspace(0, 1, seats - 1))]
    lines = [np.column_stack([np.linspace(0, 1, moments), curve]) for curve in curves.T]
    canvas.axes(_PLAYED, scale.axis)
    canvas.lines(lines[::-1], color=colours[::-1], linewidth=[2 if seats <= 8 else 1.1] * (seats - 1) + [2.6])
    named = sorted({*np.linspace(0, seats - 1, min(seats, 8)).round().astype(int).tolist()})
    leaders = []
    for place, height in zip(named, apart(curves[-1, named], 0.075), strict=True):
        leaders.append([(1.01, curves[-1, place]), (1.045, height), (1.07, height)])
        canvas.margin(height, labels[place], indent=21, weight="bold")
    canvas.lines(leaders, color=[colours[place] for place in named], linewidth=1.6)
    return canvas.finish()


def win_shares(canvas: Canvas, shares: Sequence[Value], sides: Sequence[str]) -> Picture:
    seats = len(shares)
    values, lows, highs = _columns(shares)
    x = np.arange(1, seats + 1)
    top = min(1.15 * max(highs.max(), 1 / seats), 1.02)
    canvas.axes(_sides(sides), _shares(top, "Share of the wins"))
    canvas.areas(_bars(x - 0.33, x + 0.33, values), facecolor=_PALE)
    canvas.lines(np.array([[x, lows], [x, highs]]).transpose(2, 0, 1), color=INK, linewidth=1.6)
    canvas.reference(1 / seats, "even\nshare")
    if seats <= 6:
        for at, value in enumerate(values, 1):
            canvas.text(*canvas.place(at, 0.06 * top), percent(value, 1), ha="center", weight="bold")
    return canvas.finish()


def sides_by_level(
    canvas: Canvas,
    levels: Mapping[str, Sequence[Value]],
    verdict: str,
    sides: Sequence[str],
    by_points: bool,
) -> Picture:
    """A bar for each level and side: of its points from the average, or of its share of the wins."""
    columns = {name: _columns(values) for name, values in levels.items()}
    reach = float(np.nanmax(np.abs(list(columns.values())))) or 1
    if by_points:
        ticks = {tick: f"{tick:g}".replace("-", "−") for tick in round_numbers(-reach, reach)}
        up = Scale(-1.1 * reach, 1.4 * reach, "Points ahead", ticks)
    else:
        up = _shares(1.22 * max(reach, 1 / len(sides)), "Share of the wins", headroom=0.12)
    canvas.axes(_sides(sides), up)
    width, colours = 0.78 / len(levels), iter([_PALE, "#5b9bc8", GREY, BLUE])
    for place, (name, (values, lows, highs)) in enumerate(columns.items()):
        x = np.arange(1, len(sides) + 1) + (place - (len(levels) - 1) / 2) * width
        colour = next(colours) if name != verdict else WINNER
        canvas.areas(_bars(x - 0.46 * width, x + 0.46 * width, values), facecolor=colour)
        canvas.lines(np.array([[x, lows], [x, highs]]).transpose(2, 0, 1), color=INK, linewidth=1.2)
        left = 172 + 62 * (place - len(levels) / 2)
        canvas.lines([[(left, 204), (left + 9, 204)]], page=True, color=colour, linewidth=9)
        canvas.text(left + 13, 204, name)
    canvas.reference(0 if by_points else 1 / len(sides), "even" if by_points else "even\nshare")
    return canvas.finish()


def _sides(names: Sequence[str]) -> Scale:
    """As many of the names as have room."""
    every = -(-sum(len(name) + 1 for name in names) // _LETTERS_ACROSS)
    return Scale(0.4, len(names) + 0.6, "", dict(list(enumerate(names, 1))[::every]))


def options(canvas: Canvas, curve: OptionCurve) -> Picture:
    length, top = len(curve.mean), 1.08 * max(curve.high.max(), curve.mean.max())
    x = np.arange(1, length + 1)
    edges = np.repeat(np.arange(length + 1) + 0.5, 2)[1:-1]
    band = np.column_stack([np.r_[edges, edges[::-1]], np.repeat(np.r_[curve.low, curve.high[::-1]], 2)])
    canvas.axes(_decisions(length), Scale(0, top, "Options", _whole_numbers(0, top)))
    canvas.areas([band], facecolor="#cfe2f0")
    canvas.lines([np.column_stack([x, curve.mean])], color=BLUE, linewidth=1.6)
    if length <= 60:
        canvas.dots(x, curve.mean, color=BLUE, markersize=2.8)
    canvas.margin(curve.mean[-1], "average", color=BLUE, weight="bold")
    return canvas.finish()


def decision_spread(canvas: Canvas, mean: Floats, games: Sequence[Floats]) -> Picture:
    length = len(mean)
    x = np.arange(1, length + 1)
    top = 1.05 * (max(float(line[:length].max(initial=0)) for line in (mean, *games)) or 1)
    ticks = {tick: f"{tick:g}" for tick in round_numbers(0, top)}
    canvas.axes(_decisions(length), Scale(0, top, "Share of the largest gap", ticks))
    canvas.lines(
        [np.column_stack([x[: len(line)], line[:length]]) for line in games],
        color=BLUE,
        linewidth=0.6,
        alpha=0.3,
    )
    canvas.lines([np.column_stack([x, mean])] * 2, color=["white", INK], linewidth=[3.8, 2])
    if length <= 12:
        canvas.dots(x, mean, color=INK, markersize=4)
    canvas.margin(mean[-1], "average", weight="bold")
    return canvas.finish()


def scores(canvas: Canvas, skilled: Histogram, random: Histogram) -> Picture:
    """The rarest scores at either end are gathered in the outer bars."""
    ends = [h.values[np.searchsorted(h.counts.cumsum() / h.count, (0.001, 0.999))] for h in (skilled, random)]
    low, high = int(np.min(ends)), int(np.max(ends))
    width = -(-(high - low + 1) // _MOST_BARS)
    edges = low - 0.5 + width * np.arange((high - low) // width + 2)
    ours, theirs = (
        np.bincount((h.values.clip(low, high) - low) // width, h.counts, len(edges) - 1) / h.count
        for h in (skilled, random)
    )
    top = 1.22 * max(ours.max(), theirs.max())
    canvas.axes(
        Scale(edges[0], edges[-1], "Final score", _whole_numbers(low, high)),
        _shares(top, "Share of games", headroom=0.08),
    )
    middle, half = edges[:-1] + width / 2, 0.42 * width
    canvas.areas(_bars(middle - half, middle, theirs), facecolor=_PALE)
    canvas.areas(_bars(middle, middle + half, ours), facecolor=WINNER)
    for x, colour, label in (95, _PALE, "random player"), (185, WINNER, "thinking player"):
        canvas.lines([[(x, 204), (x + 9, 204)]], page=True, color=colour, linewidth=9)
        canvas.text(x + 13, 204, label)
    return canvas.finish()


def skill_trace(canvas: Canvas, edges: Sequence[Value]) -> Picture:
    values, lows, highs = _columns(edges)
    x = np.arange(1, len(edges) + 1)
    fitted = np.polyval(np.polyfit(x, values, 1), [1, len(x) + 1])
    low, high = (
        min(np.nanmin([*lows, *values, *fitted]), 0) - 0.04,
        np.nanmax([*highs, *values, *fitted, 0]) + 0.04,
    )
    canvas.axes(
        Scale(
            0.5, len(x) + 1.2, "Search of the other players", {at: f"×{2 ** (at - 1)}" for at in x.tolist()}
        ),
        Scale(low, high, "Edge of twice the search", {t: fixed(t, 2) for t in round_numbers(low, high)}),
    )
    canvas.reference(0, "no edge")
    canvas.lines([np.column_stack([[1, len(x) + 1], fitted])], color=WINNER, linewidth=1.4)
    canvas.lines(np.array([[x, lows], [x, highs]]).transpose(2, 0, 1), color=BLUE, linewidth=1.4)
    canvas.dots(x, values, color=BLUE, markersize=5)
    return canvas.finish()


def _columns(values: Sequence[Value]) -> Floats:
    return np.array([(value.value, value.low, value.high) for value in values], float).T


def _bars(lefts: Any, rights: Any, heights: Floats) -> list[list[tuple[float, float]]]:
    return [[(a, 0), (a, y), (b, y), (b, 0)] for a, b, y in zip(lefts, rights, heights, strict=True) if y]


def _decisions(length: int) -> Scale:
    return Scale(0.5, length + 0.5, "Decision number", {1: "1"} | _whole_numbers(max(2, length / 12), length))


def _shares(top: float, label: str, headroom: float = 0) -> Scale:
    ticks = round_numbers(0, min(top * (1 - headroom), 1))
    decimals = 0 if all(round(100 * tick, 6).is_integer() for tick in ticks) else 1
    return Scale(0, top, label, {tick: percent(tick, decimals) for tick in ticks})


def _whole_numbers(low: float, high: float) -> dict[Any, str]:
    """Fewer of them, the more room each takes."""
    ticks = round_numbers(low, high, whole=True, most=6 if max(-low, high) < 10_000 else 2)
    return {tick: fixed(tick, 0) for tick in ticks or [low] if tick == round(tick)}
