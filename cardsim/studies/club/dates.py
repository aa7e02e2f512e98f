"""A column of dates. Day and month are told apart by the whole column, or by the user; never by a guess."""

from __future__ import annotations

import re
import unicodedata
from datetime import datetime, timedelta

from dateutil import parser

from cardsim.studies.club.sheet import Row, Table

ORDERS = ("dmy", "mdy", "ymd")
_NUMERIC = re.compile(r"(?:[^\W\d]+[.,]* )?(\d{1,4}) ?([./-]) ?(\d{1,2}) ?\2 ?(\d{1,4})\.?(?:[T, ]+(.*))?")
_SERIAL = re.compile(r"[2-7]\d{4}([.,]\d+)?")  # a spreadsheet's count of days, for 1954 to 2119
_SERIAL_ZERO = datetime(1899, 12, 30)
_LAST_SHORT_YEAR = 68  # as in POSIX


def read_dates(table: Table, rows: list[Row], column: int, order: str | None) -> dict[str, datetime]:
    """The meaning of each text in the column."""
    firsts = {row.cells[column]: row for row in reversed(rows)}
    texts = sorted(firsts, key=lambda text: firsts[text].line)
    readings = [{text: _date(text, each) for text in texts} for each in ([order] if order else ORDERS[:2])]
    whole = [{text: date for text, date in reading.items() if date} for reading in readings]
    best = max(whole, key=len)
    for text in texts:
        if text not in best:
            mixed = any(text in reading for reading in whole)
            expected = (
                "day and month in the order of the other rows" if mixed else "a date such as 2024-01-31"
            )
            raise table.wrong(firsts[text], column, expected)
    if len(whole) > 1 and len(whole[0]) == len(whole[1]):
        for text in texts:
            one, other = whole[0][text], whole[1][text]
            # Nobody writes the month first with dots.
            if one != other and not re.search(r"\d\. ?\d+\.", text):
                raise table.error(
                    firsts[text],
                    f"{text!r} may be {one.day} {one:%B} or {other.day} {other:%B}; "
                    "say which with --dates dmy or --dates mdy",
                )
    return best


def _date(text: str, order: str) -> datetime | None:
    text = unicodedata.normalize("NFKC", text)
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(days=float(text.replace(",", ".")))
    try:
        if match := _NUMERIC.fullmatch(text):
            parts = dict(
                zip("ymd" if len(match[1]) == 4 else order, map(int, match.group(1, 3, 4)), strict=True)
            )
            day = datetime(_year(parts["y"]), parts["m"], parts["d"])
            return parser.parse(match[5], default=day, ignoretz=True) if match[5] else day
        if not re.search(r"[^\W\d]{3}|^\d{8}", text):
            return None  # the parser would guess at bare numbers
        # It also fills in what is missing, which two defaults expose.
        one, other = (parser.parse(text, default=datetime(2000 + n, n, n), ignoretz=True) for n in (4, 8))
    except (ValueError, OverflowError):
        return None
    return one if one == other else None


def _year(number: int) -> int:
    return number if number >= 100 else number + (2000 if number <= _LAST_SHORT_YEAR else 1900)
