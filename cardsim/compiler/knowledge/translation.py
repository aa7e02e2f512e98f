"""From portable Python (see `knowledge/portable.py`) to the builder.

Every call of a method is written out in place. Every index is checked: a bad one ends the native function,
which then gives 0. A weight is held as the bits of its double, which compare as the weights do.
"""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from cardsim.compiler.knowledge.records import Record
from cardsim.compiler.lower.draws import draw
from cardsim.jit import bits
from cardsim.jit.ir import Array, Function, Module, Value, Variable
from cardsim.jit.reals import Real, bits_of
from cardsim.knowledge.portable import FINENESS, Capacities

_OPERATIONS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.BitAnd: "and", ast.BitOr: "or"}
_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge"}


class _Chance(NamedTuple):
    """A stream, worked on in a local and put back at the end."""

    word: Array
    state: Variable


def translate(module: Module, kind: type, method: str, room: Capacities) -> None:
    """Write a method as a function of that name. Objects, and a `Chance`, are given by their addresses."""
    parameters = _methods(kind)[method].args.args
    f = module.function(method, *(parameter.arg for parameter in parameters))
    names, failed = vars(sys.modules[kind.__module__]), f.label()
    arguments: list[Any] = []
    for parameter in parameters:
        value, annotation = f.number(parameter.arg), _annotation(parameter.annotation)
        if annotation == "int":
            arguments.append(value)
        elif annotation == "Chance":
            arguments.append(_Chance(f.array_at(value), f.variable(f.array_at(value)[0])))
        else:
            arguments.append(Record(names[annotation] if annotation else kind, room, value))
    result = _Call(f, room, failed, method, arguments).result
    for argument in arguments:
        if isinstance(argument, _Chance):
            argument.word[0] = argument.state.get()
    f.give(result)
    f.place(failed)
    f.give(0)


@cache
def _methods(kind: type) -> dict[str, ast.FunctionDef]:
    source = ast.parse(inspect.getsource(sys.modules[kind.__module__]))
    body = next(
        one.body for one in source.body if isinstance(one, ast.ClassDef) and one.name == kind.__name__
    )
    return {one.name: one for one in body if isinstance(one, ast.FunctionDef)}


def _annotation(node: ast.expr | None) -> str:
    return "" if node is None else ast.unparse(node)


def _fitted(value: Value, width: int) -> Value:
    """A test becomes a number, and a literal becomes a mask. Nothing else changes its width."""
    assert value.bits in (1, width) or value.known is not None, f"{value} is used as i{width}"
    return value.resized(width)


def _paired(one: Value, other: Value) -> tuple[Value, Value]:
    width = max(one.bits, other.bits, 64)
    return _fitted(one, width), _fitted(other, width)


def _added(total: Value, times: Value, weight: Value) -> Value:
    return (Real(total) + Real.of(times) * Real(weight)).raw


def _part(total: Value, drawn: Value) -> Value:
    return (Real(total) * (Real.of(drawn) / float(FINENESS))).raw


_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "has": bits.has,
    "count": bits.count,
    "lowest": bits.lowest,
    "nth": bits.nth,
    "precedes": lambda one, other: one.compare("ult", other),
    "min": Value.at_most,
    "added": _added,
    "part": _part,
}


