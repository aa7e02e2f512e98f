"""What a rules file says of itself in its opening comment."""

from __future__ import annotations

import re
from itertools import dropwhile, groupby, takewhile
from typing import NamedTuple

_MOST_LINES = 60
_FIELD = re.compile(r"[A-Z][a-z]+: ")


class Preface(NamedTuple):
    title: str
    description: str  # the first paragraph
    more: list[str]  # the other paragraphs


def preface(name: str, rules: str) -> Preface:
    """A comment that begins "Ninety-Eight: …" also gives `ninety-eight.rcy` its title."""
    lines = dropwhile(lambda line: not line, map(str.strip, rules.split("\n")))
    comment = [line.strip(";").strip() for line in takewhile(lambda line: line.startswith(";"), lines)]
    blocks = [list(block) for has_words, block in groupby(comment[:_MOST_LINES], _letters_in) if has_words]
    description = " ".join(blocks[0]) if blocks else ""
    more = [paragraph for block in blocks[1:] for paragraph in _paragraphs(block)]
    title, colon, rest = description.partition(": ")
    if colon and _letters(title) == _letters(name):
        return Preface(title, rest, more)
    return Preface(name, description, more)


def _paragraphs(block: list[str]) -> list[str]:
    """Lines run together, but in a list of fields such as "Credit: …" each field stands alone."""
    paragraphs = block[:1]
    for line in block[1:]:
        if _FIELD.match(block[0]) and _FIELD.match(line):
            paragraphs.append(line)
        else:
            paragraphs[-1] += " " + line
    return paragraphs


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _letters_in(line: str) -> bool:
    return bool(_letters(line))
