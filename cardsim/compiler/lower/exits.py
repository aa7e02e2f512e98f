"""The ways out of a native function: with a status, at a fault, or at a limit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cardsim.compiler.layout import Layout, stop_code
from cardsim.errors import Cause
from cardsim.jit.ir import Function, Value
from cardsim.language import tree as t
from cardsim.language.limits import INT_MIN


class Exits:
    def __init__(self, f: Function, layout: Layout) -> None:
        self.f, self.facts = f, layout.facts
        self._result = f.variable(0)
        self._exit = f.label()
        self._labels: dict[int, str] = {}  # for each result that is given only if a test holds
        self._catcher: str | None = None

    def leave(self, result: int) -> None:
        """Return a `Status` or a stop code."""
        self._result.set(result)
        self.f.goto(self._exit)

    def leave_if(self, test: Value, result: int) -> None:
        if test.known != 0:
            label = self._catcher or self._labels.setdefault(result, self.f.label())
            self.f.goto_if(test, label, rarely=True)

    def pass_on(self, result: Value) -> None:
        """Stop if a function that was called gave a stop code."""
        self._result.set(result)
        self.f.goto_if(result < 0, self._catcher or self._exit, rarely=True)

    @contextmanager
    def caught(self, label: str) -> Iterator[None]:
        """A fault or a limit in the block leads to this label, and the game goes on."""
        before, self._catcher = self._catcher, label
        yield
        self._catcher = before

    def stop_if(self, test: Value, cause: Cause, node: t.Node) -> None:
        self.leave_if(test, stop_code(cause, node.position))

    def checked(self, number: Value, node: t.Node) -> Value:
        """The number, after stopping if it overflows."""
        if not (isinstance(node, t.Expr) and self.facts.bounds.raw_span(node).fits):
            self.stop_if(~(number - INT_MIN).is_index_into(2**32), Cause.OVERFLOW, node)
        return number

    def within(self, number: Value, count: Value | int, node: t.Node) -> Value:
        """The number, after stopping unless it is an index into so many."""
        self.stop_if(~number.is_index_into(count), Cause.OUT_OF_RANGE, node)
        return number

    def finish(self, on_exit: Callable[[], None]) -> None:
        """End the function. Every way out passes through `on_exit`."""
        for result, label in self._labels.items():
            self.f.place(label)
            self.leave(result)
        self.f.place(self._exit)
        on_exit()
        self.f.give(self._result.get())
