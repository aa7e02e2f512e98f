"""Names for cards, piles and cells, as a person would say them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from cardsim.analysis import analyse
from cardsim.analysis.places import Place
from cardsim.language import tree as t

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
    return " ".join(values.values()) or "a blank card"


class _Names(NamedTuple):
    cards: list[str]
    cells: list[Place]
    namesakes: dict[Place, list[Place]]  # other piles, or other cells, of the same name


@t.once_per_game
def _names_in(rules: t.Rules) -> _Names:
    facts = analyse(rules)
    cells = {place for node in facts.places.every(t.Cell) for place in facts.places.of(node)}
    namesakes: dict[Place, list[Place]] = {}
    for places in (facts.piles.families, [place for place in cells if place.kind != "points"]):
        by_name: dict[str, list[Place]] = {}
        for place in places:
            by_name.setdefault(place.name, []).append(place)
        namesakes |= {place: [one for one in by_name[place.name] if one != place] for place in places}
    return _Names(_card_names(rules.cards), sorted(cells), namesakes)


def _card_names(cards: Sequence[t.Card]) -> list[str]:
    """Short names, but spelt out where two unequal cards would share one."""
    meanings = Counter(
        name for name, _ in {(card_name(card), frozenset(card.attributes.items())) for card in cards}
    )
    return [
        card_name(card)
        if meanings[card_name(card)] == 1
        else " ".join(f"{key}:{value}" for key, value in card.attributes.items())
        for card in cards
    ]


class Naming:
    """Words for anyone, or for `reader`, to whom its own and the game's places need no owner."""

    def __init__(self, rules: t.Rules, reader: int | None = None) -> None:
        self._rules = rules
        self._reader = reader

    @property
    def cells(self) -> list[Place]:
        """Every cell that the rules can name."""
        return _names_in(self._rules).cells

    def card(self, card: int) -> str:
        return _names_in(self._rules).cards[card]

    def cards(self, cards: Sequence[int]) -> str:
        more = f" and {len(cards) - _MOST_LISTED} more" if len(cards) > _MOST_LISTED else ""
        return ", ".join(map(self.card, cards[:_MOST_LISTED])) + more

    def pile(self, pile: int) -> str:
        piles = analyse(self._rules).piles
        place, owner, index = piles.names[pile]
        return self._titled(
            place, owner, f"{place.name} {index}" if piles.families[place].indexes != [0] else place.name
        )

    def cell(self, place: Place, owner: int) -> str:
        return self._titled(place, owner, place.name)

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

    def _titled(self, place: Place, owner: int, name: str) -> str:
        namesakes = _names_in(self._rules).namesakes.get(place, [])
        if any(other.owner == place.owner for other in namesakes):
            name += f" ({place.kind})"
        if place.owner == "game" and any(other.owner != "game" for other in namesakes):
            return f"the game's {name}"
        if place.owner == "game" or (place.owner == "player" and owner == self._reader):
            return name
        return f"{'seat' if place.owner == 'player' else 'team'} {owner}'s {name}"
