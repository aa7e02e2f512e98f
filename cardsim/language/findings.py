"""The diagnostics gathered in one reading of a game."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from cardsim.errors import Diagnostic, Position, RulesError
from cardsim.language.bundle import SourceBundle

MOST_OF_A_SEVERITY = 50


class Mistake(Exception):
    """Abandons a form. Without a message, it follows from an error that is already reported."""

    def __init__(self, position: Position, message: str = "") -> None:
        self.position = position
        self.message = message


class Findings:
    """Errors, warnings and notes, each said once for a line. A flood of errors ends the reading."""

    def __init__(self, bundle: SourceBundle) -> None:
        self.bundle = bundle
        self._found: dict[str, dict[tuple[int, str], Diagnostic]] = {"error": {}, "warning": {}, "note": {}}

    @property
    def errors(self) -> list[Diagnostic]:
        return list(self._found["error"].values())

    def error(self, position: Position, message: str) -> None:
        self._add("error", position, message)
        if len(self._found["error"]) >= MOST_OF_A_SEVERITY:
            last = self.bundle.diagnostic("note", position, f"stopped after {MOST_OF_A_SEVERITY} errors")
            raise RulesError([*self.in_order(), last])

    @contextmanager
    def recovering(self) -> Iterator[None]:
        """Report a mistake, and go on after the block."""
        try:
            yield
        except Mistake as mistake:
            if mistake.message:
                self.error(mistake.position, mistake.message)

    def warn(self, position: Position, message: str) -> None:
        self._add("warning", position, message)

    def note(self, position: Position, message: str) -> None:
        self._add("note", position, message)

    def in_order(self) -> tuple[Diagnostic, ...]:
        everything = (diagnostic for found in self._found.values() for diagnostic in found.values())
        return tuple(sorted(everything, key=lambda diagnostic: diagnostic.at.packed))

    def failure(self) -> RulesError:
        return RulesError(self.in_order())

    def fatal(self, position: Position, message: str) -> RulesError:
        """The failure for an error that the reading cannot go on from."""
        self.error(position, message)
        return self.failure()

    def _add(self, severity: Literal["error", "warning", "note"], position: Position, message: str) -> None:
        if len(self._found[severity]) < MOST_OF_A_SEVERITY:
            diagnostic = self.bundle.diagnostic(severity, position, message)
            self._found[severity].setdefault((position.packed.line, message), diagnostic)
