"""Objects of typed Python in native memory, and calls of their methods as native code."""

from __future__ import annotations

import builtins
import ctypes
import struct
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.cache import cached
from cardsim.jit.machine import Library, Target, machine_code
from cardsim.jit.types import (
    BOOL,
    FLOAT,
    INT,
    NOTHING,
    BufferOf,
    ListOf,
    NotTypedPython,
    Record,
    Routine,
    Shapes,
    Type,
    Unsigned,
    buffer_of,
    size_of,
)

_ENTRY = "entry"


class Heap:
    """Copies of objects for native code to work on. Only their memoryviews are shared with the originals.

    A heap sees the objects of its parent, so short-lived ones can be placed in a heap of their own.
    """

    def __init__(self, mask_bits: int, target: Target, parent: Heap | None = None) -> None:
        self.target, self._parent = target, parent
        self._shapes: Shapes = Shapes(mask_bits, parent._shapes if parent else None)
        self._placed: dict[int, Placed] = {}
        self._begun: set[int] = set()
        self._held: list[Library] = []  # as native memory points to their code

    def child(self) -> Heap:
        return Heap(self._shapes.mask_bits, self.target, self)

    def place(self, instance: object) -> Placed:
        """The native copy of an object. Only the first call copies it, with all that it holds."""
        if placed := self._find(instance):
            return placed
        if id(instance) in self._begun:
            raise NotTypedPython(f"a {type(instance).__name__} holds itself, by way of a Callable")
        self._begun.add(id(instance))
        placed = Placed(self, self._shapes.record(instance))
        placed.assign(instance)
        self._placed[id(instance)] = placed
        return placed

    def code(self, record: Record, method: str, routine: Routine) -> Library:
        library = _compiled(record, method, routine, self._shapes.mask_bits, self.target)
        if library not in self._held:
            self._held.append(library)
        return library

    def packed(self, kind: Type, value: Any) -> bytes:
        match kind:
            case ListOf(item, length) if len(value) != length:
                raise ValueError(f"{kind.name} must keep its length")
            case ListOf(item_size=2):
                return struct.pack(f"{len(value)}h", *value).ljust(size_of(kind), b"\0")
            case ListOf(item) if item in (INT, FLOAT):
                return struct.pack(f"{len(value)}{'q' if item == INT else 'd'}", *value)
            case ListOf(item):
                return b"".join(self.packed(item, one) for one in value)
            case BufferOf():
                if buffer_of("a buffer", value) != kind:
                    raise ValueError("a buffer must keep its type")
                return struct.pack("Qq", address_of(value), len(value))
            case Routine() if value is None:
                return bytes(size_of(kind))
            case Routine():
                owner = self.place(value.__self__)
                if getattr(owner.record.kind, value.__name__) is not value.__func__:
                    raise NotTypedPython(f"{value.__qualname__} is not the method that its object has")
                entry = self.code(owner.record, value.__name__, kind).address(_ENTRY)
                return struct.pack("QQ", entry, owner.address)
            case Record():
                return struct.pack("Q", self.place(value).address)
            case Unsigned():
                return int(value).to_bytes(size_of(kind), "little")
        return struct.pack("d" if kind == FLOAT else "q", value)

    def _find(self, instance: object) -> Placed | None:
        return self._placed.get(id(instance)) or (self._parent._find(instance) if self._parent else None)


