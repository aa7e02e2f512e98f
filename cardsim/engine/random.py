"""The random generator that players are given."""

from __future__ import annotations

import random
from typing import Any

from cardsim.core.streams import Stream
from cardsim.errors import UsageError
from cardsim.jit.typed import WORD


class Random(random.Random):
    """A `random.Random` on one of cardsim's streams, so that its numbers are the same on every machine."""

    def __init__(self, seed: int = 0) -> None:
        self.stream = Stream(seed & WORD)
        self.gauss_next: float | None = None

    def seed(self, a: Any = None, version: int = 2) -> None:
        self.stream.state = random.Random(a).getrandbits(64)

    def random(self) -> float:
        return self.stream.fraction()

    def getrandbits(self, k: int, /) -> int:
        words = -(-k // 64)
        return sum(self.stream.next() << 64 * word for word in range(words)) >> (64 * words - k)

    def integers(self, low: int, high: int | None = None) -> int:
        """A number below `low`, or from `low` to below `high`, as NumPy's generators give."""
        return self.randrange(low, high)

    def getstate(self) -> tuple[Any, ...]:
        return self.stream.state, self.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        self.stream.state, self.gauss_next = state


def random_key(rng: Any) -> int:
    """64 bits from a player's generator, a `random.Random`, a NumPy generator or a seed."""
    if isinstance(rng, Random):
        return rng.stream.next()
    if hasattr(rng, "__index__"):
        return Stream(int(rng) & WORD).next()
    if hasattr(rng, "getrandbits"):
        return int(rng.getrandbits(64))
    if not hasattr(rng, "bytes"):
        raise UsageError(f"a random generator or a whole number is needed, not {rng!r}")
    return int.from_bytes(rng.bytes(8), "little")
