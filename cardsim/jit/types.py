"""The types of typed Python, how they are read from annotations and objects, and how they lie in memory."""

from __future__ import annotations

import ast
import inspect
import sys
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from types import FunctionType
from typing import Any, NamedTuple

from cardsim.jit.typed import WIDTH


class NotTypedPython(Exception):
    """Code or an object that the translator does not know. It is a programmer's mistake, never a user's."""


@dataclass(frozen=True)
class Scalar:
    name: str
    bits: int = 64  # a float is held as the bits of its double


INT, FLOAT, BOOL, NOTHING = Scalar("int"), Scalar("float"), Scalar("bool", 1), Scalar("None")
VECTOR, FLOATS = Scalar("Vector", 32 * WIDTH), f"<{WIDTH} x float>"


@dataclass(frozen=True)
class Unsigned:
    """A number from 0 to below 2 ** width: a `Word`, a `Mask`, or a sum or product of them."""

    width: int

    @property
    def bits(self) -> int:
        return -(-self.width // 64) * 64

    @property
    def name(self) -> str:
        return f"{self.width} unsigned bits"


@dataclass(frozen=True)
class ListOf:
    """It lies within its owner, and is held by its address."""

    item: Type
    length: int
    name: str  # of its class and field; lists with different names never overlap
    item_size: int  # in bytes
    bits = 64


@dataclass(frozen=True)
class BufferOf:
    """A memoryview, held as its address with its length above."""

    item: Type
    item_bits: int
    is_signed: bool
    name = "memoryview"
    bits = 128


@dataclass(frozen=True)
class Routine:
    """A bound method, compiled apart. It is held as its code's address with its object's above, or as 0."""

    parameters: tuple[Type, ...]
    result: Type
    name = "Callable"
    bits = 128


class Field(NamedTuple):
    type: Type
    offset: int


@dataclass(frozen=True)
class Record:
    """An object, held by its address. Its fields lie in the order of their annotations, a base's first."""

    kind: type
    members: tuple[tuple[str, Type], ...]
    bits = 64

    @property
    def name(self) -> str:
        return self.kind.__name__

    @cached_property
    def fields(self) -> dict[str, Field]:
        fields, offset = {}, 0
        for name, member in self.members:
            fields[name] = Field(member, offset)
            offset += size_of(member)
        return fields

    @cached_property
    def size(self) -> int:
        return sum(size_of(member) for _, member in self.members)

    @property
    def is_flat(self) -> bool:
        return all(is_value(one.item if isinstance(one, ListOf) else one) for _, one in self.members)


Type = Scalar | Unsigned | ListOf | BufferOf | Routine | Record


def is_value(kind: Type | None) -> bool:
    return isinstance(kind, Scalar | Unsigned)


def size_of(kind: Type) -> int:
    """The bytes that a field takes."""
    return -(-kind.length * kind.item_size // 8) * 8 if isinstance(kind, ListOf) else max(kind.bits, 64) // 8


def annotated(node: ast.expr | None, names: Mapping[str, Any], mask_bits: int) -> Type | None:
    """The type of value that an annotation names. Any other type is read from the object itself."""
    match node:
        case ast.Constant(value=None):
            return NOTHING
        case ast.Name(id="Word" | "Mask" as name):
            return Unsigned(64 if name == "Word" else mask_bits)
        case ast.Name(id="int" | "Small" | "float" | "bool" | "Vector" as name):
            return {"int": INT, "Small": INT, "float": FLOAT, "bool": BOOL, "Vector": VECTOR}[name]
        case ast.Name(id=name) if isinstance(names.get(name), type) and issubclass(names[name], int):
            return INT
    return None


class Shapes:
    """The records of objects, each worked out once."""

    def __init__(self, mask_bits: int, parent: Shapes | None = None) -> None:
        self.mask_bits = mask_bits
        self._known: ChainMap[int, tuple[object, Record | None]] = (
            parent._known.new_child() if parent else ChainMap()
        )

    def record(self, instance: object) -> Record:
        kind: type = type(instance)
        if id(instance) not in self._known:
            self._known[id(instance)] = instance, None
            _refuse_stand_ins(instance)
            members = tuple((name, self._member(instance, name)) for name in _annotations(kind))
            if not members:
                raise NotTypedPython(f"a {kind.__name__} has no annotated fields")
            self._known[id(instance)] = instance, Record(kind, members)
        if (record := self._known[id(instance)][1]) is None:
            raise NotTypedPython(f"a {kind.__name__} holds itself")
        return record

    def _member(self, instance: object, name: str) -> Type:
        kind: type = type(instance)
        title, (node, names) = f"{kind.__name__}.{name}", _annotations(kind)[name]
        try:
            return self._field(title, getattr(instance, name), node, names)
        except (NotTypedPython, AttributeError) as refusal:
            raise NotTypedPython(f"in {title}: {refusal}") from None

    def _field(self, name: str, value: Any, node: ast.expr, names: Mapping[str, Any]) -> Type:
        if known := annotated(node, names, self.mask_bits):
            return known
        match node:
            case ast.BinOp(left=ast.Subscript(value=ast.Name(id="Callable")), right=ast.Constant(value=None)):
                return self._field(name, value, node.left, names)
            case ast.Subscript(value=ast.Name(id="list"), slice=item):
                if id(value) in self._known:
                    raise NotTypedPython("a list lies within one object; hold that object instead")
                self._known[id(value)], known = (value, None), annotated(item, names, self.mask_bits)
                items = {known} if known else {self._field(name, one, item, names) for one in value}
                if len(items) != 1 or isinstance(only := items.pop(), ListOf):
                    raise NotTypedPython(f"the items of {name} must be alike, and not be lists")
                return ListOf(only, len(value), name, 2 if ast.unparse(item) == "Small" else size_of(only))
            case ast.Subscript(
                value=ast.Name(id="Callable"), slice=ast.Tuple(elts=[ast.List(given), result])
            ):
                *parameters, returned = (annotated(one, names, self.mask_bits) for one in (*given, result))
                if returned not in (INT, BOOL, NOTHING) or any(one != INT for one in parameters):
                    raise NotTypedPython(f"{name} must take ints, and give an int, a bool or None")
                return Routine((INT,) * len(parameters), returned)
        return buffer_of(name, value) if isinstance(value, memoryview) else self.record(value)


def _refuse_stand_ins(instance: object) -> None:
    """Native code takes fields from the object and methods from its class, so neither may hide the other."""
    kind: type = type(instance)
    for name in {*_annotations(kind), *getattr(instance, "__dict__", ())}:
        if isinstance(inspect.getattr_static(kind, name, None), property | FunctionType):
            raise NotTypedPython(f"{kind.__name__}.{name} is both a field and a method")


def buffer_of(name: str, view: memoryview[Any]) -> BufferOf:
    code, bits = view.format, 8 * view.itemsize
    if view.ndim != 1 or not view.contiguous or view.readonly or code not in "bhilqBHILQfd":
        raise NotTypedPython(f"{name} must be a flat, writable memoryview of whole numbers or floats")
    item = FLOAT if code in "fd" else Unsigned(64) if code.isupper() and bits == 64 else INT
    return BufferOf(item, bits, code.islower())


@cache
def _annotations(kind: type) -> dict[str, tuple[ast.expr, Mapping[str, Any]]]:
    found: dict[str, tuple[ast.expr, Mapping[str, Any]]] = {}
    for base in reversed(kind.__mro__):
        for name, annotation in inspect.get_annotations(base).items():
            text = getattr(annotation, "__forward_arg__", annotation)  # as a NamedTuple keeps it
            if not isinstance(text, str):
                raise NotTypedPython(f"the module of {base.__name__} must import annotations from __future__")
            found[name] = ast.parse(text, mode="eval").body, vars(sys.modules[base.__module__])
    return found
