"""Native access to a state: its fields, and the operations on its piles."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cardsim.analysis.piles import Family
from cardsim.compiler.layout import Layout, Shape
from cardsim.jit import bits
from cardsim.jit.ir import Array, Function, Value


@dataclass(frozen=True)
class Pile:
    """A pile by its number. Its family is None where it could be any real pile."""

    number: Value
    family: Family | None


class Storage:
    def __init__(self, f: Function, layout: Layout, state: Array) -> None:
        self.f, self.layout, self.state = f, layout, state.viewed(8)
        self._local: dict[str, Array] = {}

    def field(self, name: str) -> Array:
        return self._local.get(name) or self._in_state(name)

    def keep_in_registers(self) -> None:
        """Work on local copies of the single values from here on, until `write_back`."""
        for name, field in self.layout.fields.items():
            if field.length == 1 and name not in ("masks", "memory sizes"):
                width = max(field.bits, 64)
                self._local[name] = Array(self.f, self.f.allocate(width), width)
                self._local[name][0] = self._in_state(name)[0]

    def write_back(self, names: Iterable[str] | None = None) -> None:
        """By default, all the fields."""
        for name in self._local if names is None else names:
            if name in self._local:
                self._in_state(name)[0] = self._local[name][0]

    def shape(self, pile: Pile) -> Shape | None:
        return None if pile.family is None else self.layout.shapes[pile.family]

    def is_single(self, pile: Pile) -> bool:
        """Whether it is known never to hold two cards."""
        return pile.family in self.layout.singles

    def masks(self, family: Family | None) -> Array:
        tag = None if family is None else f"masks {family.places[0]}"
        return self._in_state("masks").viewed(self.layout.mask_bits, tag=tag)

    def mask(self, pile: Pile) -> Value:
        return self.masks(pile.family)[pile.number]

    def set_mask(self, pile: Pile, mask: Value | int) -> None:
        self.masks(pile.family)[pile.number] = mask

    def single(self, card: Value) -> Value:
        return bits.single(card, self.layout.mask_bits)

    def ring(self, pile: Pile) -> Value:
        return pile.number + self.layout.deck

    def top(self, pile: Pile) -> Value:
        return self.field("below")[self.ring(pile)]

    def at_depth(self, pile: Pile, depth: Value) -> Value:
        """The card that has so many above it."""
        card = self.f.variable(self.top(pile))
        with self.f.loop(depth):
            card.set(self.field("below")[card.get()])
        return card.get()

    def bottom(self, pile: Pile) -> Value:
        return self.field("above")[self.ring(pile)]

    def remove(self, pile: Pile, card: Value, *, is_top: bool = False) -> None:
        if self.is_single(pile):
            self.set_mask(pile, 0)
            return
        self._flip(pile, card)
        shape = self.shape(pile)
        if shape is Shape.SET:
            return
        below = self.field("below")
        if is_top:
            self._link(self.ring(pile), below[card], shape)
        elif shape is Shape.LIST:
            self._link(self.field("above")[card], below[card], shape)
        else:
            upper = self.f.variable(self.ring(pile))
            with self.f.forever() as found:
                self.f.goto_if(below[upper.get()].eq(card), found)
                upper.set(below[upper.get()])
            self._link(upper.get(), below[card], shape)

    def add(self, pile: Pile, card: Value, *, on_top: bool = True) -> None:
        if self.is_single(pile):
            self.set_mask(pile, self.single(card))
            return
        self._flip(pile, card)
        if self.shape(pile) is not Shape.SET:
            self.link_in(pile, card, on_top=on_top)

    def link_in(self, pile: Pile, card: Value, *, on_top: bool = True) -> None:
        """Put a card in a pile's ring, leaving its mask to the caller."""
        upper, lower = (self.ring(pile), self.top(pile)) if on_top else (self.bottom(pile), self.ring(pile))
        self._link(card, lower, self.shape(pile))
        self._link(upper, card, self.shape(pile))

    def swap(self, one: Pile, other: Pile) -> None:
        """Two piles of one family, which is no STACK, exchange their cards."""
        shape = self.shape(one)
        masks = self.mask(other), self.mask(one)
        ends = [(self.top(pile), self.bottom(pile)) for pile in (other, one) if shape is Shape.LIST]
        for pile, mask in zip((one, other), masks, strict=True):
            self.set_mask(pile, mask)
        for pile, (top, bottom) in zip((one, other), ends, strict=False):
            ring, is_empty = self.ring(pile), top >= self.layout.deck
            self._link(ring, is_empty.choose(ring, top), shape)
            self._link(is_empty.choose(ring, bottom), ring, shape)

    def clear(self, pile: Pile) -> None:
        self.set_mask(pile, 0)
        if self.shape(pile) is not Shape.SET:
            self._link(self.ring(pile), self.ring(pile), self.shape(pile))

    @contextmanager
    def downward(self, start: Value) -> Iterator[Value]:
        """Each card of a ring from this one down. The body may move the card it is given."""
        node = self.f.variable(start)
        with self.f.forever() as end:
            card = node.get()
            self.f.goto_if(card >= self.layout.deck, end)
            node.set(self.field("below")[card])
            yield card

    def unload(self, pile: Pile, cards: Array) -> Value:
        """List a real pile's cards, bottom first, and give their count."""
        mask, shape = self.mask(pile), self.shape(pile)
        count, place = bits.count(mask), self.f.variable(0)

        def by_number() -> None:
            with bits.each(mask) as card:
                cards[place.get()] = card
                place.add(1)

        def by_links() -> None:
            with self.downward(self.top(pile)) as card:
                place.add(1)
                cards[count - place.get()] = card

        if shape is Shape.SET or "below" not in self.layout.fields:
            by_number()
        elif shape is None:
            self.f.either(self._is_linked(pile), by_links, by_number)
        else:
            by_links()
        return count

    def reload(self, pile: Pile, cards: Array, count: Value, mask: Value | None = None) -> None:
        """Make these a real pile's cards. Their mask saves work if it is at hand."""
        if pile.family is not None or "below" not in self.layout.fields:
            self._reload(pile, cards, count, mask, linked=self.shape(pile) not in (Shape.SET, None))
        else:
            self.f.either(
                self._is_linked(pile),
                lambda: self._reload(pile, cards, count, mask, linked=True),
                lambda: self._reload(pile, cards, count, mask, linked=False),
            )

    def _reload(self, pile: Pile, cards: Array, count: Value, mask: Value | None, *, linked: bool) -> None:
        shape = self.shape(pile)
        lower, found = self.f.variable(self.ring(pile)), self.f.variable(0, self.layout.mask_bits)
        with self.f.loop(count) as place:
            card = cards[place]
            if mask is None:
                found.set(found.get() | self.single(card))
            if linked:
                self._link(card, lower.get(), shape)
                lower.set(card)
        if linked:
            self._link(self.ring(pile), lower.get(), shape)
        self.set_mask(pile, found.get() if mask is None else mask)

    def is_ordered(self, pile: Pile) -> Value:
        """Whether the rules read its order."""
        facts = self.layout.facts
        return self.f.table([facts.is_ordered(one) for one in range(len(facts.piles.names))])[pile.number].ne(
            0
        )

    def _is_linked(self, pile: Pile) -> Value:
        linked = [self.layout.shape(name.place) is not Shape.SET for name in self.layout.facts.piles.names]
        return self.f.table(linked)[pile.number].ne(0)

    def home(self, card: Value) -> Pile:
        """Search all the piles for a card."""
        number = self.f.variable(0)
        with self.f.forever() as found:
            self.f.goto_if(bits.has(self._word(Pile(number.get(), None), card)[0], card & 63), found)
            number.add(1)
        return Pile(number.get(), None)

    def remove_anywhere(self, card: Value) -> None:
        module = self.f.module
        if "remove_anywhere" not in module.functions:
            f = module.function("remove_anywhere", "*state", "card", attributes="noinline")
            storage, wanted = Storage(f, self.layout, f.array("state")), f.number("card")
            home = storage.home(wanted)
            if "below" in self.layout.fields:
                with f.when(storage._is_linked(home)):
                    storage.remove(home, wanted)
                    f.give(0)
            storage._flip(home, wanted)
            f.give(0)
        self.f.call("remove_anywhere", self.state, card)

    def memory(self, pile: Pile) -> tuple[Array, Array]:
        """A `mem` pile's references, and the place that holds their count."""
        index = pile.number - self.layout.facts.piles.real_count
        references = self.field("memories").at(index * self.layout.facts.bounds.memory_size)
        return references, self.field("memory sizes").at(index)

    def _in_state(self, name: str) -> Array:
        field = self.layout.fields[name]
        return self.state.at(field.offset).viewed(field.bits, signed=field.signed, tag=name)

    def _word(self, pile: Pile, card: Value) -> Array:
        masks = self.masks(pile.family).at(pile.number)
        return masks if masks.bits == 64 else masks.viewed(64, tag=masks.tag).at(card >> 6)

    def _flip(self, pile: Pile, card: Value) -> None:
        word = self._word(pile, card)
        word[0] = word[0] ^ bits.single(card if self.layout.mask_bits == 64 else card & 63, 64)

    def _link(self, upper: Value, lower: Value, shape: Shape | None) -> None:
        self.field("below")[upper] = lower
        if shape is not Shape.STACK and "above" in self.layout.fields:
            self.field("above")[lower] = upper
