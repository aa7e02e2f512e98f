"""Sorting and grouping cards that are listed in memory; the general twins of `interpreter/groups.py`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from cardsim.compiler.layout import Layout
from cardsim.compiler.lower.values import Listing
from cardsim.jit.ir import Array, Value

Lookup = Callable[[Value], Value]


class GroupStore:
    """Groups laid end to end. `check` gets the totals that a new group makes, before it is written."""

    def __init__(self, cards: Array, starts: Array, check: Callable[[Value, Value], None]) -> None:
        self._cards, self._starts, self._check = cards, starts, check
        self.groups = cards.f.variable(0)
        starts[0] = 0

    def append(self, count: Value, card_at: Lookup) -> None:
        start = self._starts[self.groups.get()]
        self.groups.add(1)
        self._check(self.groups.get(), start + count)
        self._starts[self.groups.get()] = start + count
        with count.f.loop(count) as place:
            self._cards[start + place] = card_at(place)

    def append_those(self, listing: Listing, is_in: Lookup) -> None:
        """Add a group that is known to fit."""
        f = listing.count.f
        end = f.variable(self._starts[self.groups.get()])
        with f.loop(listing.count) as place:
            self._cards[end.get()] = listing.cards[place]
            end.add(is_in(listing.cards[place]).resized())
        self.groups.add(1)
        self._starts[self.groups.get()] = end.get()

    def at(self, place: Value) -> Listing:
        start = self._starts[place]
        return Listing(self._cards.at(start), self._starts[place + 1] - start)


def sort_by_number(layout: Layout, listing: Listing, result: Array, tally: Array) -> None:
    f = listing.count.f
    _count_cards(layout, listing, tally)
    filled = f.variable(0)
    with f.loop(layout.deck) as card, f.loop(tally[card]):
        result[filled.get()] = card
        filled.add(1)


def keep_by_tally(layout: Layout, listing: Listing, times: Value, tally: Array) -> Value:
    """Keep, in place, the first of each card that occurs exactly so many times; give their count."""
    f = times.f
    _count_cards(layout, listing, tally)
    kept = f.variable(0)
    with f.loop(listing.count) as place:
        card = listing.cards[place]
        with f.when(tally[card].eq(times)):
            tally[card] = 0
            listing.cards[kept.get()] = card
            kept.add(1)
    return kept.get()


def partition(listing: Listing, value_of: Lookup, values: Array, store: GroupStore) -> None:
    f = listing.count.f
    with f.loop(listing.count) as place, f.block() as known:
        value = value_of(listing.cards[place])
        with f.loop(store.groups.get()) as group:
            f.goto_if(values[group].eq(value), known)
        values[store.groups.get()] = value
        store.append_those(listing, lambda card: value_of(card).eq(value))


def run_at_start(card_at: Lookup, count: Value, least: Value, score_of: Lookup, result: Array) -> Value:
    """Put the longest run made by the first cards in `result`, and give its length."""
    f = count.f
    low, high = f.variable(2**62), f.variable(-(2**62))
    length, start = f.variable(0), f.variable(0)
    with f.block() as repeated, f.loop(count) as place:
        score = score_of(card_at(place))
        with f.loop(place) as earlier:
            f.goto_if(score_of(card_at(earlier)).eq(score), repeated)
        low.set(score.at_most(low.get()))
        high.set(score.at_least(high.get()))
        is_run = (high.get() - low.get()).eq(place) & (place + 1 >= least)
        length.set(is_run.choose(place + 1, length.get()))
        start.set(is_run.choose(low.get(), start.get()))
    with f.loop(length.get()) as place:
        result[score_of(card_at(place)) - start.get()] = card_at(place)
    return length.get()


@dataclass
class Levels:
    """Cards sorted by score, ties keeping their order. A level is the cards of one score."""

    cards: Array
    scores: Array
    starts: Array  # of each level, and the end of the last
    picks: Array
    level_scores: Array

    def fill(self, listing: Listing, score_of: Lookup) -> None:
        f = listing.count.f
        with f.loop(listing.count) as count:
            card = listing.cards[count]
            score, place = score_of(card), f.variable(count)
            with f.forever() as found:
                f.goto_if(place.get().eq(0), found)
                f.goto_if(self.scores[place.get() - 1] <= score, found)
                self.scores[place.get()], self.cards[place.get()] = (
                    self.scores[place.get() - 1],
                    self.cards[place.get() - 1],
                )
                place.add(-1)
            self.scores[place.get()], self.cards[place.get()] = score, card
        levels, previous = f.variable(0), f.variable(2**62)
        with f.loop(listing.count) as index:
            self.starts[levels.get()], self.level_scores[levels.get()] = index, self.scores[index]
            levels.add(self.scores[index].ne(previous.get()).resized())
            previous.set(self.scores[index])
        self.count = levels.get()
        self.starts[self.count] = listing.count

    def tuples(self, size: Value, store: GroupStore) -> None:
        f = size.f
        with f.loop(self.count) as level:
            start, end = self.starts[level], self.starts[level + 1]
            with f.when((size >= 1) & (size <= end - start)):
                with f.loop(size) as place:
                    self.picks[place] = start + place
                self._count_through(
                    size, store, lambda place: end - size + place, lambda place: self.picks[place - 1] + 1
                )

    def runs(self, least: Value, store: GroupStore, *, largest: bool) -> None:
        f = least.f

        def continues(level: Value) -> Value:
            """Whether this level's score is one more than that of the level before."""
            real = (level > 0) & (level < self.count)
            before = self.level_scores[(level - 1).at_least(0)]
            return real.choose((self.level_scores[level] - before).eq(1), 0)

        with f.loop(self.count) as first, f.block() as done:
            if largest:
                f.goto_if(continues(first), done)
            with f.loop(self.count, first) as last:
                size, goes_on = last + 1 - first, continues(last + 1)
                with f.when((size >= least) & ~(goes_on & largest)):
                    with f.loop(size) as place:
                        self.picks[place] = self.starts[first + place]
                    self._count_through(
                        size,
                        store,
                        lambda place: self.starts[first + place + 1] - 1,
                        lambda place: self.starts[first + place],
                    )
                f.goto_if(~goes_on, done)

    def _count_through(self, size: Value, store: GroupStore, last_pick: Lookup, first_pick: Lookup) -> None:
        """Store a group for each setting of the picks, the last one turning fastest."""
        f = size.f
        with f.forever() as done:
            store.append(size, lambda place: self.cards[self.picks[place]])
            turning = f.variable(size - 1)
            with f.forever() as found:
                f.goto_if(turning.get() < 0, done)
                f.goto_if(self.picks[turning.get()] < last_pick(turning.get()), found)
                turning.add(-1)
            self.picks[turning.get()] += 1
            with f.loop(size, turning.get() + 1) as place:
                self.picks[place] = first_pick(place)


def _count_cards(layout: Layout, listing: Listing, tally: Array) -> None:
    f = listing.count.f
    with f.loop(layout.deck) as card:
        tally[card] = 0
    with f.loop(listing.count) as place:
        tally[listing.cards[place]] += 1
