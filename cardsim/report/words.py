"""Numbers and facts about a game, put into words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import floor, log10

from cardsim.errors import Cause
from cardsim.language.limits import Limits
from cardsim.measures.intervals import Value

NOTHING = "-"  # in a cell that has no figure
_FAULTS = {
    Cause.NO_CARD: "a card was needed where there was none",
    Cause.NO_OPTION: "a choice had no options",
    Cause.NO_OWNER: "the rules asked for the owner of a card that has none",
    Cause.OUT_OF_RANGE: "a number was out of range",
    Cause.DIVISION_BY_ZERO: "a division by zero",
    Cause.OVERFLOW: "a number grew too large",
}


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def joined(names: Sequence[str]) -> str:
    """As in "A, B and C"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def fixed(number: float, decimals: int = 2) -> str:
    """With a true minus sign, and none on a zero."""
    return f"{number:z,.{decimals}f}".replace("-", "−")


def percent(share: float, decimals: int = 0) -> str:
    return fixed(100 * share, decimals) + "%"


def decimals_for(values: Iterable[Value]) -> int:
    """Two, or three if two would hide the width of one of these intervals."""
    widths = (value.high - value.low for value in values if value.low is not None and value.high is not None)
    return 3 if any(0 < width < 0.02 for width in widths) else 2


def interval(value: Value, decimals: int = 2) -> str:
    if value.low is None or value.high is None:
        return "no interval"
    if value.low == value.high:
        return "no variation"
    return f"{fixed(value.low, decimals)}{' to ' if value.low < 0 else '–'}{fixed(value.high, decimals)}"


def measured(value: Value, form: str = "number") -> tuple[str, str]:
    """A value and its interval, with the decimals that the interval earns. A `share` is in percent."""
    assert value.value is not None
    factor, unit, most = (100, "%", 2) if form == "share" else (1, "", 5)
    if value.low is None or value.high is None or value.low == value.high:
        exact = fixed(factor * value.value, 1 if unit else 3).rstrip("0").removesuffix(".")
        return exact + unit, interval(value)
    bounds = Value(None, factor * value.low, factor * value.high)
    decimals = min(max(-floor(log10(factor * (value.high - value.low) / 3)), 0), most)
    return fixed(factor * value.value, decimals) + unit, interval(bounds, decimals) + unit


def stated(value: Value, form: str = "number", unit: str = "") -> str:
    """As in a sentence: 31% (28–34%)."""
    figure, bounds = measured(value, form)
    return f"{figure}{unit} ({bounds})"


def setting(value: object) -> str:
    if isinstance(value, range):
        return f"{value.start}..{value.stop - 1}"
    return "(" + ", ".join(map(str, value)) + ")" if isinstance(value, tuple) else str(value)


def why_stopped(cause: Cause, limits: Limits) -> str:
    if cause.is_limit:
        return limits.passed(cause.name.lower())
    return _FAULTS.get(cause, cause.name.lower().replace("_", " "))
