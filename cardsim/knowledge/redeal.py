"""A world that looks the same to one seat: the cards that it cannot see are dealt again.

The methods are in typed Python (see `jit/typed.py`).
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from cardsim.analysis import analyse
from cardsim.core.streams import Stream
from cardsim.core.world import World
from cardsim.jit.typed import Mask, each, single
from cardsim.knowledge.capacities import Capacities
from cardsim.knowledge.following import Following
from cardsim.knowledge.observers import Observers
from cardsim.knowledge.sampler import Sampler
from cardsim.knowledge.seating import back_numbers
from cardsim.language import tree as t


class Redeal:
    """`plan` once for a seat, and each `deal` then makes the sample a new world like the real one.

    They agree with the seat's belief, or without one only with what it sees. Every place keeps its back,
    and nothing depends on where the unseen cards really are. A deal depends on the deals before it.
    """

    sample: World
    _real: World
    _stream: Stream
    _sampler: Sampler
    _plan_known: Callable[[int], bool] | None
    _deal_known: Callable[[], bool] | None
    _following: Following
    _follows: bool  # whether the game has anything to follow
    # The game.
    _pile_count: int
    _is_hidden: memoryview  # by seat and pile
    _backs: int
    _back_of: list[int]
    _with_back: list[Mask]
    # The plan. The pool holds the hidden cards by back, and the hidden places run pile by pile.
    _knows: bool
    _hidden_piles: int
    _piles: list[int]
    _ends: list[int]
    _pool: list[int]
    _starts: list[int]  # of each back in the pool
    _sources: list[int]  # for each place, its card's index in the shuffled pool
    # Working space.
    _cards: list[int]
    _shuffled: list[int]

    def __init__(self, rules: t.Rules, real: World, sample: World, observers: Observers | None) -> None:
        capacities, backs = Capacities.of(rules), back_numbers(rules)
        self._real, self.sample, self._stream, self._sampler = real, sample, Stream(0), Sampler(capacities)
        slots, self._following = analyse(rules).slots, Following(rules, real, sample, self._stream)
        self._follows = bool(slots.with_cards or slots.rounds)
        known = observers and _KnownDeals(observers, self._sampler, self._stream)
        self._plan_known, self._deal_known = (known.plan, known.deal) if known else (None, None)
        self._pile_count, self._is_hidden = analyse(rules).piles.real_count, _hidden_piles(rules)
        self._backs, self._knows, self._hidden_piles = len(set(backs)), False, 0
        self._back_of, self._with_back, self._piles, self._ends, self._pool = (
            [0] * (capacities.cards + 1) for _ in range(5)
        )
        self._starts, self._sources, self._cards, self._shuffled = (
            [0] * (capacities.cards + 1) for _ in range(4)
        )
        for card, back in enumerate(backs):
            self._back_of[card] = back
            self._with_back[back] |= single(card)

    def plan(self, seat: int) -> None:
        hidden, pooled = self._list_places(seat), 0
        following = self._cards  # for each back, the index in the pool of its next card
        for back in range(self._backs):
            self._starts[back] = following[back] = pooled
            for card in each(hidden & self._with_back[back]):
                self._pool[pooled] = card
                pooled += 1
        self._starts[self._backs] = pooled
        for place in range(pooled):
            back = self._sources[place]
            self._sources[place] = following[back]
            following[back] += 1
        if self._follows:
            self._following.plan(seat)
            for number in range(self._hidden_piles):
                self._following.note_pile(number, self._piles[number], self._ends[number])
        self._knows = self._plan_known(seat) if self._plan_known else False

    def deal(self) -> None:
        """It draws from the sample's stream for chance."""
        self._stream.state = self.sample.chance
        if self._knows and self._deal_known and self._deal_known():
            self._lay_out(self._sampler.dealt)
        else:
            self._shuffle()
            self._lay_out(self._shuffled)
        self.sample.chance = self._stream.state

    def plan_and_deal(self, seat: int) -> None:
        self.plan(seat)
        self.deal()

    def _list_places(self, seat: int) -> Mask:
        """List the hidden piles, put the back of each of their places in `_sources`, and give their cards."""
        hidden: Mask = 0
        is_hidden = self._is_hidden[seat * self._pile_count :]
        self._hidden_piles = places = 0
        for pile in range(self._pile_count):
            size = self._real.read_pile(pile, self._cards) if is_hidden[pile] else 0
            for place in range(size):
                hidden |= single(self._cards[place])
                self._sources[places + place] = self._back_of[self._cards[place]]
            if size:
                places += size
                self._piles[self._hidden_piles] = pile
                self._hidden_piles += 1
                self._ends[self._hidden_piles] = places
        return hidden

    def _shuffle(self) -> None:
        """Each back's cards, as `shuffled` would."""
        for back in range(self._backs):
            start = self._starts[back]
            for place in range(start, self._starts[back + 1]):
                other = start + self._stream.draw(place - start + 1)
                self._shuffled[place] = self._shuffled[other]
                self._shuffled[other] = self._pool[place]

    def _lay_out(self, by_back: list[int]) -> None:
        if self._backs == 1:
            self._fill(by_back)
            return
        for place in range(self._starts[self._backs]):
            self._cards[place] = by_back[self._sources[place]]
        self._fill(self._cards)

    def _fill(self, cards: list[int]) -> None:
        self.sample.redeal(self._real, self._hidden_piles, self._piles, self._ends, cards)
        if self._follows:
            self._following.follow(self._ends, cards)


@lru_cache(maxsize=64)
def _hidden_piles(rules: t.Rules) -> memoryview:
    piles, seats = analyse(rules).piles, range(rules.seats)
    return memoryview(
        bytearray(not piles.is_seen(pile, seat) for seat in seats for pile in range(piles.real_count))
    )


class _KnownDeals:
    """The sampler's work. It is the bulk of the code, so it is compiled apart and serves many games."""

    _observers: Observers
    _sampler: Sampler
    _stream: Stream

    def __init__(self, observers: Observers, sampler: Sampler, stream: Stream) -> None:
        self._observers, self._sampler, self._stream = observers, sampler, stream

    def plan(self, seat: int) -> bool:
        return self._observers.memories[seat] != 0 and self._sampler.plan(self._observers.beliefs[seat])

    def deal(self) -> bool:
        return self._sampler.deal(self._stream)
