"""The expressions of typed Python. Each kind has a method named after its class in `ast`."""

from __future__ import annotations

import ast
import builtins
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from cardsim.jit import access
from cardsim.jit.arithmetic import Arithmetic, Operand
from cardsim.jit.ir import Value, Variable
from cardsim.jit.primitives import Primitives
from cardsim.jit.types import BOOL, INT, NotTypedPython, Record, Routine, Type, Unsigned

_SIGNS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}


class Caller(Protocol):
    def __call__(self, function: Any, arguments: Sequence[Operand]) -> Operand:
        """Write a call of a function in typed Python."""


class Locals:
    """A function's variables. Reading one that some path has not assigned is refused."""

    def __init__(self, arithmetic: Arithmetic, names: Sequence[str]) -> None:
        self._arithmetic, self.names = arithmetic, names
        self._variables: dict[str, tuple[Type, Variable]] = {}
        self.assigned: frozenset[str] = frozenset()

    def get(self, name: str) -> Operand:
        if name not in self.assigned:
            raise NotTypedPython(f"{name} may not have a value here")
        kind, variable = self._variables[name]
        return Operand(kind, variable.get())

    def set(self, name: str, operand: Operand) -> None:
        if name not in self._variables:
            self._variables[name] = operand.type, Variable(self._arithmetic.f, operand.type.bits)
        kind, variable = self._variables[name]
        variable.set(self._arithmetic.fitted(operand, kind))
        self.assigned |= {name}


