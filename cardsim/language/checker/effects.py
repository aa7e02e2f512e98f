"""Running the statements that stand beside a card in its table.

`(effect CARD)` is a `case` with a branch for each cell of the column. A cell that uses `effect` itself is
written out again within, down to a stated depth.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cardsim.errors import Position
from cardsim.language import outline, tree
from cardsim.language.building import any_of
from cardsim.language.card_tables import Row
from cardsim.language.checker.arguments import Arguments
from cardsim.language.checker.branches import branches, sequence
from cardsim.language.checker.constants import constant_number
from cardsim.language.checker.core import Checker, Variable
from cardsim.language.checker.definitions import Definition, Extent
from cardsim.language.checker.faces import column_name, require_column
from cardsim.language.copying import copied
from cardsim.language.expansion import expand
from cardsim.language.findings import Mistake
from cardsim.language.syntax import Form, Item, nest, placed, sketch
from cardsim.language.table_names import BLANKS
from cardsim.language.templates import expression_form, statement_form
from cardsim.language.tree import Expr, Stmt, Type

USUAL_DEPTH = 2  # a card can play another, which plays no third
_COLUMN = "EFFECT"


class _Effect(NamedTuple):
    """The statements that some cards have in one column."""

    value: str  # of the column, as an attribute
    rule: Definition
    extent: Extent
    place: Callable[[Position], Position]
    is_printed: bool  # some card in the game has it

    def fits(self, depth: int) -> bool:
        return depth > ("effect" in self.extent.words)


@statement_form("(effect CARD)", "(effect CARD depth DEPTH)")
def usual_effect(checker: Checker, form: Form, card: Expr, depth: Item | None = None) -> Stmt:
    return effect(checker, form, None, card, depth)


@statement_form("(effect COLUMN CARD)", "(effect COLUMN CARD depth DEPTH)")
def effect(checker: Checker, form: Form, column: Item | None, card: Expr, stated: Item | None = None) -> Stmt:
    key, depth = _column(checker, form, column), _depth_left(checker, stated)
    arguments = Arguments(keeps_turn=False, is_for_value=False)
    this = arguments.hold(card, "THIS")
    tests, bodies = [], []
    for one in _effects(checker, form, key.value):
        at = one.place(one.rule.position)
        if one.fits(depth):
            with _inside(checker, one, this, depth):
                body = sequence(checker, [placed(item, one.place) for item in one.rule.body], at)
        else:
            fault = tree.TooDeep(form.position, Type.BOOL, copied(this))
            body = tree.Guard(at, fault, tree.Pass(at), is_written=False)
        if one.is_printed:
            tests.append(_has(at, key, this, one))
            bodies.append(body)
    return arguments.around_statement(branches(form.position, tests, bodies or [tree.Do(form.position, ())]))


@expression_form("(has-effect CARD)")
def has_usual_effect(checker: Checker, form: Form, card: Expr) -> Expr:
    return has_effect(checker, form, None, card)


@expression_form("(has-effect COLUMN CARD)")
def has_effect(checker: Checker, form: Form, column: Item | None, card: Expr) -> Expr:
    at, key, depth = form.position, _column(checker, form, column), _depth_left(checker, None)
    arguments = Arguments(keeps_turn=True, is_for_value=True)
    this = arguments.hold(card)
    effects = [one for one in _effects(checker, form, key.value) if one.is_printed and one.fits(depth)]
    tests = [_has(at, key, this, one) for one in effects] or [
        tree.Compare(at, Type.BOOL, "!=", tree.Number(at, Type.INT, 0), tree.Number(at, Type.INT, 0))
    ]
    return arguments.around_value(any_of(at, tests))


def _column(checker: Checker, form: Form, item: Item | None) -> tree.Name:
    key = column_name(checker, item, form.head) if item else tree.Name(form.position, Type.STR, _COLUMN)
    if not checker.tables.rows:
        message = f'{form.head} reads a column of a card table; make the cards with (table "cards.csv")'
        raise Mistake(form.position, "" if checker.findings.errors else message)
    require_column(checker, key)
    if not any(key.value in row.cells for row in checker.tables.rows):
        raise Mistake(key.position, f"{key.value} is no column of a card table, so it holds no effects")
    return key


def _depth_left(checker: Checker, stated: Item | None) -> int:
    """How many effects may still run within one another, this one included."""
    depth = constant_number(checker, stated, "depth") if stated else None
    if stated and depth is not None and depth < 1:
        raise Mistake(stated.position, "the depth counts the card itself, so it must be at least 1")
    if checker.effects_left is None:
        return depth or USUAL_DEPTH
    return min(checker.effects_left, depth or checker.effects_left)


def _has(at: Position, key: tree.Name, card: Expr, one: _Effect) -> Expr:
    cell = tree.Attribute(at, Type.STR, copied(key), copied(card))
    return tree.Compare(at, Type.BOOL, "==", cell, tree.Name(at, Type.STR, one.value))


@contextmanager
def _inside(checker: Checker, one: _Effect, card: Expr, depth: int) -> Iterator[None]:
    """Like a named rule, an effect sees only the constants and its card."""
    nesting = checker.effects_nesting + one.extent.depth
    if nesting > checker.limits.nesting:
        passed = checker.limits.passed("nesting")
        raise checker.findings.fatal(one.place(one.rule.position), f"effects within effects make {passed}")
    outside = checker.variables, checker.rule, checker.effects_left, checker.effects_nesting
    checker.variables = {**checker.constants, "THIS": Variable(card, one.rule.position)}
    checker.rule, checker.effects_left, checker.effects_nesting = one.rule, depth - 1, nesting
    try:
        yield
    finally:
        checker.variables, checker.rule, checker.effects_left, checker.effects_nesting = outside


def _effects(checker: Checker, use: Form, column: str) -> list[_Effect]:
    """Rows that say the same share one effect, which stands at the first of them."""
    rows: dict[str, Row] = {}
    for row in checker.tables.rows:
        if row.attributes.get(column, "") not in BLANKS:
            rows.setdefault(row.attributes[column], row)
    printed, found = {card.attributes.get(column) for card in checker.cards}, []
    for value, row in rows.items():
        place = _reached_from(use, row, column)
        if value not in checker.effects:
            checker.effects[value] = None  # if it has a mistake, that is said once
            with checker.recovering():
                checker.effects[value] = _read(checker, row, column, place)
        if rule := checker.effects[value]:
            with checker.recovering():
                extent = checker.definitions.write_out(rule, use.position)
                found.append(_Effect(value, rule, extent, place, value in printed))
    return found


def _reached_from(use: Form, row: Row, column: str) -> Callable[[Position], Position]:
    name = row.written.get(tree.NAME)
    words = f"the effect{f' of {name}' if name else ''} ({row.cells[column].address}) is used here"
    return lambda at: at.through(use.position, words)


def _read(
    checker: Checker, row: Row, column: str, place: Callable[[Position], Position]
) -> Definition | None:
    cell, findings = row.cells[column], checker.findings
    found, start = row.table.tokens(cell, place), place(row.table.position(cell))
    if found and found[0].type != "OPEN":
        message = (
            f"an effect is one or more statements in parentheses, such as (draw 2), not {cell.text!r:.60}"
        )
        raise Mistake(start, message)
    if not (tokens := outline.without_strays(found, findings)):
        return None
    outline.greatest_depth(tokens, findings, checker.limits)  # refuses too great a one
    if excess := sum(map(outline.depth_change, tokens)):
        raise Mistake(start, f"this effect has {abs(excess)} ) too {'few' if excess > 0 else 'many'}")
    if not outline.is_balanced(tokens):
        stray = outline.first_outside(tokens)
        raise Mistake(stray.position, f"{sketch(stray)} is in no statement; remove it, or put ;; before it")
    return Definition("effect", ("THIS",), tuple(expand(nest(tokens), findings)), start, is_standard=False)
