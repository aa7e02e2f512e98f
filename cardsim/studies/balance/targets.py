"""What a designer wants of a game, and how far a game is from it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import asinh, inf, isfinite
from typing import Literal

from cardsim.errors import UsageError
from cardsim.language.suggestions import did_you_mean, listed
from cardsim.measures.intervals import Value
from cardsim.measures.measure import Measure
from cardsim.records.rows import tracked_column
from cardsim.studies.measuring.key_measures import DECISIONS, RANDOM_DURATION

Loss = tuple[float, float]  # the lower the better: how far the bounds are missed, and then what decides a tie
WORST: Loss = inf, inf

_FORM = re.compile(r"\s*([\w -]+?)\s*(>=|<=|>|<|=)\s*(.*?)\s*")
_EXAMPLES = "fairness=0.95.., decisions=30..40, drama=..0.4, order=max, security=min or branching=3"


@dataclass(frozen=True)
class Target:
    """Bounds to stay within, or an aim to come close to: infinite for the most or the least."""

    measure: str
    low: float = -inf
    high: float = inf
    aim: float | None = None
    is_amount: bool = False  # of decisions, options or points

    def __str__(self) -> str:
        """As `parse_targets` takes it."""
        if self.aim is not None:
            return f"{self.measure}={ {inf: 'max', -inf: 'min'}.get(self.aim) or _number(self.aim) }"
        return f"{self.measure}={_number(self.low)}..{_number(self.high)}"

    @property
    def words(self) -> str:
        if self.aim is not None:
            ends = {inf: "as high as can be", -inf: "as low as can be"}
            return ends.get(self.aim) or f"close to {_number(self.aim)}"
        low, high = _number(self.low), _number(self.high)
        return f"from {low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"

    def miss(self, value: float) -> float:
        """The lower the better. Within bounds it is negative."""
        # Amounts are judged in proportion, to weigh like the measures that run from 0 to 1.
        scale: Callable[[float], float] = asinh if self.is_amount else float
        if self.aim is None:
            return max(scale(self.low) - scale(value), scale(value) - scale(self.high))
        if isfinite(self.aim):
            return abs(scale(value) - scale(self.aim))
        return -scale(value) if self.aim > 0 else scale(value)

    def misses(self, value: Value) -> tuple[float, float, float]:
        """The least miss that the interval allows, the miss of the value, and the greatest."""
        if value.value is None:
            return inf, inf, inf
        if value.low is None or value.high is None:
            return -inf, self.miss(value.value), inf
        points = [value.low, value.value, value.high]
        ideal = (self.low + self.high) / 2 if self.aim is None else self.aim
        found = [self.miss(point) for point in (*points, min(max(ideal, value.low), value.high))]
        return min(found), found[1], max(found)

    def verdict(self, value: Value) -> Literal["met", "missed", "unclear"] | None:
        """By the whole interval. An aim has no verdict."""
        if self.aim is not None:
            return None
        least, _, most = self.misses(value)
        return "met" if most <= 0 else "missed" if least > 0 else "unclear"


def loss(targets: Sequence[Target], misses: Sequence[float]) -> Loss:
    """Bounds come first. Within them the aims decide, or else the narrowest margin."""
    bounds = [miss for target, miss in zip(targets, misses, strict=True) if target.aim is None]
    aims = [miss for target, miss in zip(targets, misses, strict=True) if target.aim is not None]
    return sum(max(miss, 0) for miss in bounds), sum(aims) if aims else max(bounds)


def target_texts(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) or not isinstance(given, Iterable) else list(given)


def parse_targets(texts: str | Iterable[str], measures: Mapping[str, Measure]) -> list[Target]:
    targets = list(dict.fromkeys(_target(text, measures) for text in target_texts(texts)))
    if not targets:
        raise UsageError(f"state at least one target, such as {_EXAMPLES}")
    return targets


def _target(text: str, measures: Mapping[str, Measure]) -> Target:
    wrong = UsageError(f"{text!r} is not a target; write one such as {_EXAMPLES}")
    if not (isinstance(text, str) and (form := _FORM.fullmatch(text))):
        raise wrong
    name, sign, rest = form.groups()
    if name not in measures:
        name = _meant(re.sub("[ -]", "_", name), measures)
    if name not in measures:
        names = listed(measures, most=len(measures))
        raise UsageError(f"{name} cannot be a target; these can: {names}{did_you_mean(name, measures)}")
    target = partial(Target, name, is_amount=measures[name].is_amount)
    if sign == "=" and rest in ("max", "min"):
        return target(aim=inf if rest == "max" else -inf)
    parts = rest.split("..") if sign == "=" else [rest, ""] if sign[0] == ">" else ["", rest]
    try:
        numbers = [float(part) if part.strip() else None for part in parts]
    except ValueError:
        raise wrong from None
    given = [number for number in numbers if number is not None]
    if not given or len(numbers) > 2 or not all(map(isfinite, given)) or given != sorted(given):
        raise wrong
    if len(numbers) == 1:
        return target(aim=given[0])
    return target(-inf if numbers[0] is None else given[0], inf if numbers[1] is None else given[-1])


def _meant(name: str, measures: Mapping[str, Measure]) -> str:
    """A tracked number can go by its bare name. Only in capitals does that come before a built-in measure."""
    plain = DECISIONS if name.lower() == RANDOM_DURATION else name.lower()
    alike = [one for one in measures if one.lower() == plain]
    spellings = tracked_column(name), plain, *alike, tracked_column(name.upper())
    return next((one for one in spellings if one in measures), plain)


def _number(number: float) -> str:
    return f"{number:.12g}" if isfinite(number) else ""
