"""A number for each slot and each `together`, which is where a state holds them."""

from __future__ import annotations

from cardsim.analysis.places import Places
from cardsim.language import tree as t


def is_listed(slot: t.Binding) -> bool:
    """Whether a slot holds a list of numbers, rather than one. A card is a list of one, or of none."""
    return slot.type is t.Type.CARD or (slot.type in t.MEMBER_TYPE and slot.type is not t.Type.PILE)


class Slots:
    def __init__(self, places: Places) -> None:
        users = (node for node in places.nodes if isinstance(node, t.Keep | t.Kept | t.Release | t.Pause))
        self.all = list(dict.fromkeys(node.binding for node in users))
        self.numbers = {slot: number for number, slot in enumerate(self.all)}
        self.with_cards = [slot for slot in self.all if slot.type in (t.Type.CARD, t.Type.CARDS)]
        self.card_numbers = [self.numbers[slot] for slot in self.with_cards]
        # A `together` and its secret choice have the same number.
        self.rounds = places.every(t.Together)
        self.round_numbers: dict[t.Node, int] = {
            node: number for number, one in enumerate(self.rounds) for node in (one, one.blocks[0])
        }