class Placed:
    """One object in a heap. Its fields are read and written by name."""

    def __init__(self, heap: Heap, record: Record) -> None:
        self._heap, self.record = heap, record
        self._memory = np.zeros(record.size // 8, np.int64)
        self.bytes, self.address = self._memory.data.cast("B"), int(self._memory.ctypes.data)
        self._held: dict[str, object] = {}  # so that a buffer outlives its original owner
        self._methods: dict[str, Library] = {}

    def __getitem__(self, name: str) -> Any:
        """A value, or a list of them."""
        kind, offset = self.record.fields[name]
        return unpacked(kind, self.bytes[offset : offset + size_of(kind)])

    def __setitem__(self, name: str, value: Any) -> None:
        kind, offset = self.record.fields[name]
        self.bytes[offset : offset + size_of(kind)] = self._heap.packed(kind, value)
        self._held[name] = value

    def assign(self, instance: object) -> None:
        """Take on the fields of an object of the same shape."""
        for name in self.record.fields:
            self[name] = getattr(instance, name)

    def lend(self, name: str, owner: object, address: int, length: int) -> None:
        """Point a memoryview at the owner's memory, for code that cannot afford to have it checked."""
        struct.pack_into("Qq", self.bytes, self.record.fields[name].offset, address, length)
        self._held[name] = owner

    def drop_buffers(self) -> None:
        """Leave its memoryviews empty, so that their memory can be freed."""
        for name, (kind, offset) in self.record.fields.items():
            if isinstance(kind, BufferOf):
                self.bytes[offset : offset + size_of(kind)], self._held[name] = bytes(size_of(kind)), None

    def words(self, name: str, dtype: type | str = np.int64) -> NDArray[Any]:
        """A field's own memory, for code that cannot afford to look it up each time."""
        kind, offset = self.record.fields[name]
        return self._memory[offset // 8 : (offset + size_of(kind)) // 8].view(dtype)

    def span(self, first: str, last: str) -> memoryview:
        """The bytes of these two fields, and of those between them."""
        (_, start), (kind, offset) = self.record.fields[first], self.record.fields[last]
        return self.bytes[start : offset + size_of(kind)]

    def method(self, name: str, result: memoryview) -> Callable[[], int]:
        """For a method that takes nothing and gives an int, where even a call in Python would be felt.

        The function leaves that int in `result`, and gives what `raise_if_failed` takes.
        """
        entry: Any = ctypes.CFUNCTYPE(ctypes.c_int64)(self.compile(name, 0, INT).address(_ENTRY))
        entry.argtypes, entry.owner = None, self  # checking the arguments takes as long as the call
        return partial(entry, *(ctypes.byref(ctypes.c_char.from_buffer(one)) for one in (result, self.bytes)))

    def compile(self, method: str, arguments: int = 0, result: Type = NOTHING) -> Library:
        if method not in self._methods:
            self._methods[method] = self._heap.code(self.record, method, Routine((INT,) * arguments, result))
        return self._methods[method]

    def call(self, method: str, *arguments: int, result: Type = NOTHING) -> Any:
        """Run a method that takes ints and gives at most a word. Other threads run meanwhile."""
        place = ctypes.create_string_buffer(8)
        library = self.compile(method, len(arguments), result)
        raise_if_failed(library.call(_ENTRY, ctypes.addressof(place), self.address, *arguments))
        return None if result == NOTHING else unpacked(result, memoryview(place.raw))


def address_of(view: memoryview[Any]) -> int:
    return int(np.asarray(view).ctypes.data)


def unpacked(kind: Type, data: memoryview) -> Any:
    if isinstance(kind, ListOf):
        size = kind.item_size
        return [unpacked(kind.item, data[place * size : (place + 1) * size]) for place in range(kind.length)]
    if kind == FLOAT:
        return struct.unpack("d", data)[0]
    number = int.from_bytes(data, "little", signed=kind == INT)
    return bool(number) if kind == BOOL else number


def raise_if_failed(error: int) -> None:
    """Raise the exception that a translated function gave."""
    if error:
        name, function = ctypes.string_at(error).decode().split()
        raise getattr(builtins, name)(f"in the native code of {function}")


@lru_cache(maxsize=512)
def _compiled(record: Record, method: str, routine: Routine, mask_bits: int, target: Target) -> Library:
    def compile_method() -> bytes:
        from cardsim.jit.translator import translate

        return machine_code(translate(_ENTRY, record, method, routine, mask_bits, target), target)

    sources = sorted({str(sys.modules[kind.__module__].__file__) for kind in _classes(record)})
    return Library(
        cached(repr((record, method, routine, mask_bits, target)), compile_method, sources), target
    )


def _classes(kind: Type) -> Iterator[type]:
    if isinstance(kind, ListOf):
        yield from _classes(kind.item)
    elif isinstance(kind, Record):
        yield from (base for base in kind.kind.__mro__ if base.__module__ != "builtins")
        for _, member in kind.members:
            yield from _classes(member)
