"""A compiled game behind the step interface. The methods are in typed Python, and run only as native code."""

from __future__ import annotations

from typing import Self

import numpy as np

from cardsim.analysis.picks import names_no_secret
from cardsim.compiler.codec import empty_state
from cardsim.compiler.layout import Layout, Picked
from cardsim.core.world import World
from cardsim.jit.typed import Mask, Word, buffer, call


class CompiledWorld(World):
    """Its `Handle` fills in the addresses, before any call that needs them."""

    watch: int  # the address of the `Hooks` through which beliefs follow it, or 0
    state: memoryview
    rows: memoryview  # for each listed option its statement, its number of keys, and those keys
    _keys: memoryview  # the rows again, with signs
    _row_width: int
    _empty: memoryview
    _words: memoryview  # the state again, in 32 bits
    _card_slots: memoryview  # the word at which each slot with cards begins
    _picks: memoryview  # the word of each `Picked`, by `together` and then by seat
    _is_open: memoryview  # by `together`, whether its picks name no secret
    _tracked: memoryview  # a part of `state`
    # The address of each function, and of each module's scratch space.
    playout_code: int
    playing_scratch: int
    advance_code: int
    apply_code: int
    digests_code: int
    read_pile_code: int
    read_table_code: int
    read_points_code: int
    redeal_code: int
    stepping_scratch: int
    listing_code: int  # the `advance` that nobody watches
    listing_scratch: int
    read_memory_code: int
    read_turns_code: int
    read_slot_code: int
    picks_code: int
    tracing_scratch: int

    def __init__(self, layout: Layout) -> None:
        super().__init__(layout.rules, layout.most_options)
        self.state, self._empty = buffer(layout.size, "uint8"), memoryview(bytearray(empty_state(layout)))
        self.rows = buffer((layout.most_options + 2) * layout.key_width, "uint64")
        self._keys, self.read_table_code = np.frombuffer(self.rows, np.int64).data, 0
        self._row_width, self._words = layout.key_width, self.state.cast("i")
        self._card_slots, self._picks = (np.array(words, np.int64).data for words in layout.secret_words())
        totals = layout.fields.get("tracked")
        self._tracked = (
            np.frombuffer(self.state[totals.offset : totals.end], np.int64).data if totals else buffer(0)
        )
        self._is_open = np.array(names_no_secret(layout.facts), np.int64).data
        self.watch = self.playout_code = self.playing_scratch = self.stepping_scratch = 0
        self.read_points_code = self.read_memory_code = self.read_turns_code = self.read_slot_code = 0
        self.listing_code = self.listing_scratch = self.picks_code = self.tracing_scratch = 0
        self.advance_code = self.apply_code = self.digests_code = self.read_pile_code = self.redeal_code = 0

    def start(self, key: Word) -> None:
        self.seed(key)
        self.state[:] = self._empty

    def list_again(self) -> None:
        """List the options of a state that stands at a decision, without telling those who watch it."""
        call(self.listing_code, self.state, self, self.listing_scratch, self.rows)

    def advance(self) -> int:
        return call(self.advance_code, self.state, self, self.stepping_scratch, self.rows)

    def apply(self, lister: Self, option: int) -> int:
        row = lister.rows[option * self._row_width :]
        return call(self.apply_code, self.state, self, self.stepping_scratch, row)

    def play_out(self) -> int:
        return call(self.playout_code, self.state, self, self.playing_scratch)

    def digest_options(self, parent: Word, digests: memoryview) -> None:
        assert len(digests) >= self.option_count
        call(self.digests_code, self.rows, self.option_count, parent, digests)

    def copy_from(self, other: Self) -> None:
        self.state[:] = other.state

    def read_pile(self, pile: int, cards: list[int]) -> int:
        return call(self.read_pile_code, self.state, pile, cards)

    def read_table(self, masks: list[Mask], numbers: memoryview) -> None:
        call(self.read_table_code, self.state, masks, numbers)

    def read_points(self, point_map: int, points: memoryview) -> None:
        call(self.read_points_code, self.state, point_map, points)

    def read_memory(self, memory: int, cards: memoryview) -> int:
        return call(self.read_memory_code, self.state, memory, cards)

    def read_turns(self, owners: memoryview) -> None:
        call(self.read_turns_code, self.state, owners)

    def read_slot(self, slot: int, members: memoryview) -> int:
        return call(self.read_slot_code, self.state, slot, members)

    def read_picks(self, option: int, picks: memoryview) -> int:
        row = self.rows[option * self._row_width :]
        return call(self.picks_code, self.state, self, self.tracing_scratch, row, picks)

    def key_part(self, option: int, place: int) -> int:
        return self._keys[option * self._row_width + place + (place > 0)]

    def read_key(self, option: int, key: list[int]) -> int:
        row = self._keys[option * self._row_width :]
        key[0], length = row[0], min(1 + row[1], len(key))
        for place in range(1, length):
            key[place] = row[place + 1]
        return length

    def read_tracked(self, totals: memoryview) -> None:
        for index in range(len(self._tracked)):
            totals[index] = self._tracked[index]

    def redeal(self, other: Self, count: int, piles: list[int], ends: list[int], cards: list[int]) -> None:
        call(self.redeal_code, self.state, other.state, count, piles, ends, cards)

    def list_kept(self, cards: list[int], slots: list[int]) -> int:
        count = 0
        for slot in range(len(self._card_slots)):
            start = self._card_slots[slot]
            for card in self._words[start + 1 : start + 1 + self._words[start]]:
                index = 0
                while index < count and cards[index] != card:
                    index += 1
                if index == count:
                    cards[count], slots[count] = card, slot
                    count += 1
        return count

    def replace_kept(self, becomes: list[int]) -> None:
        for start in self._card_slots:
            for word in range(start + 1, start + 1 + self._words[start]):
                self._words[word] = becomes[self._words[word]]

    def forget_picks(self, seat: int) -> None:
        seats = len(self.scores)
        for number in range(len(self._is_open)):
            picks, is_known = self._picks[number * seats : (number + 1) * seats], self._is_open[number] != 0
            for word in picks:
                is_known = is_known and self._words[word] != Picked.NOT_YET
            for other in range(seats):
                if other != seat and not is_known and self._words[picks[other]] == Picked.YES:
                    self._words[picks[other]] = Picked.NOT_YET
