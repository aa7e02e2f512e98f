"""What a redeal does to the things in a state that speak of cards: variables that are kept, and secret picks.

The methods are in typed Python (see `jit/typed.py`).
"""

from __future__ import annotations

from cardsim.analysis import analyse
from cardsim.analysis.picks import openings
from cardsim.analysis.visibility import Visibility
from cardsim.core.streams import Stream
from cardsim.core.world import World
from cardsim.knowledge.capacities import Capacities
from cardsim.knowledge.seating import back_numbers
from cardsim.language import tree as t

_IN_SIGHT = -1
_THE_ASKED, _EVERYONE = int(t.Witnesses.THE_ASKED), int(t.Witnesses.EVERYONE)


class Following:
    """A kept card that the seat cannot see becomes whichever card is dealt to its place.

    If that place is a secret too, it becomes any card of its pile that has the same back, unless the
    seat was shown it. The other seats' secret picks are forgotten, so that they pick again.
    """

    _real: World
    _sample: World
    _stream: Stream
    _back_of: list[int]
    _is_ordered: list[int]  # by pile
    _is_placed: memoryview  # by slot with cards: whether all know where in their piles those lie
    _witnesses: memoryview  # likewise
    _knows_its_pick: bool  # no seat does if a pick can be a face-down card
    # The plan.
    _seat: int
    _count: int
    _kept: list[int]
    _holders: list[int]  # the first slot that holds each
    _places: list[int]  # of each among the hidden places, if that is no secret
    _piles: list[int]  # the index of each one's pile among the hidden piles
    # Working space.
    _cards: list[int]
    _becomes: list[int]
    _is_taken: list[int]

    def __init__(self, rules: t.Rules, real: World, sample: World, stream: Stream) -> None:
        facts, capacities, backs = analyse(rules), Capacities.of(rules), back_numbers(rules)
        self._real, self._sample, self._stream = real, sample, stream
        self._back_of = backs + [0] * (capacities.cards + 1 - len(backs))
        real_piles = range(facts.piles.real_count)
        self._is_ordered = [
            int(pile in real_piles and facts.is_ordered(pile)) for pile in range(capacities.piles)
        ]
        self._is_placed = memoryview(
            bytearray([*map(Visibility(rules).is_placed, facts.slots.with_cards), 0])
        )
        self._witnesses = memoryview(bytearray([*(slot.witnesses for slot in facts.slots.with_cards), 0]))
        self._knows_its_pick = not any(opening.blind for opening in openings(facts))
        self._seat = self._count = 0
        self._kept, self._holders, self._places, self._piles, self._cards, self._becomes, self._is_taken = (
            [0] * (capacities.cards + 1) for _ in range(7)
        )

    def plan(self, seat: int) -> None:
        self._seat, self._count = seat, self._real.list_kept(self._kept, self._holders)
        for index in range(self._count):
            self._piles[index] = _IN_SIGHT

    def note_pile(self, number: int, pile: int, start: int) -> None:
        """This is the next hidden pile, and its places begin at `start`."""
        for place in range(self._real.read_pile(pile, self._cards) if self._count else 0):
            for index in range(self._count):
                if self._kept[index] == self._cards[place]:
                    is_known = self._is_ordered[pile] != 0 and self._is_placed[self._holders[index]] != 0
                    self._piles[index], self._places[index] = number, start + place if is_known else -1

    def follow(self, ends: list[int], dealt: list[int]) -> None:
        """The sample has just been given these cards in its hidden places."""
        self._sample.forget_picks(self._seat if self._knows_its_pick else -1)
        for index in range(self._count):
            self._becomes[self._kept[index]] = self._kept[index]
            if self._piles[index] != _IN_SIGHT:
                for place in range(ends[self._piles[index]], ends[self._piles[index] + 1]):
                    self._is_taken[place] = 0
        for index in range(self._count):
            if self._piles[index] != _IN_SIGHT and self._places[index] >= 0:
                self._give(index, self._places[index], dealt)
        for index in range(self._count):
            if self._piles[index] != _IN_SIGHT and self._places[index] < 0 and self._was_shown(index):
                self._give(index, self._own_place(index, ends, dealt), dealt)
        for index in range(self._count):
            if self._piles[index] != _IN_SIGHT and self._places[index] < 0 and not self._was_shown(index):
                self._give(index, self._any_place(index, ends, dealt), dealt)
        self._sample.replace_kept(self._becomes)

    def _give(self, index: int, place: int, dealt: list[int]) -> None:
        self._becomes[self._kept[index]], self._is_taken[place] = dealt[place], 1

    def _was_shown(self, index: int) -> bool:
        witnesses = self._witnesses[self._holders[index]]
        return witnesses == _EVERYONE or (witnesses == _THE_ASKED and self._seat == self._real.seat)

    def _own_place(self, index: int, ends: list[int], dealt: list[int]) -> int:
        """A seat with no memory may have dealt the card to another pile."""
        for place in range(ends[self._piles[index]], ends[self._piles[index] + 1]):
            if dealt[place] == self._kept[index] and not self._is_taken[place]:
                return place
        return self._any_place(index, ends, dealt)

    def _any_place(self, index: int, ends: list[int], dealt: list[int]) -> int:
        free = 0
        for place in range(ends[self._piles[index]], ends[self._piles[index] + 1]):
            if not self._is_taken[place] and self._back_of[dealt[place]] == self._back_of[self._kept[index]]:
                self._cards[free] = place
                free += 1
        return self._cards[self._stream.draw(free)]
