"""The source files of one game."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from cardsim.errors import MOST_FURTHER_FILES, MOST_FURTHER_LINES, Diagnostic, Position, Source, UsageError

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
        return Diagnostic(severity, self.files[position.file], position, message, notes)

    def is_standard(self, position: Position) -> bool:
        return position.file > 0 and self.files[position.file].path == STANDARD

    def line_of(self, position: Position) -> str:
        """Words for a line, which name its file unless that is the main one."""
        return f"line {position.line}" + f" of {self.files[position.file].path}" * bool(position.file)
