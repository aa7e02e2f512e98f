"""From the words and numbers in a card table to the names that the rules use."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import category, combining, normalize

from cardsim.language.sheets import number, tidy

BLANKS = ("", "-", "–", "—")


def name_of(words: str) -> str:
    """`King's Court` gives KINGS_COURT, and `Café` gives CAFE."""
    kept = (
        letter if category(letter)[0] in "LNM" or category(letter) == "So" else "_"
        for letter in _spelt(words)
    )
    return re.sub("_+", "_", "".join(kept)).strip("_") or _spelt(words)


def whole_number_in(cell: str, delimiter: str) -> int | None:
    """None also for 1.000, which may be one or a thousand, unless the commas between cells settle that."""
    readings = [found for mark in ".," if (found := number(cell, mark)) is not None]
    if readings and (delimiter == "," or len(set(readings)) == 1) and readings[0].is_integer():
        return int(readings[0])
    return None


def column_values(cells: Iterable[str], delimiter: str) -> tuple[dict[str, str], bool]:
    """The attribute's value for each cell of a column, and whether it is a column of numbers."""
    texts = set(cells)
    numbers = {text: whole_number_in(text, delimiter) for text in texts.difference(BLANKS)}
    if None not in numbers.values():
        return {text: str(numbers.get(text, "")) for text in texts}, True
    # Words that differ only in their punctuation, such as +2 and 2, keep it, and so stay apart.
    spellings = Counter(map(name_of, {_spelt(text) for text in texts}))
    values = {}
    for text in texts:
        if digits := re.fullmatch("(-?[0-9]+)([.,]00?)?", text.replace("−", "-")):
            values[text] = digits[1]
        elif is_statement(text):
            values[text] = text
        else:
            name = name_of(text)
            values[text] = name if spellings[name] == 1 and not name.isdigit() else _spelt(text)
    return values, False


def is_statement(cell: str) -> bool:
    return bool(re.match(r"\( ?[a-z(']|;;", cell))


def _spelt(words: str) -> str:
    """In capitals, without accents or apostrophes, and with _ between the words."""
    plain = normalize("NFKD", re.sub("['’‘ʼ´`]", "", tidy(words).rstrip(".") or words).upper())
    letters = "".join(letter for letter in plain if not (combining(letter) and letter < "\u0370"))
    return re.sub(r" |(?<=\w)-(?=\w)", "_", letters)
