"""What the names in a habit mean in one game: which options, cards, piles and cells."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from cardsim.analysis import analyse
from cardsim.analysis.numbers import numbers_of
from cardsim.analysis.options import option_names, statements_of
from cardsim.analysis.places import Place
from cardsim.errors import UsageError
from cardsim.language import tree as t
from cardsim.language.habits import GRADED, OF_CARDS, PLAIN, Habit, Part, Step
from cardsim.language.suggestions import did_you_mean, listed
from cardsim.language.table_names import is_statement

SUIT, RANK = "SUIT", "RANK"


class Meaning(NamedTuple):
    """Each field is empty unless the step has a use for it."""

    statements: Sequence[bool] = ()  # whether each has the step's label
    weights: Sequence[int] = ()  # by card: 1 if it is meant, or its points, or the number of its suit
    piles: Sequence[Sequence[int]] = ()  # by seat
    places: Sequence[int] = ()  # by seat, a cell or a point map, as `analysis/numbers.py` lists them
    name: int = -1  # that an option may pick in place of a card
    number: int | None = None  # likewise


def meaning_of(rules: t.Rules, step: Step) -> Meaning:
    """It raises `UsageError` for a name that the game lacks, but for a card's: a setting may remove that."""
    word, subject = step.word, step.subject
    name = subject[0].value if subject else ""
    if word in PLAIN:
        return Meaning()
    if word in OF_CARDS:
        return Meaning(weights=cards_meant(rules, subject) if subject else ())
    if word in ("lowest", "highest"):
        return _points(rules, name or RANK)
    if word in ("longest", "shortest", "keep-longest"):
        return Meaning(weights=_places(_column(rules, name or SUIT), counts_blank=True))
    if word == "cell":
        cells = numbers_of(rules).cells
        found = _own(rules, "cell of numbers", name, [one for one in cells if one[0].kind == "sto"])
        return Meaning(places=[cells.index(own[0]) for own in found])
    if word == "total":
        piles = _named_piles(rules, subject[1].value) if subject[1:] else own_piles(rules)
        return _points(rules, name)._replace(piles=piles)
    if word == "size":
        weights = cards_meant(rules, subject[1:]) if subject[1:] else ()
        return Meaning(weights=weights, piles=_named_piles(rules, name))
    if word in ("owned", "left"):
        piles = own_piles(rules) if word == "owned" else open_piles(rules)
        return Meaning(weights=cards_meant(rules, subject) if subject else (), piles=piles)
    return _labelled(rules, step)


def lack_of_cards(rules: t.Rules, step: Step) -> str:
    """What to say if no card is such as the step names."""
    meaning, subject = meaning_of(rules, step), step.subject[step.word == "size" :]
    is_picked = meaning.name >= 0 or meaning.number is not None
    if not subject or step.word in (*GRADED, "cell", "total") or is_picked or any(meaning.weights):
        return ""
    for part in subject:
        if not any(cards_meant(rules, [part])):
            columns = [_column(rules, part.attribute)] if part.attribute else columns_of(rules).values()
            return str(_unknown("card with the value", part.value, filter(None, chain(*columns))))
    return f"no card is at once {listed(part.value for part in subject)}; write a rule for each"


def require_meaning(rules: t.Rules, habit: Habit) -> None:
    for step in habit:
        if lack := lack_of_cards(rules, step):
            raise UsageError(lack)


def cards_meant(rules: t.Rules, subject: Sequence[Part]) -> list[int]:
    """1 for each card that has all these values."""
    meant = [1] * len(rules.cards)
    for value, attribute in subject:
        keys = [attribute] if attribute else sorted(columns_of(rules), key=lambda key: key != t.NAME)
        column = next((one for key in keys if value in (one := _column(rules, key))), [None] * len(meant))
        meant = [is_meant and own == value for is_meant, own in zip(meant, column, strict=True)]
    return list(map(int, meant))


@t.once_per_game
def columns_of(rules: t.Rules) -> dict[str, list[str]]:
    """Each attribute's value on each card, less the effects in a table."""
    keys = dict.fromkeys(key for card in rules.cards for key in card.attributes)
    columns = {key: [card.attributes.get(key, "") for card in rules.cards] for key in keys}
    return {
        key: cells
        for key, cells in columns.items()
        if key == t.NAME or not any(map(is_statement, set(cells)))
    }


