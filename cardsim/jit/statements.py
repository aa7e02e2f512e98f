"""The statements of typed Python. Each kind has a method named after its class in `ast`."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from cardsim.jit import access, bits, typed
from cardsim.jit.arithmetic import Arithmetic, Operand
from cardsim.jit.expressions import Expressions, Locals
from cardsim.jit.ir import Value
from cardsim.jit.types import INT, NOTHING, NotTypedPython, Type

# A short loop of a known length, such as one over the seats, is written out.
_MOST_UNROLLED_ROUNDS, _MOST_UNROLLED_NODES = 6, 80


@dataclass
class _Loop:
    done: str
    onward: str = ""
    is_left: bool = False  # by a `break`


class Statements:
    def __init__(
        self,
        arithmetic: Arithmetic,
        local: Locals,
        expressions: Expressions,
        annotated: Callable[[ast.expr], Type | None],
        result: Type,
    ) -> None:
        self._arithmetic, self._f, self._locals = arithmetic, arithmetic.f, local
        self._expressions, self._value = expressions, expressions.value
        self._annotated, self._result = annotated, result
        self._loops: list[_Loop] = []
        self.line = 0  # of the statement being written
        self.is_reached = True

    def run(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self.line = statement.lineno
            write = getattr(self, type(statement).__name__, None)
            if write is None or (isinstance(statement, ast.For | ast.While) and statement.orelse):
                raise NotTypedPython(f"this {type(statement).__name__} statement is not typed Python")
            write(statement)

    def Pass(self, node: ast.Pass) -> None:
        pass

    def Expr(self, node: ast.Expr) -> None:
        if not isinstance(node.value, ast.Constant):  # a docstring
            self._value(node.value)

    def Assign(self, node: ast.Assign) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(sources)) if len(targets) == len(sources):
                for target, operand in zip(targets, list(map(self._value, sources)), strict=True):
                    self._store(target, operand)
            case _:
                operand = self._value(node.value)
                for target in node.targets:
                    self._store(target, operand)

    def AnnAssign(self, node: ast.AnnAssign) -> None:
        if not (node.value and (kind := self._annotated(node.annotation))):
            raise NotTypedPython("an annotated local needs a value, and the type of a value")
        self._store(node.target, Operand(kind, self._arithmetic.fitted(self._value(node.value), kind)))

    def AugAssign(self, node: ast.AugAssign) -> None:
        if isinstance(node.target, ast.Name):
            self._store(
                node.target, self._expressions.combined(self._value(node.target), node.op, node.value)
            )
        else:
            cell = self._expressions.cell(node.target)
            cell.store(self._arithmetic, self._expressions.combined(cell.load(), node.op, node.value))

    def If(self, node: ast.If) -> None:
        before, was_reached, ends = self._locals.assigned, self.is_reached, []

        def branch(statements: Sequence[ast.stmt]) -> None:
            self._locals.assigned, self.is_reached = before, was_reached
            self.run(statements)
            if self.is_reached:
                ends.append(self._locals.assigned)

        self._f.either(
            self._expressions.test(node.test), lambda: branch(node.body), lambda: branch(node.orelse)
        )
        self._locals.assigned, self.is_reached = frozenset.intersection(*ends or [before]), bool(ends)

    def While(self, node: ast.While) -> None:
        with self._loop() as loop, self._f.forever():
            test = self._expressions.test(node.test)
            self._f.goto_if(~test, loop.done)
            self._round(loop, node.body)
        self.is_reached &= loop.is_left or not test.known

    def For(self, node: ast.For) -> None:
        def body(member: Operand) -> None:
            self._store(node.target, member)
            self._round(loop, node.body)

        is_short = sum(1 for _ in ast.walk(node)) <= _MOST_UNROLLED_NODES
        with self._loop() as loop:
            match node.iter:
                case ast.Call(function, [mask], []) if self._expressions.constant(function) is typed.each:
                    with bits.each(self._expressions.primitives.members(self._value(mask))) as member:
                        body(Operand(INT, member))
                case ast.Call(function, [*starts, stop], []) if self._expressions.constant(function) is range:
                    if len(starts) > 1:
                        raise NotTypedPython("a range has no step; use while")
                    first, last = (self._whole(end) for end in (*(starts or [ast.Constant(0)]), stop))
                    self._count(first, last, lambda index: body(Operand(INT, index)), is_short=is_short)
                case _:
                    (kind, memory), length = access.items(self._value(node.iter))
                    self._count(
                        self._f.constant(0),
                        length,
                        lambda index: body(access.Cell(kind, memory.at(index)).load()),
                        is_short=is_short,
                    )

    def Continue(self, node: ast.Continue) -> None:
        self._f.goto(self._loops[-1].onward)
        self.is_reached = False

    def Break(self, node: ast.Break) -> None:
        self._f.goto(self._loops[-1].done)
        self._loops[-1].is_left, self.is_reached = True, False

    def Return(self, node: ast.Return) -> None:
        operand = self._value(node.value) if node.value else Operand(NOTHING, self._f.constant(0))
        value = self._arithmetic.fitted(operand, self._result)
        self._f.array("result", max(value.bits, 64))[0] = value
        self._f.give(0)
        self.is_reached = False

    def Raise(self, node: ast.Raise) -> None:
        error: Any = self._expressions.constant(node.exc) if node.exc else None
        if not (
            error in vars(builtins).values() and isinstance(error, type) and issubclass(error, BaseException)
        ):
            raise NotTypedPython("only a built-in exception can be raised, and without arguments")
        self._arithmetic.raise_if(self._f.constant(1, 1), error)
        self.is_reached = False

    def Assert(self, node: ast.Assert) -> None:
        self._arithmetic.raise_if(~self._expressions.test(node.test), AssertionError)

    def _whole(self, node: ast.expr) -> Value:
        return self._arithmetic.fitted(self._value(node), INT)

    def _store(self, target: ast.expr, operand: Operand) -> None:
        match target:
            case ast.Name(id=name):
                self._locals.set(name, operand)
            case ast.Subscript(slice=ast.Slice()):
                access.copy_items(self._arithmetic, self._value(target), operand)
            case _:
                self._expressions.cell(target).store(self._arithmetic, operand)

    def _count(self, start: Value, stop: Value, body: Callable[[Value], None], *, is_short: bool) -> None:
        rounds = () if start.known is None or stop.known is None else range(start.known, stop.known)
        if is_short and rounds and not rounds[_MOST_UNROLLED_ROUNDS:]:
            for index in rounds:
                body(self._f.constant(index))
        else:
            with self._f.loop(stop, start) as counted:
                body(counted)

    @contextmanager
    def _loop(self) -> Iterator[_Loop]:
        """A loop may run no round, so what it assigns does not count afterwards."""
        before = self._locals.assigned
        with self._f.block() as done:
            self._loops.append(_Loop(done))
            yield self._loops[-1]
            self._loops.pop()
        self._locals.assigned = before

    def _round(self, loop: _Loop, statements: Sequence[ast.stmt]) -> None:
        before, was_reached = self._locals.assigned, self.is_reached
        with self._f.block() as loop.onward:
            self.run(statements)
        self._locals.assigned, self.is_reached = before, was_reached
