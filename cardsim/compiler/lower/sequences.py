"""Turning evaluated `Cards` from one shape into another: a mask, a pile's links, a list in memory.

Where a function takes an expression, it is the one that gave the cards, and sizes their buffer.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from cardsim.compiler.layout import Shape
from cardsim.compiler.lower import grouping
from cardsim.compiler.lower.context import Context
from cardsim.compiler.lower.values import Cards, Listing
from cardsim.compiler.storage import Pile
from cardsim.jit import bits
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t


def contents(context: Context, pile: Pile) -> Cards:
    shape = context.storage.shape(pile)
    if shape is Shape.MEMORY:
        references, count = context.storage.memory(pile)
        return Cards(None, Listing(references, count[0]))
    return Cards(context.storage.mask(pile), None if shape is Shape.SET else pile, homes=(pile,))


def normal(context: Context, cards: Cards, expr: t.Expr) -> Cards:
    """Cards of this expression (or one of its groups) in the shape that its uses expect."""
    if cards.mask is None and context.facts.provenance.is_distinct(expr):
        cards = replace(cards, mask=support(context, cards))
    if expr in context.facts.order.cards:
        return cards
    if cards.mask is not None:
        return Cards(cards.mask, homes=cards.homes)
    listing, result = listed(context, cards, expr), buffer(context, expr)
    grouping.sort_by_number(context.layout, listing, result, context.buffer(context.layout.deck + 1))
    return Cards(None, Listing(result, listing.count), homes=cards.homes)


def capacity(context: Context, expr: t.Expr) -> int:
    """The most cards in the expression, or in one of its groups."""
    bounds = context.facts.bounds
    return bounds.width(expr) if expr.type in t.GROUP_SEQUENCES else bounds.size(expr)


def buffer(context: Context, expr: t.Expr) -> Array:
    return context.card_buffer(capacity(context, expr))


def support(context: Context, cards: Cards) -> Value:
    """The mask of the cards that occur at all."""
    if cards.mask is not None:
        return cards.mask
    mask = context.f.variable(context.mask(0))
    each_card(context, cards, lambda card: mask.set(mask.get() | context.storage.single(card)))
    return mask.get()


def each_card(context: Context, cards: Cards, body: Callable[[Value], None]) -> None:
    """In no particular order."""
    if cards.mask is not None:
        with bits.each(cards.mask) as card:
            body(card)
    else:
        assert isinstance(cards.order, Listing)
        with context.f.loop(cards.order.count) as place:
            body(cards.order.cards[place])


def listed(context: Context, cards: Cards, expr: t.Expr) -> Listing:
    """The cards in memory, bottom first. A `mem` pile stays where it is."""
    order, mask = cards.order, cards.mask
    if isinstance(order, Listing) and (cards.whole or mask is None):
        return order
    assert mask is not None
    result, place = context.card_buffer(capacity(context, expr) + 1).at(1), context.f.variable(0)
    count = bits.count(mask)
    if order is None:
        with bits.each(mask) as card:
            result[place.get()] = card
            place.add(1)
    elif isinstance(order, Pile):
        with context.f.block() as done:
            if not cards.whole:
                result[0] = bits.lowest(mask)
                context.f.goto_if(count < 2, done)
            with context.storage.downward(context.storage.top(order)) as card:
                result[count - 1 - place.get()] = card
                place.add(1 if cards.whole else bits.has(mask, card).resized())
                context.f.goto_if(place.get().eq(count), done)
    else:
        with context.f.loop(order.count) as index:
            result[place.get()] = order.cards[index]
            place.add(bits.has(mask, order.cards[index]).resized())
    return Listing(result, count)


def lasting(context: Context, cards: Cards, expr: t.Expr) -> Cards:
    """The same cards, in a shape that stays right when piles change."""
    if isinstance(cards.order, Pile):
        return Cards(cards.mask, listed(context, cards, expr), homes=cards.homes)
    if cards.mask is None and isinstance(cards.order, Listing) and cards.order.cards.tag == "memories":
        copy = buffer(context, expr)
        with context.f.loop(cards.order.count) as place:
            copy[place] = cards.order.cards[place]
        return Cards(None, Listing(copy, cards.order.count))
    return cards
