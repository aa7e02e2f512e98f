"""Dealing again the cards that a seat cannot see, as `knowledge/redeal.py` does."""

from __future__ import annotations

from cardsim.compiler.knowledge.watch import Watch, Word
from cardsim.compiler.layout import Layout
from cardsim.compiler.lower.draws import shuffle_in
from cardsim.compiler.point_maps import mask_of
from cardsim.compiler.storage import Pile, Storage
from cardsim.jit import bits
from cardsim.jit.ir import Array, Function, Value, Variable
from cardsim.knowledge.belief import Memory


class Redeal:
    """The plan is made once for a state and a seat; `deal` then makes any number of worlds from it.

    They agree with what the seat knows, at the level of memory that it has in the real game's `run`.
    """

    def __init__(self, f: Function, layout: Layout, state: Array, seat: Value, run: Array) -> None:
        self._f, self._layout = f, layout
        cards, piles = layout.rules.cards, layout.facts.piles
        backs = sorted({card.back for card in cards})
        self._backs = len(backs)

        def room(count: int) -> Array:
            return f.module.scratch(f.array("scratch"), count + 1, 32)

        self._pool, self._dealt = room(layout.deck), room(layout.deck)
        self._shuffled = f.module.scratch(f.array("scratch"), layout.deck + 1).viewed(64)
        self._stream = f.module.scratch(f.array("scratch"), 1).viewed(64)
        self._sources = room(layout.deck)  # for each hidden place, its card's index in the shuffled pool
        self._starts = room(len(backs))
        self._piles, self._ends = room(layout.deck), room(layout.deck)

        storage, hidden, count = Storage(f, layout, state), f.variable(0, layout.mask_bits), f.variable(0)
        seen = [
            piles.is_seen(pile, one) for one in range(layout.rules.seats) for pile in range(piles.real_count)
        ]
        with f.loop(piles.real_count) as pile:
            mask = storage.mask(Pile(pile, None))
            with f.when(mask.ne(0) & f.table(seen)[seat * piles.real_count + pile].eq(0)):
                hidden.set(hidden.get() | mask)
                self._piles[count.get()] = pile
                count.add(1)
        self._count = count.get()

        masks = [mask_of(n for n, card in enumerate(cards) if card.back == back) for back in backs]
        pooled, next_source = f.variable(0), room(len(backs))
        with f.loop(len(backs)) as back:
            self._starts[back] = next_source[back] = pooled.get()
            with bits.each(hidden.get() & f.table(masks, layout.mask_bits)[back]) as card:
                self._pool[pooled.get()] = card
                pooled.add(1)
        self._starts[len(backs)] = pooled.get()

        back_of, places = f.table([backs.index(card.back) for card in cards]), f.variable(0)
        self._ends[0] = 0
        with f.loop(self._count) as index:
            with f.loop(storage.unload(Pile(self._piles[index], None), self._dealt)) as place:
                back = back_of[self._dealt[place]]
                self._sources[places.get()] = next_source[back]
                next_source[back] += 1
                places.add(1)
            self._ends[index + 1] = places.get()

        self._watch, knows = Watch(layout, run), f.variable(0, 1)
        with f.when(self._watch.is_on), f.when(self._watch.memory(seat).ne(Memory.NONE)):
            knows.set(
                self._watch.call(Word.PLAN, self._watch.sampler().address, self._watch.belief(seat)).ne(0)
            )
        self._knows = knows.get()

    def deal(self, world: Array, chance: Variable) -> None:
        """Deal into a copy of the state."""
        f, storage = self._f, Storage(self._f, self._layout, world)
        dealt = self._by_back(chance)
        if self._backs > 1:
            with f.loop(self._starts[self._backs]) as place:
                self._dealt[place] = dealt[self._sources[place]]
            dealt = self._dealt
        with f.loop(self._count) as index:
            pile, start = Pile(self._piles[index], None), self._ends[index]
            storage.reload(pile, dealt.at(start), self._ends[index + 1] - start)

    def _by_back(self, chance: Variable) -> Array:
        """The hidden cards in their new order: by back, then by pile, each from the bottom up."""
        f, address = self._f, Variable(self._f, 64)
        with f.block() as done:
            with f.when(self._knows):
                sampler = self._watch.sampler()
                self._stream[0] = chance.get()
                is_dealt = self._watch.call(Word.DEAL, sampler.address, self._stream.address())
                chance.set(self._stream[0])
                address.set(sampler["dealt"].address())
                f.goto_if(is_dealt.ne(0), done)
            address.set(self._shuffled.address())
            with f.loop(self._backs) as back:
                start = self._starts[back]
                with f.loop(self._starts[back + 1] - start) as held:
                    shuffle_in(self._shuffled.at(start), held, self._pool[start + held], chance)
        return f.array_at(address.get())
