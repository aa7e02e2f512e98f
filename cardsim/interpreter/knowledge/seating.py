"""The mind that a seat starts with.

Beside the seats there is an onlooker, numbered after them, who sees only the piles that all of them see.
"""

from __future__ import annotations

from cardsim.interpreter.knowledge.mind import Mind
from cardsim.interpreter.knowledge.portable import Room, single
from cardsim.interpreter.table import Table
from cardsim.language import tree as t
from cardsim.language.analysis import analyse


def back_numbers(rules: t.Rules) -> list[int]:
    """Each card's back, by its place in the alphabet."""
    numbers = {back: number for number, back in enumerate(sorted({card.back for card in rules.cards}))}
    return [numbers[card.back] for card in rules.cards]


def fresh_mind(rules: t.Rules, table: Table, seat: int, onlooker: Mind | None = None) -> Mind:
    """A seat that knows what it sees on this table, and what the onlooker knows if there is one."""
    piles, mind = analyse(rules).piles, onlooker.copy() if onlooker else _blind_mind(rules, table)
    for pile in range(mind.piles):
        if all(piles.is_seen(pile, one) for one in (range(rules.seats) if seat == rules.seats else [seat])):
            mind.keep_in_sight(pile, sum(map(single, table.piles.get(pile, ()))))
    return mind


def _blind_mind(rules: t.Rules, table: Table) -> Mind:
    facts, mind, backs = analyse(rules), Mind(Room.of(rules)), back_numbers(rules)
    mind.deck, mind.piles, mind.backs = len(backs), facts.piles.real_count, len(set(backs))
    for card, back in enumerate(backs):
        mind.back_of[card] = back
        mind.with_back[back] |= single(card)
    for pile in range(mind.piles):
        mind.ordered[pile] = facts.piles.names[pile].place in facts.order.piles
        for card in table.piles.get(pile, ()):
            mind.hidden |= single(card)
            mind.put(pile, 0, backs[card], mind.with_back[backs[card]])
    return mind
