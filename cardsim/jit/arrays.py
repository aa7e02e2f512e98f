"""NumPy arrays that native code fills, and that other libraries can take without a copy."""

from __future__ import annotations

import ctypes
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.jit.heap import Placed

_ALIGNMENT = 64  # with less, JAX would copy it


class Column(NamedTuple):
    """For a memoryview of a placed object, whose items must have the size of this type's."""

    placed: Placed
    field: str
    row: tuple[int, ...]
    kind: type


class Arrays:
    """Some arrays with so many rows. They share their memory, as one allocation is quicker than several."""

    def __init__(self, rows: int, *columns: Column) -> None:
        self._parts, self._size = [], 0
        for placed, field, row, kind in columns:
            length, dtype = rows * prod(row), np.dtype(kind)
            self._parts.append((placed, field, length, (rows, *row), dtype, self._size))
            self._size += -(-length * dtype.itemsize // _ALIGNMENT) * _ALIGNMENT

    def lent(self) -> list[NDArray[Any]]:
        """New ones, not yet filled, which the memoryviews now stand for."""
        memory, arrays = np.empty(self._size + _ALIGNMENT, np.uint8), []
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory.data))  # quicker than asking NumPy
        first = -address % _ALIGNMENT
        for placed, field, length, shape, dtype, offset in self._parts:
            placed.lend(field, memory, address + first + offset, length)
            arrays.append(np.ndarray(shape, dtype, memory, first + offset))
        return arrays
