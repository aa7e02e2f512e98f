"""Reading back a result that a manifest or the cache keeps as JSON."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from cardsim.errors import StorageError
from cardsim.records.manifest import MANIFEST

_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def from_plain(kind: Any, plain: Any) -> Any:
    """The inverse of `asdict`, for numbers, texts and tuples. JSON of another shape raises `ValueError`."""
    parts = get_args(kind)
    if get_origin(kind) is UnionType:
        (present,) = (part for part in parts if part is not NoneType)
        return None if plain is None else from_plain(present, plain)
    if get_origin(kind) is tuple and isinstance(plain, list):
        return tuple(from_plain(parts[0], one) for one in plain)
    if is_dataclass(kind) and isinstance(plain, dict) and plain.keys() == _hints(kind).keys():
        make: Any = kind
        return make(**{name: from_plain(hint, plain[name]) for name, hint in _hints(kind).items()})
    is_number = type(plain) in (kind, int) and kind in (int, float) and abs(plain) < 2**63
    if is_number or (kind in (str, bool) and type(plain) is kind):
        return plain
    raise ValueError(f"{plain!r:.40} does not belong there")


def part_of(folder: Path, study: Mapping[str, Any], key: str, kind: Any) -> Any:
    """Of the `study` in that folder's manifest."""
    try:
        return from_plain(kind, study.get(key))
    except ValueError as error:
        raise StorageError(f"{folder / MANIFEST} is damaged: {error}") from None