class _Call:
    """One call of a method. Each kind of statement and expression has a method named after it."""

    def __init__(self, f: Function, room: Capacities, failed: str, method: str, arguments: list[Any]) -> None:
        self.f, self._room, self._failed = f, room, failed
        kind = arguments[0].format.kind
        definition = _methods(kind)[method]
        self._constants = vars(sys.modules[kind.__module__])
        self._locals: dict[str, Any] = {}
        self._loops: list[tuple[str, str]] = []  # where `continue` and `break` go
        for parameter, argument in zip(definition.args.args, arguments, strict=True):
            if isinstance(argument, Value):
                argument = f.variable(_fitted(argument, self._width(parameter.annotation)))
            self._locals[parameter.arg] = argument
        self._result = f.variable(0, self._width(definition.returns))
        with f.block() as self._end:
            self._run(definition.body)
        self.result = self._result.get()

    def _width(self, annotation: ast.expr | None) -> int:
        return self._room.cards if _annotation(annotation) == "Mask" else 64

    def _run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            getattr(self, type(statement).__name__)(statement)

    def _value(self, node: ast.expr) -> Any:
        return getattr(self, type(node).__name__)(node)

    def _test(self, node: ast.expr) -> Value:
        value: Value = self._value(node)
        return value if value.bits == 1 else value.ne(0)

    def _cell(self, node: ast.expr) -> Array:
        """The memory of a field, or of an item of one."""
        field = node.value if isinstance(node, ast.Subscript) else node
        assert isinstance(field, ast.Attribute)
        record: Record = self._value(field.value)
        if not isinstance(node, ast.Subscript):
            return record[field.attr]
        index = self._value(node.slice)
        self.f.goto_if(
            ~index.is_index_into(record.format.fields[field.attr].length), self._failed, rarely=True
        )
        return record[field.attr].at(index)

    def _store(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            if target.id not in self._locals:
                self._locals[target.id] = Variable(self.f, max(value.bits, 64))
            self._locals[target.id].set(_fitted(value, self._locals[target.id].bits))
        else:
            cell = self._cell(target)
            cell[0] = _fitted(value, cell.bits)

    def _body(self, statements: list[ast.stmt], done: str) -> None:
        with self.f.block() as onward:
            self._loops.append((onward, done))
            self._run(statements)
            self._loops.pop()

    # Statements

    def Expr(self, node: ast.Expr) -> None:
        if not isinstance(node.value, ast.Constant):  # a docstring
            self._value(node.value)

    def Assign(self, node: ast.Assign) -> None:
        (target,) = node.targets
        targets, sources = (one.elts if isinstance(one, ast.Tuple) else [one] for one in (target, node.value))
        for one, value in zip(targets, [self._value(source) for source in sources], strict=True):
            self._store(one, value)

    def AnnAssign(self, node: ast.AnnAssign) -> None:
        assert node.value
        self._store(node.target, _fitted(self._value(node.value), self._width(node.annotation)))

    def AugAssign(self, node: ast.AugAssign) -> None:
        self._store(node.target, self.BinOp(ast.BinOp(node.target, node.op, node.value)))

    def If(self, node: ast.If) -> None:
        self.f.either(self._test(node.test), lambda: self._run(node.body), lambda: self._run(node.orelse))

    def While(self, node: ast.While) -> None:
        with self.f.forever() as done:
            self.f.goto_if(~self._test(node.test), done)
            self._body(node.body, done)

    def For(self, node: ast.For) -> None:
        assert isinstance(node.iter, ast.Call)
        arguments = [self._value(argument) for argument in node.iter.args]
        loop: Any = {"range": self.f.loop, "each": bits.each}[ast.unparse(node.iter.func)]
        with self.f.block() as done, loop(*reversed(arguments)) as member:
            self._store(node.target, member)
            self._body(node.body, done)

    def Continue(self, node: ast.Continue) -> None:
        self.f.goto(self._loops[-1][0])

    def Break(self, node: ast.Break) -> None:
        self.f.goto(self._loops[-1][1])

    def Return(self, node: ast.Return) -> None:
        if node.value:
            self._result.set(_fitted(self._value(node.value), self._result.bits))
        self.f.goto(self._end)

    # Expressions

    def Constant(self, node: ast.Constant) -> Value:
        number: Any = node.value
        return self.f.constant(bits_of(number) if isinstance(number, float) else number)

    def Name(self, node: ast.Name) -> Any:
        if node.id not in self._locals:
            return self.f.constant(self._constants[node.id])
        local = self._locals[node.id]
        return local.get() if isinstance(local, Variable) else local

    def Attribute(self, node: ast.Attribute) -> Value:
        return self._cell(node)[0]

    def Subscript(self, node: ast.Subscript) -> Value:
        return self._cell(node)[0]

    def BinOp(self, node: ast.BinOp) -> Value:
        left, right = _paired(self._value(node.left), self._value(node.right))
        return left.apply(_OPERATIONS[type(node.op)], right)

    def UnaryOp(self, node: ast.UnaryOp) -> Value:
        read = {ast.Not: self._test, ast.Invert: self._value}[type(node.op)]
        value: Value = read(node.operand)
        return ~value

    def Compare(self, node: ast.Compare) -> Value:
        (operator,), (other,) = node.ops, node.comparators
        left, right = _paired(self._value(node.left), self._value(other))
        return left.compare(_COMPARISONS[type(operator)], right)

    def BoolOp(self, node: ast.BoolOp) -> Value:
        result = Variable(self.f, 1)
        with self.f.block() as settled:
            for operand in node.values:
                result.set(self._test(operand))
                self.f.goto_if(result.get() ^ isinstance(node.op, ast.And), settled)
        return result.get()

    def IfExp(self, node: ast.IfExp) -> Value:
        with self.f.block() as done:
            with self.f.when(self._test(node.test)):
                result = self.f.variable(self._value(node.body))
                self.f.goto(done)
            result.set(_fitted(self._value(node.orelse), result.bits))
        return result.get()

    def Call(self, node: ast.Call) -> Value:
        match node:
            case ast.Call(func=ast.Name(id="len"), args=[ast.Attribute(value=owner, attr=field)]):
                return self.f.constant(self._value(owner).format.fields[field].length)
            case ast.Call(func=ast.Name(id="single"), args=[card]):
                return bits.single(self._value(card), self._room.cards)
            case ast.Call(func=ast.Name(id=name)):
                return _FUNCTIONS[name](*map(self._value, node.args))
            case ast.Call(func=ast.Attribute(value=ast.Name(id=stream), attr="draw"), args=[count]):
                return draw(self._locals[stream].state, self._value(count))
            case ast.Call(func=ast.Attribute(value=owner, attr=method)):
                arguments = [self._value(one) for one in (owner, *node.args)]
                return _Call(self.f, self._room, self._failed, method, arguments).result
        raise TypeError(f"{ast.unparse(node)} is not portable Python")
