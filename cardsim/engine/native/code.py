"""What is kept of the games that were last played: their machine code, and some native memory."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache

from cardsim.compiler.codec import empty_state
from cardsim.compiler.packets import Format
from cardsim.compiler.program import Program
from cardsim.engine.native.stepper import Stepper
from cardsim.engine.native.workspace import Workspace
from cardsim.errors import UsageError
from cardsim.jit.machine import Target, host
from cardsim.language.tree import Rules

_MOST_GAMES = 64
_MOST_WITH_WORKSPACES = 8  # fewer, since a workspace in which networks have played takes tens of megabytes


class Code:
    def __init__(self, rules: Rules, target: Target) -> None:
        self.program = Program(rules, target)
        self.format, self.empty_state = Format(self.program.layout), empty_state(self.program.layout)
        self.steppers = _Steppers(self.program)


class _Steppers(threading.local):
    """Each thread has its own."""

    def __init__(self, program: Program) -> None:
        self._program = program

    @cached_property
    def own(self) -> Stepper:
        with refusing_too_much():
            return Stepper(self._program)


def compiled(rules: Rules) -> Code:
    """For this processor."""
    return _compiled(rules, host())


@contextmanager
def workspace_for(rules: Rules) -> Iterator[Workspace]:
    code = compiled(rules)
    idle = _idle_workspaces(code)
    with refusing_too_much():
        try:
            space = idle.pop()
        except IndexError:
            space = Workspace(code.program)
        yield space
    space.unwatch()
    idle.append(space)  # not after an interruption, when native code may still be using it


@contextmanager
def refusing_too_much() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise UsageError(
            "this game's limits call for more memory than there is; lower --limit members or options"
        ) from None


_compiled = lru_cache(maxsize=_MOST_GAMES)(Code)


@lru_cache(maxsize=_MOST_WITH_WORKSPACES)
def _idle_workspaces(code: Code) -> list[Workspace]:
    return []
