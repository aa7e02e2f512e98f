"""Actions on piles: real ones, and `mem` piles, which only refer to cards."""

from __future__ import annotations

from contextlib import AbstractContextManager

from cardsim.analysis.provenance import consumed_view
from cardsim.compiler import legality
from cardsim.compiler.layout import Shape
from cardsim.compiler.lower import sequences
from cardsim.compiler.lower.draws import shuffle_in
from cardsim.compiler.lower.values import Card, Cards
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.compiler.point_maps import mask_of
from cardsim.compiler.storage import Pile
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t

_Slot = t.End | Value


@lowers(t.Create)
def create(writer: Writer, node: t.Create) -> None:
    cards, storage = node.cards, writer.storage
    writer.announce(lambda listener: listener.create(writer.pile(node.pile), cards))
    pile = writer.pile(node.pile)
    storage.set_mask(pile, storage.mask(pile) | mask_of(cards))
    if storage.shape(pile) is Shape.SET or not cards:
        return
    first, last = writer.f.constant(cards[0]), writer.f.constant(cards[-1])
    storage.link_in(pile, first)
    if len(cards) > 1:
        storage.link_in(pile, last)
        _fill(writer, storage.field("below").at(first + 1), cards[:-1])
        if storage.shape(pile) is Shape.LIST:
            _fill(writer, storage.field("above").at(first), cards[1:])


@lowers(t.Move)
def move(writer: Writer, node: t.Move) -> None:
    card = writer.present_card(node.card, node)
    pile, slot = _destination(writer, node.to)
    _check_slot(writer, card.number, pile, slot, node.to)
    _take(writer, card, node.card)
    _insert(writer, card.number, pile, slot)
    if view := consumed_view(node):
        assert isinstance(node.card, t.CardAt)
        writer.variables.view(view).lose(card.number, from_top=node.card.at == "top")


@lowers(t.MoveAll)
def move_all(writer: Writer, node: t.MoveAll, *, keeps_order: bool = True) -> None:
    """Unless it keeps their order, the cards may be left out of the ring, for a shuffle to make it anew."""
    source = node.source.cards
    cards = writer.cards(source)
    pile, slot = _destination(writer, node.to)
    writer.note_action(~cards.is_empty())
    at_home = cards.homes and writer.facts.provenance.is_fresh(source)
    if cards.mask is not None and at_home and isinstance(slot, str):
        _move_together(writer, node, cards, cards.mask, pile, slot if keeps_order else None)
    else:
        listing = sequences.listed(writer, sequences.lasting(writer, cards, source), source)
        with listing.each(downward=node.source.at == "top") as card:
            _check_slot(writer, card, pile, slot, node.to)
            _take_from_anywhere(writer, Card(card, cards.homes))
            _insert(writer, card, pile, slot)
    if view := consumed_view(node):
        writer.variables.view(view).lose_all()


@lowers(t.Remember)
def remember(writer: Writer, node: t.Remember) -> None:
    card = writer.present_card(node.card, node)
    pile, slot = _destination(writer, node.to)
    references, count = _memory_with_room(writer, pile, node)
    held = count[0]
    if not isinstance(slot, str):
        writer.exits.within(slot, held + 1, node.to)
    _insert_listed(writer, card.number, references, held, slot)
    count[0] += 1


@lowers(legality.NeedRoom)
def need_room(writer: Writer, node: legality.NeedRoom) -> None:
    _memory_with_room(writer, writer.pile(node.pile), node)


@lowers(t.Forget)
def forget(writer: Writer, node: t.Forget) -> None:
    (references, count), at = writer.storage.memory(writer.pile(node.place.cards)), node.place.at
    if isinstance(at, str):
        writer.exits.stop_if(count[0].eq(0), Cause.NO_CARD, node)
        place = writer.f.constant(0)
    else:
        place = writer.exits.within(writer.value(at), count[0], node.place)
    count[0] -= 1
    if at != "top":
        with writer.f.loop(count[0], place) as index:
            references[index] = references[index + 1]


@lowers(t.ForgetAll)
def forget_all(writer: Writer, node: t.ForgetAll) -> None:
    _, count = writer.storage.memory(writer.pile(node.pile))
    writer.note_action(count[0].ne(0))
    count[0] = 0


@lowers(t.Shuffle)
def shuffle(writer: Writer, node: t.Shuffle) -> None:
    if not writer.facts.places.is_memory(node.pile):
        writer.announce(lambda listener: listener.shuffle(writer.pile(node.pile)))
    pile = writer.pile(node.pile)
    shape = writer.storage.shape(pile)
    if shape is Shape.MEMORY:
        references, count = writer.storage.memory(pile)
        cards = sequences.normal(writer, sequences.contents(writer, pile), node.pile)
        by_number = sequences.listed(writer, cards, node.pile)
        with writer.f.loop(count[0]) as place:
            shuffle_in(references, place, by_number.cards[place], writer.draw)
    elif shape is not Shape.SET and writer.dealer:
        writer.dealer.mix(pile)
    elif shape is not Shape.SET:
        mask = writer.storage.mask(pile)
        shuffled, held = writer.buffer(writer.layout.deck, 32), writer.f.variable(0)
        with bits.each(mask) as card:
            shuffle_in(shuffled, held.get(), card, writer.draw)
            held.add(1)
        writer.storage.reload(pile, shuffled, held.get(), mask)


@lowers(t.SwapCards)
def swap_cards(writer: Writer, node: t.SwapCards) -> None:
    first, second = (writer.present_card(card, node) for card in (node.first, node.second))
    homes = [writer.home(first, node.first), writer.home(second, node.second)]
    # Both piles are read before either is written, as they share the links of the two cards.
    for home, (cards, count) in zip(homes, [_unloaded(writer, home) for home in homes], strict=True):
        with writer.f.loop(count) as place:
            card = cards[place]
            cards[place] = card.eq(first.number).choose(
                second.number, card.eq(second.number).choose(first.number, card)
            )
        writer.storage.reload(home, cards, count)


