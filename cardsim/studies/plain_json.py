"""Results that a manifest or the cache keeps, as JSON and back."""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")


def to_plain(value: Any) -> Any:
    """A dataclass becomes the list of its fields, since a manifest gives each key a line of its own."""
    if is_dataclass(value):
        return [to_plain(getattr(value, field.name)) for field in fields(value)]
    return list(map(to_plain, value)) if isinstance(value, tuple) else value


def from_plain(kind: type[T], plain: Any) -> T:
    """For dataclasses of numbers, texts and tuples. It raises `ValueError` for JSON of another shape."""
    parts = get_args(kind)
    if get_origin(kind) is UnionType:
        (present,) = (part for part in parts if part is not NoneType)
        found: Any = None if plain is None else from_plain(present, plain)
    elif get_origin(kind) is tuple and isinstance(plain, list):
        found = tuple(from_plain(parts[0], one) for one in plain)
    elif is_dataclass(kind) and isinstance(plain, list):
        found = kind(*(from_plain(*pair) for pair in zip(get_type_hints(kind).values(), plain, strict=True)))
    elif type(plain) is kind or (kind is float and type(plain) is int):
        if not isinstance(found := plain, str) and not abs(found) < 2**63:
            raise ValueError("a number is out of range")
    else:
        raise ValueError(f"{plain!r:.40} is of the wrong type")
    result: T = found
    return result
