"""Finding where a noisy win share crosses a target, among values in order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil, log2
from statistics import linear_regression

GRID = 5
NEAR = 3  # standard errors, within which the curve is taken to be straight

# The share at each of some values, or None where no game finished.
Measure = Callable[[Sequence[int]], Sequence[float | None]]


def grid(count: int, *, geometric: bool) -> list[int]:
    """The indexes that are tried first. A search budget pays by its doublings."""
    parts = [step / (GRID - 1) for step in range(GRID)]
    return sorted({round(count**part - 1 if geometric else (count - 1) * part) for part in parts})


def most_trials(count: int, *, geometric: bool) -> int:
    first = grid(count, geometric=geometric)
    return len(first) + ceil(log2(max((high - low for low, high in pairwise(first)), default=1)))


def search(
    values: Sequence[int], measure: Measure, target: float, error: float, *, geometric: bool
) -> int | None:
    """The value whose share is nearest to the target, if any has one. `error` is a share's standard error."""
    misses: dict[int, float] = {}

    def attempt(indexes: Sequence[int]) -> None:
        shares = measure([values[index] for index in indexes])
        misses.update((at, s - target) for at, s in zip(indexes, shares, strict=True) if s is not None)

    attempt(grid(len(values), geometric=geometric))
    if not misses:
        return None
    crossings = [(low, high) for low, high in pairwise(misses) if misses[low] * misses[high] <= 0]
    if not crossings:
        return values[min(misses, key=lambda index: abs(misses[index]))]
    low, high = crossings[0]
    while high - low > 1 and max(abs(misses[low]), abs(misses[high])) > error:
        attempt([middle := (low + high) // 2])
        if middle not in misses:
            break
        low, high = (low, middle) if misses[low] * misses[middle] <= 0 else (middle, high)
    nearest = min(low, high, key=lambda index: abs(misses[index]))
    return _pooled(values, misses, nearest, error)


def _pooled(values: Sequence[int], misses: dict[int, float], nearest: int, error: float) -> int:
    """Where a line through the trials around the nearest meets the target. It is steadier than any one."""
    tried = sorted(misses)
    first = last = tried.index(nearest)
    while first > 0 and abs(misses[tried[first - 1]]) < NEAR * error:
        first -= 1
    while last + 1 < len(tried) and abs(misses[tried[last + 1]]) < NEAR * error:
        last += 1
    near = tried[first : last + 1]
    if len(near) < 3:
        return values[nearest]
    slope, intercept = linear_regression([values[index] for index in near], [misses[index] for index in near])
    if not slope:
        return values[nearest]
    return min(values[near[0] : near[-1] + 1], key=lambda value: abs(intercept + slope * value))
