"""Help for the forms, read from the manual's reference pages, so that each form is described only once.

A form's help is its row in any table whose first column is headed "Form".
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from cardsim.editor.document import Document, Piece
from cardsim.language.files import data_folder
from cardsim.language.templates import CELL_TYPES, PILE_KINDS

_HEADINGS = {"language.md": ("Form", "Cell", "Kind")}
_CODE = re.compile(r"`([^`]+)`")
_LINK = re.compile(r"\[([^\]]+)\]\([^)]+\)")
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*|[-+*/%^<>=!]+")
_EITHER = re.compile(r"(?<=[a-z])/(?=[a-z])")


class Entry(NamedTuple):
    patterns: tuple[str, ...]  # as in `(scoring max/min NUMBER)`
    meaning: str  # in Markdown

    def __str__(self) -> str:
        return "\n".join(["```recycle", *self.patterns, "```", self.meaning])


@cache
def entries_by_word() -> dict[str, list[Entry]]:
    """Each keyword and operator, with the entries whose patterns have it."""
    found: dict[str, list[Entry]] = {}
    for page in sorted((data_folder("docs") / "reference").glob("*.md")):
        for entry in _rows(page.read_text(encoding="utf-8"), _HEADINGS.get(page.name, ("Form",))):
            for word in _words(entry):
                found.setdefault(word, []).append(entry)
    return found


def begins_a_form(word: str) -> list[Entry]:
    """The entries with a list that this word can begin."""
    return [
        entry
        for entry in entries_by_word().get(word, ())
        if any(word in _choices(shape.head) for shape in _patterns(entry).lists)
    ]


def stands_within(word: str) -> list[Entry]:
    """The entries that have this word by itself, or after the start of a list."""
    return [
        entry
        for entry in entries_by_word().get(word, ())
        if word in entry.patterns
        or any(word in _choices(part.text) for shape in _patterns(entry).lists for part in shape.items[1:])
    ]


def help_for(token: Piece) -> list[Entry]:
    """Of the entries for a word, those that are most like the list that it stands in."""
    form = token.parent
    if form and form.head == token.text == "game" and form.word(1) in (*PILE_KINDS, *CELL_TYPES):
        token = form.items[1]  # the game only owns this pile or cell
    entries = entries_by_word().get(token.text, [])
    likeness = {
        entry: max((_likeness(shape, token) for shape in _patterns(entry).lists), default=())
        for entry in entries
    }
    if best := max(likeness.values(), default=()):
        return [entry for entry in entries if likeness[entry] == best]
    return [entry for entry in entries if token.text in entry.patterns] or entries


def _likeness(shape: Piece, token: Piece) -> tuple[int, ...]:
    """Nothing, unless the pattern has the word in that very place."""
    items = token.parent.items if token.parent else []
    words = {item: _choices(part.text) for part, item in zip(shape.items, items, strict=False)}
    right = [item for item, choices in words.items() if item.text in choices]
    if token not in right or (
        items[0].type == "KEYWORD" and items[0].text != "game" and items[0] not in right
    ):
        return ()
    none_is_wrong = len(right) == sum(map(bool, words.values()))
    if shape.parent:  # only a part of its form
        return none_is_wrong, len(right)
    is_open_ended = shape.items[-1].text == "…"
    return none_is_wrong, len(right), len(shape.items) == len(items) and not is_open_ended, is_open_ended


def _choices(part: str) -> list[str]:
    """The words that a part of a pattern allows; none if it is a placeholder."""
    return part.split("-or-") if _WORD.fullmatch(part) else []


@cache
def _patterns(entry: Entry) -> Document:
    """Each choice of words, and each `...`, is made one token."""
    return Document(_EITHER.sub("-or-", " ".join(entry.patterns)).replace("...", " … "))


def _words(entry: Entry) -> list[str]:
    return list(dict.fromkeys(word for token in _patterns(entry).tokens for word in _choices(token.text)))


def _rows(page: str, headings: tuple[str, ...]) -> Iterator[Entry]:
    for table in re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE):
        head, *rows = (
            [cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]] for row in table.splitlines()
        )
        for row in rows[1:] if head[0] in headings else ():
            cells = list(zip(head[1:], row[1:], strict=False))
            # What follows an example is its outcome in the manual's sample game, which is not at hand.
            told = list(takewhile(lambda cell: cell[0] != "Example", cells))
            parts = [text if len(told) == 1 else f"{name}: {text}." for name, text in told]
            parts += [f"Example: {text}" for name, text in cells if name == "Example" and text]
            yield Entry(tuple(_CODE.findall(row[0])), _LINK.sub(r"\1", "\n\n".join(parts)))
