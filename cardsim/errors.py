"""The one family of errors that cardsim raises, with the places and causes that they name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

_SHOWN_WIDTH = 160

# With these, a packed line fits in the 27 bits that a native status code has for it.
MOST_FURTHER_FILES = 300
MOST_FURTHER_LINES = 99_999
_PAST_MAIN_FILE = 100_000_000  # the highest limit on the size of a file


class LineAndColumn(NamedTuple):
    line: int
    column: int


class Position(NamedTuple):
    """Line and column, both from 1, in one file of a game's bundle. The main file is number 0."""

    line: int
    column: int
    file: int = 0
    also: tuple[Elsewhere, ...] = ()  # for what is written once and used elsewhere; the nearest comes first

    def through(self, other: Position, words: str) -> Position:
        """This place, reached by way of another. The words say what happens there."""
        return self._replace(also=(Elsewhere(other._replace(also=()), words), *other.also))

    @property
    def packed(self) -> LineAndColumn:
        """As status codes and stored games hold it: line 12 of file 3 is line 100,300,012."""
        before = self.file and _PAST_MAIN_FILE + self.file * (MOST_FURTHER_LINES + 1)
        return LineAndColumn(before + self.line, self.column)

    @classmethod
    def unpacked(cls, line: int, column: int) -> Position:
        file, line_within = divmod(line - _PAST_MAIN_FILE, MOST_FURTHER_LINES + 1)
        return cls(line_within, column, file) if file > 0 else cls(line, column)


class Elsewhere(NamedTuple):
    position: Position
    words: str  # such as "draw is used here"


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
    at: Position
    message: str
    notes: tuple[Diagnostic, ...] = ()  # other places that led here, such as the use of a named rule

    @property
    def position(self) -> LineAndColumn:
        """Where in `source` it is."""
        return LineAndColumn(self.at.line, self.at.column)

    def __str__(self) -> str:
        return "\n".join([self._alone(), *map(str, self.notes)])

    def _alone(self) -> str:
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


class Cause(IntEnum):
    """Why a game stopped before its end. A limit's cause has the limit's name."""

    NONE = 0
    NO_CARD = 1
    NO_OPTION = 2
    NO_OWNER = 3
    OUT_OF_RANGE = 4
    DIVISION_BY_ZERO = 5
    OVERFLOW = 6
    PLAYER_RAISED = 16
    PLAYER_ILLEGAL = 17
    PLAYER_TIMEOUT = 18
    LEFT = 24  # a game at the table that was left midway; unfinished, like one at a limit
    PILE_INDEX = 32
    REMEMBERED = 33
    MEMBERS = 34
    PICKS = 35
    OPTIONS = 36
    STEPS = 37
    DECISIONS = 38

    @property
    def is_limit(self) -> bool:
        """A limit leaves a game unfinished; any other cause is a fault, and the game has failed."""
        return self >= Cause.PILE_INDEX

    @property
    def is_of_rules(self) -> bool:
        """Whether the rules alone can end a game so."""
        return not self.is_forfeit and self is not Cause.LEFT

    @property
    def is_forfeit(self) -> bool:
        """A fault of a player, not of the rules."""
        return Cause.PLAYER_RAISED <= self <= Cause.PLAYER_TIMEOUT


class CardsimError(Exception):
    """The root of every error that cardsim raises on purpose."""


class UsageError(CardsimError, ValueError):
    """A wrong argument or option."""


class RulesError(CardsimError):
    """A game that cannot be played as written."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(tuple(diagnostics))
        #: The mistakes. Each has a `severity`, a `position` and a `message`.
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class GameStopped(CardsimError):
    """The game met a fault or a limit during play."""

    def __init__(self, cause: Cause, diagnostic: Diagnostic) -> None:
        super().__init__(cause, diagnostic)
        self.cause = cause
        self.diagnostic = diagnostic

    def __str__(self) -> str:
        return str(self.diagnostic)


class PlayerError(CardsimError):
    """A player forfeits its game. The words go on from its name, as in "raised KeyError"."""

    def __init__(self, cause: Cause, words: str) -> None:
        super().__init__(cause, words)
        self.cause = cause

    @property
    def words(self) -> str:
        return str(self.args[1])

    def __str__(self) -> str:
        return f"the player {self.words}"


class StorageError(CardsimError):
    """A run folder that cannot be read or written."""


class StorageWarning(UserWarning):
    """A run is used although it lacks some games, or its players have changed."""


class NotKept(CardsimError):
    """A game's moves are not on record, and cardsim cannot make them again."""


class WorkerError(CardsimError):
    """Work that cannot be done in another process."""


class Stalled(CardsimError):
    """A user's code was waited for in vain."""


class MeasureError(CardsimError):
    """A user's measure raised an error, or did not give a number for each game."""


class MissingExtra(CardsimError, ImportError):
    """An optional library is needed, but not installed."""
