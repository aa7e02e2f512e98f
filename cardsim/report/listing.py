"""Rules files as a page lists them, and the lines that it quotes from them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cardsim.errors import Position
from cardsim.language.bundle import SourceBundle

_MOST_OF_A_FORM, _MOST_QUOTED, _MOST_LETTERS = 3, 9, 240
_NOT_CODE = re.compile(r'"[^"]*"|;.*')


class Listing(NamedTuple):
    anchor: str  # a line's is this, a hyphen and its number
    name: str
    lines: list[str]


class Quoted(NamedTuple):
    listing: Listing
    lines: list[tuple[int, str]]  # each with its number


class Listings:
    """The files of a page's games. One that several games share is listed once."""

    def __init__(self) -> None:
        self._listed: dict[tuple[str, str], Listing] = {}

    def __iter__(self) -> Iterator[Listing]:
        return iter(self._listed.values())

    def of(self, bundle: SourceBundle) -> list[Listing]:
        keys = [(bundle.name_of(file), source.text) for file, source in enumerate(bundle.files)]
        for name, text in keys:
            if (name, text) not in self._listed:
                lines = [line.rstrip() for line in text.rstrip().split("\n")]
                self._listed[name, text] = Listing(f"rules-{len(self._listed) + 1}", name, lines)
        return [self._listed[key] for key in keys]

    def quote(self, bundle: SourceBundle, positions: Iterable[Position]) -> list[Quoted]:
        """The start of the form at each position, for as many of the first positions as have room."""
        files = self.of(bundle)
        chosen: set[tuple[int, int]] = set()
        for at in positions:
            more = chosen | {(at.file, line) for line in _form_at(files[at.file].lines, at)}
            if len(more) <= _MOST_QUOTED:
                chosen = more
        return [
            Quoted(listing, _dedented(listing.lines, numbers))
            for file, listing in enumerate(files)
            if (numbers := sorted(line for within, line in chosen if within == file))
        ]


def _form_at(lines: Sequence[str], at: Position) -> Iterator[int]:
    """The numbers of its first lines, less those that hold only a comment."""
    depth, taken = 0, 0
    for number in range(at.line, len(lines) + 1) if at.line > 0 else ():
        code = _NOT_CODE.sub("", lines[number - 1][max(at.column - 1, 0) * (number == at.line) :])
        if code.strip() or number == at.line:
            yield number
            taken += 1
        for letter in code:
            depth += (letter == "(") - (letter == ")")
            if depth <= 0:
                return
        if depth <= 0 or taken == _MOST_OF_A_FORM:
            return


def _dedented(lines: Sequence[str], numbers: Sequence[int]) -> list[tuple[int, str]]:
    """Each run of lines loses the indent that its lines share."""
    runs: list[list[int]] = []
    for number in numbers:
        if not runs or runs[-1][-1] != number - 1:
            runs.append([])
        runs[-1].append(number)
    quoted = []
    for run in runs:
        texts = [lines[number - 1].expandtabs(2) for number in run]
        indent = min(len(text) - len(text.lstrip()) for text in texts)
        for number, text in zip(run, texts, strict=True):
            is_long = len(text) > indent + _MOST_LETTERS
            quoted.append((number, text[indent : indent + _MOST_LETTERS] + " …" * is_long))
    return quoted
