"""Expressions that take a card, some cards or a score from a sequence of cards."""

from __future__ import annotations

from functools import partial

from cardsim.compiler.layout import Shape
from cardsim.compiler.lower import grouping, sequences
from cardsim.compiler.lower.values import Card, Cards, Listing
from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.compiler.storage import Pile
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t
from cardsim.language.limits import INT_MAX


@lowers(t.CardAt)
def card_at(writer: Writer, node: t.CardAt) -> Card:
    cards = writer.cards(node.cards)
    if isinstance(node.at, str):
        return Card(_end(writer, cards, node), cards.homes)
    listing = sequences.listed(writer, cards, node.cards)
    place = writer.exits.within(writer.value(node.at), listing.count, node)
    return Card(listing.cards[place], cards.homes)


@lowers(t.BestCard)
def best_card(writer: Writer, node: t.BestCard) -> Card:
    cards = writer.unsorted(node.cards)
    mask, points = sequences.support(writer, cards), writer.points(node.points)
    writer.exits.stop_if(mask.eq(0), Cause.NO_CARD, node)
    tied = points.best(mask, highest=node.operator == "max")
    best = writer.f.variable(tied)
    with writer.f.when((tied & (tied - 1)).ne(0)):
        best.set(writer.storage.single(bits.nth(tied, writer.draw(bits.count(tied)))))
    return Card(bits.Only(best.get()), cards.homes)


@lowers(t.Total)
def total(writer: Writer, node: t.Total) -> Value:
    cards, points = writer.unsorted(node.cards), writer.points(node.points)
    if node.operator == "sum" and cards.mask is not None:
        return writer.exits.checked(points.total(cards.mask), node)
    total = writer.f.variable({"sum": 0, "max": -1, "min": INT_MAX}[node.operator])
    if node.operator == "sum":
        sequences.each_card(writer, cards, lambda card: total.add(points.score(card)))
    else:
        mask = sequences.support(writer, cards)
        with writer.f.when(mask.ne(0)):
            total.set(points.score(bits.lowest(points.best(mask, highest=node.operator == "max"))))
    return writer.exits.checked(total.get(), node)


@lowers(t.Slice)
def end_slice(writer: Writer, node: t.Slice) -> Cards:
    count, cards = writer.value(node.count), writer.cards(node.cards)
    writer.exits.within(count, cards.count() + 1, node)
    result = sequences.buffer(writer, node)
    if node.end == "top" and cards.whole and isinstance(cards.order, Pile):
        card = writer.f.variable(writer.storage.ring(cards.order))
        with writer.f.loop(count) as place:
            card.set(writer.storage.field("below")[card.get()])
            result[place] = card.get()
    else:
        listing = sequences.listed(writer, cards, node.cards)
        with writer.f.loop(count) as place:
            result[place] = listing.at(place, from_top=node.end == "top")
    return Cards(None, Listing(result, count), homes=cards.homes)


@lowers(t.RunAtEnd)
def run_at_end(writer: Writer, node: t.RunAtEnd) -> Cards:
    least, cards = writer.value(node.length), writer.cards(node.cards)
    listing, points = sequences.listed(writer, cards, node.cards), writer.points(node.points)
    result = sequences.buffer(writer, node)

    card_at = partial(listing.at, from_top=node.end == "top")
    count = grouping.run_at_start(card_at, listing.count, least, points.score, result)
    return Cards(None, Listing(result, count), homes=cards.homes)


def _end(writer: Writer, cards: Cards, node: t.CardAt) -> Value:
    f, order, mask, on_top = writer.f, cards.order, cards.mask, node.at == "top"
    if isinstance(order, Pile) and cards.whole and (on_top or writer.storage.shape(order) is Shape.LIST):
        return writer.storage.top(order) if on_top else writer.storage.bottom(order)
    if order is None and mask is not None:
        if node.cards.type is t.Type.PILE and any(map(writer.storage.is_single, cards.homes or ())):
            return bits.Only(mask, writer.layout.deck)
        return mask.eq(0).choose(writer.layout.deck, bits.highest(mask) if on_top else bits.lowest(mask))
    card = f.variable(writer.layout.deck)
    with f.when(~cards.is_empty()):
        if isinstance(order, Pile) and on_top and mask is not None:
            with f.block() as found, writer.storage.downward(writer.storage.top(order)) as upper:
                card.set(upper)
                f.goto_if(bits.has(mask, upper), found)
        else:
            listing = sequences.listed(writer, cards, node.cards)
            card.set(listing.cards[listing.count - 1 if on_top else 0])
    return card.get()
