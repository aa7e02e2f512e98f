"""Reading and writing the fields of objects and the items of sequences. Every index is checked."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.jit.arithmetic import Arithmetic, Operand
from cardsim.jit.ir import Array, Value
from cardsim.jit.types import FLOAT, INT, BufferOf, ListOf, NotTypedPython, Record, Type, is_value, size_of


class Cell(NamedTuple):
    """Where one field or item lies."""

    type: Type
    memory: Array

    def load(self) -> Operand:
        if isinstance(self.type, ListOf):
            return Operand(self.type, self.memory.address())
        if not is_value(self.type):
            return Operand(self.type, self.memory.unchanging())
        if self.type == FLOAT and self.memory.bits == 32:
            emit = self.memory.f.emit
            single = emit(32, f"load float, {self.memory.access(0)}").text
            double = emit(64, f"fpext float {single} to double").text
            return Operand(FLOAT, emit(64, f"bitcast double {double} to i64"))
        return Operand(self.type, self.memory[0].resized(self.type.bits))

    def store(self, arithmetic: Arithmetic, operand: Operand) -> None:
        if not is_value(self.type):
            raise NotTypedPython(f"a field that holds a {self.type.name} cannot be given another")
        value, bits = arithmetic.fitted(operand, self.type), self.memory.bits
        if self.type == FLOAT and bits == 32:
            single = arithmetic.single(Operand(FLOAT, value))
            arithmetic.f.line(f"store float {single}, {self.memory.access(0)}")
            return
        if bits < value.bits:
            kept = value.resized(bits).resized(value.bits, signed=self.memory.signed)
            arithmetic.raise_if(kept.ne(value), ValueError)
        self.memory[0] = value


def field(record: Record, address: Value, name: str) -> Cell:
    """A field of the object at this address. The IR builder's code reaches objects through this too."""
    kind, offset = record.fields[name]
    bits = 8 * (kind.item_size if isinstance(kind, ListOf) else size_of(kind))
    return Cell(kind, address.f.array_at(address, 8).at(offset).viewed(bits, tag=f"{record.name}.{name}"))


def halves(pair: Value) -> tuple[Value, Value]:
    return pair.resized(64), (pair >> 64).resized(64)


def items(sequence: Operand) -> tuple[Cell, Value]:
    """The first item of a list or a memoryview, and how many there are."""
    kind, value = sequence
    if isinstance(kind, ListOf):
        memory = value.f.array_at(value).viewed(8 * kind.item_size, signed=True, tag=kind.name)
        return Cell(kind.item, memory), value.f.constant(kind.length)
    if not isinstance(kind, BufferOf):
        raise NotTypedPython(f"{kind.name} has no items")
    address, length = halves(value)
    memory = value.f.array_at(address).viewed(kind.item_bits, signed=kind.is_signed, tag=kind.name)
    return Cell(kind.item, memory), length


def item(arithmetic: Arithmetic, sequence: Operand, index: Operand) -> Cell:
    (kind, memory), length = items(sequence)
    place = arithmetic.fitted(index, INT)
    arithmetic.raise_if(~place.is_index_into(length), IndexError)
    return Cell(kind, memory.at(place))


def sliced(arithmetic: Arithmetic, view: Operand, start: Operand | None, stop: Operand | None) -> Operand:
    if not isinstance(view.type, BufferOf):
        raise NotTypedPython("only a memoryview can be sliced")
    first, length = items(view)
    low = arithmetic.fitted(start or arithmetic.literal(0), INT)
    high = arithmetic.fitted(stop, INT) if stop else length
    arithmetic.raise_if(high.compare("ugt", length) | low.compare("ugt", high), IndexError)
    address = first.memory.at(low).address()
    return Operand(view.type, address.resized(128) | (high - low).resized(128) << 64)


def copy_items(arithmetic: Arithmetic, target: Operand, source: Operand) -> None:
    """`target[:] = source`, which may overlap."""
    if source.type != target.type:
        raise NotTypedPython("a slice can be given only a memoryview of its own type")
    (first, length), (other, other_length) = items(target), items(source)
    arithmetic.raise_if(length.ne(other_length), ValueError)
    first.memory.copy_from(other.memory, length, may_overlap=True)
