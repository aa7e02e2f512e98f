"""Finding the studies, and importing only the part of one that is wanted."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim import studies

if TYPE_CHECKING:
    from cardsim.report.files import Report


def names() -> list[str]:
    """A study is a package with a `command.py`."""
    return sorted(file.parent.name for path in studies.__path__ for file in Path(path).glob("*/command.py"))


def command_of(name: str) -> Callable[..., None]:
    command: Callable[..., None] = getattr(import_module(f"cardsim.studies.{name}.command"), name)
    return command


def report_of(kind: object) -> Report[Any] | None:
    """The report of a kind of run, if it has one. A stored manifest may give anything as its `kind`."""
    page = f"cardsim.studies.{kind}.page"
    return import_module(page).REPORT if kind in names() and find_spec(page) else None
