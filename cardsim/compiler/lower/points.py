"""Scoring cards, and whole masks of cards, by a point map."""

from __future__ import annotations

from itertools import product

from cardsim.analysis.piles import Family
from cardsim.compiler.layout import cell_field
from cardsim.compiler.lower import shifts
from cardsim.compiler.point_maps import MapTables
from cardsim.compiler.storage import Storage
from cardsim.jit import bits
from cardsim.jit.ir import Value

_MOST_PLANES = 12


def has_thresholds(tables: MapTables) -> bool:
    """Whether `Points.at_least` is small and quick for this map."""
    return len(tables.values) <= 3 and (tables.high - tables.low) * len(tables.scores) <= 2048


class Points:
    """A map as it is now."""

    def __init__(self, storage: Storage, family: Family, index: Value) -> None:
        self._f, self._layout = storage.f, storage.layout
        self._tables = self._layout.maps[family]
        name = cell_field(family)
        self._version = storage.field(name)[index]
        self._computed = [
            (
                storage.field(f"{name} cards {slot}")[index],
                storage.field(f"{name} value {slot}")[index] if value is None else self._f.constant(value),
            )
            for slot, value in enumerate(self._tables.values)
        ]

    def score(self, card: Value) -> Value:
        table = self._f.table([score for row in self._tables.scores for score in row])
        score = table[self._version * self._layout.deck + card]
        for mask, value in self._computed:
            score += bits.has(mask, card).choose(value, 0)
        return score

    def total(self, mask: Value) -> Value:
        planes = self._tables.score_planes()
        if len(planes) > _MOST_PLANES:
            total = self._f.variable(0)
            with bits.each(mask) as card:
                total.add(self.score(card))
            return total.get()
        result = bits.count(mask) * self._tables.low
        for bit, plane in enumerate(planes):
            if any(plane):
                result += bits.count(mask & self._by_version(plane)) << bit
        for cards, value in self._computed:
            result += bits.count(mask & cards) * value
        return result

    def best(self, mask: Value, *, highest: bool) -> Value:
        """The cards of the mask that tie for the highest or lowest score."""
        deciding = self._tables.deciding_entries()
        if deciding is None:
            return self._best_by_search(mask, highest)
        planes = [self._by_version(plane) for plane in self._tables.rank_planes()]
        planes += [
            cards if (value.known or 0) > 0 else ~cards
            for cards, value in (self._computed[s] for s in deciding)
        ]
        for plane in reversed(planes):
            better = mask & (plane if highest else ~plane)
            mask = better.ne(0).choose(better, mask)
        return mask

    def at_least(self, least: Value) -> Value:
        """The mask of all cards that score at least this."""
        low, high = self._tables.low, self._tables.high
        table = self._f.table(self._tables.thresholds(), self._layout.mask_bits).at(
            self._version * (high - low + 2)
        )
        result = self._f.constant(0, self._layout.mask_bits)
        for matches in product((False, True), repeat=len(self._computed)):
            cards, needed = ~result.f.constant(0, result.bits), least
            for matched, (mask, value) in zip(matches, self._computed, strict=True):
                cards, needed = (cards & mask, needed - value) if matched else (cards & ~mask, needed)
            result |= cards & table[needed.at_least(low).at_most(high + 1) - low]
        return result

    def groupable(self, cards: Value, length: Value, *, in_runs: bool) -> Value:
        """The cards, less some that are in no run, or no tuple, of this length. Most cards are in none."""
        if self._computed or length.known is None or not 2 <= length.known <= shifts.LONGEST_CHAIN:
            return cards
        versions = range(1, len(self._tables.scores))
        found = [shifts.of_pairs(self._tables.neighbours(one, in_runs=in_runs)) for one in versions]
        known = [one for one in found if one is not None]
        differences = sorted({difference for one in known for difference in one})
        if len(known) < len(found) or len(differences) > shifts.MOST_SHIFTS:
            return self._may_group(cards, length.known, in_runs).choose(cards, 0)
        step = {
            amount: self._by_version([0, *(one.get(amount, 0) for one in known)]) for amount in differences
        }
        return self._version.eq(0).choose(cards, shifts.in_chains(cards, step, length.known))

    def _may_group(self, cards: Value, length: int, in_runs: bool) -> Value:
        if (table := self._tables.level_bits()) is None:
            return self._f.constant(1, 1)
        level_of = self._f.table(table, 64).at(self._version * self._layout.deck)
        held = [self._f.variable(0) for _ in range(1 if in_runs else length)]  # once, twice, and so on
        with bits.each(cards) as card:
            level = level_of[card]
            for times in held:
                before = times.get()
                times.set(before | level)
                level &= before
        found = held[-1].get()
        for _ in range(length - 1 if in_runs else 0):
            found &= found >> 1
        return found.ne(0)

    def _by_version(self, masks: list[int]) -> Value:
        return self._f.table(masks, self._layout.mask_bits)[self._version]

    def _best_by_search(self, mask: Value, highest: bool) -> Value:
        best, tied = self._f.variable(-(2**62)), self._f.variable(0, mask.bits)
        with bits.each(mask) as card:
            score = self.score(card) if highest else 0 - self.score(card)
            kept = (score > best.get()).choose(0, tied.get())
            tied.set(kept | (score >= best.get()).choose(bits.single(card, mask.bits), 0))
            best.set(score.at_least(best.get()))
        return tied.get()
