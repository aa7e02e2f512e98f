"""Checks on beliefs that share no code with them."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from cardsim.analysis import analyse
from cardsim.knowledge.belief import END


def hidden_piles(rules, state, seat):
    piles = analyse(rules).piles
    return {pile: cards for pile, cards in state.piles.items() if cards and not piles.is_seen(pile, seat)}


def pile_named(rules, name, owner=0):
    names = analyse(rules).piles.names
    return next(pile for pile, one in enumerate(names) if (one.place.name, one.owner) == (name, owner))


def slots_of(belief, pile):
    """From the top down."""
    slot = belief.below[len(belief.may_be) + pile]
    while slot != END:
        yield slot
        slot = belief.below[slot]


def allows(belief, rules, state, seat):
    """Whether the hidden cards of a table can be matched to the slots of a belief."""
    facts, hidden = analyse(rules), hidden_piles(rules, state, seat)
    if belief.hidden != sum(1 << card for cards in hidden.values() for card in cards):
        return False
    backs = sorted({card.back for card in rules.cards})
    for pile in range(facts.piles.real_count):
        ordered = facts.piles.names[pile].place in facts.order.piles
        for number, back in enumerate(backs):
            slots = [slot for slot in slots_of(belief, pile) if belief.back[slot] == number]
            cards = [card for card in reversed(hidden.get(pile, ())) if rules.cards[card].back == back]
            if len(slots) != len(cards):
                return False
            pairs = list(zip(slots, cards, strict=True))
            loose = [(slot, card) for slot, card in pairs if belief.loose[slot] or not ordered]
            if any(not belief.may_be[slot] >> card & 1 for slot, card in set(pairs) - set(loose)):
                return False
            if not _match([belief.may_be[slot] for slot, _ in loose], [card for _, card in loose]):
                return False
    return True


def _match(masks, cards):
    if all(mask >> card & 1 for mask, card in zip(masks, cards, strict=True)):
        return True
    fits = csr_array(np.array([[mask >> card & 1 for card in cards] for mask in masks]))
    return (maximum_bipartite_matching(fits) >= 0).all()


def outlook(rules, state, seat):
    """All that a seat sees of a table."""
    facts = analyse(rules)

    def shown(pile, cards):
        if facts.piles.is_seen(pile, seat):
            return cards
        backs = [rules.cards[card].back for card in cards]
        return tuple(backs if facts.piles.names[pile].place in facts.order.piles else sorted(backs))

    piles = frozenset((pile, shown(pile, cards)) for pile, cards in state.piles.items() if cards)
    return piles, frozenset(state.cells.items()), tuple(state.frames), tuple(state.block)


def arrangement(state):
    return tuple(sorted((pile, cards) for pile, cards in state.piles.items() if cards))
