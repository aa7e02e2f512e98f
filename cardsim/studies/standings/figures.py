"""Ratings over time as figures. Players appear by colour and place, and the page has their names."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cardsim.ratings.results import Floats
from cardsim.ratings.systems import SYSTEMS
from cardsim.report.canvas import Canvas, Picture, house_style
from cardsim.report.scales import Scale, apart, round_numbers
from cardsim.report.words import fixed, ordinal
from cardsim.studies.standings.ratings import Ratings

# Okabe and Ito's palette for colour blindness, with a darker yellow. It also bounds the players drawn.
COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#22272e", "#8c8420")


class Panel(NamedTuple):
    title: str
    picture: Picture
    key: str  # how to read it


def history_panels(ratings: Ratings) -> list[Panel]:
    """A figure for each system, and one of the daily form, of the first players in the standings."""
    history, form = ratings.history, ratings.form
    players = list(ratings.standings.dropna().player[: len(COLOURS)])
    if not players:
        return []
    with house_style():
        canvas, panels = Canvas(png=False), []
        for system in SYSTEMS:
            if system.name in history:
                table = history.pivot(index="games", columns="player", values=system.name)[players]
                picture = _curves(canvas, table.index.to_numpy(), table.to_numpy())
                panels.append(Panel(system.title, picture, system.summary))
        if len(form):
            days = form.pivot(index="day", columns="player", values="form").reindex(columns=players)
            key = "Croco's mark for each day: 3000 for the fewest games per win, and 1500 for the median."
            panels.append(Panel("Daily form", _dots(canvas, days.to_numpy()), key))
    return panels


def _curves(canvas: Canvas, games: Floats, ratings: Floats) -> Picture:
    margin = 0.05 * (np.ptp(ratings) or 1)
    low, high = ratings.min() - margin, ratings.max() + margin
    canvas.axes(
        Scale(0, games[-1], "Games", _ticks(0, games[-1], whole=True)),
        Scale(low, high, "", _ticks(low, high)),
    )
    lines = [np.column_stack([games, column]) for column in ratings.T]
    canvas.lines(lines[::-1], color=COLOURS[: len(lines)][::-1], linewidth=1.3)
    order = np.argsort(-ratings[-1], kind="stable")
    heights = apart((ratings[-1, order] - low) / (high - low), 0.07)
    for place, height in zip(order.tolist(), heights, strict=True):
        canvas.margin(low + height * (high - low), ordinal(place + 1), color=COLOURS[place], weight="bold")
    return canvas.finish()


def _dots(canvas: Canvas, form: Floats) -> Picture:
    days = np.arange(1, len(form) + 1)
    canvas.axes(
        Scale(0.5, len(days) + 0.5, "Playing day", _ticks(1, len(days), whole=True)),
        Scale(-100, 3100, "", _ticks(0, 3000)),
    )
    size = 4 if len(days) < 40 else 2.4
    for column, colour in reversed(list(zip(form.T, COLOURS, strict=False))):
        canvas.dots(days, column, color=colour, markersize=size, markeredgewidth=0, alpha=0.75)
    return canvas.finish()


def _ticks(low: float, high: float, *, whole: bool = False) -> dict[float, str]:
    ticks = round_numbers(low, high, whole=whole)
    decimals = next((n for n in range(4) if all(abs(round(tick, n) - tick) < 1e-9 for tick in ticks)), 4)
    return {tick: fixed(tick, decimals).replace(",", "" if not whole else ",") for tick in ticks}