@lowers(t.SwapPiles)
def swap_piles(writer: Writer, node: t.SwapPiles) -> None:
    piles = [writer.pile(node.first), writer.pile(node.second)]
    if writer.storage.shape(piles[0]) is not Shape.STACK:
        writer.storage.swap(*piles)
        return
    contents = [(*_unloaded(writer, pile), writer.storage.mask(pile)) for pile in piles]
    for pile, (cards, count, mask) in zip(piles, reversed(contents), strict=True):
        writer.storage.reload(pile, cards, count, mask)


def _fill(writer: Writer, links: Array, cards: range) -> None:
    links.copy_from(writer.f.table(cards, writer.layout.node_bits), len(cards))


def _memory_with_room(writer: Writer, pile: Pile, node: t.Node) -> tuple[Array, Array]:
    references, count = writer.storage.memory(pile)
    writer.exits.stop_if(count[0] >= writer.facts.bounds.memory_size, Cause.REMEMBERED, node)
    return references, count


def _destination(writer: Writer, to: t.CardAt) -> tuple[Pile, _Slot]:
    pile = writer.pile(to.cards)
    return pile, to.at if isinstance(to.at, str) else writer.value(to.at)


def _unloaded(writer: Writer, pile: Pile) -> tuple[Array, Value]:
    cards = writer.card_buffer(writer.layout.deck)
    return cards, writer.storage.unload(pile, cards)


def _check_slot(writer: Writer, card: Value, pile: Pile, slot: _Slot, to: t.CardAt) -> None:
    """Stop at a place that is out of range, while the card is still at home."""
    if not isinstance(slot, str):
        others = writer.storage.mask(pile) & ~writer.storage.single(card)
        writer.exits.within(slot, bits.count(others) + 1, to)


def _take(writer: Writer, card: Card, expr: t.Expr) -> None:
    at_home = card.homes and writer.facts.provenance.is_fresh(expr)
    if at_home and (home := writer.home(card, expr)).family:
        is_top = isinstance(expr, t.CardAt) and expr.cards.type is t.Type.PILE and expr.at == "top"
        writer.storage.remove(home, card.number, is_top=is_top)
    else:
        _take_from_anywhere(writer, card)


def _take_from_anywhere(writer: Writer, card: Card) -> None:
    with writer.f.block() as taken:
        for home in (card.homes or ())[:2]:
            with writer.f.when(bits.has(writer.storage.mask(home), card.number)):
                writer.storage.remove(home, card.number)
                writer.f.goto(taken)
        writer.storage.remove_anywhere(card.number)


def _insert(writer: Writer, card: Value, pile: Pile, slot: _Slot) -> None:
    if isinstance(slot, str):
        writer.storage.add(pile, card, on_top=slot == "top")
    else:
        cards, count = _unloaded(writer, pile)
        _insert_listed(writer, card, cards, count, slot)
        writer.storage.reload(pile, cards, count + 1)


def _insert_listed(writer: Writer, card: Value, cards: Array, count: Value, slot: _Slot) -> None:
    if isinstance(slot, str) and slot == "top":
        cards[count] = card
        return
    place = writer.f.constant(0) if isinstance(slot, str) else slot
    with writer.f.loop(count - place) as shifted:
        cards[count - shifted] = cards[count - shifted - 1]
    cards[place] = card


def _move_together(
    writer: Writer, node: t.MoveAll, cards: Cards, mask: Value, pile: Pile, end: t.End | None
) -> None:
    """Take the cards out of their known homes, and put them in the pile: in its ring too, given an end."""
    storage, source = writer.storage, node.source.cards
    whole = source.type is t.Type.PILE
    linked = storage.shape(pile) is not Shape.SET and end is not None
    arrivals = _in_order(writer, node, cards) if linked else None
    homes = cards.homes or ()
    # One loop takes the cards out and puts them in, if they come from one ring.
    in_one_loop = linked and not whole and len(homes) == 1 and storage.shape(homes[0]) is not Shape.SET
    for home in () if in_one_loop else homes:
        if whole:
            storage.clear(home)
        else:
            _take_all(writer, home, mask)
    if arrivals:
        with arrivals as card:
            if in_one_loop:
                storage.remove(homes[0], card)
            storage.link_in(pile, card, on_top=end == "top")
    storage.set_mask(pile, storage.mask(pile) | mask)


def _take_all(writer: Writer, home: Pile, cards: Value) -> None:
    """Take those of the cards out of a pile that lie in it."""
    storage = writer.storage
    if storage.shape(home) is Shape.SET:
        storage.set_mask(home, storage.mask(home) & ~cards)
        return

    def one_by_one() -> None:
        with bits.each(storage.mask(home) & cards) as card:
            storage.remove(home, card)

    writer.f.either((storage.mask(home) & ~cards).eq(0), lambda: storage.clear(home), one_by_one)


def _in_order(writer: Writer, node: t.MoveAll, cards: Cards) -> AbstractContextManager[Value]:
    """Read the cards' order now, and give a loop over them that can run once they have left home."""
    source, from_top, order = node.source.cards, node.source.at == "top", cards.order
    if isinstance(order, Pile) and source.type is t.Type.PILE and from_top:
        return writer.storage.downward(writer.storage.top(order))
    if order is None:
        return bits.each(sequences.support(writer, cards), downward=from_top)
    return sequences.listed(writer, cards, source).each(downward=from_top)
