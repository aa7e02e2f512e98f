"""How long work says how far it has come."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
Advance = Callable[[str, float], None]  # what is being done, and the part of it that is done

_REPORTS = 200


def unwatched(step: str, fraction: float) -> None:
    pass


def watched(items: Sequence[T], step: str, advance: Advance) -> Iterator[T]:
    stride = len(items) // _REPORTS + 1
    for done, item in enumerate(items):
        if not done % stride:
            advance(step, done / len(items))
        yield item
