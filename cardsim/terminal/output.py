"""Results go to standard output, and all else to standard error."""

from __future__ import annotations

import json
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from cardsim.errors import CardsimError
from cardsim.report.text import Summary, Table
from cardsim.terminal.one_object import OneObject

FAULT = 1
WRONG_USAGE = 2

_GAP = "  "
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_PLACED = re.compile(r".*:\d+:\d+: (error|warning|note): ")
_ERROR = re.compile(r"^(.*: )?error: ", re.MULTILINE)


class HasJson(Protocol):
    def to_json(self) -> dict[str, Any]: ...


Study = TypeVar("Study", bound=HasJson)
Summarise = Callable[[Study], Summary]


def show(text: object = "") -> None:
    print(printable(text))


def tell(text: object) -> None:
    if _ERROR.search(str(text)):
        record_error(text)
    print(printable(text), file=sys.stderr)


def record_error(text: object) -> None:
    """Keep it for the JSON's "error", in case the command fails."""
    if OneObject.current:
        OneObject.current.errors.append(str(text).removeprefix("error: "))


def tell_error(error: CardsimError) -> None:
    tell(error if _PLACED.match(str(error)) else f"error: {error}")


def show_json(document: dict[str, Any]) -> None:
    """It is printed when the command ends, and gains an "error" if that fails."""
    assert OneObject.current
    OneObject.current.document = json.loads(json.dumps(document, allow_nan=False))


def show_study(study: Study, summarise: Summarise[Study], folder: Path, as_json: bool) -> None:
    """Its summary or its JSON, with the path of its report."""
    report = folder / "index.html"
    if as_json:
        show_json({**study.to_json(), "report": str(report)})
    else:
        show_summary(summarise(study))
        show(f"\nReport: {report}")


def show_summary(summary: Summary) -> None:
    for part in summary:
        if isinstance(part, Table):
            show_table(*part)
        else:
            show(part)


def show_table(rows: Sequence[Sequence[str]], labels: int) -> None:
    """Columns that are never cut short: the first `labels` align left, and the others right.

    What does not fit the terminal goes on below, with the labels repeated.
    """
    from rich.cells import cell_len

    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    blocks = [list(range(labels + 1))]
    for column in range(labels + 1, len(widths)):
        if sum(widths[at] + len(_GAP) for at in blocks[-1]) + widths[column] > room:
            blocks.append(list(range(labels)))
        blocks[-1].append(column)

    def line(row: Sequence[str], block: Sequence[int]) -> str:
        padded = ((at, " " * (widths[at] - cell_len(row[at]))) for at in block)
        return _GAP.join(row[at] + pad if at < labels else pad + row[at] for at, pad in padded).rstrip()

    show("\n\n".join("\n".join(line(row, block) for row in rows) for block in blocks))


def printable(text: object) -> str:
    """Without control characters, so that a rules file cannot send commands to the terminal."""
    return _CONTROL.sub("?", str(text))
