"""Objects of portable Python (see `knowledge/portable.py`) as flat native memory."""

from __future__ import annotations

from functools import cache
from typing import Any, NamedTuple

from cardsim.jit.ir import Array, Value
from cardsim.knowledge.portable import Capacities


class Field(NamedTuple):
    offset: int
    bits: int
    length: int


class Format:
    """Where the fields of one class lie."""

    def __init__(self, kind: type, room: Capacities) -> None:
        self.kind, self._room, self.size = kind, room, 0
        self.fields: dict[str, Field] = {}
        blank = kind(room)
        for name, annotation in kind.__annotations__.items():
            value, bits = getattr(blank, name), room.cards if "Mask" in annotation else 64
            self.fields[name] = Field(self.size, bits, len(value) if isinstance(value, list) else 1)
            self.size += self.fields[name].length * bits // 8

    def packed(self, instance: object) -> bytes:
        """For a class without weights."""
        parts = []
        for name, field in self.fields.items():
            value = getattr(instance, name)
            for number in value if isinstance(value, list) else [value]:
                parts.append((number % (1 << field.bits)).to_bytes(field.bits // 8, "little"))
        return b"".join(parts)

    def unpacked(self, data: bytes) -> Any:
        instance = self.kind(self._room)
        for name, (offset, bits, length) in self.fields.items():
            signed = "Mask" not in self.kind.__annotations__[name]
            starts = range(offset, offset + length * bits // 8, bits // 8)
            numbers = [int.from_bytes(data[at : at + bits // 8], "little", signed=signed) for at in starts]
            setattr(instance, name, numbers if isinstance(getattr(instance, name), list) else numbers[0])
        return instance


@cache
def format_of(kind: type, room: Capacities) -> Format:
    return Format(kind, room)


class Record:
    """An object at an address, while code is being written. Every field is given as an array."""

    def __init__(self, kind: type, room: Capacities, address: Value) -> None:
        self.format, self.address = format_of(kind, room), address
        self._start = address.f.array_at(address, 8)

    def __getitem__(self, name: str) -> Array:
        field = self.format.fields[name]
        return self._start.at(field.offset).viewed(field.bits, tag=f"{self.format.kind.__name__}.{name}")
