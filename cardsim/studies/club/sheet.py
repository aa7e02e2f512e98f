"""Finding the table in a file as a spreadsheet saves it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, pairwise, zip_longest

from cardsim.language.errors import UsageError
from cardsim.ratings.progress import Advance, watched
from cardsim.runs.findings import quoted
from cardsim.studies.club.cells import decimal_mark, key
from cardsim.studies.club.columns import SCORES, Column, Layout

_TITLE_ROWS = 50  # how far down the headings may be
_END = "\uffff"  # no character, so in no file
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


@dataclass(slots=True)
class Row:
    line: int
    cells: list[str]
    date: datetime = datetime.min

    def __getitem__(self, column: Column) -> str:
        return self.cells[column.at]


@dataclass
class Table:
    source: str
    text: str
    encoding: str
    stated: Mapping[str, str]
    lower_wins: bool
    dates: str | None
    pairs: str
    transpose: bool
    advance: Advance

    def __post_init__(self) -> None:
        self.unit = "column" if self.transpose else "line"
        stated = {key(_tidy(label)): meaning for label, meaning in self.stated.items()}
        self.top, delimiter, self.layout = self._find_headings(stated)
        roles, described = {key(c.label): c.role for c in self.layout.columns}, self.layout.describe()
        for label, meaning in stated.items():
            if label not in roles or (roles[label] in ("", "ignored") and key(meaning) != "ignore"):
                raise self.error(
                    self.top, f"there is no column {label!r} that can be {meaning!r}. {described}"
                )
        if lack := self.layout.lack():
            example = stating((self.layout.having("", "ignored") or self.layout.columns)[0], "MEANING")
            remedy = f"State a column's meaning as in {example}; `cardsim rate --help` lists the meanings"
            raise self.error(self.top, f"the table needs {lack}. {described} {remedy}")
        self.rows = list(self._rows_below(delimiter))
        scores = {row[column] for column in self.layout.having(*SCORES, "result") for row in self.rows}
        self.mark = decimal_mark(scores, delimiter, self.source)

    def error(self, row: Row, message: str) -> UsageError:
        return UsageError(f"{self.source}, {self.unit} {row.line}: {message}")

    def wrong(self, row: Row, column: Column, expected: str) -> UsageError:
        found = f"holds {row[column][:60]!r}" if row[column] else "is empty"
        remedy = f"If the column means something else, say what, as in {stating(column, 'ignore')}"
        return self.error(row, f"the column {column.label!r} {found}; it needs {expected}. {remedy}")

    def _find_headings(self, stated: dict[str, str]) -> tuple[Row, str, Layout]:
        """The row with most known headings under any delimiter, down to the first that makes sense."""
        found = []
        for delimiter in ",;\t|":
            rows: list[Row] = []
            with suppress(UsageError):  # the wrong delimiter can make nonsense of the quotes
                rows.extend(islice(self._rows(delimiter), _TITLE_ROWS))
            for row, below in pairwise([*rows, Row(0, [])]):
                corner = {key(row.cells[0] or "#1"): "game"} if self.transpose else {}
                found.append((row, delimiter, layout := Layout(row.cells, below.cells, corner | stated)))
                if not layout.lack() and (layout.known > 1 or any(c[:1].isdigit() for c in below.cells)):
                    break
        if not found:
            raise UsageError(f"{self.source} is empty, or not a CSV file")
        return max(found, key=lambda each: (each[2].known, not each[2].lack(), len(each[0].cells)))

    def _rows_below(self, delimiter: str) -> Iterator[Row]:
        width, headings = len(self.top.cells), list(map(key, self.top.cells))
        for row in self._rows(delimiter):
            if row.line > self.top.line and list(map(key, row.cells)) != headings:
                if any(row.cells[width:]):
                    raise self.error(
                        row, f"more cells than headings; quote any cell that holds {delimiter!r}"
                    )
                yield Row(row.line, (row.cells + [""] * width)[:width])

    def _rows(self, delimiter: str) -> Iterator[Row]:
        if not self.transpose:
            return self._lines(delimiter)
        columns = zip_longest(
            *(row.cells for row in self._lines(delimiter) if any(row.cells[1:])), fillvalue=""
        )
        return (Row(number, list(cells)) for number, cells in enumerate(columns, 1))

    def _lines(self, delimiter: str) -> Iterator[Row]:
        # An open quotation mark swallows every line below it, and so the last one too.
        lines = watched(
            [*io.StringIO(self.text + "\n", newline=None), _END], "reading the file", self.advance
        )
        reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
        try:
            for raw in reader:
                if raw and raw[-1].endswith("\n" + _END):
                    raise csv.Error("a quotation mark is opened and never closed")
                if any(cells := list(map(_tidy, raw))) and not cells[0].startswith("```"):
                    yield Row(line, cells)
                line = reader.line_num + 1
        except csv.Error as error:
            raise UsageError(f"{self.source}, line {line}: {error}; check the quotation marks") from None


def stating(column: Column, meaning: str) -> str:
    return quoted(["--column", f"{column.label}={meaning}"])


def _tidy(cell: str) -> str:
    return _SPACES.sub(" ", _UNSEEN.sub("", unicodedata.normalize("NFC", cell))).strip()