class Expressions:
    def __init__(
        self, arithmetic: Arithmetic, local: Locals, names: Mapping[str, Any], mask: Unsigned, call: Caller
    ) -> None:
        self._arithmetic, self._f, self._locals, self._call = arithmetic, arithmetic.f, local, call
        self._globals = {**vars(builtins), **names}
        self.primitives = Primitives(arithmetic, mask)

    def value(self, node: ast.expr) -> Operand:
        write: Callable[[ast.expr], Operand] | None = getattr(self, type(node).__name__, None)
        if write is None:
            raise NotTypedPython(f"{ast.unparse(node)} is not typed Python")
        return write(node)

    def test(self, node: ast.expr) -> Value:
        if isinstance(node, ast.BoolOp):
            return self._short_circuit(node, self.test)
        return self._arithmetic.truth(self.value(node))

    def constant(self, node: ast.expr) -> Any:
        """What a global name, or an attribute of one, stands for; None for any other expression."""
        match node:
            case ast.Name(id=name) if name not in self._locals.names:
                if name not in self._globals:
                    raise NotTypedPython(f"{name} is not a global name")
                return self._globals[name]
            case ast.Attribute(value=owner, attr=name) if (found := self.constant(owner)) is not None:
                return getattr(found, name)
        return None

    def cell(self, node: ast.expr) -> access.Cell:
        match node:
            case ast.Subscript(value=sequence, slice=index):
                return access.item(self._arithmetic, self.value(sequence), self.value(index))
            case ast.Attribute(value=owner, attr=name):
                return _field(self.value(owner), name)
        raise NotTypedPython(f"{ast.unparse(node)} cannot be assigned to")

    def combined(self, left: Operand, operator: ast.operator, right: ast.expr) -> Operand:
        match operator, right:
            case ast.BitAnd(), ast.UnaryOp(op=ast.Invert(), operand=inverted):
                return self._arithmetic.without(left, self.value(inverted))
        return self._arithmetic.binary(_sign(operator), left, self.value(right))

    def Constant(self, node: ast.Constant) -> Operand:
        return self._arithmetic.literal(node.value)

    def Name(self, node: ast.Name) -> Operand:
        if node.id in self._locals.names:
            return self._locals.get(node.id)
        return self._arithmetic.literal(self.constant(node))

    def Attribute(self, node: ast.Attribute) -> Operand:
        if (found := self.constant(node)) is not None:
            return self._arithmetic.literal(found)
        owner = self.value(node.value)
        if isinstance(member := _member(owner, node.attr), property):
            return self._call(member.fget, [owner])
        return _field(owner, node.attr).load()

    def Subscript(self, node: ast.Subscript) -> Operand:
        if not (isinstance(node.slice, ast.Slice) and node.slice.step is None):
            return self.cell(node).load()
        view = self.value(node.value)
        start, stop = (self.value(end) if end else None for end in (node.slice.lower, node.slice.upper))
        return access.sliced(self._arithmetic, view, start, stop)

    def BinOp(self, node: ast.BinOp) -> Operand:
        return self.combined(self.value(node.left), node.op, node.right)

    def UnaryOp(self, node: ast.UnaryOp) -> Operand:
        match node.op:
            case ast.Not():
                return Operand(BOOL, ~self.test(node.operand))
            case ast.USub():
                return self._arithmetic.negated(self.value(node.operand))
            case ast.Invert():
                return Operand(INT, ~self._arithmetic.fitted(self.value(node.operand), INT))
        raise NotTypedPython(f"{ast.unparse(node)} is not typed Python")

    def Compare(self, node: ast.Compare) -> Operand:
        left = self.value(node.left)
        if len(node.ops) == 1:
            return Operand(
                BOOL, self._arithmetic.compare(_sign(node.ops[0]), left, self.value(node.comparators[0]))
            )
        holds = Variable(self._f, 1)
        with self._f.block() as settled:
            for operator, other in zip(node.ops, node.comparators, strict=True):
                right = self.value(other)
                holds.set(self._arithmetic.compare(_sign(operator), left, right))
                self._f.goto_if(~holds.get(), settled)
                left = right
        return Operand(BOOL, holds.get())

    def BoolOp(self, node: ast.BoolOp) -> Operand:
        """Python would give one of the operands, so outside a test they must be bools."""
        return Operand(
            BOOL, self._short_circuit(node, lambda one: self._arithmetic.fitted(self.value(one), BOOL))
        )

    def IfExp(self, node: ast.IfExp) -> Operand:
        with self._f.block() as done:
            with self._f.when(self.test(node.test)):
                kind, value = self.value(node.body)
                result = self._f.variable(value)
                self._f.goto(done)
            result.set(self._arithmetic.fitted(self.value(node.orelse), kind))
        return Operand(kind, result.get())

    def Call(self, node: ast.Call) -> Operand:
        if node.keywords:
            raise NotTypedPython("arguments are given by position")
        function, arguments = self._callee(node.func)
        arguments += map(self.value, node.args)
        if not (primitive := self.primitives.by_function.get(function)):
            return self._call(function, arguments)
        try:
            inspect.signature(primitive).bind(*arguments)
        except TypeError:
            raise NotTypedPython(f"{ast.unparse(node)} has the wrong number of arguments") from None
        return primitive(*arguments)

    def _callee(self, node: ast.expr) -> tuple[Any, list[Operand]]:
        """A function, with the object that it is called on. For a `Callable`, the function is its type."""
        if (function := self.constant(node)) is not None:
            return function, []
        if isinstance(node, ast.Attribute):
            owner = self.value(node.value)
            if (method := _member(owner, node.attr)) is not None:
                return method, [owner]
            routine = _field(owner, node.attr).load()
        else:
            routine = self.value(node)
        if not isinstance(routine.type, Routine):
            raise NotTypedPython(f"{ast.unparse(node)} cannot be called")
        return routine.type, [routine]

    def _short_circuit(self, node: ast.BoolOp, test: Callable[[ast.expr], Value]) -> Value:
        result = Variable(self._f, 1)
        with self._f.block() as settled:
            for operand in node.values:
                result.set(test(operand))
                self._f.goto_if(result.get() ^ isinstance(node.op, ast.And), settled)
        return result.get()


def _sign(operator: ast.operator | ast.cmpop) -> str:
    if type(operator) not in _SIGNS:
        raise NotTypedPython(f"the operator {type(operator).__name__} is not typed Python")
    return _SIGNS[type(operator)]


def _member(owner: Operand, name: str) -> Any:
    """What the owner's class has under this name, unless it is a field."""
    if not isinstance(owner.type, Record):
        return getattr(int, name, None)
    return None if name in owner.type.fields else inspect.getattr_static(owner.type.kind, name, None)


def _field(owner: Operand, name: str) -> access.Cell:
    if not (isinstance(owner.type, Record) and name in owner.type.fields):
        raise NotTypedPython(f"{owner.type.name} has no annotated field {name}")
    return access.field(owner.type, owner.value, name)
