"""A small typed builder of LLVM code, with structured control flow and constant folding.

It writes LLVM's text form directly: `llvmlite.ir` takes several times as long, and that wait is the
user's. Numbers are 64 bits wide, tests 1 bit, and masks as wide as the deck needs.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

# Random play defeats the branch predictor, so LLVM must not turn selects and combined tests into branches.
_UNPREDICTABLE = ", !unpredictable !{}"

# Optimising takes more than linear time, so a huge function runs slowly instead of compiling for minutes.
_MOST_OPTIMISED_LINES = 15_000
_MOST_OPTIMISED_HOT_LINES = 20_000
_MOST_OPTIMISED_LOOP_DEPTH = 12

_FOLDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "eq": operator.eq,
    "ne": operator.ne,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
}


def _wrapped(number: int, bits: int) -> int:
    if bits == 1:
        return number & 1
    half = 1 << bits - 1
    return (number + half) % (2 * half) - half


class Value:
    """An integer of some width. `known` holds it if it is a constant. Comparisons are signed."""

    __slots__ = ("bits", "f", "known", "text")

    def __init__(self, f: Function, bits: int, text: str, known: int | None = None) -> None:
        self.f, self.bits, self.text, self.known = f, bits, text, known

    def __str__(self) -> str:
        return f"i{self.bits} {self.text}"

    def __bool__(self) -> bool:
        raise TypeError("a native value has no truth while compiling")

    def apply(self, name: str, other: Value | int) -> Value:
        other = self.f.value(other, self.bits)
        assert other.bits == self.bits, f"{name} of {self} and {other}"
        if self.known is not None and other.known is not None and name in _FOLDS:
            return self.f.constant(_FOLDS[name](self.known, other.known), self.bits)
        ones = _wrapped(-1, self.bits)
        neutral = {"mul": 1, "and": ones, "sdiv": 1, "srem": None}.get(name, 0)
        absorbing = {"mul": 0, "and": 0, "or": ones}.get(name)
        if other.known is not None and other.known in (neutral, absorbing):
            return self if other.known == neutral else other
        if self.known is not None and name in ("add", "mul", "and", "or", "xor"):
            return other.apply(name, self)
        return self.f.emit(self.bits, f"{name} {self}, {other.text}")

    def checked(self, name: str, other: Value) -> tuple[Value, Value]:
        """The result of `sadd`, `ssub` or `smul` on numbers, and whether it overflowed."""
        f, pair = self.f, "{i64, i1}"
        if self.known is not None and other.known is not None:
            exact = _FOLDS[name[1:]](self.known, other.known)
            return f.constant(exact), f.constant(exact != _wrapped(exact, 64), 1)
        f.module.declare(f"{pair} @llvm.{name}.with.overflow.i64(i64, i64)")
        both = f.emit(64, f"call {pair} @llvm.{name}.with.overflow.i64({self}, {other})").text
        return f.emit(64, f"extractvalue {pair} {both}, 0"), f.emit(1, f"extractvalue {pair} {both}, 1")

    def compare(self, name: str, other: Value | int) -> Value:
        other = self.f.value(other, self.bits)
        assert other.bits == self.bits, f"{name} of {self} and {other}"
        if self.known is not None and other.known is not None and name in _FOLDS:
            return self.f.constant(_FOLDS[name](self.known, other.known), 1)
        return self.f.emit(1, f"icmp {name} {self}, {other.text}")

    def __add__(self, other: Value | int) -> Value:
        return self.apply("add", other)

    def __sub__(self, other: Value | int) -> Value:
        return self.apply("sub", other)

    def __rsub__(self, other: int) -> Value:
        return self.f.constant(other, self.bits) - self

    def __mul__(self, other: Value | int) -> Value:
        return self.apply("mul", other)

    def __and__(self, other: Value | int) -> Value:
        return self.apply("and", other)

    def __or__(self, other: Value | int) -> Value:
        return self.apply("or", other)

    def __xor__(self, other: Value | int) -> Value:
        return self.apply("xor", other)

    def __invert__(self) -> Value:
        return self ^ -1

    def __lshift__(self, other: Value | int) -> Value:
        return self.apply("shl", other)

    def __rshift__(self, other: Value | int) -> Value:
        return self.apply("lshr", other)

    def __lt__(self, other: Value | int) -> Value:
        return self.compare("slt", other)

    def __le__(self, other: Value | int) -> Value:
        return self.compare("sle", other)

    def __gt__(self, other: Value | int) -> Value:
        return self.compare("sgt", other)

    def __ge__(self, other: Value | int) -> Value:
        return self.compare("sge", other)

    def eq(self, other: Value | int) -> Value:
        return self.compare("eq", other)

    def ne(self, other: Value | int) -> Value:
        return self.compare("ne", other)

    def is_index_into(self, count: Value | int) -> Value:
        """0 <= self < count, for a count that is not negative."""
        if self.known is not None:
            return self < count if self.known >= 0 else self.f.constant(0, 1)
        return self.compare("ult", count)

    def resized(self, bits: int = 64, *, signed: bool = False) -> Value:
        if bits == self.bits:
            return self
        if self.known is not None:
            return self.f.constant(self.known if signed else self.known % (1 << self.bits), bits)
        cast = "trunc" if bits < self.bits else "sext" if signed else "zext"
        return self.f.emit(bits, f"{cast} {self} to i{bits}")

    def choose(self, yes: Value | int, no: Value | int) -> Value:
        """`yes` if this test holds, else `no`."""
        bits = next((one.bits for one in (yes, no) if isinstance(one, Value)), 64)
        yes, no = self.f.value(yes, bits), self.f.value(no, bits)
        if self.known is not None:
            return yes if self.known else no
        return self.f.emit(bits, f"select {self}, {yes}, {no}{_UNPREDICTABLE}")

    def at_least(self, low: Value | int) -> Value:
        return (self < low).choose(low, self)

    def at_most(self, high: Value | int) -> Value:
        return (self > high).choose(high, self)


@dataclass(frozen=True)
class Array:
    """Memory holding integers of one width. Narrow ones are widened to 64 bits when read.

    Arrays with different tags are promised never to overlap; one without a tag may overlap any.
    """

    f: Function
    pointer: str
    bits: int = 64
    signed: bool = False
    tag: str | None = None
    known: Sequence[int] | None = None  # the contents of a constant table

    def __getitem__(self, index: Value | int) -> Value:
        place = self.f.value(index).known
        if self.known is not None and place is not None and 0 <= place < len(self.known):
            return self.f.constant(self.known[place], max(self.bits, 64))
        loaded = self.f.emit(self.bits, f"load i{self.bits}, {self.access(index)}")
        return loaded.resized(max(self.bits, 64), signed=self.signed)

    def __setitem__(self, index: Value | int, value: Value | int) -> None:
        self.f.line(f"store {self.f.value(value, self.bits).resized(self.bits)}, {self.access(index)}")

    def unchanging(self) -> Value:
        """The first value, which nothing writes while native code runs."""
        return self.f.emit(self.bits, f"load i{self.bits}, {self.access(0)}, !invariant.load !{{}}")

    def at(self, index: Value | int) -> Array:
        """The array from this index on."""
        place = self.f.value(index)
        if place.known == 0:
            return self
        pointer = self.f.emit(64, f"getelementptr [{self.bits // 8} x i8], ptr {self.pointer}, {place}").text
        return replace(self, pointer=pointer, known=None)

    def viewed(self, bits: int, *, signed: bool = False, tag: str | None = None) -> Array:
        return Array(self.f, self.pointer, bits, signed, tag)

    def copy_from(self, source: Array, count: Value | int, *, may_overlap: bool = False) -> None:
        size, name = self.f.value(count) * (self.bits // 8), "memmove" if may_overlap else "memcpy"
        self.f.module.declare(f"void @llvm.{name}.p0.p0.i64(ptr, ptr, i64, i1)")
        self.f.line(f"call void @llvm.{name}.p0.p0.i64({self}, {source}, {size}, i1 0){self._tagged()}")

    def address(self) -> Value:
        return self.f.emit(64, f"ptrtoint {self} to i64")

    def __str__(self) -> str:
        return f"ptr {self.pointer}"

    def access(self, index: Value | int) -> str:
        """The end of an instruction that reads or writes here."""
        return f"{self.at(index)}, align {min(self.bits // 8, 8)}{self._tagged()}"

    def _tagged(self) -> str:
        return f", !tbaa {self.f.module.alias_tag(self.tag)}" if self.tag else ""


class Variable:
    """A local that can be assigned."""

    def __init__(self, f: Function, bits: int) -> None:
        self.f, self.bits = f, bits
        self.pointer = f.allocate(bits)

    def get(self) -> Value:
        return self.f.emit(self.bits, f"load i{self.bits}, ptr {self.pointer}")

    def set(self, value: Value | int) -> None:
        value = self.f.value(value, self.bits)
        assert value.bits == self.bits, f"{value} stored in i{self.bits}"
        self.f.line(f"store {value}, ptr {self.pointer}")

    def add(self, amount: Value | int) -> None:
        self.set(self.get() + amount)


class Function:
    """A function that returns a number. A parameter whose name starts with `*` is a pointer.

    Any other is a number, unless `widths` gives its bits.
    """

    def __init__(
        self,
        module: Module,
        name: str,
        parameters: Sequence[str],
        attributes: str,
        widths: Mapping[str, int],
        is_private: bool,
    ) -> None:
        self.module, self.name, self._widths = module, name, widths
        declared = (
            f"ptr noalias %{one[1:]}" if one[0] == "*" else str(self.number(one)) for one in parameters
        )
        # Writing a private function out in its callers first halves the time that optimising takes.
        # It comes from Python, whose loops may never end, where a game's pay in steps.
        attributes = f"{'alwaysinline' if is_private else 'mustprogress'} {attributes}"
        self._head = f"{'internal ' * is_private}i64 @{name}({', '.join(declared)}) nounwind {attributes}"
        self.is_hot = False  # whether it is worth a longer wait for optimised code
        self._locals: list[str] = []
        self._lines: list[str] = []
        self._count = self._loop_depth = self._deepest_loop = 0

    def number(self, parameter: str) -> Value:
        return Value(self, self._widths.get(parameter, 64), f"%{parameter}")

    def array(self, parameter: str, bits: int = 64) -> Array:
        return Array(self, f"%{parameter}", bits)

    def array_at(self, address: Value, bits: int = 64, *, signed: bool = False) -> Array:
        return Array(self, self.emit(64, f"inttoptr {address} to ptr").text, bits, signed)

    def constant(self, number: int, bits: int = 64) -> Value:
        number = _wrapped(int(number), bits)
        return Value(self, bits, str(number), number)

    def value(self, value: Value | int, bits: int = 64) -> Value:
        return value if isinstance(value, Value) else self.constant(value, bits)

    def table(self, values: Sequence[int], bits: int | None = None) -> Array:
        """A constant array, by default of the narrowest width that holds the values."""
        low, high = min(values, default=0), max(values, default=0)
        signed = low < 0
        if bits is None:
            needed = max(high.bit_length(), (~low).bit_length() if signed else 0) + signed
            bits = next(width for width in (8, 16, 32, 64) if needed <= width)
        return Array(self, self.module.constant_table(values, bits), bits, signed, "constant", values)

    def variable(self, initial: Value | int, bits: int = 64) -> Variable:
        variable = Variable(self, initial.bits if isinstance(initial, Value) else bits)
        variable.set(initial)
        return variable

    def allocate(self, bits: int) -> str:
        name = f"%{self.label()}"
        self._locals.append(f"{name} = alloca i{bits}, align 8")
        return name

    def line(self, text: str) -> None:
        self._lines.append(text)

    def emit(self, bits: int, instruction: str) -> Value:
        self._count += 1
        self._lines.append(f"%v{self._count} = {instruction}")
        return Value(self, bits, f"%v{self._count}")

    def intrinsic(self, name: str, *arguments: Value) -> Value:
        bits = arguments[0].bits
        self.module.declare(f"i{bits} @llvm.{name}({', '.join(f'i{one.bits}' for one in arguments)})")
        return self.emit(bits, f"call i{bits} @llvm.{name}({', '.join(map(str, arguments))})")

    def call(self, callee: str | Value, *arguments: Value | Array | int) -> Value:
        """Call a function of this module by name, or any function by address."""
        target = f"@{callee}" if isinstance(callee, str) else self.array_at(callee).pointer
        given = ", ".join(str(one if isinstance(one, Array) else self.value(one)) for one in arguments)
        return self.emit(64, f"call i64 {target}({given})")

    # Control flow. Code that follows a jump lands in a block that nothing reaches.

    def label(self) -> str:
        self._count += 1
        return f"b{self._count}"

    def place(self, label: str) -> None:
        self._lines.append(f"br label %{label}\n{label}:")

    def goto(self, label: str) -> None:
        self._lines.append(f"br label %{label}\n{self.label()}:")

    def goto_if(self, test: Value, label: str, *, rarely: bool = False) -> None:
        if test.known is None:
            onward = self.label()
            weights = ", !prof !0" if rarely else _UNPREDICTABLE
            self._lines.append(f"br {test}, label %{label}, label %{onward}{weights}\n{onward}:")
        elif test.known:
            self.goto(label)

    def switch(self, value: Value, labels: Sequence[str]) -> None:
        """Jump to the label with this index, which must be one of theirs."""
        cases = " ".join(f"i64 {index}, label %{label}" for index, label in enumerate(labels))
        never = self.label()
        self._lines.append(
            f"switch {value}, label %{never} [{cases}]\n{never}:\nunreachable\n{self.label()}:"
        )

    def give(self, value: Value | int) -> None:
        self._lines.append(f"ret {self.value(value)}\n{self.label()}:")

    @contextmanager
    def block(self) -> Iterator[str]:
        """Code that can be left early by a jump to the label it gives."""
        end = self.label()
        yield end
        self.place(end)

    @contextmanager
    def when(self, test: Value) -> Iterator[None]:
        with self.block() as end:
            self.goto_if(~test, end)
            yield

    def either(self, test: Value, yes: Callable[[], object], no: Callable[[], object]) -> None:
        with self.block() as end:
            with self.when(test):
                yes()
                self.goto(end)
            no()

    @contextmanager
    def forever(self) -> Iterator[str]:
        """A loop that runs until a jump to the label it gives."""
        start = self.label()
        self.place(start)
        self._loop_depth += 1
        self._deepest_loop = max(self._deepest_loop, self._loop_depth)
        with self.block() as end:
            yield end
            self.goto(start)
        self._loop_depth -= 1

    @contextmanager
    def loop(self, stop: Value | int, start: Value | int = 0) -> Iterator[Value]:
        counter = self.variable(start)
        with self.forever() as end:
            index = counter.get()
            self.goto_if(index >= stop, end)
            yield index
            counter.set(index + 1)

    def __str__(self) -> str:
        most_lines = _MOST_OPTIMISED_HOT_LINES if self.is_hot else _MOST_OPTIMISED_LINES
        huge = len(self._lines) > most_lines or self._deepest_loop > _MOST_OPTIMISED_LOOP_DEPTH
        head = f"{self._head.replace('alwaysinline', '')} noinline optnone" if huge else self._head
        return "\n".join([f"define {head} {{", *self._locals, *self._lines, "unreachable\n}"])


class Module:
    def __init__(self, *, has_pdep: bool) -> None:
        self.has_pdep = has_pdep
        self.functions: dict[str, Function] = {}
        self.scratch_size = 0
        self._declared: dict[str, None] = {}
        self._tables: dict[tuple[int, tuple[int, ...]], str] = {}
        self._tags: dict[str, int] = {}

    def function(
        self,
        name: str,
        *parameters: str,
        attributes: str = "",
        widths: Mapping[str, int] | None = None,
        is_private: bool = False,
    ) -> Function:
        self.functions[name] = Function(self, name, parameters, attributes, widths or {}, is_private)
        return self.functions[name]

    def declare(self, signature: str) -> None:
        self._declared[signature] = None

    def constant_table(self, values: Sequence[int], bits: int) -> str:
        return self._tables.setdefault((bits, tuple(values)), f"@table{len(self._tables)}")

    def alias_tag(self, name: str) -> str:
        return f"!{2 + 2 * self._tags.setdefault(name, len(self._tags))}"

    def scratch(self, base: Array, count: int, bits: int = 64, *, signed: bool = False) -> Array:
        """Room for `count` values in the module's scratch space, for one place in the code alone."""
        offset = self.scratch_size
        self.scratch_size += -(-max(count, 1) * bits // 64) * 8
        return base.viewed(8).at(offset).viewed(bits, signed=signed, tag=f"scratch{offset}")

    def __str__(self) -> str:
        lines = [f"declare {signature}" for signature in self._declared]
        for (bits, values), name in self._tables.items():
            data = b"".join((value % (1 << bits)).to_bytes(bits // 8, "little") for value in values)
            text = "\\" + data.hex("\\") if data else ""
            lines.append(f'{name} = private unnamed_addr constant [{len(data)} x i8] c"{text}", align 8')
        lines += map(str, self.functions.values())
        lines += ['!0 = !{!"branch_weights", i32 1, i32 100000}', '!1 = !{!"cardsim"}']
        for number in self._tags.values():
            tag, kind = 2 + 2 * number, 3 + 2 * number
            lines += [f"!{tag} = !{{!{kind}, !{kind}, i64 0}}", f'!{kind} = !{{!"{number}", !1, i64 0}}']
        return "\n".join(lines)
