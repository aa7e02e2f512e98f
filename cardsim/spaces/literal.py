"""The observation of PettingZoo and OpenSpiel: every card by itself, and every number as it is."""

from __future__ import annotations

from cardsim.knowledge.belief import Memory
from cardsim.language import tree as t
from cardsim.narration.taking import asked
from cardsim.spaces.actions import literal_actions
from cardsim.spaces.blueprint import MOST_PLACES, Blueprint, Reading
from cardsim.spaces.drafting import Draft


def literal_blueprint(rules: t.Rules, *, remembers: bool) -> Blueprint:
    """With `remembers`, a game that reveals cards also gets room for what a seat knows of unseen ones."""
    draft = Draft(rules, is_compact=False)
    facts, reserve = draft.facts, draft.blueprint.reserve
    draft.add_turn(literal_actions(rules))
    for pile in range(len(facts.piles.names)):
        backs = reserve(f"backs of {draft.pile_name(pile)}", draft.backs)
        watchers = [seat for seat in draft.seats if draft.sees(seat, pile)]
        cards = reserve(f"cards of {draft.pile_name(pile)}", draft.width) if watchers else 0
        for seat in draft.seats:
            draft.add(seat, Reading.BACKS, pile, backs)
        for seat in watchers:
            draft.add(seat, Reading.ORDER if facts.is_ordered(pile) else Reading.CARDS, pile, cards)
    draft.add_cells()
    if facts.slots.rounds or any(map(asked, facts.places.every(t.Aside))):
        draft.add_outer_turns()
    draft.add_kept()
    if remembers and any(action.revealed for action in facts.places.every(t.Telling)):
        _add_memory(draft)
    return draft.blueprint


def _add_memory(draft: Draft) -> None:
    facts, reserve, pointed_at = draft.facts, draft.blueprint.reserve, draft.pointed_at()
    draft.blueprint.memory = Memory.SEEN
    for pile in range(facts.piles.real_count):
        if not (blind := [seat for seat in draft.seats if not draft.sees(seat, pile)]):
            continue
        known = reserve(f"known in {draft.pile_name(pile)}", draft.width)
        for seat in blind:
            draft.add(seat, Reading.SURE, pile, known)
        if facts.is_ordered(pile) and facts.piles.names[pile].place in pointed_at:
            size = min(draft.width, MOST_PLACES) * draft.width
            possible = reserve(f"possible in {draft.pile_name(pile)}", size)
            for seat in blind:
                draft.add(seat, Reading.POSSIBLE, pile, possible, seat)
