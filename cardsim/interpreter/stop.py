"""A fault or a limit that ends a game early, and the arithmetic that can meet one."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.errors import Cause
from cardsim.language import arithmetic
from cardsim.language import tree as t


class Stop(Exception):
    """Raised inside the interpreter; the engine turns it into an error for users."""

    def __init__(self, cause: Cause, node: t.Node, detail: str = "") -> None:
        super().__init__(cause, node, detail)
        self.cause = cause
        self.node = node
        self.detail = detail
        self.circumstances: list[str] = []  # the loops it was in, innermost first


def checked(value: int, node: t.Node) -> int:
    try:
        return arithmetic.bounded(value)
    except OverflowError as error:
        raise Stop(Cause.OVERFLOW, node, f"overflow: {error}") from None


def calculate(node: t.Arithmetic, operands: Sequence[int]) -> int:
    try:
        return arithmetic.calculate(node.operator, operands)
    except ArithmeticError as error:
        written = f"({node.operator} {' '.join(map(str, operands))})"
        if isinstance(error, ZeroDivisionError):
            raise Stop(Cause.DIVISION_BY_ZERO, node, f"division by zero: {written}") from None
        if isinstance(error, OverflowError):
            raise Stop(Cause.OVERFLOW, node, f"overflow in {written}: {error}") from None
        raise Stop(Cause.OUT_OF_RANGE, node, f"{error}: {written}") from None
