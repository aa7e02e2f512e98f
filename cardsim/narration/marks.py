"""What each seat has been shown or told of face-down cards, for as long as it can follow them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.core.state import GameState
from cardsim.interpreter import events as e
from cardsim.jit.typed import Mask, lowest, single
from cardsim.knowledge.certainty import possible_cards
from cardsim.knowledge.seating import fresh_belief
from cardsim.knowledge.watching import Watcher, cards_with
from cardsim.language import tree as t
from cardsim.narration.pieces import Card, cards_of


class Mark(NamedTuple):
    """On a face-down card. It is false if it tells nothing."""

    card: Card | None = None
    hints: tuple[str, ...] = ()  # values of its attributes

    def __bool__(self) -> bool:
        return bool(self.card or self.hints)

    def __str__(self) -> str:
        return self.card.name if self.card else " ".join(self.hints) or "?"


Marks = Mapping[tuple[int, int], tuple[Mark, ...]]  # by seat and pile, from the bottom up


class Marker:
    """Listens to a whole game. It costs nothing if the rules never reveal a card."""

    def __init__(self, rules: t.Rules) -> None:
        self.marks: Marks = {}  # replaced at each change, so that it can be kept without a copy
        self._rules, self._state = rules, GameState()
        self._watcher: Watcher | None = None
        seats = (
            range(rules.seats + 1)
            if any(one.revealed for one in analyse(rules).places.every(t.Telling))
            else ()
        )
        self._beliefs = [fresh_belief(rules, self._state, seat) for seat in seats]
        self._shown: list[Mask] = [0] * rules.seats
        self._hinted: list[dict[tuple[str, str], Mask]] = [{} for _ in range(rules.seats)]

    def follow(self, state: GameState) -> None:
        """The game goes on in this state."""
        self._state = state
        self._watcher = Watcher(self._rules, state, self._beliefs) if self._beliefs else None

    def hear(self, event: e.Event) -> None:
        if not self._watcher:
            return
        self._watcher.hear(event)
        match event:
            case e.Shown(cards) | e.Said(cards=cards) if cards:
                for seat in event.audience if isinstance(event, e.Shown) else range(self._rules.seats):
                    self._shown[seat] |= sum(single(one.card) for one in cards)
                self._refresh()
            case e.Hinted(_, audience, key, value):
                for seat in audience:
                    self._hinted[seat][key, value] = cards_with(self._rules, key, value)
                self._refresh()
            case e.Finished():
                self._refresh()
            case e.Moved(handled, pile):
                self._drop(handled.home, pile)
            case e.SwappedCards(one, other):
                self._drop(one.home, other.home)
            case e.SwappedPiles(first, second):
                self._drop(first, second)
            case e.Shuffled(pile) | e.Created(_, pile):
                self._drop(pile)

    def _drop(self, *piles: int) -> None:
        """Beliefs take in an action only once it is over, so these piles go unmarked until the block ends."""
        self.marks = {key: marks for key, marks in self.marks.items() if key[1] not in piles}

    def _refresh(self) -> None:
        found = {}
        for seat, belief in enumerate(self._beliefs[:-1]):
            for pile, cards in self._state.piles.items() if self._shown[seat] or self._hinted[seat] else ():
                if pile < belief.piles and not belief.sees[pile]:
                    marks = tuple(self._mark(seat, mask) for mask in possible_cards(belief, pile, cards))
                    if any(marks):
                        found[seat, pile] = marks
        self.marks = found

    def _mark(self, seat: int, possible: Mask) -> Mark:
        if possible.bit_count() == 1 and possible & self._shown[seat]:
            return Mark(cards_of(self._rules)[lowest(possible)])
        hinted = self._hinted[seat].items()
        return Mark(None, tuple(value for (_, value), cards in hinted if value and not possible & ~cards))
