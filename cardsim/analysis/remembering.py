"""Whether a seat can ever know more of the unseen cards than the table before it shows."""

from __future__ import annotations

from cardsim.analysis import analyse
from cardsim.analysis.inference import inferences_of
from cardsim.analysis.likeness import shows_cards, starts_mixed
from cardsim.analysis.places import Place
from cardsim.analysis.proofs import proofs_of
from cardsim.language import tree as t


@t.once_per_game
def has_memory(rules: t.Rules) -> bool:
    """False only if the hidden cards begin in one shuffled pile, and none that was seen is hidden again."""
    facts = analyse(rules)
    if shows_cards(facts) or inferences_of(rules) or proofs_of(rules):
        return True
    creates = facts.places.every(t.Create)
    hidden = [one for one in creates if not all(map(_is_open, facts.places.of(one.pile)))]
    if len({t.outline(one.pile) for one in hidden}) > 1 or not all(
        starts_mixed(rules, one) for one in hidden
    ):
        return True
    for handling in (handling for node in facts.places.nodes for handling in node.facts.handlings):
        sources = frozenset().union(*map(facts.provenance.homes, handling.handled))
        targets = sources if handling.manner == "swap" else facts.places.of(handling.onto)
        if not (all(map(_is_open, targets)) or all(map(_is_closed, sources))):
            return True
    return False


def _is_open(place: Place) -> bool:
    return place.kind in ("vloc", "mem") or (place.kind, place.owner) == ("oloc", "game")


def _is_closed(place: Place) -> bool:
    return place.kind == "hloc" or (place.kind, place.owner) == ("iloc", "game")
