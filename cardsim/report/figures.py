"""The figures, drawn by matplotlib as SVG. No text from a rules file goes into them."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cardsim.measures.intervals import Floats, Value
from cardsim.measures.leads import History, threshold
from cardsim.measures.options import OptionCurve
from cardsim.measures.wins import scaled_rank
from cardsim.report.words import ordinal, percent

# Orange against blue and grey survives every common colour blindness, and each line is also labelled.
WINNER, DARK_WINNER, BLUE, INK, MUTED = "#d55e00", "#9c3d00", "#2a6f9e", "#22272e", "#59636e"
_LOSERS = LinearSegmentedColormap.from_list("losers", ["#123a5a", BLUE, "#74aed3"])

_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "font.sans-serif": ["Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans"],
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": "#aab1b9",
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e6e8eb",
    "xtick.color": "#aab1b9",
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "ytick.left": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "cardsim",  # the same study gives the same bytes
}


@contextmanager
def easel() -> Iterator[Easel]:
    """Somewhere to draw, unaffected by the user's matplotlib settings and leaving them as they were."""
    with matplotlib.rc_context():
        matplotlib.rcParams.update({k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"})
        matplotlib.rcParams.update(_STYLE)
        yield Easel()


class Easel:
    """Draws every figure on one pair of axes, since making axes and ticks costs more than drawing them."""

    def __init__(self) -> None:
        self._canvas = FigureCanvasSVG(Figure(figsize=(4.8, 3.0), dpi=72))
        self._axes = self._canvas.figure.add_axes((0.135, 0.16, 0.72, 0.815))
        # Fixed places spare matplotlib from measuring every tick label.
        self._axes.xaxis.set_label_coords(0.5, -0.125)
        self._axes.yaxis.set_label_coords(-0.135, 0.5)
        self._axes.set_title("", y=1)
        self._axes.set_autoscale_on(False)

    def lead_histories(self, histories: Sequence[History], seats: int) -> str:
        winners: list[Floats] = []
        others: list[Floats] = []
        for history in histories:
            for seat, rank in enumerate(history.ranks):
                line = np.column_stack([history.x, scaled_rank(history.mean_ranks[:, seat], seats)])
                (winners if rank == 1 else others).append(line)
        self._lines(others[:40], color="#8b949e", linewidth=0.5, alpha=0.22)
        self._lines(winners[1:20], color=WINNER, linewidth=0.6, alpha=0.28)
        self._lines(winners[:1], color="white", linewidth=3.6)
        self._lines(winners[:1], color=DARK_WINNER, linewidth=1.8)
        self._reference(threshold(seats), "drama\nthreshold")
        return self._finish_ranks()

    def trend(self, curves: Floats) -> str:
        moments, seats = curves.shape
        x = np.linspace(0, 1, moments)
        colours: list[Any] = [WINNER, *_LOSERS(np.linspace(0, 1, seats - 1))]
        lines = [np.column_stack([x, curve]) for curve in curves.T]
        self._lines(lines[:0:-1], color=colours[:0:-1], linewidth=2 if seats <= 8 else 1.1)
        self._lines(lines[:1], color=WINNER, linewidth=2.6)
        named = sorted({*np.linspace(0, seats - 1, min(seats, 8)).round().astype(int).tolist()})
        for place, height in zip(named, _apart(curves[-1, named], 0.075), strict=True):
            leader = [(1.01, curves[-1, place]), (1.05, height), (1.08, height)]
            self._lines([leader], color=colours[place], linewidth=1.6, clip_on=False)
            self._margin(height, ordinal(place + 1), x=1.095, weight="bold")
        return self._finish_ranks()

    def win_shares(self, shares: Sequence[Value]) -> str:
        seats = len(shares)
        values, lows, highs = np.array([(share.value, share.low, share.high) for share in shares], float).T
        x = np.arange(1, seats + 1)
        bars = [
            [(at - 0.33, 0), (at - 0.33, y), (at + 0.33, y), (at + 0.33, 0)] for at, y in enumerate(values, 1)
        ]
        self._axes.add_collection(PolyCollection(bars, facecolor="#a9cbe3", linewidth=0), autolim=False)
        self._lines(np.array([[x, lows], [x, highs]]).transpose(2, 0, 1), color=INK, linewidth=1.6)
        self._reference(1 / seats, "even\nshare")
        top = min(1.15 * max(highs.max(), 1 / seats), 1.02)
        if seats <= 6:
            for at, value in enumerate(values, 1):
                self._axes.text(at, 0.03 * top, percent(value, 1), ha="center", va="bottom", weight="bold")
        marked = x[:: -(-seats // 8)].tolist()
        self._x(0.4, seats + 0.6, "Seat", {seat: ordinal(seat) for seat in marked})
        ticks = _round_numbers(0, top)
        decimals = 0 if all(round(100 * tick, 6).is_integer() for tick in ticks) else 1
        self._y(0, top, "Share of the wins", {tick: percent(tick, decimals) for tick in ticks})
        return self._finish()

    def options(self, curve: OptionCurve) -> str:
        length = len(curve.mean)
        x = np.arange(1, length + 1)
        edges = np.repeat(np.arange(length + 1) + 0.5, 2)[1:-1]
        band = np.column_stack([np.r_[edges, edges[::-1]], np.repeat(np.r_[curve.low, curve.high[::-1]], 2)])
        self._axes.add_collection(PolyCollection([band], facecolor="#cfe2f0", linewidth=0), autolim=False)
        self._axes.plot(x, curve.mean, color=BLUE, linewidth=1.6, marker="o" if length <= 60 else "", ms=2.8)
        self._margin(curve.mean[-1], "average", color=BLUE, weight="bold")
        top = 1.08 * max(curve.high.max(), curve.mean.max())
        marked = sorted({1, *_round_numbers(1, length, whole=True)})
        self._x(0.5, length + 0.5, "Decision number", {tick: f"{tick:,.0f}" for tick in marked})
        self._y(0, top, "Options", {tick: f"{tick:,.0f}" for tick in _round_numbers(0, top, whole=True)})
        return self._finish()

    def _lines(self, lines: Any, **style: Any) -> None:
        self._axes.add_collection(LineCollection(lines, joinstyle="round", **style), autolim=False)

    def _reference(self, height: float, label: str) -> None:
        self._axes.axhline(height, color=INK, linewidth=1.1, dashes=(4, 2.5), zorder=3)
        self._margin(min(height, 0.97), label)

    def _margin(self, height: float, label: str, x: float = 1.02, **style: Any) -> None:
        self._axes.text(x, height, label, transform=self._axes.get_yaxis_transform(), va="center", **style)

    def _x(self, low: float, high: float, label: str, ticks: dict[Any, str]) -> None:
        self._axes.set_xticks(list(ticks), list(ticks.values()))
        self._axes.set_xlim(low, high)
        self._axes.set_xlabel(label)

    def _y(self, low: float, high: float, label: str, ticks: dict[Any, str]) -> None:
        self._axes.set_yticks(list(ticks), list(ticks.values()))
        self._axes.set_ylim(low, high)
        self._axes.set_ylabel(label)

    def _finish_ranks(self) -> str:
        self._x(
            0, 1, "Share of the game played", {0: "start", 0.25: "25%", 0.5: "50%", 0.75: "75%", 1: "result"}
        )
        self._y(
            -0.03, 1.03, "Expected place", {0: "last 0", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1: "first 1"}
        )
        return self._finish()

    def _finish(self) -> str:
        text = io.StringIO()
        self._canvas.print_svg(text, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))  # type: ignore[no-untyped-call]
        for artist in (*self._axes.lines, *self._axes.collections, *self._axes.texts):
            artist.remove()
        svg = text.getvalue()
        return svg[svg.index("<svg") :]


def _round_numbers(low: float, high: float, *, whole: bool = False) -> list[float]:
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole).tick_values(0, high)
    return [float(tick) for tick in ticks if low <= tick <= high and (not whole or tick == round(tick))]


def _apart(heights: Floats, gap: float) -> list[float]:
    """Descending label heights between 0 and 1, moved so that none overlap."""
    placed = [float(height) for height in heights]
    for index in range(1, len(placed)):
        placed[index] = min(placed[index], placed[index - 1] - gap)
    return [max(height, gap * (len(placed) - 1 - index)) for index, height in enumerate(placed)]
