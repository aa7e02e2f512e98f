"""The cards that a setup creates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from cardsim.language import tree
from cardsim.language.card_tables import Row
from cardsim.language.checker.calls import meant_by
from cardsim.language.checker.constants import constant, constant_number
from cardsim.language.checker.core import Checker
from cardsim.language.checker.shapes import names
from cardsim.language.findings import Mistake
from cardsim.language.references import Reference
from cardsim.language.syntax import Atom, Form, Item, head_of, is_atom, sketch
from cardsim.language.tree import Card, Type

MOST_ATTRIBUTES = 200
_DECK = "(create deck PILE (deck ATTRIBUTE ...))"
_ATTRIBUTE = "an attribute is a name and a list of values, as in (SUIT (HEARTS, CLUBS))"

PartialCard = dict[str, str]


@dataclass(frozen=True)
class _Branch:
    """Some values of an attribute, with the attributes that only their cards have."""

    attribute: str
    values: tuple[str, ...]
    inner: tuple[_Branch, ...]

    def count(self) -> int:
        return len(self.values) * (sum(branch.count() for branch in self.inner) or 1)

    def attributes(self) -> set[str]:
        return {self.attribute}.union(*[branch.attributes() for branch in self.inner])


def create_deck(checker: Checker, form: Form, cards: list[Card]) -> tree.Create:
    """Add the cards of a `create deck`, perhaps inside `repeat`, to those made so far."""
    copies, start, ceiling = 1, form.position, checker.limits.cards + 1
    while form.head == "repeat":
        if len(form.items) != 3 or not isinstance(form.items[2], Form):
            raise Mistake(form.position, f"in the setup, write (repeat NUMBER {_DECK})")
        copies = min(copies * max(constant_number(checker, form.items[1], "repeat"), 0), ceiling)
        form = form.items[2]
    if form.head != "create" or form.word(1) != "deck" or len(form.items) not in (4, 5):
        raise Mistake(form.position, f"a deck is made by {_DECK}, with perhaps a back's name before the pile")
    *named_back, place, deck = form.items[2:]
    back = _name(checker, named_back[0], "a card back") if named_back else "DEFAULT"
    pile = checker.expect(place, Type.PILE, "create deck")
    if checker.pile_kind(pile) == "mem":
        checker.findings.error(
            place.position, "a mem pile holds only references; create cards in a real pile"
        )

    with meant_by(checker, deck) as deck:
        is_table = head_of(deck) == "table"
        rows = _table_rows(checker, deck) if is_table else []
        attributes = [] if is_table else _attributes(checker, deck)
    count = sum(row.copies for row in rows) if is_table else 1
    for branches in attributes:
        count = min(count * sum(branch.count() for branch in branches), ceiling)
    if len(cards) + count * copies >= ceiling:
        raise Mistake(start, checker.limits.passed("cards"))
    first = len(cards)
    if is_table and copies:
        kinds = [Card(row.attributes, back, row.written, row.position) for row in rows]
        cards += [kind for kind, row in zip(kinds, rows, strict=True) for _ in range(row.copies)] * copies
    elif count and copies:
        faces = [
            {attribute: value for part in parts for attribute, value in part.items()}
            for parts in product(*map(_partial_cards, attributes))
        ]
        cards.extend(Card(dict(face), back) for face in faces * copies)
    return tree.Create(start, range(first, len(cards)), pile)


def _table_rows(checker: Checker, table: Item) -> list[Row]:
    match table:
        case Form(items=(_, Atom(type="TEXT") as name)):
            return checker.tables.read(Reference("table", name))
    raise Mistake(table.position, 'write (table "cards.csv"), with the name of the file in double quotes')


def _attributes(checker: Checker, deck: Item) -> list[tuple[_Branch, ...]]:
    if not isinstance(deck, Form) or deck.head != "deck" or len(deck.items) < 2:
        message = f"the cards are listed as (deck (SUIT (HEARTS, CLUBS)) ...), not as {sketch(deck)}"
        raise Mistake(deck.position, message)
    attributes = []
    used: set[str] = set()
    for item in deck.items[1:]:
        with checker.recovering():
            branches = _branches(checker, item)
            own = set[str]().union(*[branch.attributes() for branch in branches])
            if twice := own & used:
                message = f"this deck gives its cards {min(twice)} twice; rename one, or join the two lists"
                raise Mistake(item.position, message)
            used |= own
            attributes.append(branches)
    if len(used) > MOST_ATTRIBUTES:
        raise Mistake(deck.position, f"a deck can have at most {MOST_ATTRIBUTES} attributes")
    return attributes


def _branches(checker: Checker, item: Item) -> tuple[_Branch, ...]:
    if not isinstance(item, Form) or len(item.items) < 2:
        raise Mistake(item.position, _ATTRIBUTE)
    attribute = _name(checker, item.items[0], "an attribute")
    return tuple([_branch(checker, attribute, values) for values in item.items[1:]])


def _branch(checker: Checker, attribute: str, item: Item) -> _Branch:
    if is_atom(item, "VARIABLE"):
        return _Branch(attribute, names(checker, [item]), ())
    if not isinstance(item, Form) or not item.head or head_of(item) == ",":
        raise Mistake(item.position, _ATTRIBUTE)
    split = next((at for at, part in enumerate(item.items) if not isinstance(part, Atom)), len(item.items))
    values = names(checker, item.items[:split])
    inner = tuple([branch for part in item.items[split:] for branch in _branches(checker, part)])
    if inner and len(values) > 1:
        message = f"only the first name of a branch, {values[0]}, makes cards; give each name its own branch"
        checker.findings.warn(item.position, message)
    return _Branch(attribute, values[:1] if inner else values, inner)


def _name(checker: Checker, item: Item, user: str) -> str:
    return str(constant(checker.expect(item, Type.STR, user), user))


def _partial_cards(branches: Sequence[_Branch]) -> list[PartialCard]:
    return [
        {branch.attribute: value, **rest}
        for branch in branches
        for value in branch.values
        for rest in _partial_cards(branch.inner) or [{}]
    ]
