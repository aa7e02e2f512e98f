"""How long people take over a game's decisions and shuffles. It is a model, which a user can adjust."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.errors import UsageError
from cardsim.language.suggestions import did_you_mean, listed

SECOND, MINUTE = 1000, 60_000  # times are whole milliseconds, which add up alike in any order
_MOST = 3600  # seconds

GivenPace = str | Mapping[str, float] | None


class Pace(NamedTuple):
    """In seconds."""

    move: float = 3.0  # for any decision, even a forced one
    think: float = 4.0  # more for a choice of two, and as much again each time that the options double
    shuffle: float = 1.0  # for each card that is shuffled, which covers dealing it

    @classmethod
    def of(cls, given: GivenPace) -> Pace:
        """From text such as `think=8,shuffle=0.5`, or a mapping. What is not given is as usual."""
        parts: list[tuple[Any, Any]]
        if isinstance(given, str):
            parts = [part.partition("=")[::2] for part in given.split(",")]
        elif given is None or isinstance(given, Mapping):
            parts = list((given or {}).items())
        else:
            raise UsageError(f"a pace is text such as {cls()}, or a mapping of those names, not {given!r}")
        found: dict[str, float] = {}
        for written, seconds in parts:
            if (name := str(written).strip()) not in cls._fields:
                raise UsageError(
                    f"a pace gives seconds for {listed(cls._fields)}, as in {cls()}; "
                    f"it has no {name!r:.60}{did_you_mean(name, cls._fields)}"
                )
            if name in found:
                raise UsageError(f"the pace gives {name} twice")
            found[name] = _seconds(name, seconds)
        return cls(**found)

    def of_decisions(self, options: NDArray[Any]) -> NDArray[np.int64]:
        """In milliseconds, for decisions with so many options."""
        times: NDArray[np.int64] = np.rint(SECOND * (self.move + self.think * np.log2(options, dtype=float)))
        return times.astype(np.int64)

    def of_draws(self, draws: NDArray[np.int64]) -> NDArray[np.int64]:
        """In milliseconds. A shuffle draws one random number for each card."""
        return draws * round(SECOND * self.shuffle)

    @property
    def words(self) -> str:
        return (
            f"{self.move:g} s for each decision, {self.think:g} s more each time that its options double, "
            f"and {self.shuffle:g} s for each card shuffled"
        )

    def __str__(self) -> str:
        """As `of` takes it."""
        return ",".join(f"{name}={seconds:.12g}" for name, seconds in self._asdict().items())


USUAL_PACE = Pace()


def _seconds(name: str, given: Any) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(given, bool) and 0 <= float(given) <= _MOST:
            return round(float(given), 3) + 0.0
    raise UsageError(f"the pace's {name} must be a number of seconds from 0 to {_MOST:,}, not {given!r:.60}")
