"""Names, scores and places as people type them."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from cardsim.language.errors import UsageError

DRAWS = ("draw", "drawn", "drew", "tie", "tied", "d", "=", "1/2")
_WINS = ("win", "won", "winner", "w", "yes", "y", "true", "x", "✓", "1", "1.0")
_LOSSES = ("loss", "lost", "lose", "loser", "l", "no", "n", "false", "0", "0.0")
POINTS = dict.fromkeys((*DRAWS, "0.5", "0,5", "1⁄2"), 0.5) | {w: w in _WINS for w in _WINS + _LOSSES}
_SIGNS = r" ?[&/] ?| \+ |(?<=[^\W\d])\+(?=\w)| (?i:and) "
JOINS = {"signs": _SIGNS, "commas": f"{_SIGNS}| ?[,;] ?", "none": "\n"}  # what stands between partners
_GROUPED = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(?:[ '’{other}]\d{{3}})+)(?:\{mark}(\d*))?(e[+-]?\d{{1,2}})?")
    for mark, other in (".,", ",.")
}
_PLACES = {"winner": 1, "first": 1, "runner-up": 2, "runner up": 2, "second": 2, "third": 3, "fourth": 4}


@lru_cache(2**14)
def key(text: str) -> str:
    """The same for the ways in which one name gets typed."""
    plain = unicodedata.normalize("NFKC", re.sub("[’‘ʼ´`]", "'", text)).casefold()
    return plain.rstrip(".") or plain


def is_blank(text: str) -> bool:
    return key(text) in ("", "-", "–", "—", "?", "n/a")


def names(text: str, pairs: str) -> list[str]:
    return [] if is_blank(text) else list(filter(None, re.split(JOINS[pairs], text)))


@lru_cache(2**14)
def number(text: str, mark: str) -> float | None:
    """The value of a cell whose decimal mark is `mark`, if it has one."""
    text = unicodedata.normalize("NFKC", re.sub(r"(\d*) ?½", rf"\g<1>{mark}5", text[:41])).casefold()
    text = re.sub("[−–]", "-", text)
    negative = re.fullmatch(r"- ?(.*)|(.*)-|\((.*)\)", text)
    text = "".join(negative.groups("")) if negative else text.removeprefix("+")
    match = _GROUPED[mark].fullmatch(text)
    if not match or not (match[1] or match[2]) or len(text) > 36:
        return None
    whole, fraction, exponent = match.groups("")
    return float(re.sub(r"\D", "", whole) + "." + fraction + exponent) * (-1 if negative else 1)


def place(text: str, mark: str) -> float | None:
    """Also as `2nd`, `runner-up`, or `=2` for a tie."""
    match = re.fullmatch(r"[=t#]?(\d+)(?:st|nd|rd|th)?=?", key(text))
    return _PLACES.get(key(text)) or number(match[1] if match else text, mark)


def two_scores(text: str) -> list[str]:
    """The parts of `21-15` or `½:½`, or nothing."""
    parts = re.split(r"(?<=[\d½]) ?[-–:] ?", text.replace("1/2", "½"))
    return parts if len(parts) == 2 else []


def decimal_mark(cells: set[str], delimiter: str, source: str) -> str:
    """The one that makes sense of most of them. Where commas part the cells, a point is preferred."""
    texts = sorted({text for cell in cells for text in two_scores(cell) or [cell]})
    point, comma = (sorted((n, t) for t in texts if (n := number(t, mark)) is not None) for mark in ".,")
    for (_, one), (_, other) in zip(point, comma, strict=True) if len(point) == len(comma) else ():
        if one != other and delimiter != ",":
            cause = f"whether {one} or {other} is more depends on the decimal mark"
            raise UsageError(f"{source}: {cause}; save the scores without thousands separators")
    return "." if len(point) >= len(comma) else ","
