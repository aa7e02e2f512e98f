"""Somewhere to draw with matplotlib, quickly, as both SVG and PNG."""

from __future__ import annotations

import io
import re
import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, BboxTransform
from PIL import Image

from cardsim.report.scales import Scale

# Orange against blue and grey survives every common colour blindness, and each line is also labelled.
WINNER, DARK_WINNER, BLUE, INK, MUTED = "#d55e00", "#9c3d00", "#2a6f9e", "#22272e", "#59636e"
GREY, GRID = "#aab1b9", "#e6e8eb"

WIDTH, HEIGHT = 346, 216  # points
PNG_DPI = 200
_PLOT = (47, 35, 296, 210)  # left, bottom, right and top of an ordinary plot, with room for labels around it
_FINE_DIGITS = re.compile(r"(?<=\.\d)\d+(?= \d| \n| $)")  # of a coordinate in a path

_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "font.sans-serif": ["Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans"],
    "text.color": INK,
    "text.parse_math": False,
    "text.hinting": "none",
    "svg.fonttype": "none",
    "svg.hashsalt": "cardsim",  # the same study gives the same bytes
}


class Picture(NamedTuple):
    svg: str
    png: bytes  # empty if it was not asked for
    height: int  # points

    @property
    def uri(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()


@contextmanager
def house_style() -> Iterator[None]:
    """Draw unaffected by the user's matplotlib settings, and leave them as they were."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        matplotlib.rcParams.update({k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"})
        matplotlib.rcParams.update(_STYLE)
        yield


class Canvas:
    """Draws one figure after another, without matplotlib's axes: their ticks cost more than all the rest.

    Use it within `house_style`. Positions are in the units of the data, or with `page=True` in points
    from the bottom left corner.
    """

    def __init__(self, png: bool) -> None:
        self._figure = Figure(dpi=72)
        self._svg = FigureCanvasSVG(self._figure)
        self._agg = FigureCanvasAgg(self._figure) if png else None
        self._page = Affine2D().scale(1 / 72) + self._figure.dpi_scale_trans
        self._data = BboxTransform(Bbox.unit(), Bbox.unit())
        self._labels: dict[tuple[Any, ...], Text] = {}

    def axes(self, across: Scale, up: Scale) -> None:
        """Begin an ordinary plot."""
        left, bottom, right, top = _PLOT
        self._data = BboxTransform(
            Bbox.from_extents(across.low, up.low, across.high, up.high), Bbox.from_extents(*_PLOT)
        )
        xs = [self._data.transform((tick, 0))[0] for tick in across.ticks]
        ys = [self._data.transform((0, tick))[1] for tick in up.ticks]
        self.lines([[(left, y), (right, y)] for y in ys], page=True, color=GRID, linewidth=0.8, zorder=0)
        ticks = [[(x, bottom), (x, bottom - 3.5)] for x in xs]
        self.lines([[(left, bottom), (right, bottom)], *ticks], page=True, color=GREY, linewidth=0.8)
        for x, label in zip(xs, across.ticks.values(), strict=True):
            self.text(x, bottom - 11, label, ha="center", color=MUTED)
        for y, label in zip(ys, up.ticks.values(), strict=True):
            self.text(left - 4, y, label, ha="right", color=MUTED)
        self.text((left + right) / 2, bottom - 26, across.label, ha="center", color=MUTED)
        self.text(7, (bottom + top) / 2, up.label, ha="center", rotation=90, color=MUTED)

    def lines(self, lines: Any, *, page: bool = False, **style: Any) -> None:
        if len(lines) > 1 and isinstance(style["color"], str) and "alpha" not in style:
            # One path with gaps is far quicker. Faint lines stay apart, so that they darken where they meet.
            lines = [np.vstack([part for line in lines for part in (line, (np.nan, np.nan))])]
        self._add(LineCollection(lines, joinstyle="round", **style), page)

    def areas(self, outlines: Any, *, page: bool = False, **style: Any) -> None:
        style.setdefault("linewidth", 0)
        self._add(PolyCollection(outlines, **style), page)

    def dots(self, x: Any, y: Any, *, page: bool = False, **style: Any) -> None:
        self._add(Line2D(x, y, linestyle="", marker="o", zorder=3, **style), page)

    def text(self, x: float, y: float, words: str, **style: Any) -> None:
        """At a place on the page. Labels that recur are kept, with their layout."""
        key = (x, y, words, *style.items())
        if key not in self._labels:
            self._labels[key] = Text(x, y, words, va="center", **style)
        self._add(self._labels[key], True)

    def place(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the data lies on the page."""
        across, up = self._data.transform((x, y))
        return float(across), float(up)

    def margin(self, height: float, words: str, indent: float = 5, **style: Any) -> None:
        """A label to the right of the plot, at a height in the data."""
        _, bottom, right, top = _PLOT
        self.text(right + indent, min(max(self.place(0, height)[1], bottom), top - 6), words, **style)

    def reference(self, height: float, words: str) -> None:
        """A dashed line across the plot, with its label."""
        y = self.place(0, height)[1]
        self.lines(
            [[(_PLOT[0], y), (_PLOT[2], y)]], page=True, color=INK, linewidth=1.1, linestyle=(0, (4, 2.5))
        )
        self.margin(height, words)

    def finish(self, height: int = HEIGHT) -> Picture:
        """The picture of what has been drawn, which leaves the canvas bare."""
        figure, text, png = self._figure, io.StringIO(), io.BytesIO()
        figure.set_size_inches(WIDTH / 72, height / 72)
        self._svg.print_svg(text, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))  # type: ignore[no-untyped-call]
        if self._agg:
            figure.set_dpi(PNG_DPI)
            self._agg.draw()  # type: ignore[no-untyped-call]
            _save_png(self._agg.buffer_rgba(), png)  # type: ignore[no-untyped-call]
        figure.artists.clear()
        svg = text.getvalue()
        svg = re.sub(r'(?<= d=")[^"]*', lambda path: _FINE_DIGITS.sub("", path[0]), svg[svg.index("<svg") :])
        return Picture(svg, png.getvalue(), height)

    def _add(self, artist: Any, page: bool) -> None:
        artist.set_transform(self._page if page else self._data + self._page)
        self._figure.add_artist(artist)


def _save_png(rgba: Any, file: io.BytesIO) -> None:
    """With a palette, which makes the file smaller and quicker to compress."""
    height, width, _ = rgba.shape
    image = Image.frombytes("RGB", (width, height), rgba, "raw", "RGBX").quantize(
        method=Image.Quantize.FASTOCTREE
    )
    # The background would otherwise be the mean of all that is nearly white.
    palette, corner = image.getpalette() or [], 3 * int(np.asarray(image)[0, 0])
    palette[corner : corner + 3] = 255, 255, 255
    image.putpalette(palette)
    image.save(file, "PNG", compress_level=3, dpi=(PNG_DPI, PNG_DPI))
