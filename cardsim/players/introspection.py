"""Looking into a user's objects and functions, without running them."""

from __future__ import annotations

import copyreg
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import CellType, CodeType, FunctionType
from typing import Any

_INSTALLED = {"site-packages", "dist-packages"}


@lru_cache(maxsize=1024)
def is_installed(file: str) -> bool:
    return not _INSTALLED.isdisjoint(Path(file).parts)


def reduced(value: Any, protocol: int) -> Any:
    """What `pickle` would make the value from, or the name of a global. It raises whatever the value does."""
    reducer: Any = copyreg.dispatch_table.get(type(value))
    return reducer(value) if reducer else value.__reduce_ex__(protocol)


def closure(function: FunctionType) -> Iterator[tuple[str, CellType, object]]:
    """The name, the cell and the value of each variable that it closes over and that has been assigned."""
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            yield name, cell, cell.cell_contents


def inner_code(code: CodeType) -> list[CodeType]:
    """Of the functions and classes that it defines."""
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]
