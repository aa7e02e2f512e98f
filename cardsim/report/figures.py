"""A pair of matplotlib axes in the report's style, for a study that draws a figure or two as SVG.

A comparison draws dozens, and uses the quicker `canvas`.
"""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from cardsim.report.canvas import BLUE, INK, MUTED, WINNER, house_style
from cardsim.report.charts import _apart

__all__ = ["BLUE", "INK", "MUTED", "WINNER", "Easel", "_apart", "easel"]

_STYLE: dict[Any, Any] = {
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
}


@contextmanager
def easel() -> Iterator[Easel]:
    """Somewhere to draw, unaffected by the user's matplotlib settings and leaving them as they were."""
    with house_style():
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

    def _finish(self) -> str:
        text = io.StringIO()
        self._canvas.print_svg(text, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))  # type: ignore[no-untyped-call]
        for artist in (*self._axes.lines, *self._axes.collections, *self._axes.texts):
            artist.remove()
        svg = text.getvalue()
        return svg[svg.index("<svg") :]
