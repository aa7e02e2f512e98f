"""The forms that name a further file, and the path which that file has in the bundle."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

from cardsim.errors import Position
from cardsim.language.bundle import STANDARD, SourceBundle
from cardsim.language.findings import Mistake
from cardsim.language.syntax import Atom, quoted

OUTSIDE = "is outside the game's folder; put a copy beside the game, or in a folder below it"


class Reference(NamedTuple):
    """One of (include "FILE"), (table "FILE") and (use standard)."""

    word: str
    operand: Atom

    def path(self, bundle: SourceBundle) -> str:
        """From the game's folder, and the same on every system."""
        if self.word == "use":
            return STANDARD
        at, name = self.operand.position, quoted(self.operand, self.word).strip().replace("\\", "/")
        if PureWindowsPath(name).anchor or name.startswith("~/"):
            raise Mistake(at, f'{name} is a full path; name the file from this one, as in "parts/cards.csv"')
        folder = posixpath.dirname(bundle.files[at.file].path) if at.file else ""
        path = posixpath.normpath(posixpath.join(folder, name))
        if path.partition("/")[0] == "..":
            raise Mistake(at, f"{name} {OUTSIDE}")
        if not name or not name.isprintable() or path == STANDARD:
            raise Mistake(at, f"{self.word} needs the name of a file between the quotes")
        return path

    def file(self, bundle: SourceBundle) -> int:
        """Its number in the bundle."""
        path = self.path(bundle)
        for number, source in enumerate(bundle.further, 1):
            if source.path == path:
                return number
        raise Mistake(self.operand.position, f"{path} is not among the files that were kept with this game")

    def reaches(self, position: Position) -> Position:
        """A place in the file that is named, which a message shows together with this form."""
        words = "the file is included here" if self.word == "include" else "the table is read here"
        return position if self.word == "use" else position.through(self.operand.position, words)


def references(tokens: Sequence[Atom]) -> Iterator[Reference]:
    """These are found among tokens, since the lists of a file may be unbalanced."""
    for opening, word, operand in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if opening.type == "OPEN" and (
            (operand.type == "TEXT" and word.text in ("include", "table"))
            or (word.text, operand.text) == ("use", "standard")
        ):
            yield Reference(word.text, operand)
