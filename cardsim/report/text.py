"""What a summary for the terminal is made of. It imports nothing heavy, so any command may use it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Table(NamedTuple):
    rows: Sequence[Sequence[str]]  # the heading first
    labels: int = 1  # the columns that name a row


Summary = Iterator[str | Table]


def figure(value: float | None, form: str = ".2f") -> str:
    return "n/a" if value is None else format(value, "z" + form)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
