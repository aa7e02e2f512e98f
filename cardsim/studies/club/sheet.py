"""Finding the table in a file as a spreadsheet saves it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from cardsim.language.decoding import decode
from cardsim.language.errors import UsageError
from cardsim.studies.club.headings import Headings, Layout

MOST_BYTES = 50_000_000
_DELIMITERS = ",;\t|"
_TITLE_ROWS = 50  # how far down the headings may be
_END = "\uffff"  # no character, so in no file
_TOTAL = re.compile(r"(grand )?(totals?|sum|average|mean):?", re.IGNORECASE)
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_LAYOUTS = "Name the columns `game, player, score`, `winner, loser` or `player1, player2, score1, score2`"


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    source: str
    delimiter: str
    headings: Headings
    layout: Layout
    rows: list[Row]  # each as wide as the headings

    def error(self, row: Row, message: str) -> UsageError:
        return UsageError(f"{self.source}, line {row.line}: {message}")

    def wrong(self, row: Row, column: int, expected: str) -> UsageError:
        found = f"holds {row.cells[column][:60]!r}" if row.cells[column] else "is empty"
        return self.error(row, f"the column {self.headings.cells[column]!r} {found}; it needs {expected}")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise UsageError(f"{path} is larger than {MOST_BYTES:,} bytes")
    if not (decoded := decode(data)):
        raise UsageError(f"{path} is a workbook or another binary file; save the sheet as CSV")
    return decoded.text.lstrip("\ufeff").rstrip("\0\x1a")


def find_table(text: str, source: str) -> Table:
    """The first row that makes sense as headings, under any delimiter, and the rows below it."""
    candidates = []
    for delimiter in _DELIMITERS:
        with suppress(UsageError):  # the wrong delimiter can make nonsense of the quotes
            for row in islice(_rows(text, delimiter, source), _TITLE_ROWS):
                candidates.append((row, delimiter, Headings(row.cells)))
    # Any names pass for a column per player, so that layout is the last resort.
    candidates.sort(key=lambda each: (each[2].layout is Layout.COLUMN_PER_PLAYER, each[0].line))
    lacking = next(((row, lack) for row, _, headings in candidates if (lack := headings.lack())), None)
    for row, delimiter, headings in candidates:
        layout = headings.layout
        if layout and not (layout is Layout.COLUMN_PER_PLAYER and lacking and lacking[0].line < row.line):
            return _filled(Table(source, delimiter, headings, layout, []), row, text)
    if lacking:
        raise UsageError(f"{source}, line {lacking[0].line}: the table needs {lacking[1]}. {_LAYOUTS}")
    if not candidates:
        raise UsageError(f"{source} is {'not a CSV file' if text.strip() else 'empty'}")
    raise UsageError(f"{source} has no row of headings that cardsim knows. {_LAYOUTS}")


def _filled(table: Table, top: Row, text: str) -> Table:
    headings, width = table.headings, len(top.cells)
    if headings.repeated:
        heading = top.cells[headings.repeated[0]]
        raise table.error(top, f"the column {heading!r} means the same as an earlier one; rename one of them")
    names = {*headings.tagged["player"].values(), *map(headings.column, ("player", "winner", "loser"))}
    for row in _rows(text, table.delimiter, table.source):
        filled = [column for column, cell in enumerate(row.cells) if cell]
        if row.line <= top.line or row.cells == top.cells:
            continue
        # Someone may be called Sum, but would not be the only name in a row without a game or a date.
        placed = any(column in filled for role in ("game", "date") for column in headings.roles[role])
        is_name = filled[0] in names and (placed or len(names.intersection(filled)) > 1)
        if _TOTAL.fullmatch(row.cells[filled[0]]) and not is_name:
            continue
        if filled[-1] >= width:
            raise table.error(
                row, f"more cells than headings; put quotes around any cell that holds {table.delimiter!r}"
            )
        table.rows.append(Row(row.line, (row.cells + [""] * width)[:width]))
    return table


def _rows(text: str, delimiter: str, source: str) -> Iterator[Row]:
    """The rows that hold anything."""
    # An open quotation mark swallows every line below it, and so this one too.
    lines = chain(io.StringIO(text + "\n", newline=None), [_END])
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for raw in reader:
            if raw and raw[-1].endswith("\n" + _END):
                raise UsageError(f"{source}, line {line}: a quotation mark is opened and never closed")
            if any(cells := [_tidy(cell) for cell in raw]) and not cells[0].startswith("```"):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{source}, line {line}: {error}; is a quotation mark left open?") from None


def _tidy(cell: str) -> str:
    return _SPACES.sub(" ", _UNSEEN.sub("", unicodedata.normalize("NFC", cell))).strip()
