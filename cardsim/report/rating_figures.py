"""Ratings over time as figures. Players appear by colour and place, and the page has their names."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.ticker import MaxNLocator

from cardsim.ratings.results import Floats
from cardsim.ratings.systems import SYSTEMS
from cardsim.report.figures import Easel, _apart, easel
from cardsim.report.panels import Panel
from cardsim.report.words import fixed, ordinal

if TYPE_CHECKING:
    from cardsim.studies.standings import Ratings

# Okabe and Ito's palette for colour blindness, with a darker yellow. It also bounds the players drawn.
COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#22272e", "#8c8420")


def history_panels(ratings: Ratings) -> list[Panel]:
    """A figure for each system, and one of the daily form, of the first players in the standings."""
    history, form = ratings.history, ratings.form
    players = list(ratings.standings.dropna().player[: len(COLOURS)])
    if not players:
        return []
    with easel():
        board = _HistoryEasel()
        panels = []
        for system in SYSTEMS:
            if system.name in history:
                table = history.pivot(index="games", columns="player", values=system.name)[players]
                panels.append(
                    Panel(
                        system.title,
                        board.curves(table.index.to_numpy(), table.to_numpy()),
                        key=system.summary,
                    )
                )
        if len(form):
            days = form.pivot(index="day", columns="player", values="form").reindex(columns=players)
            key = "Croco's mark for each day: 3000 for the fewest games per win, and 1500 for the median."
            panels.append(Panel("Daily form", board.dots(days.to_numpy()), key=key))
    return panels


class _HistoryEasel(Easel):
    def curves(self, games: Floats, ratings: Floats) -> str:
        lines = [np.column_stack([games, column]) for column in ratings.T]
        self._lines(lines[::-1], color=COLOURS[: len(lines)][::-1], linewidth=1.3)
        margin = 0.05 * (np.ptp(ratings) or 1)
        low, high = ratings.min() - margin, ratings.max() + margin
        order = np.argsort(-ratings[-1], kind="stable")
        heights = _apart((ratings[-1, order] - low) / (high - low), 0.07)
        for place, height in zip(order.tolist(), heights, strict=True):
            self._margin(low + height * (high - low), ordinal(place + 1), color=COLOURS[place], weight="bold")
        self._x(0, games[-1], "Games", _ticks(0, games[-1], whole=True))
        self._y(low, high, "", _ticks(low, high))
        return self._finish()

    def dots(self, form: Floats) -> str:
        days = np.arange(1, len(form) + 1)
        for column, colour in reversed(list(zip(form.T, COLOURS, strict=False))):
            self._axes.plot(
                days, column, "o", color=colour, ms=4 if len(days) < 40 else 2.4, mew=0, alpha=0.75
            )
        self._x(0.5, len(days) + 0.5, "Playing day", _ticks(1, len(days), whole=True))
        self._y(-100, 3100, "", _ticks(0, 3000))
        return self._finish()


def _ticks(low: float, high: float, *, whole: bool = False) -> dict[float, str]:
    values = MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole).tick_values(low, max(high, low + whole))
    ticks = [float(tick) for tick in values if low <= tick <= high]
    decimals = next((n for n in range(4) if all(abs(round(tick, n) - tick) < 1e-9 for tick in ticks)), 4)
    return {tick: fixed(tick, decimals).replace(",", "" if not whole else ",") for tick in ticks}
