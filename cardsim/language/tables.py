"""Reading a card table: its headings, its rows, and where in the file each cell stands."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate, islice

from cardsim.errors import Position
from cardsim.language.findings import Findings, Mistake
from cardsim.language.sheets import DELIMITERS, TITLE_ROWS, BadQuotes, Record, lines_of, records
from cardsim.language.syntax import Atom, tokenise
from cardsim.language.table_names import name_of
from cardsim.language.tree import COPIES, NAME

MOST_COLUMNS = 200
_MOST_CELLS = 200_000


@dataclass(frozen=True)
class TableCell:
    text: str  # tidied
    raw: str
    row: int
    column: int  # from 0
    start: int  # of its first character in the file
    is_quoted: bool

    @property
    def address(self) -> str:
        """As a spreadsheet shows it."""
        letters, rest = "", self.column + 1
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"row {self.row}, column {letters}"


class Table:
    """`rows` has the cells of each row below the headings, by the names of their columns."""

    def __init__(self, file: int, findings: Findings, reaches: Callable[[Position], Position]) -> None:
        self.file, self._reaches, self._text = file, reaches, findings.bundle.files[file].text
        lines = lines_of(self._text)
        self._line_starts = [0, *accumulate(map(len, lines))]
        self.delimiter, top = _find_headings(lines)
        try:
            below = [record for record in records(lines, self.delimiter) if top and record.row > top.row]
        except BadQuotes as error:
            raise Mistake(reaches(Position(error.line, 1, file)), str(error)) from None
        if not top or not below:
            message = (
                "this table has no cards; it needs a row of headings, and below that a row for each card"
            )
            raise Mistake(reaches(Position(top.line if top else 1, 1, file)), message)
        self.headings = self._headings(top)
        if len(below) * len(top.cells[:MOST_COLUMNS]) > _MOST_CELLS:
            raise Mistake(
                reaches(Position(top.line, 1, file)), f"a table can have at most {_MOST_CELLS:,} cells"
            )
        self.rows: list[dict[str, TableCell]] = []
        named = {heading.column for heading in self.headings.values()}
        ignored: dict[int, TableCell] = {}
        for record in below:
            cells = list(self._cells(record, max(named) + 1))
            if surplus := [cell for cell in cells[len(top.cells) :] if cell.text]:
                remedy = f'add one, or put "quotes" round any cell that holds {self.delimiter!r}'
                raise self.mistake(surplus[0], f"this cell has no heading; {remedy}")
            ignored = {one.column: one for one in cells if one.text and one.column not in named} | ignored
            row = {name: cells[heading.column] for name, heading in self.headings.items()}
            if any(cell.text for cell in row.values()) and any(
                name_of(row[name].text) != name for name in row
            ):
                self.rows.append(row)  # or it only repeats the headings
        for cell in ignored.values():
            findings.warn(self.position(cell), f"{cell.address} has no heading, so that column is ignored")

    def position(self, cell: TableCell, offset: int = 0) -> Position:
        """Of a character in the cell. In the file, a quotation mark within a quoted cell is doubled."""
        at = cell.start + offset + cell.is_quoted * cell.raw.count('"', 0, offset)
        line = bisect_right(self._line_starts, min(at, len(self._text)))
        return self._reaches(Position(line, at - self._line_starts[line - 1] + 1, self.file))

    def mistake(self, cell: TableCell, message: str) -> Mistake:
        return Mistake(self.position(cell), f"{cell.address}: {message}")

    def tokens(self, cell: TableCell, place: Callable[[Position], Position]) -> list[Atom]:
        """A cell as rules, with their positions in the file."""
        starts = [0, *accumulate(len(line) + 1 for line in cell.raw.split("\n"))]
        return [
            replace(
                token,
                position=place(
                    self.position(cell, starts[token.position.line - 1] + token.position.column - 1)
                ),
            )
            for token in tokenise(cell.raw)
        ]

    def _headings(self, top: Record) -> dict[str, TableCell]:
        headings: dict[str, TableCell] = {}
        for cell in self._cells(top, 0):
            if (name := name_of(cell.text)) in headings:
                raise self.mistake(cell, f"there is already a column {name}; rename one of the two")
            if cell.column >= MOST_COLUMNS and name:
                raise self.mistake(cell, f"a table can have at most {MOST_COLUMNS} columns")
            if name:
                headings[name] = cell
        return headings

    def _cells(self, record: Record, width: int) -> Iterator[TableCell]:
        """The library tells no positions, so they are worked out from the lengths of the cells."""
        text, at = self._text, self._line_starts[record.line - 1]
        for column, (raw, tidied) in enumerate(zip(record.raw, record.cells, strict=True)):
            while text.startswith(" ", at):
                at += 1
            is_quoted = text.startswith('"', at)
            yield TableCell(tidied, raw, record.row, column, at + is_quoted, is_quoted)
            at += len(raw) + is_quoted * (raw.count('"') + 2) + 1
        for column in range(len(record.raw), width):
            yield TableCell("", "", record.row, column, at - 1, False)


def _find_headings(lines: Sequence[str]) -> tuple[str, Record | None]:
    """The delimiter under which most rows are as long as the headings, and those headings.

    They are the first row that has NAME or COPIES or, failing that, is too full to be a title.
    """
    found = []
    for delimiter in DELIMITERS:
        rows: list[Record] = []
        with suppress(BadQuotes):  # the wrong delimiter can make nonsense of the quotes
            rows.extend(islice(records(lines, delimiter), TITLE_ROWS))
        if rows:
            widest = max(map(_filled, rows))
            top = max(rows, key=lambda row: (_known(row), _filled(row) * 2 > widest))
            fitting = sum(len(row.cells) == len(top.cells) > 1 for row in rows if row.row >= top.row)
            found.append(((_known(top), fitting, _filled(top)), delimiter, top))
    return max(found, key=lambda one: one[0])[1:] if found else (",", None)


def _filled(row: Record) -> int:
    return sum(map(bool, row.cells))


def _known(row: Record) -> int:
    return len({NAME, COPIES}.intersection(name_of(cell[:20]) for cell in row.cells[:MOST_COLUMNS]))
