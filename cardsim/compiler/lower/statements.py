"""Performing a statement, and noting whether it acted: only a path that acts is an option."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cardsim.compiler.lower.context import Writer
from cardsim.compiler.lower.dispatch import Dispatcher
from cardsim.compiler.lower.listening import Announcer
from cardsim.jit.ir import Value, Variable
from cardsim.language import tree as t


@dataclass
class Statements(Writer):
    """What each form does is in `forms/`, which the dispatcher reaches."""

    dispatcher: Dispatcher
    announcer: Announcer
    _acted: Variable | None = None

    def perform(self, statement: t.Stmt) -> None:
        with self.announcer.transfers(statement):
            self.dispatcher.lower(statement)
            if statement.always_acts:
                self.note_action(self.f.constant(1, 1))

    def note_action(self, happens: Value) -> None:
        """A form that acts only sometimes says so itself."""
        if self._acted:
            self._acted.set(self._acted.get() | happens)

    @contextmanager
    def noting_actions(self) -> Iterator[Callable[[], Value]]:
        """Give a function that tells whether anything performed in the block has acted so far."""
        before, self._acted = self._acted, self.f.variable(0, 1)
        yield self._acted.get
        self._acted = before
