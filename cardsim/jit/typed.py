"""Typed Python: the part of Python that runs both as it is and as native code, with the same results.

- **Values** are `int` (64 bits, and an OverflowError beyond), `bool`, `float`, `Word`, `Mask`, `Small`,
  and the `Vector` of `vectors.py`, which only a local, a parameter or a result can hold.
- **Objects** are instances of plain classes. Native code sees the fields that the class annotates: values,
  other objects, lists whose length never changes, memoryviews (see `buffer`), and bound methods, which are
  annotated `Callable`, may be None, and are compiled apart. Objects are made beforehand by ordinary Python,
  so `__init__` can do anything, and the code is compiled for the very classes and lengths that it meets.
- **Statements** are assignments, `if`, `while`, `for`, `break`, `continue`, `return`, `raise` and `assert`.
  A `for` runs over a `range`, a list, a memoryview or `each`. A local keeps the type that it starts with.
  A global name must be a function, a class or a number, and is read once, when the code is compiled.
- **Calls** go to annotated functions, methods and properties, which may recurse; to `abs`, `bool`, `float`,
  `int`, `len`, `max`, `min`, `math.sqrt` and `int.bit_length`; and to the functions below.

The translator refuses anything else, with its file and line. Where native code cannot follow Python, as
with a negative index or a slice past the end, it raises an error rather than give another result.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

# Neither is ever negative. A sum or a product of them is exact, so cut it with `& WORD` before storing it.
Word = int  # 64 bits
Mask = int  # a set of small numbers, with as many bits as the translator is told

Small = int  # in a list it takes 16 bits, which suits objects that are often copied

WORD = 2**64 - 1
WIDTH = 64  # of a `Vector`

_Object = TypeVar("_Object")


def buffer(length: int, kind: str = "int64") -> memoryview[Any]:
    """Zeros of a NumPy type, which Python and native code share. The system provides only the used pages."""
    import numpy as np

    return np.zeros(length, kind).data


def single(member: int) -> Mask:
    return 1 << member


def has(members: Mask, member: int) -> bool:
    return bool(members >> member & 1)


def count(members: Mask) -> int:
    return members.bit_count()


def lowest(members: Mask) -> int:
    if not members:
        raise IndexError
    return (members & -members).bit_length() - 1


def nth(members: Mask, place: int) -> int:
    return list(each(members))[place]


def each(members: Mask) -> Iterator[int]:
    while members:
        yield lowest(members)
        members &= members - 1


def overwrite(target: _Object, source: _Object) -> None:
    """Make one object equal to another. Their fields must be values, or lists of values."""
    for name, field in vars(source).items():
        if isinstance(field, list):
            getattr(target, name)[:] = field
        else:
            setattr(target, name, field)


def clear(view: memoryview[Any]) -> None:
    view.cast("B")[:] = bytes(view.nbytes)


def look_again() -> None:
    """Have native code read fields afresh, as another thread may have changed one."""


def call(address: int, *arguments: object) -> int:
    """Call a function that the IR builder made. An object or a memoryview is given by its address."""
    raise RuntimeError("only native code can call a function by its address")
