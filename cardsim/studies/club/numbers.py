"""Scores and places, with a decimal point or a decimal comma."""

from __future__ import annotations

import re
import unicodedata

_GROUPED = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}(?:[ '’{other}]\d{{3}})+)(?:\{mark}(\d*))?(e[+-]?\d{{1,2}})?")
    for mark, other in (".,", ",.")
}
_PLACE = re.compile(r"[=t#]?(\d+)(?:st|nd|rd|th)?=?")


def number(text: str, mark: str) -> float | None:
    """The value of a cell whose decimal mark is `mark`, if it has one."""
    text = unicodedata.normalize("NFKC", re.sub(r"(\d*) ?½", rf"\g<1>{mark}5", text)).casefold()
    text = re.sub("[−–]", "-", text)
    negative = re.fullmatch(r"- ?(.*)|(.*)-|\((.*)\)", text)
    text = "".join(negative.groups("")) if negative else text.removeprefix("+")
    match = _GROUPED[mark].fullmatch(text)
    if not match or not (match[1] or match[2]) or len(text) > 40:
        return None
    whole, fraction, exponent = match.groups("")
    return float(re.sub(r"\D", "", whole) + "." + fraction + exponent) * (-1 if negative else 1)


def place(text: str, mark: str) -> float | None:
    """Also as `2nd`, or `=2` for a tie."""
    match = _PLACE.fullmatch(text.casefold())
    return number(match[1] if match else text, mark)
