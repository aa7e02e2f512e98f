"""Arithmetic on 32-bit numbers, where overflow is a fault."""

from __future__ import annotations

from collections.abc import Sequence

from cardsim.interpreter.stop import Stop
from cardsim.language import tree as t
from cardsim.language.limits import INT_MAX, INT_MIN, Cause

FIBONACCI = [0, 1]
while FIBONACCI[-1] <= INT_MAX:
    FIBONACCI.append(FIBONACCI[-1] + FIBONACCI[-2])


def checked(value: int, node: t.Node) -> int:
    if not INT_MIN <= value <= INT_MAX:
        raise Stop(
            Cause.OVERFLOW, node, f"overflow: this leaves the range of numbers, {INT_MIN:,} to {INT_MAX:,}"
        )
    return value


def calculate(node: t.Arithmetic, operands: Sequence[int]) -> int:
    """The result, which the caller has yet to check for overflow."""
    first, last = operands[0], operands[-1]
    match node.operator:
        case "+":
            return sum(operands)
        case "-":
            return first - last
        case "*":
            for factor in operands[1:]:
                first = checked(first * factor, node)
            return first
        case "//" | "%":
            if last == 0:
                raise Stop(Cause.DIVISION_BY_ZERO, node, f"division by zero: ({node.operator} {first} 0)")
            quotient = abs(first) // abs(last) * (1 if (first < 0) == (last < 0) else -1)
            return quotient if node.operator == "//" else first - quotient * last
        case "^":
            return _power(node, first, last)
        case "tri":
            return first * (first + 1) // 2
        case "fib":
            if first < 0:
                raise Stop(Cause.OUT_OF_RANGE, node, f"fib needs a number from 0, not {first}")
            return FIBONACCI[min(first, len(FIBONACCI) - 1)]


def _power(node: t.Arithmetic, base: int, exponent: int) -> int:
    if abs(base) == 1:
        return base if exponent % 2 else 1
    if exponent >= 0:
        return int(base ** min(exponent, 32))  # any higher power overflows as well
    if base == 0:
        raise Stop(Cause.DIVISION_BY_ZERO, node, f"division by zero: (^ 0 {exponent})")
    return 0  # at most a half, which rounds to even
