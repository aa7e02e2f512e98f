"""Declared constants, and the settings that override them."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import SupportsIndex

from cardsim.errors import UsageError
from cardsim.language import tree
from cardsim.language.arithmetic import calculate
from cardsim.language.checker.core import Checker, Constant, Variable, is_gap
from cardsim.language.findings import Mistake
from cardsim.language.limits import INT_MAX, INT_MIN
from cardsim.language.suggestions import did_you_mean, listed
from cardsim.language.syntax import Form, Item, is_atom, variable_name
from cardsim.language.table_names import name_of
from cardsim.language.tree import Expr, Type


def declare(checker: Checker, forms: Sequence[Form], settings: Mapping[str, object]) -> dict[str, Constant]:
    """Bind each declaration in turn, and give the final values."""
    constants: dict[str, Constant] = {}
    for form in forms:
        with checker.recovering():
            if len(form.items) != 3:
                raise Mistake(form.position, "a declaration is (declare VALUE 'NAME)")
            _, source, variable = form.items
            if is_atom(source, "VARIABLE") and not is_atom(variable, "VARIABLE", "NAME"):
                checker.findings.error(form.position, "the value comes first: (declare VALUE 'NAME)")
                source, variable = variable, source
            name = variable_name(variable, checker.findings)
            earlier = checker.variables.get(name)
            if earlier and not checker.findings.bundle.is_standard(earlier.position):
                line = checker.findings.bundle.line_of(earlier.position)
                message = f"'{name} is already declared on {line}; this value replaces it"
                checker.findings.warn(variable.position, message)
            value = None
            with checker.recovering():
                value = constant(checker.expression(source), "declare")
                if name in settings:
                    value = _setting(name, settings[name], value)
                constants[name] = value
            checker.variables[name] = checker.constants[name] = Variable(value, variable.position)
    return constants


def constant(value: Expr, user: str) -> Constant:
    match value:
        case tree.Number() | tree.Name():
            return value.value
        case tree.Names():
            return value.values
        case tree.Range():
            return range(_number(value.low, user), _number(value.high, user) + 1)
        case tree.Arithmetic():
            try:
                return calculate(value.operator, [_number(operand, user) for operand in value.operands])
            except ArithmeticError as error:
                raise Mistake(value.position, str(error)) from None
    if is_gap(value):
        raise Mistake(value.position)
    message = f"{user} needs a value that is known before play"
    raise Mistake(value.position, f"{message}: numbers, arithmetic on them, names, a list or a range")


def constant_number(checker: Checker, item: Item, user: str) -> int:
    return _number(checker.expect(item, Type.INT, user), user)


def _number(value: Expr, user: str) -> int:
    number = constant(value, user)
    assert isinstance(number, int)
    return number


def named_settings(settings: Mapping[str, object] | None) -> dict[str, object]:
    """Settings under the names that constants have: capitals, and no apostrophe."""
    if not isinstance(settings, Mapping | None):
        raise UsageError(f"settings map the names of constants to values; {settings!r} does not")
    return {_setting_name(str(name)): value for name, value in (settings or {}).items()}


def _setting_name(given: str) -> str:
    card, dot, column = given.rpartition(".")
    return f"{name_of(card)}.{name_of(column)}" if dot else given.strip().removeprefix("'").upper()


def refuse_unknown(settings: Iterable[str], settable: Mapping[str, Constant], path: str) -> None:
    constants = {name: value for name, value in settable.items() if "." not in name}
    for name in settings:
        if name not in settable and "." in name:
            cells = [cell.split(".", 1) for cell in settable if "." in cell]
            raise UsageError(f"{path} has no cell {name} to set; {_nearest_cell(name, cells)}")
        if name not in settable:
            known = listed(f"{name}={_written(value)}" for name, value in constants.items())
            valid = f"its constants are {known}" if constants else "it declares none"
            raise UsageError(f"{path} has no constant {name} to set; {valid}{did_you_mean(name, constants)}")


def _nearest_cell(name: str, cells: Sequence[Sequence[str]]) -> str:
    card, _, column = name.rpartition(".")
    if columns := [heading for row, heading in cells if row == card]:
        return f"its table has the columns {listed(columns)}{did_you_mean(column, columns)}"
    if cards := dict.fromkeys(row for row, _ in cells):
        return f"its tables have the cards {listed(cards)}{did_you_mean(card, cards)}"
    return "it has no card table with a NAME column"


def _written(value: Constant) -> str:
    if isinstance(value, range):
        return f"{value.start}..{value.stop - 1}"
    return ",".join(value) if isinstance(value, tuple) else str(value)


def _setting(name: str, given: object, declared: Constant) -> Constant:
    """A setting as a value of the declared type. It may be text from a command line."""
    try:
        match declared:
            case int():
                wanted = f"a whole number from {INT_MIN:,} to {INT_MAX:,}"
                return whole_number(given)
            case str():
                wanted = "a name of capitals, digits and _"
                return _name(given)
            case range():
                wanted = "a range with both its ends"
                return _range(given)
            case _:
                wanted = "names of capitals, digits and _, with commas between them"
                parts = given.strip("() ").split(",") if isinstance(given, str) else given
                if not isinstance(parts, list | tuple) or not parts:
                    raise ValueError
                return tuple(map(_name, parts))
    except ValueError:
        example = f"{name}={_written(declared)}"
        shown = "that" if isinstance(given, int) and abs(given) > 10**40 else f"{given!r:.60}"
        raise UsageError(f"the setting {name} must be {wanted}, as in {example}, not {shown}") from None


def whole_number(given: object) -> int:
    """A number that fits in 32 bits, or a ValueError."""
    if isinstance(given, bool) or not isinstance(given, str | SupportsIndex):
        raise ValueError
    number = int(given) if isinstance(given, str) else operator.index(given)
    if not INT_MIN <= number <= INT_MAX:
        raise ValueError
    return number


def _name(given: object) -> str:
    text = given.strip() if isinstance(given, str) else str(whole_number(given))
    if not re.fullmatch("[A-Z0-9_]+", text):
        raise ValueError
    return text


def _range(given: object) -> range:
    if isinstance(given, range) and given.step == 1:
        return range(whole_number(given.start), whole_number(given.stop - 1) + 1)
    if not isinstance(given, str):
        raise ValueError
    low, high = given.strip("() ").removeprefix("range").split("..")
    return range(whole_number(low), whole_number(high) + 1)
