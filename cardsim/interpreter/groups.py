"""The ways of making groups and runs from a sequence of cards."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product

from cardsim.core.state import Cards, PointMap


def partition(cards: Cards, value_of: Callable[[int], str]) -> Iterator[Cards]:
    alike: dict[str, list[int]] = defaultdict(list)
    for card in cards:
        alike[value_of(card)].append(card)
    return map(tuple, alike.values())


def subsets(cards: Cards) -> Iterator[Cards]:
    for chosen in range(1, 2 ** len(cards)):
        yield tuple(card for place, card in enumerate(cards) if chosen >> place & 1)


def tuples(cards: Cards, count: int, points: PointMap) -> Iterator[Cards]:
    if 1 <= count <= len(cards):
        for alike in _by_score(cards, points).values():
            yield from combinations(alike, count)


def runs(cards: Cards, least: int, points: PointMap, *, largest: bool) -> Iterator[Cards]:
    alike = _by_score(cards, points)
    for start in alike:
        if largest and start - 1 in alike:
            continue
        end = start
        while end in alike:
            end += 1
            if end - start >= least and not (largest and end in alike):
                yield from product(*(alike[score] for score in range(start, end)))


def run_at_start(cards: Sequence[int], least: int, points: PointMap) -> Cards:
    """The longest run made by the first cards, lowest score first."""
    best: Cards = ()
    scores: set[int] = set()
    for count, card in enumerate(cards, start=1):
        if points[card] in scores:
            break
        scores.add(points[card])
        if count >= least and max(scores) - min(scores) == count - 1:
            best = tuple(sorted(cards[:count], key=points.__getitem__))
    return best


def _by_score(cards: Cards, points: PointMap) -> dict[int, list[int]]:
    alike: dict[int, list[int]] = defaultdict(list)
    for card in cards:
        alike[points[card]].append(card)
    return dict(sorted(alike.items()))
