"""Actions on piles: real ones, and `mem` piles, which only refer to cards."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from cardsim.analysis.provenance import consumed_view
from cardsim.compiler import legality
from cardsim.compiler.layout import Shape
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import lowers
from cardsim.compiler.lower.draws import shuffle_in
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.listening import Announcer
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.lower.statements import Statements
from cardsim.compiler.lower.values import Card, Cards
from cardsim.compiler.lower.variables import Variables
from cardsim.compiler.point_maps import mask_of
from cardsim.compiler.storage import Pile
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t

_Slot = t.End | Value


@dataclass
class MoveForms(Writer):
    sequences: Sequences
    variables: Variables
    expressions: Expressions
    announcer: Announcer
    statements: Statements

    @lowers(t.Create)
    def create(self, node: t.Create) -> None:
        cards, storage = node.cards, self.storage
        self.announcer.announce(lambda listener: listener.create(self.expressions.pile(node.pile), cards))
        pile = self.expressions.pile(node.pile)
        storage.set_mask(pile, storage.mask(pile) | mask_of(cards))
        if storage.shape(pile) is Shape.SET or not cards:
            return
        first, last = self.f.constant(cards[0]), self.f.constant(cards[-1])
        storage.link_in(pile, first)
        if len(cards) > 1:
            storage.link_in(pile, last)
            self._fill(storage.field("below").at(first + 1), cards[:-1])
            if storage.shape(pile) is Shape.LIST:
                self._fill(storage.field("above").at(first), cards[1:])

    @lowers(t.Move)
    def move(self, node: t.Move) -> None:
        card = self.expressions.present_card(node.card, node)
        pile, slot = self._destination(node.to)
        self._take(card, node.card)
        self._insert(card.number, pile, slot, node.to)
        if view := consumed_view(node):
            assert isinstance(node.card, t.CardAt)
            self.variables.view(view).lose(card.number, from_top=node.card.at == "top")

    @lowers(t.MoveAll)
    def move_all(self, node: t.MoveAll) -> None:
        source = node.source.cards
        cards = self.expressions.cards(source)
        pile, slot = self._destination(node.to)
        self.statements.note_action(~cards.is_empty())
        at_home = cards.homes and self.facts.provenance.is_fresh(source)
        if cards.mask is not None and at_home and isinstance(slot, str):
            self._move_together(node, cards, cards.mask, pile, on_top=slot == "top")
        else:
            listing = self.sequences.listed(self.sequences.lasting(cards, source), source)
            with listing.each(downward=node.source.at == "top") as card:
                self._take_from_anywhere(Card(card, cards.homes))
                self._insert(card, pile, slot, node.to)
        if view := consumed_view(node):
            self.variables.view(view).lose_all()

    @lowers(t.Remember)
    def remember(self, node: t.Remember) -> None:
        card = self.expressions.present_card(node.card, node)
        pile, slot = self._destination(node.to)
        references, count = self._memory_with_room(pile, node)
        self._insert_listed(card.number, references, count[0], slot, node.to)
        count[0] += 1

    @lowers(legality.NeedRoom)
    def need_room(self, node: legality.NeedRoom) -> None:
        self._memory_with_room(self.expressions.pile(node.pile), node)

    @lowers(t.Forget)
    def forget(self, node: t.Forget) -> None:
        (references, count), at = self.storage.memory(self.expressions.pile(node.place.cards)), node.place.at
        if isinstance(at, str):
            self.exits.stop_if(count[0].eq(0), Cause.NO_CARD, node)
            place = self.f.constant(0)
        else:
            place = self.exits.within(self.expressions.value(at), count[0], node.place)
        count[0] -= 1
        if at != "top":
            with self.f.loop(count[0], place) as index:
                references[index] = references[index + 1]

    @lowers(t.ForgetAll)
    def forget_all(self, node: t.ForgetAll) -> None:
        _, count = self.storage.memory(self.expressions.pile(node.pile))
        self.statements.note_action(count[0].ne(0))
        count[0] = 0

    @lowers(t.Shuffle)
    def shuffle(self, node: t.Shuffle) -> None:
        if not self.facts.places.is_memory(node.pile):
            self.announcer.announce(lambda listener: listener.shuffle(self.expressions.pile(node.pile)))
        pile = self.expressions.pile(node.pile)
        shape = self.storage.shape(pile)
        if shape is Shape.MEMORY:
            references, count = self.storage.memory(pile)
            cards = self.sequences.normal(self.sequences.contents(pile), node.pile)
            by_number = self.sequences.listed(cards, node.pile)
            with self.f.loop(count[0]) as place:
                shuffle_in(references, place, by_number.cards[place], self.context.chance)
        elif shape is not Shape.SET:
            mask = self.storage.mask(pile)
            shuffled, held = self.context.buffer(self.layout.deck, 32), self.f.variable(0)
            with bits.each(mask) as card:
                shuffle_in(shuffled, held.get(), card, self.context.chance)
                held.add(1)
            self.storage.reload(pile, shuffled, held.get(), mask)

    @lowers(t.SwapCards)
    def swap_cards(self, node: t.SwapCards) -> None:
        first, second = (self.expressions.present_card(card, node) for card in (node.first, node.second))
        homes = [self.expressions.home(first, node.first), self.expressions.home(second, node.second)]
        # Both piles are read before either is written, as they share the links of the two cards.
        for home, (cards, count) in zip(homes, [self._unloaded(home) for home in homes], strict=True):
            with self.f.loop(count) as place:
                card = cards[place]
                cards[place] = card.eq(first.number).choose(
                    second.number, card.eq(second.number).choose(first.number, card)
                )
            self.storage.reload(home, cards, count)

    @lowers(t.SwapPiles)
    def swap_piles(self, node: t.SwapPiles) -> None:
        piles = [self.expressions.pile(node.first), self.expressions.pile(node.second)]
        contents = [(*self._unloaded(pile), self.storage.mask(pile)) for pile in piles]
        for pile, (cards, count, mask) in zip(piles, reversed(contents), strict=True):
            self.storage.reload(pile, cards, count, mask)

    def _fill(self, links: Array, cards: range) -> None:
        links.copy_from(self.f.table(cards, self.layout.node_bits), len(cards))

    def _memory_with_room(self, pile: Pile, node: t.Node) -> tuple[Array, Array]:
        references, count = self.storage.memory(pile)
        self.exits.stop_if(count[0] >= self.facts.bounds.memory_size, Cause.REMEMBERED, node)
        return references, count

    def _destination(self, to: t.CardAt) -> tuple[Pile, _Slot]:
        pile = self.expressions.pile(to.cards)
        return pile, to.at if isinstance(to.at, str) else self.expressions.value(to.at)

    def _unloaded(self, pile: Pile) -> tuple[Array, Value]:
        cards = self.context.card_buffer(self.layout.deck)
        return cards, self.storage.unload(pile, cards)

    def _take(self, card: Card, expr: t.Expr) -> None:
        at_home = card.homes and self.facts.provenance.is_fresh(expr)
        if at_home and (home := self.expressions.home(card, expr)).family:
            is_top = isinstance(expr, t.CardAt) and expr.cards.type is t.Type.PILE and expr.at == "top"
            self.storage.remove(home, card.number, is_top=is_top)
        else:
            self._take_from_anywhere(card)

    def _take_from_anywhere(self, card: Card) -> None:
        with self.f.block() as taken:
            for home in (card.homes or ())[:2]:
                with self.f.when(bits.has(self.storage.mask(home), card.number)):
                    self.storage.remove(home, card.number)
                    self.f.goto(taken)
            self.storage.remove_anywhere(card.number)

    def _insert(self, card: Value, pile: Pile, slot: _Slot, to: t.CardAt) -> None:
        if isinstance(slot, str):
            self.storage.add(pile, card, on_top=slot == "top")
        else:
            cards, count = self._unloaded(pile)
            self._insert_listed(card, cards, count, slot, to)
            self.storage.reload(pile, cards, count + 1)

    def _insert_listed(self, card: Value, cards: Array, count: Value, slot: _Slot, to: t.CardAt) -> None:
        if isinstance(slot, str) and slot == "top":
            cards[count] = card
            return
        place = self.f.constant(0) if isinstance(slot, str) else self.exits.within(slot, count + 1, to)
        with self.f.loop(count - place) as shifted:
            cards[count - shifted] = cards[count - shifted - 1]
        cards[place] = card

    def _move_together(self, node: t.MoveAll, cards: Cards, mask: Value, pile: Pile, *, on_top: bool) -> None:
        """Take all the cards out of their known homes, then put them in."""
        storage, source = self.storage, node.source.cards
        whole = source.type is t.Type.PILE
        linked = storage.shape(pile) is not Shape.SET
        link_all = self._linker(node, cards, pile, on_top) if linked else None
        for home in cards.homes or ():
            if whole:
                storage.clear(home)
            elif storage.shape(home) is Shape.SET:
                storage.set_mask(home, storage.mask(home) & ~mask)
            else:
                with bits.each(storage.mask(home) & mask) as card:
                    storage.remove(home, card)
        storage.set_mask(pile, storage.mask(pile) | mask)
        if link_all:
            link_all()

    def _linker(self, node: t.MoveAll, cards: Cards, pile: Pile, on_top: bool) -> Callable[[], None]:
        """Read the cards' order now, and give the function that links them in once they have left home."""
        source, from_top, order = node.source.cards, node.source.at == "top", cards.order
        if isinstance(order, Pile) and source.type is t.Type.PILE and from_top:
            each = self.storage.downward(self.storage.top(order))
        elif order is None:
            each = bits.each(self.sequences.support(cards), downward=from_top)
        else:
            each = self.sequences.listed(cards, source).each(downward=from_top)

        def link_all() -> None:
            with each as card:
                self.storage.link_in(pile, card, on_top=on_top)

        return link_all
