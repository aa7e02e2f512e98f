"""Names, scores, places and dates as people type them."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache
from unicodedata import normalize

from dateutil import parser

from cardsim.language.sheets import number

DRAWS = ("draw", "drawn", "drew", "tie", "tied", "d", "=", "1/2")
_WINS = ("win", "won", "winner", "w", "yes", "y", "true", "x", "✓", "1", "1.0")
_LOSSES = ("loss", "lost", "lose", "loser", "l", "no", "n", "false", "0", "0.0")
POINTS = dict.fromkeys((*DRAWS, "0.5", "0,5", "1⁄2"), 0.5) | {w: w in _WINS for w in _WINS + _LOSSES}
_PLACES = {"winner": 1, "first": 1, "runner-up": 2, "runner up": 2, "second": 2, "third": 3, "fourth": 4}
_JOINS = r" ?[&/;] ?| \+ |(?<=[^\W\d])\+(?=\w)| (?i:and) "
_DATE = re.compile(r"(?:[^\W\d]+[.,]* )?(\d{1,4}) ?([./-]) ?(\d{1,2}) ?\2 ?(\d{1,4})\.?(?:[T, ]+(.*))?")


@lru_cache(2**14)
def key(text: str) -> str:
    """The same for the ways in which one name gets typed."""
    return normalize("NFKC", re.sub("[’‘ʼ´`]", "'", text)).casefold().rstrip(".") or text


def is_blank(text: str) -> bool:
    return key(text) in ("", "-", "–", "—", "?", "n/a", "dnp", "absent")


def names(text: str, pairs: str | None) -> list[str]:
    """The partners in a cell. `pairs` is one more sign that joins them, or `none`."""
    joins = "\n" if pairs == "none" else f" ?{re.escape(pairs or '&')} ?|{_JOINS}"
    return [] if is_blank(text) else list(filter(None, re.split(joins, text)))


def place(text: str, mark: str) -> float | None:
    """Also as `2nd`, `runner-up`, `=2` for a tie, or `won`, which is first as `lost` is last."""
    match = re.fullmatch(r"[=t#]?(\d+)(?:st|nd|rd|th)?=?", word := key(text))
    worded = 1000 - 999 * POINTS[word] if word.isalpha() and word in POINTS else _PLACES.get(word)
    return worded or number(match[1] if match else text, mark)


def two_scores(text: str) -> list[str]:
    """The parts of `21-15` or `½:½`, or nothing."""
    return parts if len(parts := re.split(r"(?<=[\d½]) ?[-–:] ?", text.replace("1/2", "½"))) == 2 else []


def moment(text: str, order: str) -> datetime | None:
    """`order`, such as `dmy`, is for a date of numbers alone."""
    if re.fullmatch(r"[2-7]\d{4}([.,]\d+)?", text := normalize("NFKC", text)):  # a spreadsheet's day number
        return datetime(1899, 12, 30) + timedelta(days=float(text.replace(",", ".")))
    with suppress(ValueError, OverflowError):
        if match := _DATE.fullmatch(text):
            order = "ymd" if len(match[1]) == 4 else order
            year, month, count = (int(match.group(1, 3, 4)[order.index(part)]) for part in "ymd")
            day = datetime(year if year > 99 else year + (2000 if year < 69 else 1900), month, count)
            return parser.parse(match[5], default=day, ignoretz=True) if match[5] else day
        # The parser guesses at bare numbers. It also fills in what is missing, which two defaults expose.
        one, other = (parser.parse(text, default=datetime(2000 + n, n, n), ignoretz=True) for n in (4, 8))
        return one if one == other and re.search(r"[^\W\d]{3}|^\d{8}", text) else None
    return None
