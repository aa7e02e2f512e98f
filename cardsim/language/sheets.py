"""Rows, cells and numbers as spreadsheets save them, for card tables and for tables of results."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

DELIMITERS = ",;\t|"
TITLE_ROWS = 50  # how far down the headings may be
_END = "\uffff"  # no character, so in no file
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")


class Record(NamedTuple):
    line: int  # of the file, where it starts
    row: int  # of the sheet, which is less once a cell has held several lines
    raw: list[str]
    cells: list[str]  # tidied


class BadQuotes(Exception):
    def __init__(self, line: int, error: csv.Error) -> None:
        super().__init__(f"{error}; check the quotation marks")
        self.line = line


def lines_of(text: str) -> list[str]:
    """An open quotation mark swallows every line below it, and so the last one too."""
    return [*io.StringIO(text + "\n", None), _END]


def records(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    """The rows of `lines_of` that hold anything."""
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for row, raw in enumerate(reader, 1):
            if raw and raw[-1].endswith("\n" + _END):
                raise csv.Error("a quotation mark is opened and never closed")
            if any(cells := list(map(tidy, raw))) and not cells[0].startswith("```"):
                yield Record(line, row, raw, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadQuotes(line, error) from None


def tidy(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", _UNSEEN.sub("", normalize("NFC", text))).strip()


@lru_cache(2**14)
def number(text: str, mark: str) -> float | None:
    """The value of a cell whose decimal mark is `mark`, if it has one."""
    mark, other = ",." if mark == "," else ".,"
    text = re.sub("[−–]", "-", normalize("NFKC", re.sub(r"(\d*) ?½", rf"\g<1>{mark}5", text[:41])).casefold())
    negative = re.fullmatch(r"- ?(.*)|(.*)-|\((.*)\)", text)
    text = "".join(negative.groups("")) if negative else text.removeprefix("+")
    match = re.fullmatch(rf"(\d*|[1-9]\d?\d?(?:[ '’{other}]\d{{3}})+)(?:\{mark}(\d*))?(e[+-]?\d\d?)?", text)
    if not match or not (match[1] or match[2]) or len(text) > 36:
        return None
    whole, fraction, exponent = match.groups("")
    return float(re.sub(r"\D", "", whole) + "." + fraction + exponent) * (-1 if negative else 1)
