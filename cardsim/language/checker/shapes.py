"""Forms known by their shape and not by a first keyword: piles, cells, seats, name lists, indexes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

from cardsim.language import tree
from cardsim.language.checker import advice
from cardsim.language.checker.core import SHAPES, Checker, literal_number
from cardsim.language.checker.numbers import arithmetic
from cardsim.language.findings import Mistake
from cardsim.language.suggestions import did_you_mean
from cardsim.language.syntax import Atom, Form, Item, is_atom, sketch
from cardsim.language.templates import CELL_TYPES, EXPRESSIONS, PILE_KINDS, STATEMENTS, TURNS
from cardsim.language.tree import Expr, Type


def owner(checker: Checker, item: Item) -> Expr | None:
    """The owner of a pile or cell; None is the game."""
    if isinstance(item, Atom) and item.text == "game":
        return None
    with checker.recovering():
        owners = "the owner is game, a player such as (current player), or a team"
        if isinstance(item, Atom) and item.type != "VARIABLE":
            raise Mistake(item.position, f"{owners}, not {sketch(item)}{did_you_mean(item.text, ['game'])}")
        value = checker.expression(item)
        if value.type in (Type.PLAYER, Type.TEAM):
            return value
        remedy = advice.conversion(value.type, Type.PLAYER)
        raise Mistake(item.position, f"{owners}, but {sketch(item)} is {value.type.value}{remedy}")
    return Expr(item.position, Type.PLAYER)


def pile(checker: Checker, form: Form) -> Expr | None:
    kind = form.word(1)
    if kind not in PILE_KINDS or form.head in EXPRESSIONS:
        return None
    if form.word(3) == "-" or (form.items[3:] and is_atom(form.items[3], "NAME")):
        raise Mistake(form.items[3].position, "a pile's name is one word; join its parts with _")
    if len(form.items) not in (3, 4):
        raise Mistake(form.position, f"a pile is (OWNER {kind} NAME), with perhaps a number after the name")
    holder = owner(checker, form.items[0])
    name = checker.expect(form.items[2], Type.STR, kind)
    index = checker.expect(form.items[3], Type.INT, "a pile's index") if form.items[3:] else None
    return tree.Pile(form.position, Type.PILE, holder, kind, name, index)


def cell(checker: Checker, form: Form) -> Expr | None:
    kind = form.word(1)
    if kind not in CELL_TYPES or form.head in EXPRESSIONS or form.head in STATEMENTS:
        return None
    if len(form.items) != 3:
        raise Mistake(form.position, f"a cell is (OWNER {kind} NAME), with nothing after the name")
    holder = owner(checker, form.items[0])
    return tree.Cell(form.position, CELL_TYPES[kind], holder, checker.expect(form.items[2], Type.STR, kind))


def seat(checker: Checker, form: Form) -> Expr | None:
    noun = form.word(1)
    if noun not in ("player", "team") or len(form.items) != 2 or form.head in EXPRESSIONS:
        return None
    one, many = (Type.PLAYER, Type.PLAYERS) if noun == "player" else (Type.TEAM, Type.TEAMS)
    first = form.items[0]
    if form.head == "other":
        return tree.Everyone(form.position, many, True)
    if form.head in TURNS:
        return tree.Turn(form.position, one, cast(Any, form.head))
    if is_atom(first, "KEYWORD", "WORD", "NAME"):
        remedy = did_you_mean(form.head, [*TURNS, "other"]) or "; write current, next, previous or a number"
        raise Mistake(first.position, f"there is no {sketch(first)} {noun}{remedy}")
    number = checker.expect(first, Type.INT, f"(NUMBER {noun})")
    _check_seat_number(checker, form, number)
    return tree.Numbered(form.position, one, number, checker.dialect.base)


def _check_seat_number(checker: Checker, form: Form, number: Expr) -> None:
    dialect, noun = checker.dialect, form.word(1)
    literal = number.value if isinstance(number, tree.Number) else None
    state = "state (dialect 2025) to count from 0, or (dialect 2026) to count from 1"
    count = checker.counts.get(noun)
    if literal is not None and count and not 0 <= literal - dialect.base < count:
        reason = f", as {dialect.settled_by} settles" if dialect.settled_by else f"; {state}"
        numbers = f"{noun}s are numbered {dialect.base} to {count - 1 + dialect.base}"
        checker.findings.error(form.position, f"there is no {noun} {literal}: the {numbers}{reason}")
    elif checker.rule and checker.rule.is_standard:
        return  # the library counts from the first seat, whatever its number
    elif not dialect.settled_by and literal != 0 and (literal is not None or not dialect.stores_seats):
        guess = f"nothing settles whether {noun}s count from 0 or 1, so they are counted from {dialect.base}"
        checker.findings.warn(form.position, f"{guess}; {state}")


def name_list(checker: Checker, form: Form) -> Expr | None:
    if form.word(1) == "," or (len(form.items) == 1 and is_atom(form.items[0], "NAME", "NUMBER")):
        return tree.Names(form.position, Type.STRS, names(checker, form.items))
    return None


def names(checker: Checker, items: Sequence[Item]) -> tuple[str, ...]:
    """Names, or constants that hold names, with commas between them."""
    found: list[str] = []
    for item in comma_separated(checker, items):
        with checker.recovering():
            match checker.expression(item, Type.STR):
                case tree.Name(value=value):
                    found.append(value)
                case tree.Names(values=values):
                    found.extend(values)
                case _:
                    raise Mistake(item.position, f"a list holds only fixed names, not {sketch(item)}")
    return tuple(found)


def comma_separated(checker: Checker, items: Sequence[Item]) -> list[Item]:
    members: list[Item] = []
    after_member = complained = False
    for item in items:
        is_comma = isinstance(item, Atom) and item.text == ","
        if is_comma and (not after_member or item is items[-1]):
            checker.findings.error(item.position, "this comma is not between two items; remove it")
        elif not is_comma and after_member and not complained:
            checker.findings.error(item.position, f"a comma is missing before {sketch(item)}")
            complained = True
        if not is_comma:
            members.append(item)
        after_member = not is_comma
    return members


def member_at_index(checker: Checker, form: Form) -> Expr | None:
    """`(NUMBER CARDS)` and `(NUMBER GROUPS)`."""
    if len(form.items) != 2:
        return None
    first, second = form.items
    if not (isinstance(first, Form) or is_atom(first, "NUMBER", "VARIABLE")):
        return None
    negative = form.head.startswith("-")
    if not (isinstance(second, Form) or is_atom(second, "VARIABLE") or negative):
        return None
    if isinstance(first, Atom) and negative:
        sequence = checker.expression(second)
        if sequence.type is not Type.INT:
            raise Mistake(first.position, "positions count from 0 at the bottom; the last is (top ...)")
        # (-5 'X) is a subtraction with no space after its operator.
        minus = Form((Atom("OPERATOR", "-", first.position),), form.position, form.end)
        minuend = literal_number(Atom("NUMBER", first.text[1:], first.position))
        return arithmetic(checker, minus, tree.Number(first.position, Type.INT, minuend), sequence)
    index = checker.expression(first)
    if index.type is not Type.INT:
        raise Mistake(form.position, f"{sketch(form)} is not a value; is a keyword or operator missing?")
    return member(form, checker.expression(second), index)


def member(form: Form, sequence: Expr, at: tree.End | Expr) -> Expr:
    if sequence.type in tree.CARD_SEQUENCES:
        return tree.CardAt(form.position, Type.CARD, sequence, at)
    if sequence.type in tree.MEMBER_TYPE:
        return tree.GroupAt(form.position, tree.MEMBER_TYPE[sequence.type], sequence, at)
    if not isinstance(at, str) and sequence.type is Type.INT:
        raise Mistake(form.position, "two numbers need an operator before them, as in (+ 1 2)")
    user = at if isinstance(at, str) else "a position"
    raise Mistake(sequence.position, advice.wrong_type(user, Type.CARDS, form.items[1], sequence.type))


SHAPES.extend([pile, cell, seat, name_list, member_at_index])
