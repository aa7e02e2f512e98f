"""Places in a rules file, and the errors that cardsim raises."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Position(NamedTuple):
    """Line and column, both from 1."""

    line: int
    column: int


@dataclass(frozen=True)
class Source:
    """Decoded rules, with every line ending in a plain newline."""

    path: str
    text: str


@dataclass(frozen=True)
class Diagnostic:
    """One finding about a game. `str()` gives the place, the message, the source line and a caret."""

    severity: Literal["error", "warning", "note"]
    source: Source
    position: Position
    message: str

    def __str__(self) -> str:
        line, column = self.position
        heading = f"{self.source.path}:{line}:{column}: {self.severity}: {self.message}"
        lines = self.source.text.split("\n")
        if not 1 <= line <= len(lines):
            return heading
        shown = lines[line - 1].replace("\t", " ")
        return f"{heading}\n  {shown}\n  {' ' * (column - 1)}^"


class CardsimError(Exception):
    """The root of every error that cardsim raises on purpose."""


class UsageError(CardsimError, ValueError):
    """A wrong argument or option."""


class RulesError(CardsimError):
    """A game that cannot be played as written."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
