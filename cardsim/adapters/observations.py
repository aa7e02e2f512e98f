"""What a seat sees of the game, as a vector of fixed length."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.adapters.actions import Actions
from cardsim.adapters.kept import Kept
from cardsim.analysis import analyse
from cardsim.analysis.places import Place
from cardsim.core.naming import Naming
from cardsim.core.state import GameState
from cardsim.errors import UsageError
from cardsim.interpreter.control import current_choice
from cardsim.jit.typed import each
from cardsim.knowledge.belief import Belief
from cardsim.knowledge.certainty import certain_cards, possible_cards
from cardsim.language import tree as t

MOST_NUMBERS = 1_000_000
MOST_PLACES = 8  # from the top of a pile, for which the possible cards are given


class Observations:
    """`layout` gives the slice of the vector that holds each thing, by name."""

    def __init__(self, rules: t.Rules, actions: Actions, *, remembers: bool = False) -> None:
        """With `remembers`, a game that reveals cards also gets room for what a seat knows of unseen ones."""
        self._rules, self._facts = rules, analyse(rules)
        facts, words, deck = self._facts, Naming(rules), len(rules.cards)
        self.layout: dict[str, slice] = {}
        self.size = 0
        self._starts: dict[Any, int] = {}
        self._backs = _numbered(sorted({card.back for card in rules.cards}))
        self._choices = _numbered(facts.places.every(t.Choice))
        self._parts = _numbered(actions.parts)
        names: dict[Place, set[str]] = {place: set() for place in words.cells if place.kind == "str"}
        for node in facts.places.nodes:
            if isinstance(node, t.Cell) and node.type is t.Type.STR:
                for place in facts.places.of(node):
                    names[place] |= facts.places.names(node) - {""}
        self._names = {place: _numbered(sorted(found)) for place, found in names.items()}

        for name, size in ("seat", rules.seats), ("turn", rules.seats), ("choice", len(self._choices)):
            self._reserve(name, name, size)
        self._reserve("begun", "begun", len(self._parts))
        for pile in range(len(facts.piles.names)):
            self._reserve(("backs", pile), f"backs of {words.pile(pile)}", len(self._backs))
            if any(facts.piles.is_seen(pile, seat) for seat in range(rules.seats)):
                self._reserve(pile, f"cards of {words.pile(pile)}", deck)
        for place in words.cells:
            size = {"sto": 1, "points": deck, "str": len(self._names.get(place, ()))}[place.kind]
            for owner in range(facts.piles.owners[place.owner]):
                what = "points" if place.kind == "points" else "value"
                self._reserve((place, owner), f"{what} of {words.cell(place, owner)}", size)
        self._kept = Kept(rules)
        for key, name, size in self._kept.parts():
            self._reserve(key, name, size)
        revealed = [cards for action in facts.places.every(t.Telling) for cards in action.revealed]
        self.needs_belief = remembers and bool(revealed)
        pointed_at = {place for cards in revealed for place in facts.provenance.homes(cards)}
        for pile in range(facts.piles.real_count) if self.needs_belief else ():
            if not all(facts.piles.is_seen(pile, seat) for seat in range(rules.seats)):
                self._reserve(("known", pile), f"known in {words.pile(pile)}", deck)
                if facts.is_ordered(pile) and facts.piles.names[pile].place in pointed_at:
                    size = min(deck, MOST_PLACES) * deck
                    self._reserve(("possible", pile), f"possible in {words.pile(pile)}", size)

    def add_belief(self, vector: NDArray[np.float32], state: GameState, belief: Belief) -> None:
        deck = len(self._rules.cards)
        for pile, cards in certain_cards(belief).items():
            vector[[self._starts["known", pile] + card for card in each(cards)]] = 1
        for pile, held in state.piles.items():
            if ("possible", pile) in self._starts and not belief.sees[pile]:
                for depth, cards in enumerate(possible_cards(belief, pile, held)[::-1][:MOST_PLACES]):
                    vector[[self._starts["possible", pile] + depth * deck + card for card in each(cards)]] = 1

    def _reserve(self, key: object, name: str, size: int) -> None:
        if self.size + size > MOST_NUMBERS:
            raise UsageError(
                f"{self._rules.name} is too wide for a fixed observation: it needs more than "
                f"{MOST_NUMBERS:,} numbers; if it computes the indexes of piles, lower the limit pile_index"
            )
        while name in self.layout:
            name += "'"
        self._starts[key], self.layout[name] = self.size, slice(self.size, self.size + size)
        self.size += size

    def of(self, state: GameState, seat: int, begun: Sequence[int] | None) -> NDArray[np.float32]:
        """`begun` is the actions that the mover has taken toward an option, or None if nobody is to move."""
        vector, starts, facts = np.zeros(self.size, np.float32), self._starts, self._facts
        vector[starts["seat"] + seat] = 1
        if begun is not None:
            vector[starts["turn"] + state.seat] = 1
            vector[starts["choice"] + self._choices[current_choice(self._rules, state)]] = 1
            for action in begun if state.seat == seat else ():
                vector[starts["begun"] + self._parts[action]] += 1
        for pile, cards in state.piles.items():
            backs = [self._rules.cards[card].back for card in cards]
            for back in set(backs):
                vector[starts["backs", pile] + self._backs[back]] = backs.count(back)
            if facts.piles.is_seen(pile, seat):
                ordered = facts.is_ordered(pile)
                for place, card in enumerate(cards):
                    vector[starts[pile] + card] = 1 / (len(cards) - place) if ordered else 1
        for address, value in state.cells.items():
            if isinstance(value, tuple):
                vector[starts[address] : starts[address] + len(value)] = value
            elif isinstance(value, int):
                vector[starts[address]] = value
            elif value:
                vector[starts[address] + self._names[address[0]][value]] = 1
        for key, index, number in self._kept.entries(state, seat):
            vector[starts[key] + index] = number
        return vector


def _numbered(things: Iterable[Any]) -> dict[Any, int]:
    return {thing: number for number, thing in enumerate(things)}
