"""Expressions that take a card, some cards or a score from a sequence of cards."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from cardsim.compiler.layout import Shape
from cardsim.compiler.lower import grouping
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import lowers
from cardsim.compiler.lower.draws import draw
from cardsim.compiler.lower.expressions import Expressions
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.lower.values import Card, Cards, Listing
from cardsim.compiler.storage import Pile
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Value
from cardsim.language import tree as t
from cardsim.language.limits import INT_MAX


@dataclass
class CardForms(Writer):
    sequences: Sequences
    expressions: Expressions

    @lowers(t.CardAt)
    def card_at(self, node: t.CardAt) -> Card:
        cards = self.expressions.cards(node.cards)
        if isinstance(node.at, str):
            return Card(self._end(cards, node), cards.homes)
        listing = self.sequences.listed(cards, node.cards)
        place = self.exits.within(self.expressions.value(node.at), listing.count, node)
        return Card(listing.cards[place], cards.homes)

    @lowers(t.BestCard)
    def best_card(self, node: t.BestCard) -> Card:
        cards = self.expressions.unsorted(node.cards)
        mask, points = self.sequences.support(cards), self.expressions.points(node.points)
        self.exits.stop_if(mask.eq(0), Cause.NO_CARD, node)
        tied = points.best(mask, highest=node.operator == "max")
        best = self.f.variable(bits.lowest(tied))
        with self.f.when((tied & (tied - 1)).ne(0)):
            best.set(bits.nth(tied, draw(self.context.chance, bits.count(tied))))
        return Card(best.get(), cards.homes)

    @lowers(t.Total)
    def total(self, node: t.Total) -> Value:
        cards, points = self.expressions.unsorted(node.cards), self.expressions.points(node.points)
        if node.operator == "sum" and cards.mask is not None:
            return self.exits.checked(points.total(cards.mask), node)
        total = self.f.variable({"sum": 0, "max": -1, "min": INT_MAX}[node.operator])
        if node.operator == "sum":
            self.sequences.each_card(cards, lambda card: total.add(points.score(card)))
        else:
            mask = self.sequences.support(cards)
            with self.f.when(mask.ne(0)):
                total.set(points.score(bits.lowest(points.best(mask, highest=node.operator == "max"))))
        return self.exits.checked(total.get(), node)

    @lowers(t.Slice)
    def slice(self, node: t.Slice) -> Cards:
        count, cards = self.expressions.value(node.count), self.expressions.cards(node.cards)
        self.exits.within(count, cards.count() + 1, node)
        result = self.sequences.buffer(node)
        if node.end == "top" and cards.whole and isinstance(cards.order, Pile):
            card = self.f.variable(self.storage.ring(cards.order))
            with self.f.loop(count) as place:
                card.set(self.storage.field("below")[card.get()])
                result[place] = card.get()
        else:
            listing = self.sequences.listed(cards, node.cards)
            with self.f.loop(count) as place:
                result[place] = listing.at(place, from_top=node.end == "top")
        return Cards(None, Listing(result, count), homes=cards.homes)

    @lowers(t.RunAtEnd)
    def run_at_end(self, node: t.RunAtEnd) -> Cards:
        least, cards = self.expressions.value(node.length), self.expressions.cards(node.cards)
        listing, points = self.sequences.listed(cards, node.cards), self.expressions.points(node.points)
        result = self.sequences.buffer(node)

        card_at = partial(listing.at, from_top=node.end == "top")
        count = grouping.run_at_start(card_at, listing.count, least, points.score, result)
        return Cards(None, Listing(result, count), homes=cards.homes)

    def _end(self, cards: Cards, node: t.CardAt) -> Value:
        f, order, mask, on_top = self.f, cards.order, cards.mask, node.at == "top"
        if isinstance(order, Pile) and cards.whole and (on_top or self.storage.shape(order) is Shape.LIST):
            return self.storage.top(order) if on_top else self.storage.bottom(order)
        card = f.variable(self.layout.deck)
        with f.when(~cards.is_empty()):
            if isinstance(order, Pile) and on_top and mask is not None:
                with f.block() as found, self.storage.downward(self.storage.top(order)) as upper:
                    card.set(upper)
                    f.goto_if(bits.has(mask, upper), found)
            else:
                listing = self.sequences.listed(cards, node.cards)
                card.set(listing.cards[listing.count - 1 if on_top else 0])
        return card.get()
