"""The information-flow graph: piles in one column, boxed by owner, with an arc for each way cards went.

Arcs that lead down pass on the right, and those that lead up on the left, so none crosses a pile.
"""

from __future__ import annotations

from collections import Counter
from itertools import groupby
from math import ceil
from textwrap import wrap
from typing import Any

import numpy as np

from cardsim.report.canvas import GREY, HEIGHT, INK, MUTED, WIDTH, WINNER, Canvas, Picture
from cardsim.studies.measuring.flow import Edge, Flow, Location

MOST_PILES = 20

_OWNERS = {
    "table": "The table",
    "player": "A player",
    "team": "A team",
    "another player": "Another player",
    "another team": "Another team",
}
_FILLS = {
    "public": "#bfe5d6",
    "private": "#c2def3",
    "others only": "#c2def3",
    "hidden": "#f7ec9f",
    "memory": "#dfe2e6",
}
_ARCS: dict[str, tuple[str, Any]] = {
    "plain": (MUTED, "solid"),
    "taken": (WINNER, (0, (1, 1.2))),
    "shared": ("#0072b2", (0, (3.5, 1.8))),
}
_KEY = {"plain": (18, "moved"), "taken": (92, "taken from view"), "shared": (205, "shared with another")}
_LEFT, _RIGHT = WIDTH / 2 - 76, WIDTH / 2 + 76
_LINE, _BETWEEN, _HEADING, _GAP, _FOOT = 10, 5, 17, 7, 22
_NAME_WIDTH = 13  # letters on a line


def shown_piles(flow: Flow) -> list[Location]:
    """The busiest, by owner and then in the order that cards reached them."""
    traffic: Counter[Location] = Counter()
    for edge, cards in flow.cards.items():
        traffic.update(dict.fromkeys((edge.source, edge.target), cards))
    busiest = dict(traffic.most_common(MOST_PILES))
    return sorted(
        (pile for pile in traffic if pile in busiest), key=lambda pile: list(_OWNERS).index(pile.owner)
    )


def flow_chart(canvas: Canvas, flow: Flow) -> Picture:
    piles = shown_piles(flow)
    names = {pile: wrap(pile.name, _NAME_WIDTH) for pile in piles}
    halves = {pile: 9 + _LINE / 2 * (len(lines) - 1) for pile, lines in names.items()}  # of each box's height
    needed = (
        sum(2 * half + _BETWEEN for half in halves.values())
        + (_HEADING + _GAP) * len({pile.owner for pile in piles})
        + _FOOT
    )
    height = max(HEIGHT, ceil(needed))
    top, heights, boxes = height - (height - needed) / 2 - 1, {}, []
    for owner, owned in groupby(piles, lambda pile: pile.owner):
        canvas.text(_LEFT, top - 9, _OWNERS[owner], size=9, color=MUTED)
        bottom = top - _HEADING
        for pile in owned:
            for row, line in enumerate(names[pile]):
                canvas.text(_LEFT + 6, bottom - 9 - _LINE * row, line, size=9, weight="bold")
            heights[pile], bottom = bottom - halves[pile], bottom - 2 * halves[pile] - _BETWEEN
            canvas.text(_RIGHT - 6, heights[pile], pile.sight, size=8.5, ha="right")
        boxes.append(_box(_LEFT - 7, _RIGHT + 7, bottom - 1, top))
        top = bottom - _GAP
    canvas.areas(boxes, page=True, facecolor="#f7f8f9", edgecolor=GREY, linewidth=0.6)
    canvas.areas(
        [_box(_LEFT, _RIGHT, y - halves[pile], y + halves[pile]) for pile, y in heights.items()],
        page=True,
        facecolor=[_FILLS[pile.sight] for pile in heights],
        edgecolor=INK,
        linewidth=0.5,
    )
    edges = [edge for edge in flow.cards if edge.source in heights and edge.target in heights]
    for kind, (colour, dashes) in _ARCS.items():
        arcs = [_arc(edge, heights) for edge in edges if edge.kind == kind]
        x, label = _KEY[kind]
        canvas.text(x + 24, 8, label, size=9, color=MUTED)
        canvas.lines([*arcs, [(x, 8), (x + 20, 8)]], page=True, color=colour, linestyle=dashes, linewidth=1.4)
        canvas.areas([_head(*arc[-1]) for arc in arcs], page=True, facecolor=colour, zorder=3)
    return canvas.finish(height)


def _box(left: float, right: float, bottom: float, top: float) -> list[tuple[float, float]]:
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


def _arc(edge: Edge, heights: dict[Location, float]) -> Any:
    """Half an ellipse, which reaches further out the further it goes. It stops short for its arrowhead."""
    start, end = heights[edge.source], heights[edge.target]
    side, x = (1, _RIGHT) if end <= start else (-1, _LEFT)
    # Arcs arrive on the side they come from and leave on the other, so that they stay apart.
    start, end = (start + 5, end - 4) if start == end else (start - 4 * side, end + 4 * side)
    span = max(heights.values()) - min(heights.values())
    reach = 12 + 72 * abs(end - start) / max(span, 130)
    angles = np.linspace(0, np.pi, 33)
    curve = np.column_stack(
        [x + side * (6 + reach * np.sin(angles)), start + (end - start) * (1 - np.cos(angles)) / 2]
    )
    return np.vstack([(x, start), curve])


def _head(x: float, y: float) -> list[tuple[float, float]]:
    return [(_RIGHT if x > _RIGHT else _LEFT, y), (x, y + 3), (x, y - 3)]
