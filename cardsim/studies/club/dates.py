"""A column of dates. Day and month are told apart by the whole column, or by the user; never by a guess."""

from __future__ import annotations

import re
import unicodedata
from datetime import datetime, timedelta

from dateutil import parser

from cardsim.studies.club.columns import Column
from cardsim.studies.club.sheet import Row, Table

ORDERS = ("dmy", "mdy", "ymd")
_NUMERIC = re.compile(r"(?:[^\W\d]+[.,]* )?(\d{1,4}) ?([./-]) ?(\d{1,2}) ?\2 ?(\d{1,4})\.?(?:[T, ]+(.*))?")
_SERIAL = re.compile(r"[2-7]\d{4}([.,]\d+)?")  # a spreadsheet's count of days, for 1954 to 2119
_SERIAL_ZERO = datetime(1899, 12, 30)


def read_dates(table: Table, rows: list[Row], column: Column) -> None:
    texts, orders = {row[column] for row in rows}, [table.dates] if table.dates else ORDERS
    readings = {order: {text: day for text in texts if (day := _date(text, order))} for order in orders}
    spans = {order: max(days.values()) - min(days.values()) for order, days in readings.items() if days}
    chosen, best = max(readings.items(), key=lambda each: len(each[1]))
    # Years may come first only if that brings the dates closer, and months never do with dots.
    rivals = [o for o in spans if len(readings[o]) == len(texts) and (o != "ymd" or spans[o] < spans[chosen])]
    for row in rows:
        if (text := row[column]) not in best:
            raise table.wrong(row, column, "a date such as 2024-01-31, in the order of the other rows")
        row.date = best[text]
        for rival in rivals:
            if readings[rival][text] != row.date and not (rival == "mdy" and re.search(r"\d\. ?\d+\.", text)):
                cause = f"{text!r} may be {row.date:%d %B %Y} or {readings[rival][text]:%d %B %Y}"
                raise table.error(row, f"{cause}; say which with --dates {chosen} or --dates {rival}")


def _date(text: str, order: str) -> datetime | None:
    text = unicodedata.normalize("NFKC", text)
    if _SERIAL.fullmatch(text):
        return _SERIAL_ZERO + timedelta(days=float(text.replace(",", ".")))
    try:
        if match := _NUMERIC.fullmatch(text):
            order = "ymd" if len(match[1]) == 4 else order
            year, month, number = (int(match.group(1, 3, 4)[order.index(part)]) for part in "ymd")
            day = datetime(year if year > 99 else year + (2000 if year < 69 else 1900), month, number)
            return parser.parse(match[5], default=day, ignoretz=True) if match[5] else day
        if not re.search(r"[^\W\d]{3}|^\d{8}", text):
            return None  # the parser would guess at bare numbers
        # It also fills in what is missing, which two defaults expose.
        one, other = (parser.parse(text, default=datetime(2000 + n, n, n), ignoretz=True) for n in (4, 8))
    except (ValueError, OverflowError):
        return None
    return one if one == other else None
