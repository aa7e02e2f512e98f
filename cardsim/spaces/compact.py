"""The observation of `vector_env` and of a view. It is laid out alike for every seat, and is bounded."""

from __future__ import annotations

from cardsim.analysis.remembering import has_memory
from cardsim.analysis.stocks import fed_places
from cardsim.knowledge.belief import Memory
from cardsim.language import tree as t
from cardsim.spaces.actions import Actions
from cardsim.spaces.blueprint import MOST_PLACES, NOWHERE, Blueprint, Reading
from cardsim.spaces.drafting import Draft


def compact_blueprint(rules: t.Rules, actions: Actions, *, sees_all: bool = False) -> Blueprint:
    """With `sees_all`, it is the full state."""
    draft = Draft(rules, is_compact=True, sees_all=sees_all)
    draft.blueprint.memory = Memory.INFER if has_memory(rules) and not sees_all else Memory.NONE
    draft.add_turn(actions)
    draft.add_outer_turns()
    draft.add_pending_turns()
    piles = _Piles(draft)
    for pile in range(len(draft.facts.piles.names)):
        piles.add(pile)
    draft.add_cells()
    draft.add_kept()
    return draft.blueprint


class _Piles:
    """A pile is given by its number as the seats count it, and so stands for another pile at each seat."""

    def __init__(self, draft: Draft) -> None:
        self._draft, self._facts = draft, draft.facts
        self._pointed_at, self._fed = draft.pointed_at(), fed_places(draft.facts)
        self._has_copies = draft.width < len(draft.rules.cards)
        self._places = min(len(draft.rules.cards), MOST_PLACES) * draft.width

    def add(self, pile: int) -> None:
        draft, facts, name = self._draft, self._facts, self._draft.pile_name(pile)
        is_seen, is_ordered = draft.sees(0, draft.pile(0, pile)), facts.is_ordered(pile)
        size = draft.blueprint.reserve(f"size of {name}", 1)
        # Without copies, the order of a pile tells its cards too.
        has_cards = is_seen and (self._has_copies or not is_ordered)
        cards = draft.blueprint.reserve(f"cards of {name}", draft.width) if has_cards else NOWHERE
        for seat in draft.seats:
            if pile < facts.piles.real_count:
                draft.add(seat, Reading.PILE, draft.pile(seat, pile), size, cards)
            else:
                draft.add(seat, Reading.SIZE, draft.pile(seat, pile), size)
                if has_cards:
                    draft.add(seat, Reading.CARDS, draft.pile(seat, pile), cards)
        if is_seen and is_ordered:
            self._add("order of", pile, draft.width, Reading.ORDER)
        if not is_seen and draft.backs > 1:
            self._add("backs of", pile, draft.backs, Reading.BACKS)
        if draft.blueprint.memory:
            self._add_memory(pile, is_seen=is_seen)

    def _add_memory(self, pile: int, *, is_seen: bool) -> None:
        draft, place = self._draft, self._facts.piles.names[pile].place
        if not is_seen:
            self._add("known in", pile, draft.width, Reading.KNOWN)
        if not self._facts.is_ordered(pile) or place.kind in ("vloc", "mem"):
            return
        if place not in self._pointed_at:
            if not is_seen and place in self._fed:
                self._add("order of", pile, draft.width, Reading.PINNED)
        elif is_seen:
            self._add("places of", pile, self._places, Reading.PLACES)
            self._add("told of", pile, self._places, Reading.POSSIBLE, whose=draft.rules.seats)
            draft.blueprint.needs_onlooker = True
        else:
            self._add("places of", pile, self._places, Reading.POSSIBLE)

    def _add(self, what: str, pile: int, size: int, reading: Reading, whose: int | None = None) -> None:
        draft = self._draft
        target = draft.blueprint.reserve(f"{what} {draft.pile_name(pile)}", size)
        for seat in draft.seats:
            draft.add(seat, reading, draft.pile(seat, pile), target, seat if whose is None else whose)
