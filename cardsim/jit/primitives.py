"""The native forms of the functions that typed Python may call without their being translated."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce

from cardsim.jit import bits, typed
from cardsim.jit.access import items
from cardsim.jit.arithmetic import Arithmetic, Operand
from cardsim.jit.ir import Value
from cardsim.jit.lanes import Lanes
from cardsim.jit.types import BOOL, FLOAT, INT, NOTHING, BufferOf, NotTypedPython, Record, Unsigned, is_value


class Primitives:
    def __init__(self, arithmetic: Arithmetic, mask: Unsigned) -> None:
        self._arithmetic, self._f, self._mask = arithmetic, arithmetic.f, mask
        self.by_function: dict[object, Callable[..., Operand]] = {
            abs: self._abs,
            bool: lambda number: Operand(BOOL, arithmetic.truth(number)),
            float: lambda number: Operand(FLOAT, arithmetic.real(number)),
            int: self._int,
            int.bit_length: self._bit_length,
            len: lambda sequence: Operand(INT, items(sequence)[1]),
            max: lambda first, second, *more: self._extreme(">", first, second, *more),
            min: lambda first, second, *more: self._extreme("<", first, second, *more),
            math.sqrt: self._sqrt,
            typed.call: self._call,
            typed.clear: self._clear,
            typed.count: lambda members: Operand(INT, bits.count(self.members(members))),
            typed.has: lambda members, member: Operand(
                BOOL, bits.has(self.members(members), self._member(member))
            ),
            typed.look_again: self._look_again,
            typed.lowest: self._lowest,
            typed.nth: self._nth,
            typed.overwrite: self._overwrite,
            typed.single: lambda member: Operand(mask, bits.single(self._member(member), mask.bits)),
            **Lanes(arithmetic).by_function,
        }

    def members(self, mask: Operand) -> Value:
        return self._arithmetic.fitted(mask, self._mask)

    def _member(self, member: Operand) -> Value:
        number = self._arithmetic.fitted(member, INT)
        self._arithmetic.raise_if(~number.is_index_into(self._mask.width), ValueError)
        return number

    def _lowest(self, mask: Operand) -> Operand:
        members = self.members(mask)
        self._arithmetic.raise_if(members.eq(0), IndexError)
        return Operand(INT, bits.lowest(members))

    def _nth(self, mask: Operand, place: Operand) -> Operand:
        members, index = self.members(mask), self._arithmetic.fitted(place, INT)
        self._arithmetic.raise_if(~index.is_index_into(bits.count(members)), IndexError)
        return Operand(INT, bits.nth(members, index))

    def _abs(self, number: Operand) -> Operand:
        if number.type == FLOAT:
            return Operand(FLOAT, number.value & 2**63 - 1)
        return self._extreme(
            ">", Operand(INT, self._arithmetic.fitted(number, INT)), self._arithmetic.negated(number)
        )

    def _int(self, number: Operand) -> Operand:
        arithmetic = self._arithmetic
        if isinstance(number.type, Unsigned):
            arithmetic.raise_if(arithmetic.compare(">=", number, arithmetic.literal(2**63)), OverflowError)
            return Operand(INT, number.value.resized(64))
        if number.type != FLOAT:
            return Operand(INT, arithmetic.fitted(number, INT))
        arithmetic.raise_if(
            ~arithmetic.compare("<", self._abs(number), arithmetic.literal(2.0**63)), OverflowError
        )
        return Operand(INT, self._f.emit(64, f"fptosi double {arithmetic.double(number.value)} to i64"))

    def _bit_length(self, number: Operand) -> Operand:
        value = (number if isinstance(number.type, Unsigned) else self._abs(self._whole(number))).value
        return Operand(INT, bits.highest(value) + 1)

    def _whole(self, number: Operand) -> Operand:
        return Operand(INT, self._arithmetic.fitted(number, INT))

    def _extreme(self, sign: str, *numbers: Operand) -> Operand:
        arithmetic = self._arithmetic

        def better(best: Operand, other: Operand) -> Operand:
            if other.type != best.type:
                raise NotTypedPython("min and max take numbers of one type")
            is_better = arithmetic.compare(sign, other, best)
            if best.type != FLOAT:
                return Operand(best.type, is_better.choose(other.value, best.value))
            yes, no = arithmetic.double(other.value), arithmetic.double(best.value)
            return Operand(FLOAT, arithmetic.from_double(f"select {is_better}, double {yes}, double {no}"))

        return reduce(better, numbers)

    def _sqrt(self, number: Operand) -> Operand:
        arithmetic = self._arithmetic
        arithmetic.raise_if(arithmetic.compare("<", number, arithmetic.literal(0)), ValueError)
        self._f.module.declare("double @llvm.sqrt.f64(double)")
        root = f"call double @llvm.sqrt.f64(double {arithmetic.double(arithmetic.real(number))})"
        return Operand(FLOAT, arithmetic.from_double(root))

    def _look_again(self) -> Operand:
        self._f.line('fence syncscope("singlethread") seq_cst')
        return Operand(NOTHING, self._f.constant(0))

    def _clear(self, view: Operand) -> Operand:
        if not isinstance(view.type, BufferOf):
            raise NotTypedPython("clear takes a memoryview")
        (_, memory), length = items(view)
        self._f.module.declare("void @llvm.memset.p0.i64(ptr, i8, i64, i1)")
        self._f.line(f"call void @llvm.memset.p0.i64({memory}, i8 0, {length * (memory.bits // 8)}, i1 0)")
        return Operand(NOTHING, self._f.constant(0))

    def _overwrite(self, target: Operand, source: Operand) -> Operand:
        if not (isinstance(target.type, Record) and target.type.is_flat and source.type == target.type):
            raise NotTypedPython("overwrite takes two objects of one kind, which hold only values")
        memory, original = (self._f.array_at(one.value, 8) for one in (target, source))
        memory.copy_from(original, target.type.size, may_overlap=True)
        return Operand(NOTHING, self._f.constant(0))

    def _call(self, address: Operand, *arguments: Operand) -> Operand:
        def word(argument: Operand) -> Value:
            if isinstance(argument.type, BufferOf):
                return argument.value.resized(64)
            is_word = argument.type == Unsigned(64) or not is_value(argument.type)
            return argument.value if is_word else self._arithmetic.fitted(argument, INT)

        return Operand(INT, self._f.call(word(address), *map(word, arguments)))
