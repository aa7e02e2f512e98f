"""The values in slots, as the whole numbers that a state holds for them."""

from __future__ import annotations

from typing import Any

from cardsim.analysis import Analysis
from cardsim.analysis.slots import is_listed
from cardsim.core.state import GameState
from cardsim.language import tree as t

_NAMES = (t.Type.STR, t.Type.STRS)


def keep(facts: Analysis, state: GameState, slot: t.Slot, value: Any) -> None:
    members = [] if value is None else value if is_listed(slot) and slot.type is not t.Type.CARD else [value]
    numbers = tuple(facts.places.name_numbers[one] if slot.type in _NAMES else int(one) for one in members)
    state.slots[facts.slots.numbers[slot]] = numbers
    if not (numbers if is_listed(slot) else any(numbers)):
        del state.slots[facts.slots.numbers[slot]]


def kept(facts: Analysis, state: GameState, slot: t.Slot) -> Any:
    numbers = state.slots.get(facts.slots.numbers[slot], () if is_listed(slot) else (0,))
    members = tuple(facts.places.all_names[one] for one in numbers) if slot.type in _NAMES else numbers
    if slot.type is t.Type.CARD:
        return members[0] if members else None
    return members if is_listed(slot) else bool(members[0]) if slot.type is t.Type.BOOL else members[0]
