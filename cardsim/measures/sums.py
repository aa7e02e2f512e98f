"""The one way in which the sums of separate batches are added up.

Batches are cut by the clock and arrive in any order, so every rule here is exact, and indifferent to both.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from typing import Annotated, Any, Self, TypeVar, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

KEY = "key"  # marks an ascending array that labels the rows of a class's other arrays
_EXACT_IN_FLOAT = 2**53


class Sums:
    """The base of a dataclass whose instances add up, field by field.

    A field is added by `added`, unless its annotation names another rule, as in `Annotated[int, max]`.
    If one is `Annotated[..., KEY]`, the arrays are the columns of a table, whose rows are added by key.
    """

    def __add__(self, other: Self) -> Self:
        kind: type = type(self)
        key, rules = _rules(kind)
        ours, theirs = vars(self), vars(other)
        sums = {}
        if key:
            names = [key, *(name for name in rules if isinstance(ours[name], np.ndarray))]
            columns = pooled(*(np.concatenate([ours[name], theirs[name]]) for name in names))
            sums = dict(zip(names, columns, strict=True))
        for name, rule in rules.items():
            if name not in sums:
                sums[name] = added(ours[name], theirs[name], rule)
        return type(self)(**sums)


def added(first: T, second: T, rule: Callable[[Any, Any], Any] | None = None) -> T:
    """None adds nothing. Dictionaries add key by key, tuples place by place, and all else by `+`."""
    ours: Any = first
    theirs: Any = second
    if ours is None or theirs is None:
        return second if ours is None else first
    if rule:
        total = rule(ours, theirs)
    elif type(ours) is dict:
        total = ours | {key: added(ours.get(key), value) for key, value in theirs.items()}
    elif type(ours) is tuple:
        total = tuple(added(*pair) for pair in zip(ours, theirs, strict=True))
    else:
        total = ours + theirs
    return total  # type: ignore[no-any-return]


def same(first: T, second: T) -> T:
    """The rule for a field that describes the sums, and is the same in every batch."""
    return first


def pooled(keys: NDArray[Any], *columns: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """The distinct keys, ascending, and each column's total for each of them."""
    order = keys.argsort(kind="stable")
    keys = keys[order]
    is_first = np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:-1]
    (firsts,) = is_first.nonzero()
    return keys[firsts], *(np.add.reduceat(column[order], firsts) for column in columns)


def summable(numbers: NDArray[Any], count: int) -> NDArray[Any]:
    """As floats, which add fastest, if sums of so many squares will be exact; else as Python's integers."""
    largest = max(int(numbers.max(initial=0)), -int(numbers.min(initial=0)))
    return numbers.astype(float if count * largest**2 < _EXACT_IN_FLOAT else object, order="C")


@cache
def _rules(kind: Any) -> tuple[str | None, dict[str, Any]]:
    """The name of the key, if there is one, and the rule of each other field."""
    hints = get_type_hints(kind, include_extras=True)
    marks = {name: hint.__metadata__[0] for name, hint in hints.items() if get_origin(hint) is Annotated}
    key = next((name for name, mark in marks.items() if mark is KEY), None)
    return key, {field.name: marks.get(field.name) for field in fields(kind) if field.name != key}
