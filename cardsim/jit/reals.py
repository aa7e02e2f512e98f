"""Doubles, for the little arithmetic that search needs. Each operation is exact to IEEE 754, as in Python."""

from __future__ import annotations

import struct

from cardsim.jit.ir import Value


class Real:
    """A double, held as its bits so that it can go wherever a number can."""

    def __init__(self, raw: Value) -> None:
        self.raw = raw

    @classmethod
    def of(cls, number: Value) -> Real:
        f = number.f
        return cls(f.emit(64, f"bitcast double {f.emit(64, f'sitofp {number} to double').text} to i64"))

    def __add__(self, other: Real | float) -> Real:
        return self._apply("fadd", other)

    def __mul__(self, other: Real | float) -> Real:
        return self._apply("fmul", other)

    def __truediv__(self, other: Real | float) -> Real:
        return self._apply("fdiv", other)

    def root(self) -> Real:
        self.raw.f.module.declare("double @llvm.sqrt.f64(double)")
        return self._result(f"call double @llvm.sqrt.f64(double {self._double()})")

    def sortable(self) -> Value:
        """An integer that compares as the double does."""
        return (self.raw < 0).choose(0 - (self.raw & 2**63 - 1), self.raw)

    def _double(self) -> str:
        return self.raw.f.emit(64, f"bitcast {self.raw} to double").text

    def _apply(self, operation: str, other: Real | float) -> Real:
        if not isinstance(other, Real):
            other = Real(self.raw.f.constant(bits_of(other)))
        return self._result(f"{operation} double {self._double()}, {other._double()}")

    def _result(self, instruction: str) -> Real:
        f = self.raw.f
        return Real(f.emit(64, f"bitcast double {f.emit(64, instruction).text} to i64"))


def bits_of(number: float) -> int:
    return int.from_bytes(struct.pack("<d", number), "little")
