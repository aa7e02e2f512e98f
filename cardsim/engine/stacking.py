"""How the cards would lie in the piles whose order the rules never read, which the engines keep sorted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from cardsim.analysis import Analysis
from cardsim.core.state import Cards, GameState
from cardsim.core.streams import Chance
from cardsim.interpreter.actions import Interpreter, Slot
from cardsim.language import tree as t

Stacks = Mapping[int, Cards | None]  # by pile, bottom first; None after a shuffle, or cards in no known order


def stacked(facts: Analysis, state: GameState, stacks: Stacks, pile: int) -> Cards | None:
    """A pile from bottom to top, if it has a top."""
    cards = state.piles.get(pile, ())
    return cards if len(cards) < 2 or facts.piles.names[pile].place in facts.order.piles else stacks.get(pile)


class Stacker(Interpreter):
    """Follows only what a seat that sees the pile could: no order is carried over from a hidden pile."""

    def __init__(self, rules: t.Rules, state: GameState, chance: Chance, stacks: Stacks) -> None:
        super().__init__(rules, state, chance)
        self.stacks = stacks  # replaced at each change, so that it can be kept without a copy
        self._sweep: t.Expr | None = None
        self._jumbled: set[int] = set()

    def MoveAll(self, node: t.MoveAll) -> None:
        self._sweep = node.source.cards
        super().MoveAll(node)

    def rounds(self, loop: t.Loop) -> Sequence[Any]:
        if not isinstance(loop, t.ForEach):
            return super().rounds(loop)
        order, collection = self.facts.order, loop.collection
        # A draw would go to another card if the rounds changed places.
        is_sweep = isinstance(loop.body, t.Move) and not self.facts.effects.draws(loop.body)
        self._sweep = collection if is_sweep else None
        members = super().rounds(loop)
        if len(members) > 1 and collection.type is t.Type.GROUPS and collection not in order.groups:
            self._jumbled.update(*members)
        elif len(members) > 1 and collection.type in t.CARD_SEQUENCES and collection not in order.cards:
            self._jumbled.update(() if is_sweep else members)
        return members

    def cards(self, expr: t.Expr) -> Cards:
        """Cards that are moved together go as they lay. Their order is not read, so the game is the same."""
        cards = super().cards(expr)
        if expr is not self._sweep or expr in self.facts.order.cards or len(cards) < 2:
            return cards
        while isinstance(expr, t.Filter):
            expr = expr.collection
        is_pile = expr.type is t.Type.PILE and not self.facts.places.is_memory(expr)
        if is_pile and (lying := self._public(self.home(cards[0]))):
            return tuple(filter(set(cards).__contains__, lying))
        self._jumbled.update(cards)
        return cards

    def Create(self, node: t.Create) -> None:
        pile = self.value(node.pile)
        before = self._stacked(pile)
        super().Create(node)
        self._lay(pile, None if before is None else (*before, *node.cards))

    def move(self, card: int, pile: int, slot: Slot, node: t.Move | t.MoveAll) -> None:
        home = self.home(card)
        left, under = (_without(self._stacked(each), card) for each in (home, pile))
        super().move(card, pile, slot, node)
        self._lay(home, left)
        if under is None or card in self._jumbled:
            self._lay(pile, None)
        else:
            at = len(under) if slot == "top" else 0 if isinstance(slot, str) else slot
            self._lay(pile, (*under[:at], card, *under[at:]))
        self._jumbled.discard(card)

    def shuffle(self, pile: int) -> None:
        super().shuffle(pile)
        self._lay(pile, None)

    def swap_cards(self, first: int, second: int) -> None:
        exchange = {first: second, second: first}
        before = {pile: self._stacked(pile) for pile in map(self.home, exchange)}
        super().swap_cards(first, second)
        for pile, cards in before.items():
            self._lay(pile, cards and tuple(exchange.get(card, card) for card in cards))

    def swap_piles(self, first: int, second: int) -> None:
        one, other = self._public(first), self._public(second)
        super().swap_piles(first, second)
        self._lay(first, other)
        self._lay(second, one)

    def _stacked(self, pile: int) -> Cards | None:
        return stacked(self.facts, self.state, self.stacks, pile)

    def _public(self, pile: int) -> Cards | None:
        return self._stacked(pile) if self.facts.piles.names[pile].place.kind == "vloc" else None

    def _lay(self, pile: int, cards: Cards | None) -> None:
        if self.facts.piles.names[pile].place not in self.facts.order.piles:
            self.stacks = {**self.stacks, pile: cards}


def _without(cards: Cards | None, card: int) -> Cards | None:
    return cards and tuple(other for other in cards if other != card)
