"""Places in a rules file, and the errors that cardsim raises."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

_SHOWN_WIDTH = 160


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
        if not self.source.text or not 1 <= line <= len(lines):
            return _printable(heading)
        text = lines[line - 1]
        start = max(0, min(column - _SHOWN_WIDTH // 2, len(text) - _SHOWN_WIDTH))
        before, after = "..." * (start > 0), "..." * (start + _SHOWN_WIDTH < len(text))
        shown = before + _printable(text[start : start + _SHOWN_WIDTH]) + after
        return f"{_printable(heading)}\n  {shown}\n  {' ' * (len(before) + column - 1 - start)}^"


def _printable(text: str) -> str:
    """The text with one harmless character for each that a terminal might act on."""
    return "".join(
        character if character.isprintable() or character == "\n" else " " if character.isspace() else "?"
        for character in text
    )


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
