"""Reading a belief: what may lie in each unseen place, and which cards are sure to be in a pile."""

from __future__ import annotations

from functools import reduce
from operator import or_

from cardsim.core.state import Cards
from cardsim.jit.typed import Mask
from cardsim.knowledge.belief import Belief


def possible_cards(belief: Belief, pile: int, cards: Cards) -> list[Mask]:
    """For each place of an unseen pile, from the bottom up. Of its cards, only the backs are used."""
    backs = [belief.back_of[card] for card in cards]
    lanes: dict[int, list[Mask]] = {}
    for back in set(backs):
        slots = belief.lane[: belief.list_lane(pile, back, False)]
        masks = [belief.may_be[slot] & belief.hidden for slot in slots]
        if belief.ordered[pile]:
            loose = reduce(
                or_, (mask for slot, mask in zip(slots, masks, strict=True) if belief.loose[slot]), 0
            )
            lanes[back] = [
                loose if belief.loose[slot] else mask for slot, mask in zip(slots, masks, strict=True)
            ]
        else:
            lanes[back] = sorted(masks, key=lambda mask: (mask.bit_count(), mask))
    return [lanes[back].pop() for back in (backs if belief.ordered[pile] else sorted(backs))]


def certain_cards(belief: Belief) -> dict[int, Mask]:
    """By unseen pile: the cards that no other pile may hold, and those that a place of its own must."""
    allowed, pinned = [0] * belief.piles, [0] * belief.piles
    once = twice = 0
    for pile in range(belief.piles):
        for back in range(belief.backs):
            for slot in belief.lane[: belief.list_lane(pile, back, False)]:
                cards = belief.may_be[slot] & belief.hidden
                allowed[pile] |= cards
                pinned[pile] |= cards if cards.bit_count() == 1 else 0
        once, twice = once | allowed[pile], twice | once & allowed[pile]
    return {pile: sure for pile, cards in enumerate(allowed) if (sure := cards & ~twice | pinned[pile])}
