"""Actions that write numbers, names and point maps."""

from __future__ import annotations

from cardsim.language import tree
from cardsim.language.checker.arguments import as_cell
from cardsim.language.checker.core import Checker
from cardsim.language.findings import Mistake
from cardsim.language.syntax import Atom, Form, Item, sketch
from cardsim.language.templates import statement_form
from cardsim.language.tree import Cell, Expr, Stmt, Type

_ENTRY = "((SUIT : HEARTS) 1)"


@statement_form("(set CELL VALUE)")
def set_cell(checker: Checker, form: Form, target: Item, value: Item) -> Stmt:
    cell = _cell(checker, form, target)
    if cell.type is Type.MAP:
        return tree.SetMap(form.position, cell, _entries(checker, value))
    user = "a sto cell" if cell.type is Type.INT else "a str cell"
    return tree.SetCell(form.position, cell, checker.expect(value, cell.type, user))


@statement_form("(inc|dec CELL NUMBER)")
def increase(checker: Checker, form: Form, target: Item, amount: Expr) -> Stmt:
    cell = _cell(checker, form, target)
    if cell.type is not Type.INT:
        message = f"{form.head} needs a sto cell, which holds a number, but this holds {cell.type.value}"
        raise Mistake(target.position, message)
    sign = 1 if form.head == "inc" else -1
    return tree.Increase(form.position, cell, sign, amount)


def _cell(checker: Checker, form: Form, item: Item) -> Cell:
    cell = as_cell(checker.expression(item))
    if isinstance(cell, Cell):
        return cell
    is_variable = isinstance(item, Atom) and item.type == "VARIABLE"
    found = "is a variable, which never changes" if is_variable else f"is {cell.type.value}"
    message = f"{form.head} needs a cell such as (game sto NAME), but {sketch(item)} {found}"
    raise Mistake(item.position, message)


def _entries(checker: Checker, item: Item) -> tuple[tree.MapEntry, ...]:
    if not isinstance(item, Form) or not all(isinstance(entry, Form) for entry in item.items):
        raise Mistake(item.position, f"a point map is a list of entries in parentheses, as in ({_ENTRY} ...)")
    entries = []
    for entry in item.items:
        with checker.recovering():
            if not isinstance(entry, Form) or len(entry.items) < 2 or _is_test(entry.items[-1]):
                raise Mistake(entry.position, f"an entry is one or more tests and then a number: {_ENTRY}")
            tests = tuple(_test(checker, test) for test in entry.items[:-1])
            points = checker.expect(entry.items[-1], Type.INT, "an entry")
            entries.append(tree.MapEntry(entry.position, tests, points))
    return tuple(entries)


def _is_test(item: Item) -> bool:
    return isinstance(item, Form) and item.word(1) == ":"


def _test(checker: Checker, item: Item) -> tree.MapTest:
    if not isinstance(item, Form) or len(item.items) != 3 or not _is_test(item):
        raise Mistake(item.position, f"a test in a point map is (ATTRIBUTE : VALUE), as in {_ENTRY}")
    key, _, value = item.items
    sides = [checker.expect(side, Type.STR, "a test in a point map") for side in (key, value)]
    return tree.MapTest(item.position, *sides)
