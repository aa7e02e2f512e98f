"""What each action shows of the cards it handles, beyond the faces in piles that a seat can see.

Everyone sees which pile a card leaves and which it joins. Its place in a pile shows only where the rules
chose the card by its place: the place of one chosen by its face would tell something of the others.
"""

from __future__ import annotations

from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.language import tree as t

# What shows of a card's place. In an event, a place that shows is given as a depth from 0.
SHOWS = 0
UNKNOWN = -1
ANY = -2  # the whole pile goes, in an order that the rules never read


class Transfer(NamedTuple):
    """A card or cards that an action takes up and lays down again."""

    cards: t.Expr
    leaves: int
    lands: int
    face_up: bool  # everyone sees the faces, whatever the piles
    top_first: bool = True
    as_it_lies: bool = False  # the cards go in their own order, even where the rules do not read that


class Visibility:
    def __init__(self, rules: t.Rules) -> None:
        self._facts = analyse(rules)

    def transfers(self, action: t.Stmt) -> list[Transfer]:
        """In the order that the action evaluates them."""
        return [transfer for handling in action.facts.handlings for transfer in self._transfers(handling)]

    def is_placed(self, slot: t.Slot) -> bool:
        """Whether everyone can tell where in their piles the slot's cards lie."""
        goes_by_place = slot.is_laid_down or self._place(self._facts.places.source(slot)) == SHOWS
        return goes_by_place and not slot.is_shuffled

    def _transfers(self, handling: t.Handling) -> list[Transfer]:
        facts, cards, onto = self._facts, handling.cards, handling.onto
        is_noted = facts.provenance.is_remembered
        match handling.manner:
            case "move":
                return [Transfer(cards, self._place(cards), SHOWS, is_noted(cards))]
            case "remember":
                return [Transfer(cards, self._place(cards), self._place(cards), True)]
            case "move all" if isinstance(cards, t.Slice) and cards not in facts.order.cards:
                return [Transfer(cards, self._place(cards), UNKNOWN, is_noted(cards), as_it_lies=True)]
            case "move all":
                is_whole = cards.type is t.Type.PILE and not facts.places.is_memory(cards)
                leaves = self._place(cards) if cards in facts.order.cards else ANY if is_whole else UNKNOWN
                return [Transfer(cards, leaves, SHOWS, is_noted(cards), handling.end == "top")]
            case "swap" if cards.type is t.Type.CARD:
                one, other = self._place(cards), self._place(onto)
                if not facts.provenance.homes(cards).isdisjoint(facts.provenance.homes(onto)):
                    one = other = min(one, other)  # whether they are one card must not show
                return [
                    Transfer(cards, one, other, is_noted(cards)),
                    Transfer(onto, other, one, is_noted(onto)),
                ]
            case "swap":
                leaves = SHOWS if facts.places.of(cards) <= facts.order.piles else ANY
                return [Transfer(pile, leaves, SHOWS, False, as_it_lies=True) for pile in handling.handled]

    def _place(self, cards: t.Expr) -> int:
        return SHOWS if self._facts.provenance.is_fresh(cards) and self._goes_by_place(cards) else UNKNOWN

    def _goes_by_place(self, expr: t.Expr) -> bool:
        match expr:
            case t.Expr(type=t.Type.PILE | t.Type.PILES):
                return True
            case t.Var() if not self._keeps_place(self._facts.places.binders[expr.binding]):
                return False
            case t.GroupEach() if expr.binding.type in (t.Type.CARD, t.Type.CARDS):
                return False
            case t.Var() | t.CardAt() | t.Slice() | t.GroupList() | t.GroupEach() | t.GroupAt():
                pass
            case t.Combine(operator="union") | t.LetValue():
                pass
            case _:
                return False  # a place that does not show gives nothing away, whatever the node
        return all(map(self._goes_by_place, self._facts.places.sources(expr)))

    def _keeps_place(self, binder: t.Loop | t.Let | t.LetValue | t.Keep) -> bool:
        """Whether everyone can tell where the variable's cards lie when it is used."""
        if isinstance(binder, t.LetValue | t.Keep):
            return isinstance(binder, t.LetValue)
        inside = list(t.walk(binder.body))
        if any(isinstance(written, t.Reordered) for node in inside for written in node.facts.writes):
            return False
        if isinstance(binder, t.Fork):
            return binder.binding in self._facts.forks.blind
        if isinstance(binder, t.ForEach):
            is_plain = all(isinstance(node, t.Plain | t.Do | t.Let | t.Fork) for node in inside)
            return is_plain and binder.collection in self._facts.order.cards
        return isinstance(binder, t.Let)


@t.once_per_game
def transfers_of(rules: t.Rules) -> dict[t.Expr, Transfer]:
    """Every transfer in the rules, by the expression that finds its cards."""
    visibility, actions = Visibility(rules), (node for node in t.walk(rules) if isinstance(node, t.Stmt))
    return {one.cards: one for action in actions for one in visibility.transfers(action)}
