"""Names for cards, piles and cells, as a person would say them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cardsim.language import tree as t
from cardsim.language.analysis import analyse
from cardsim.language.analysis.places import Place

_SUITS = {"SPADES": "♠", "HEARTS": "♥", "DIAMONDS": "♦", "CLUBS": "♣"}
_NUMBERS = ("TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN")
_RANKS = {
    **{word: str(number) for number, word in enumerate(_NUMBERS, start=2)},
    **{word: word[0] for word in ("ACE", "JACK", "QUEEN", "KING")},
}
_MOST_LISTED = 20


def card_name(card: t.Card) -> str:
    """`Q♠` for an ordinary playing card, else its values in the order they were declared."""
    values = dict(card.attributes)
    if values.get("SUIT") in _SUITS and "RANK" in values:
        rank, suit = values.pop("RANK"), values.pop("SUIT")
        if values.get("COLOR") in ("RED", "BLACK"):
            del values["COLOR"]
        return " ".join([_RANKS.get(rank, rank) + _SUITS[suit], *values.values()])
    return " ".join(values.values())


class Words:
    """Words for anyone, or for `reader`, to whom its own and the game's places need no owner."""

    def __init__(self, rules: t.Rules, reader: int | None = None) -> None:
        self._rules = rules
        self._reader = reader

    def card(self, card: int) -> str:
        return card_name(self._rules.cards[card])

    def cards(self, cards: Sequence[int]) -> str:
        more = f" and {len(cards) - _MOST_LISTED} more" if len(cards) > _MOST_LISTED else ""
        return ", ".join(map(self.card, cards[:_MOST_LISTED])) + more

    def pile(self, pile: int) -> str:
        piles = analyse(self._rules).piles
        place, owner, index = piles.names[pile]
        namesakes = [other for other in piles.families if other.name == place.name and other != place]
        name = f"{place.name} {index}" if piles.families[place].indexes != [0] else place.name
        if any(other.owner == place.owner for other in namesakes):
            name += f" ({place.kind})"
        if place.owner == "game" and any(other.owner != "game" for other in namesakes):
            return f"the game's {name}"
        return self._owned(place, owner, name)

    def cell(self, place: Place, owner: int) -> str:
        return self._owned(place, owner, place.name)

    def value(self, kind: t.Type, value: Any) -> str:
        match kind:
            case t.Type.CARD:
                return self.card(value)
            case t.Type.CARDS:
                return self.cards(value)
            case t.Type.PILE:
                return self.pile(value)
            case t.Type.PLAYER:
                return f"seat {value}"
            case t.Type.TEAM:
                return f"team {value}"
        return str(value)

    def _owned(self, place: Place, owner: int, name: str) -> str:
        if place.owner == "game" or (place.owner == "player" and owner == self._reader):
            return name
        return f"{'seat' if place.owner == 'player' else 'team'} {owner}'s {name}"
