"""Finding the table in a file as a spreadsheet saves it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import islice, pairwise, zip_longest

import pandas as pd

from cardsim.errors import UsageError
from cardsim.language.decoding import decode, read_bytes
from cardsim.language.sheets import DELIMITERS, TITLE_ROWS, BadQuotes, lines_of, number, records, tidy
from cardsim.ratings.progress import Advance, watched
from cardsim.records.files import path_of
from cardsim.studies.rate.cells import key, two_scores
from cardsim.studies.rate.headings import SCORES, Column, Layout

MOST_BYTES = 50_000_000


@dataclass(slots=True)
class Row:
    line: int
    cells: list[str]
    date: datetime = datetime.min
    game: tuple[str, ...] = ()

    def __getitem__(self, column: Column) -> str:
        return self.cells[column.at]


@dataclass
class Table:
    results: object  # a path or a DataFrame
    stated: Mapping[str, str]
    lower_wins: bool | None
    dates: str | None
    pairs: str | None
    transpose: bool
    advance: Advance

    def __post_init__(self) -> None:
        self.source = "table" if isinstance(self.results, pd.DataFrame) else str(self.results)
        (self.text, self.encoding), self.unit = self._read(), "column" if self.transpose else "line"
        self.stated = {key(tidy(label)): meaning for label, meaning in self.stated.items()}
        self.top, delimiter, self.layout = self._find_headings()
        roles = {key(column.label): column.role or "ignored" for column in self.layout.columns}
        help = f"{self.layout.describe()} `cardsim rate --help` lists the meanings"
        for label, meaning in self.stated.items():
            if label not in roles or (roles[label] == "ignored") != (key(meaning) == "ignore"):
                raise self.error(self.top, f"there is no column {label!r} that can be {meaning!r}. {help}")
        if lack := self.layout.lack():
            example = (self.layout.having("", "ignored") or self.layout.columns)[0].stated("MEANING")
            raise self.error(self.top, f"the table needs {lack}. {help} to state as in {example}")
        self.rows = list(self._rows_below(delimiter))
        self.mark = self._decimal_mark(delimiter)

    def error(self, row: Row, message: str) -> UsageError:
        return UsageError(f"{self.source}, {self.unit} {row.line}: {message}")

    def wrong(self, row: Row, column: Column, expected: str) -> UsageError:
        found = f"holds {row[column][:60]!r}" if row[column] else "is empty"
        remedy = f"If the column means something else, say what, as in {column.stated('ignore')}"
        return self.error(row, f"the column {column.label!r} {found}; it needs {expected}. {remedy}")

    def _read(self) -> tuple[str, str]:
        if isinstance(self.results, pd.DataFrame):
            return self.results.to_csv(index=any(self.results.index.names)), ""
        if len(data := read_bytes(path_of(self.results), MOST_BYTES + 1)) > MOST_BYTES:
            raise UsageError(f"{self.source} is larger than {MOST_BYTES:,} bytes")
        if not (decoded := decode(data)):
            raise UsageError(f"{self.source} is a workbook or another binary file; save the sheet as CSV")
        return decoded

    def _find_headings(self) -> tuple[Row, str, Layout]:
        """The row with most known headings under any delimiter, down to the first that makes sense."""
        found = []
        for delimiter in DELIMITERS:
            rows = list[Row]()
            with suppress(UsageError):  # the wrong delimiter can make nonsense of the quotes
                rows.extend(islice(self._rows(delimiter), TITLE_ROWS))
            for row, below in pairwise([*rows, Row(0, [])]):
                stated = {key(row.cells[0] or "#1"): "game", **self.stated} if self.transpose else self.stated
                found.append((row, delimiter, layout := Layout(row.cells, below.cells, stated)))
                if not layout.lack() and (layout.known > 1 or any(c[:1].isdigit() for c in below.cells)):
                    break
        if not found:
            raise UsageError(f"{self.source} is empty, or not a CSV file")
        return max(found, key=lambda each: (each[2].known, not each[2].lack(), len(each[0].cells)))

    def _decimal_mark(self, delimiter: str) -> str:
        """The one that reads most scores, if any is a number. Where commas part the cells, a point wins."""
        cells = {row[column] for column in self.layout.having(*SCORES, "result") for row in self.rows}
        texts = {text for cell in cells for text in two_scores(cell) or [cell]}
        point, comma = (sorted((n, t) for t in texts if (n := number(t, mark)) is not None) for mark in ".,")
        for (_, one), (_, other) in zip(point, comma, strict=False):
            if one != other and delimiter != "," and len(point) == len(comma):
                raise UsageError(f"{self.source}: is {one} or {other} more? Remove the thousands separators")
        return "," if len(comma) > len(point) else "." * bool(point)

    def _rows_below(self, delimiter: str) -> Iterator[Row]:
        width, headings = len(self.top.cells), list(map(key, self.top.cells))
        for row in self._rows(delimiter):
            if row.line > self.top.line and list(map(key, row.cells)) != headings:
                if any(row.cells[width:]):
                    raise self.error(row, f"more cells than headings; quote any that holds {delimiter!r}")
                yield Row(row.line, (row.cells + [""] * width)[:width])

    def _rows(self, delimiter: str) -> Iterator[Row]:
        if not self.transpose:
            return self._lines(delimiter)
        columns = zip_longest(*(r.cells for r in self._lines(delimiter) if any(r.cells[1:])), fillvalue="")
        return (Row(at, list(cells)) for at, cells in enumerate(columns, 1))

    def _lines(self, delimiter: str) -> Iterator[Row]:
        try:
            for record in records(watched(lines_of(self.text), "reading the file", self.advance), delimiter):
                yield Row(record.line, record.cells)
        except BadQuotes as error:
            raise UsageError(f"{self.source}, line {error.line}: {error}") from None
