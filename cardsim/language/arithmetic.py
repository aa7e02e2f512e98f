"""Arithmetic on 32-bit numbers, for the reader's constants and for the interpreter."""

from __future__ import annotations

from collections.abc import Sequence
from operator import eq, ge, gt, le, lt, ne

from cardsim.language.limits import INT_MAX, INT_MIN

COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_OVERFLOW = f"the result is outside the range of numbers, {INT_MIN:,} to {INT_MAX:,}"


def calculate(operator: str, operands: Sequence[int]) -> int:
    """The result, or an ArithmeticError that says why there is none."""
    result = operands[0]
    if operator == "+":
        return bounded(sum(operands))
    if operator in ("least", "greatest"):
        return min(operands) if operator == "least" else max(operands)
    if operator == "tri":
        return bounded(result * (result + 1) // 2)
    if operator == "fib":
        return _fibonacci(result)
    for operand in operands[1:]:
        result = bounded(_apply(operator, result, operand))
    return result


def _apply(operator: str, a: int, b: int) -> int:
    if operator == "-":
        return a - b
    if operator == "*":
        return a * b
    if operator == "^":
        return _power(a, b)
    if b == 0:
        raise ZeroDivisionError("this divides by zero")
    quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
    return quotient if operator == "//" else a - quotient * b


def _power(base: int, exponent: int) -> int:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError("a negative power of 0 divides by zero")
    if abs(base) <= 1:
        return int(base ** abs(exponent))
    if exponent >= 32:
        raise OverflowError(_OVERFLOW)
    return int(base**exponent) if exponent >= 0 else 0  # at most a half, which rounds to even


def _fibonacci(index: int) -> int:
    if index < 0:
        raise ArithmeticError("fib needs a number that is not negative")
    earlier, result = 1, 0
    for _ in range(index):
        earlier, result = result, bounded(earlier + result)
    return result


def bounded(number: int) -> int:
    if not INT_MIN <= number <= INT_MAX:
        raise OverflowError(_OVERFLOW)
    return number
