"""Evaluating an expression, with one method for each kind of result that a caller can want."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from cardsim.analysis.piles import Family
from cardsim.compiler.lower import names
from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import Dispatcher
from cardsim.compiler.lower.points import Points
from cardsim.compiler.lower.sequences import Sequences
from cardsim.compiler.lower.values import Card, Cards, CardsByNumber, Counted, Members
from cardsim.compiler.lower.variables import Variables
from cardsim.compiler.storage import Pile
from cardsim.errors import Cause
from cardsim.jit import bits
from cardsim.jit.ir import Function, Value
from cardsim.language import tree as t


@dataclass
class Expressions(Writer):
    """What each form does is in `forms/`, which the dispatcher reaches."""

    dispatcher: Dispatcher
    sequences: Sequences
    variables: Variables

    def value(self, expr: t.Expr) -> Value:
        """A number, test, name, player or team."""
        value: Value = self._lower(expr)
        return value

    def owner(self, owner: t.Expr | None) -> Value:
        """The player or team that owns a pile or a cell, or 0 for the game."""
        return self.f.constant(0) if owner is None else self.value(owner)

    def card(self, expr: t.Expr) -> Card:
        card: Card = self._lower(expr)
        return card

    def present_card(self, expr: t.Expr, user: t.Node) -> Card:
        """The card, after stopping at its user if there is none."""
        card = self.card(expr)
        if not self.hazards.is_sure(expr):
            self.exits.stop_if(card.number >= self.layout.deck, Cause.NO_CARD, user)
        return card

    def pile(self, expr: t.Expr) -> Pile:
        pile: Pile = self._lower(expr)
        return pile

    def cards(self, expr: t.Expr) -> Cards:
        """By number, unless the rules read the order."""
        return self.sequences.normal(self.unsorted(expr), expr)

    def unsorted(self, expr: t.Expr) -> Cards:
        """The cards, for a use that does not depend on their order."""
        return self.sequences.contents(self.pile(expr)) if expr.type is t.Type.PILE else self._lower(expr)

    def members(self, expr: t.Expr, *, lasting: bool = False) -> Members:
        """Any collection. `lasting` members stay right while cards move."""
        sequences = self.sequences
        if expr.type in t.CARD_SEQUENCES:
            cards = self.cards(expr)
            if cards.order is None:
                return CardsByNumber(sequences.support(cards), cards.homes)
            listing = sequences.listed(sequences.lasting(cards, expr) if lasting else cards, expr)
            return Counted(listing.count, lambda place: Card(listing.cards[place], cards.homes), cards.homes)
        members: Members = self._lower(expr, lasting=lasting)
        # These two hand on the groups of another expression, whose order the rules may read elsewhere.
        hands_on = isinstance(expr, t.Var | t.Filter) and expr.type is t.Type.GROUPS
        if hands_on and expr not in self.facts.order.cards:
            return Counted(members.count(), lambda place: sequences.normal(members.at(place), expr))
        return members

    def evaluate(self, expr: t.Expr, *, lasting: bool = False) -> object:
        """An expression of any type but a point map."""
        match expr.type:
            case t.Type.CARD:
                return self.card(expr)
            case t.Type.PILE:
                return self.pile(expr)
            case t.Type.CARDS:
                return self.cards(expr)
        return self.members(expr, lasting=lasting) if expr.type in t.MEMBER_TYPE else self.value(expr)

    def bind_let(self, node: t.Let) -> None:
        self.variables.bind(node, self.evaluate(node.value, lasting=self.variables.is_disturbed(node)))

    def address(self, cell: t.Cell) -> tuple[Family, Value]:
        """A cell's family, and its index in that family's fields."""
        family = self.layout.family(cell)
        owner, keys = self.owner(cell.owner), [place.name for place in family.places]
        rank = names.by_name(self.layout, cell.key, self.value(cell.key), keys.index)
        return family, rank * self.facts.piles.owners[family.places[0].owner] + owner

    def points(self, cell: t.Cell) -> Points:
        return Points(self.storage, *self.address(cell))

    def home(self, card: Card, expr: t.Expr) -> Pile:
        """The pile that a real card lies in."""
        if not (card.homes and self.facts.provenance.is_fresh(expr)):
            return self.storage.home(card.number)
        number = card.homes[0].number
        for pile in card.homes[1:]:
            number = bits.has(self.storage.mask(pile), card.number).choose(pile.number, number)
        families = {pile.family for pile in card.homes}
        return Pile(number, families.pop() if len(families) == 1 else None)

    def _lower(self, expr: t.Expr, **settings: bool) -> Any:
        if isinstance(expr, t.Var):
            return self.variables[expr.binding]
        return self.dispatcher.lower(expr, **settings)


def signed_sum(f: Function, values: Iterable[tuple[int, Value]]) -> Value:
    """The sum of the `terms` of a comparison. It is exact, so nothing checks it for overflow."""
    total = f.constant(0)
    for sign, value in values:
        total = total + value if sign > 0 else total - value
    return total
