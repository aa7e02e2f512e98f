"""What is known of point maps before play.

A map in the state is only the number of the `set` that wrote it, which picks a constant table of
scores, and a mask and a value for each of that statement's few computed entries.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from cardsim.language import tree as t


def mask_of(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


def is_literal(test: t.MapTest) -> bool:
    return isinstance(test.key, t.Name) and isinstance(test.value, t.Name)


def literal_matches(entry: t.MapEntry, cards: Sequence[t.Card]) -> list[int]:
    """The cards that pass those of the entry's tests that are written out."""
    tests = [
        (test.key.value, test.value.value)
        for test in entry.tests
        if isinstance(test.key, t.Name) and isinstance(test.value, t.Name)
    ]
    return [n for n, card in enumerate(cards) if all(card.attributes.get(k, "") == v for k, v in tests)]


def computed_entries(write: t.SetMap) -> list[t.MapEntry]:
    return [
        e for e in write.entries if not (isinstance(e.points, t.Number) and all(map(is_literal, e.tests)))
    ]


@dataclass
class MapTables:
    """For one family of maps. Version 0 is the map before any write."""

    versions: dict[t.SetMap, int]
    scores: list[list[int]]  # by version and card, less the computed entries
    values: list[int | None]  # for each computed entry, its value if that is always the same

    @classmethod
    def of(cls, writes: Sequence[t.SetMap], cards: Sequence[t.Card]) -> MapTables:
        scores = [[0] * len(cards)]
        values: list[set[int | None]] = []
        for write in writes:
            computed = computed_entries(write)
            scores.append([0] * len(cards))
            for entry in write.entries:
                if isinstance(entry.points, t.Number) and entry not in computed:
                    for card in literal_matches(entry, cards):
                        scores[-1][card] += entry.points.value
            values += [set() for _ in computed[len(values) :]]
            for found, entry in zip(values, computed, strict=False):
                found.add(entry.points.value if isinstance(entry.points, t.Number) else None)
        versions = {write: number for number, write in enumerate(writes, start=1)}
        return cls(versions, scores, [found.pop() if len(found) == 1 else None for found in values])

    @property
    def low(self) -> int:
        return min(min(row, default=0) for row in self.scores)

    @property
    def high(self) -> int:
        return max(max(row, default=0) for row in self.scores)

    def score_planes(self) -> list[list[int]]:
        """For each bit of (score - low), and each version, the cards that have it."""
        low = self.low
        return bit_planes([[score - low for score in row] for row in self.scores])

    def rank_planes(self) -> list[list[int]]:
        """The same for each score's rank among the map's scores, which takes fewer bits."""
        ranks = [{score: rank for rank, score in enumerate(sorted(set(row)))} for row in self.scores]
        return bit_planes(
            [[rank[score] for score in row] for rank, row in zip(ranks, self.scores, strict=True)]
        )

    def thresholds(self) -> list[int]:
        """For each version, and each score from low to high + 1, the cards that score at least that."""
        scores = range(self.low, self.high + 2)
        return [
            mask_of(c for c, s in enumerate(row) if s >= least) for row in self.scores for least in scores
        ]

    def neighbours(self, version: int, *, in_runs: bool) -> Iterator[tuple[int, int]]:
        """The pairs of cards in which the second can follow the first in a run, or else in a tuple."""
        row, levels = self.scores[version], defaultdict(list)
        for card, score in enumerate(row):
            levels[score].append(card)
        for card, score in enumerate(row):
            yield from ((card, other) for other in levels[score + in_runs] if in_runs or other > card)

    def level_bits(self) -> list[int] | None:
        """For each version and card, a bit for its score; neighbouring bits are consecutive scores."""
        found = []
        for row in self.scores:
            places: dict[int, int] = {}
            for score in sorted(set(row)):
                places[score] = max(places.values(), default=-2) + (1 if score - 1 in places else 2)
            found += [1 << places[score] for score in row]
        return None if self.values or max(found) >= 2**63 else found

    def deciding_entries(self) -> list[int] | None:
        """The computed entries, weakest first, if each outweighs the table and all weaker ones together."""
        weight = self.high - self.low
        order = sorted(range(len(self.values)), key=lambda slot: abs(self.values[slot] or 0))
        for slot in order:
            value = abs(self.values[slot] or 0)
            if value <= weight:
                return None
            weight += value
        return order


def bit_planes(rows: list[list[int]]) -> list[list[int]]:
    depth = max(max(row, default=0) for row in rows).bit_length()
    return [[mask_of(c for c, n in enumerate(row) if n >> bit & 1) for row in rows] for bit in range(depth)]
