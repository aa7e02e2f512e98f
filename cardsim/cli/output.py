"""Results go to standard output, and all else to standard error."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Sequence
from typing import Any

from cardsim.language.errors import CardsimError

FAULT = 1
WRONG_USAGE = 2

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PLACED = re.compile(r".*:\d+:\d+: (error|warning|note): ")


def show(text: object = "") -> None:
    print(printable(text))


def tell(text: object) -> None:
    print(printable(text), file=sys.stderr)


def tell_error(error: CardsimError) -> None:
    tell(error if _PLACED.match(str(error)) else f"error: {error}")


def show_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def show_table(rows: Sequence[Sequence[str]], text_columns: int) -> None:
    """Plain columns that are never cut short. Those after the first `text_columns` align right."""
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [cell + gaps[at] if at < text_columns else gaps[at] + cell for at, cell in enumerate(row)]
        show("  ".join(cells).rstrip())


def figure(value: float | None, form: str = ".2f") -> str:
    return "n/a" if value is None else format(value, "z" + form)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def printable(text: object) -> str:
    """Without control characters, so that a rules file cannot send commands to the terminal."""
    return _CONTROL.sub("?", str(text))