def point_maps(rules: t.Rules) -> list[str]:
    return sorted({place.name for place, _ in numbers_of(rules).maps})


@t.once_per_game
def own_piles(rules: t.Rules) -> list[list[int]]:
    """By seat, those that are its own or its team's."""
    piles = analyse(rules).piles
    real = list(enumerate(piles.names[: piles.real_count]))
    return [
        [
            pile
            for pile, (place, owner, _) in real
            if place.owner != "game" and _is_of(rules, seat, place, owner)
        ]
        for seat in range(rules.seats)
    ]


@t.once_per_game
def open_piles(rules: t.Rules) -> list[list[int]]:
    """By seat, the game's own piles that it sees."""
    piles = analyse(rules).piles
    games = [pile for pile in range(piles.real_count) if piles.names[pile].place.owner == "game"]
    return [[pile for pile in games if piles.is_seen(pile, seat)] for seat in range(rules.seats)]


def _labelled(rules: t.Rules, step: Step) -> Meaning:
    if step.word not in option_names(rules):
        raise _unknown("option", step.word, option_names(rules))
    meaning = Meaning([step.word in one.names for one in statements_of(rules)])
    if not step.subject:
        return meaning
    (value, attribute), *others = step.subject
    if not (attribute or others):
        number = int(value) if t.is_number(value) else None
        meaning = meaning._replace(name=analyse(rules).places.name_numbers.get(value, -1), number=number)
        is_on_a_card = any(value in column for column in columns_of(rules).values())
        if (meaning.name >= 0 or number is not None) and not is_on_a_card:
            return meaning._replace(weights=[0] * len(rules.cards))
    return meaning._replace(weights=cards_meant(rules, step.subject))


def _points(rules: t.Rules, name: str) -> Meaning:
    """Of a point map, or of a table's numbers. Other values count from 1 in the order of the decks."""
    maps, columns = numbers_of(rules).maps, columns_of(rules)
    if name in point_maps(rules):
        places = [maps.index(own[0]) for own in _own(rules, "point map", name, maps)]
        return Meaning(weights=[0] * len(rules.cards), places=places)  # the weights are read in play
    if name not in columns:
        raise _unknown("point map or attribute", name, [*point_maps(rules), *columns])
    is_table = any(name in card.written for card in rules.cards)
    if is_table and all(t.is_number(value) for value in columns[name] if value):
        return Meaning(weights=[int(value or 0) for value in columns[name]])
    return Meaning(weights=_places(columns[name]))


def _places(column: Sequence[str], *, counts_blank: bool = False) -> list[int]:
    values = dict.fromkeys(value for value in column if value or counts_blank)
    places = {value: place for place, value in enumerate(values, 1)}
    return [places.get(value, 0) for value in column]


def _column(rules: t.Rules, attribute: str) -> list[str]:
    if attribute not in columns_of(rules):
        raise _unknown("attribute", attribute, columns_of(rules))
    return columns_of(rules)[attribute]


def _named_piles(rules: t.Rules, name: str) -> list[list[int]]:
    piles = analyse(rules).piles
    holders = [(place, owner) for place, owner, _ in piles.names]
    return [
        [pile for pile, holder in enumerate(holders) if holder in own]
        for own in _own(rules, "pile", name, holders)
    ]


def _own(
    rules: t.Rules, what: str, name: str, holders: Sequence[tuple[Place, int]]
) -> list[list[tuple[Place, int]]]:
    """By seat, those of this name that are its own, or else its team's, or else the game's."""
    for kind in ("player", "team", "game"):
        if named := [one for one in dict.fromkeys(holders) if (one[0].owner, one[0].name) == (kind, name)]:
            return [[one for one in named if _is_of(rules, seat, *one)] for seat in range(rules.seats)]
    raise _unknown(what, name, (place.name for place, _ in holders))


def _is_of(rules: t.Rules, seat: int, place: Place, owner: int) -> bool:
    return seat in rules.teams[owner] if place.owner == "team" else place.owner == "game" or owner == seat


def _unknown(what: str, name: str, known: Iterable[str]) -> UsageError:
    names = list(dict.fromkeys(known))
    remedy = did_you_mean(name, names) or f"; it has: {listed(names) or 'none'}"
    return UsageError(f"the game has no {what} {name:.40}{remedy}")
