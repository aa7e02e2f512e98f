"""The axes of a figure: their ends, their ticks, and room for labels."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from matplotlib.ticker import MaxNLocator


class Scale(NamedTuple):
    low: float
    high: float
    label: str
    ticks: dict[Any, str]


def round_numbers(low: float, high: float, *, whole: bool = False, most: int = 6) -> list[float]:
    ticks = (
        MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high) if high > low else [low]
    )
    return [round(float(tick), 9) for tick in ticks if low <= round(tick, 9) <= high]


def apart(heights: Iterable[float], gap: float) -> list[float]:
    """Descending label heights between 0 and 1, moved so that none overlap."""
    placed = [float(height) for height in heights]
    for index in range(1, len(placed)):
        placed[index] = min(placed[index], placed[index - 1] - gap)
    return [max(height, gap * (len(placed) - 1 - index)) for index, height in enumerate(placed)]
