"""The source files of one game."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Literal

from cardsim.errors import MOST_FURTHER_FILES, MOST_FURTHER_LINES, Diagnostic, Position, Source, UsageError
from cardsim.language.files import standard_library

STANDARD = "<standard>"  # the path of the standard library in a bundle


@dataclass(frozen=True)
class SourceBundle:
    """The file that holds the game, and the further files that it draws on.

    A game is read from its bundle alone, so a copy of the bundle gives the same game on any machine.
    """

    main: Source
    further: tuple[Source, ...] = ()

    def __post_init__(self) -> None:
        if len(self.further) > MOST_FURTHER_FILES:
            raise UsageError(f"{self.main.path} draws on more than {MOST_FURTHER_FILES} other files")
        for source in self.further:
            if source.text.count("\n") >= MOST_FURTHER_LINES:
                raise UsageError(f"{source.path} has more than {MOST_FURTHER_LINES:,} lines")

    @property
    def files(self) -> tuple[Source, ...]:
        """A position's `file` is an index into these."""
        return self.main, *self.further

    @property
    def contents(self) -> tuple[str | tuple[str, str], ...]:
        """All that decides what the game means. The main file may be moved or renamed."""
        return self.main.text, *((source.path, source.text) for source in self.further)

    def diagnostic(
        self, severity: Literal["error", "warning", "note"], position: Position, message: str
    ) -> Diagnostic:
        others = position.also if len(position.also) <= 3 else (*position.also[:2], position.also[-1])
        notes = tuple(self.diagnostic("note", *other) for other in others)
        return Diagnostic(severity, self.source_at(position), position, message, notes)

    def source_at(self, position: Position) -> Source:
        """The file that a position is in, under a path that the user can open."""
        source = self.files[position.file]
        return Source(self.openable(source.path), source.text) if position.file else source

    def openable(self, path: str) -> str:
        """Where a further file was read from. Its own path starts from the game's folder."""
        if path == STANDARD:
            return str(standard_library())
        return os.path.join(os.path.dirname(self.main.path), *path.split("/"))

    def is_standard(self, position: Position) -> bool:
        return position.file > 0 and self.files[position.file].path == STANDARD

    def is_by_standard_rule(self, position: Position) -> bool:
        """Whether this is a game's use of the standard library, standing for something in the library."""
        return any(self.is_standard(other.position) for other in position.also[:1])

    def line_of(self, position: Position) -> str:
        """Words for a line, which name its file unless that is the main one."""
        return f"line {position.line}" + f" of {self.name_of(position.file)}" * bool(position.file)

    def spot(self, position: Position) -> str:
        """Such as `12:3`, or `12:3 of cards.csv`."""
        return f"{position.line}:{position.column}" + f" of {self.name_of(position.file)}" * bool(
            position.file
        )

    def file_entry(self, position: Position) -> dict[str, str]:
        """For JSON that gives a line. It has no `file` for the main one."""
        return {"file": self.files[position.file].path} if position.file else {}

    def name_of(self, file: int) -> str:
        """A file in a few words, which stay the same when the game is moved."""
        path = self.files[file].path if file else os.path.basename(self.main.path)
        return "the standard library" if path == STANDARD else path
