"""What a measure's formula gives: a value, how sure it is, and how it pairs with another game's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from math import inf

from cardsim.measures.intervals import NONE_FINISHED, Bounds, Mean, Value, share_interval
from cardsim.measures.paired import Reading

ONE_SIDE = "a game with one side has no places to compare"
NO_WIN = "the rules do not say which scores win"
NO_ESTIMATES = "there are no estimates"
NO_VARIATION = "one game shows no variation"


class Undefined(Exception):
    """A formula's reason for giving no value. It follows the words "undefined, as"."""


class Empty(Undefined):
    """A mean of nothing. If no game finished or had a decision, the reader is told that instead."""


@dataclass(frozen=True)
class Estimate:
    reading: Reading  # the value, and each deal's pull on it
    interval: Callable[[], Bounds] | None = None  # its own 95% interval, if better than the reading's
    _: KW_ONLY
    limits: tuple[float, float] = (-inf, inf)  # of the values that it can take
    counts_games: bool = False  # of some kind, so that a few which all went alike prove no certainty
    decimals: int = 9

    @classmethod
    def of(cls, mean: Mean, if_empty: str = NONE_FINISHED) -> Estimate:
        if not mean.count:
            raise Empty(if_empty)
        limits = (mean.unknown.low, mean.unknown.high) if mean.unknown else (-inf, inf)
        return cls(Reading.of(mean), mean.interval, limits=limits)

    def value(self) -> Value:
        if self.interval is None:
            return self.quick_value()
        return Value.of(self.reading.value, self.interval()).rounded(self.decimals)

    def quick_value(self) -> Value:
        """With the reading's interval, which a search can afford for each setting at each step."""
        value = self.reading.estimate()
        if value.low is None or value.high is None:
            return value
        is_sweep = self.counts_games and value.low == value.high
        reach = 2 * share_interval(0, 0, self.reading.deals)[1] if is_sweep else 0
        least, most = self.limits
        return Value.of(self.reading.value, (max(value.low - reach, least), min(value.high + reach, most)))
