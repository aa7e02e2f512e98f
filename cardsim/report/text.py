"""What a summary for the terminal is made of. It imports nothing heavy, so any command may use it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from textwrap import fill
from typing import NamedTuple


class Table(NamedTuple):
    rows: Sequence[Sequence[str]]  # the heading first
    labels: int = 1  # the columns that name a row


Summary = Iterator[str | Table]


def figure(value: float | None, form: str = ".2f") -> str:
    return "n/a" if value is None else format(value, "z" + form)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def plain(text: str) -> str:
    """As the terminal's other figures are written."""
    return text.replace("−", "-").replace("–", "..").replace("“", '"').replace("”", '"')


def paragraphs(texts: Sequence[str]) -> Summary:
    for text in texts:
        yield fill(plain(text), 100, break_on_hyphens=False, break_long_words=False) + "\n"
