"""Writing a report's files, and its tables as CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cardsim.records.outputs import write_file

__all__ = ["headed", "write_csv", "write_file"]


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> Path:
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return write_file(path, text.getvalue())


def headed(records: Sequence[Mapping[str, object]]) -> list[Sequence[object]]:
    """A heading of all the records' keys, and then a row for each record."""
    heading = list(dict.fromkeys(key for record in records for key in record))
    return [heading, *([record.get(key) for key in heading] for record in records)]


def _inert(cell: object) -> object:
    """Text that a spreadsheet would take for a formula gets the apostrophe that marks it as text."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + cell
    return cell
