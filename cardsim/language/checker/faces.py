"""Forms that read what is printed on cards."""

from __future__ import annotations

from cardsim.language import tree
from cardsim.language.checker.core import Checker, is_gap
from cardsim.language.findings import Mistake
from cardsim.language.suggestions import did_you_mean, listed
from cardsim.language.syntax import Form, Item, sketch
from cardsim.language.table_names import whole_number_in
from cardsim.language.templates import expression_form
from cardsim.language.tree import Expr, Type


def column_name(checker: Checker, item: Item, user: str) -> tree.Name:
    """The heading of a column, or an attribute that some card has."""
    name = checker.expect(item, Type.STR, user)
    if not isinstance(name, tree.Name):
        message = f"{user} needs a heading that is known before play, such as COST, not {sketch(item)}"
        raise Mistake(item.position, "" if is_gap(name) else message)
    require_column(checker, name)
    return name


def require_column(checker: Checker, name: tree.Name) -> None:
    if any(name.value in row.cells for row in checker.tables.rows):
        return
    if not any(name.value in card.attributes for card in checker.cards):
        known = dict.fromkeys(key for card in checker.cards for key in card.attributes)
        remedy = did_you_mean(name.value, known) or f"; the cards have {listed(known) or 'not been made yet'}"
        is_echo = not known and checker.findings.errors
        raise Mistake(
            name.position, "" if is_echo else f"there is no column or attribute {name.value}{remedy}"
        )


@expression_form("(value COLUMN CARD)")
def printed(checker: Checker, form: Form, column: Item, card: Expr) -> Expr:
    key = column_name(checker, column, "value")
    if checker.in_setup:
        raise Mistake(
            form.position, "value cannot be used in the setup, where the cards are still being made"
        )
    if key.value not in checker.number_columns:
        _require_numbers(checker, form, key.value)
        checker.number_columns.add(key.value)
    return tree.Printed(form.position, Type.INT, key, card)


def _require_numbers(checker: Checker, form: Form, column: str) -> None:
    wrong = [row for row in checker.tables.rows if not tree.is_number(row.attributes.get(column, "0"))]
    # Beside a word, a number such as +2 or a blank such as - is taken for a word too, and is not to blame.
    wrong.sort(key=lambda row: whole_number_in(row.cells[column].text.rstrip("-–—") or "0", ",") is not None)
    for row in wrong[:1]:
        cell = row.cells[column]
        message = f"{cell.address}: {column} needs a whole number such as 3 or -1000, not {cell.text!r:.60}"
        raise Mistake(row.table.position(cell).through(form.position, "it is read as a number here"), message)
    for card in checker.cards:
        if not tree.is_number(found := card.attributes.get(column, "0")):
            remedy = "give such cards their numbers with a point map"
            raise Mistake(
                form.position, f"value reads numbers, but a card has the {column} {found}; {remedy}"
            )


@expression_form("(distinct CARDS)")
def distinct(checker: Checker, form: Form, cards: Expr) -> Expr:
    return tree.Distinct(form.position, Type.CARDS, cards)
