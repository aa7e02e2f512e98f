"""Python itself is the oracle: a method must give the same in native code, or be refused."""

from __future__ import annotations

import math
import random
import struct
import sys
import threading
import time
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from enum import IntEnum
from importlib.util import module_from_spec, spec_from_file_location
from itertools import product
from textwrap import indent

import pytest

from cardsim.core.streams import Stream
from cardsim.jit.heap import Heap
from cardsim.jit.machine import host
from cardsim.jit.typed import (
    WORD,
    Mask,
    Small,
    Word,
    buffer,
    clear,
    count,
    each,
    has,
    look_again,
    lowest,
    nth,
    overwrite,
    single,
)
from cardsim.jit.types import BOOL, INT, NotTypedPython

EDGES = [-(2**63), -(2**53) - 1, -65, -7, -1, 0, 1, 2, 7, 63, 64, 2**31, 2**53 + 1, 2**63 - 1]
MODULE = """from __future__ import annotations
from math import inf, sqrt
from cardsim.jit.typed import *

def half(number: int) -> int:
    return number // 2

def unannotated(number):
    return number

class Subject:
    whole: int
    real: float
    word: Word
    numbers: list[int]

    def __init__(self):
        self.whole, self.real, self.word, self.numbers = 0, 0.0, 0, [1, 2, 3]

    def run(self, case: int, a: int, b: int) -> None:
{}
"""


def placed(instance, mask_bits=64):
    return Heap(mask_bits, host()).place(instance)


def outcome(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except (ArithmeticError, IndexError, ValueError, AssertionError, RecursionError, TypeError) as error:
        return type(error)


@pytest.fixture
def subject(tmp_path, monkeypatch):
    """Makes an object whose method `run` has the given body."""

    def make(body):
        path = tmp_path / "made.py"
        path.write_text(MODULE.format(indent(body, " " * 8)))
        module = module_from_spec(spec := spec_from_file_location("made", path))
        monkeypatch.setitem(sys.modules, "made", module)
        spec.loader.exec_module(module)
        return module.Subject()

    return make


def cases(target, expressions):
    return "".join(f"if case == {n}:\n    self.{target} = {one}\n" for n, one in enumerate(expressions))


def both(instance, native, target, *arguments):
    """What Python and native code leave in a field, or the errors that they raise."""
    return (
        outcome(instance.run, *arguments) or getattr(instance, target),
        outcome(native.call, "run", *arguments) or native[target],
    )


def test_each_operation_on_ints_is_exact_or_overflows(subject):
    binary = [
        f"a {sign} b"
        for sign in ["+", "-", "*", "//", "%", "&", "|", "^", ">>", "<", "<=", "==", "!=", ">", ">="]
    ]
    others = [
        "-a",
        "~a",
        "abs(a)",
        "min(a, b)",
        "max(a, b, 3)",
        "a.bit_length()",
        "not a",
        "a & ~b",
        "bool(a)",
    ]
    expressions = [*binary, *others, "a << (b if b < 200 else 200)", "a if a < b < 64 else b"]
    native = placed(instance := subject(cases("whole", expressions)))
    for (case, text), a, b in product(enumerate(expressions), EDGES, EDGES):
        want, got = both(instance, native, "whole", case, a, b)
        if isinstance(want, int) and not -(2**63) <= want < 2**63:
            want = OverflowError
        # Only the processor's division overflows here, and the absolute value behind the length.
        is_known_limit = a == -(2**63) and (text == "a.bit_length()" or (text, b) == ("a % b", -1))
        assert got == (OverflowError if is_known_limit else want), (text, a, b)


def random_real(rng, depth):
    if not depth:
        return rng.choice(["1.5", "2.25", "-0.1", "1e300", "0.0", "inf", "float(a)", "(b + 0.5)", "(a / 8)"])
    one, other = random_real(rng, depth - 1), random_real(rng, rng.randrange(depth))
    whole = rng.choice(["a", "b", "3", "(a - b)", "(a < b)", "half(a)"])
    sign, order = rng.choice("+-*/"), rng.choice(["<", "<=", "==", "!=", ">", ">="])
    forms = [f"({one} {sign} {other})"] * 3 + [
        f"({one} {sign} {whole})",
        f"({whole} {sign} {one})",
        f"(-{one})",
    ]
    forms += [f"abs({one})", f"sqrt({one})", f"min({one}, {other})", f"max({one}, {other})"]
    forms += [f"({one} if {other} {order} {rng.choice([one, whole])} or not {one} else {other})"]
    return rng.choice(forms)


def test_random_expressions_of_floats_give_the_same_bits(subject):
    rng = random.Random(1)
    expressions = ["float(1.5 + 2.25 == 3.75)", "float(int(a / 3 - 0.5))", "a / b"]
    expressions += [random_real(rng, 3) for _ in range(60)]
    native, seen = placed(instance := subject(cases("real", expressions))), set()
    for (case, text), a, b in product(enumerate(expressions), (-9, 0, 4, 10**6), (-2, 0, 7)):
        want, got = (
            one if isinstance(one, type) else "nan" if math.isnan(one) else struct.pack("d", one)
            for one in both(instance, native, "real", case, a, b)
        )
        assert got == want, (text, a, b)
        seen.add(want)
    assert {"nan", ValueError, ZeroDivisionError, struct.pack("d", 1.0)} < seen


def test_an_int_that_no_float_holds_is_not_divided_or_compared_roughly(subject):
    native = placed(subject(cases("real", ["a / b", "float(a > 9007199254740992.0)"])))
    assert [outcome(native.call, "run", case, 2**53 + 1, 3) for case in (0, 1)] == [OverflowError] * 2


def test_sums_and_products_of_words_are_exact(subject):
    expressions = [
        "(self.word + a) & WORD",
        "self.word * self.word >> 64",
        "self.word * self.word * a >> 100 & WORD",
        "(self.word + self.word) >> 1",
        "self.word >> b",
        "self.word ^ 0xE7037ED1A0B428DB | a",
        "self.word > a",
        "a & ~self.word",
        "self.word.bit_length()",
    ]
    native = placed(instance := subject(cases("word", expressions)))
    for case, word, a, b in product(
        range(len(expressions)), (0, 5, 2**63, WORD), (0, 9, 2**63 - 1), (0, 63, 64)
    ):
        instance.word = native["word"] = word
        want, got = both(instance, native, "word", case, a, b)
        assert got == want, (expressions[case], word, a, b)


class Colour(IntEnum):
    RED = 4


@dataclass
class Tally:
    total: int = 0
    marks: list[bool] = field(default_factory=lambda: [False] * 9)

    @property
    def twice(self) -> int:
        return 2 * self.total

    def add(self, amount: int) -> int:
        self.total += amount
        return self.total


def fibonacci(place: int) -> int:
    return place if place < 2 else fibonacci(place - 1) + fibonacci(place - 2)


def is_even(number: int) -> bool:
    return number == 0 or is_odd(number - 1)


def is_odd(number: int) -> bool:
    return number != 0 and is_even(number - 1)


class Examples:
    stream: Stream
    tallies: list[Tally]
    same: Tally
    small: memoryview
    cards: Mask
    hook: Callable[[int], int] | None
    no_hook: Callable[[int], int] | None
    last: Word
    shorts: list[Small]

    def __init__(self, members):
        self.stream, self.tallies, self.small = Stream(7), [Tally(), Tally(5)], buffer(8, "int8")
        self.same, self.hook, self.no_hook, self.last = self.tallies[1], self.tallies[0].add, None, 0
        self.cards, self.shorts = sum(map(single, members)), [1, -2, 3]

    def loops(self, number: int) -> int:
        total = 0
        for outer in range(3):
            for inner in range(outer, number):
                if inner == 2:
                    continue
                elif inner > 5:
                    break
                total, number = total + inner * number, number + 1  # the range is already fixed
        while True:
            total -= Colour.RED
            if total < 0:
                return total

    def recursion(self, number: int) -> int:
        return fibonacci(number) * 2 + is_even(number)

    def objects(self, number: int) -> int:
        for tally in self.tallies:
            tally.marks[number] = tally.add(number) > 6
        if number % 2:
            overwrite(self.tallies[0], self.same)
        self.tallies[self.same.add(1) % 2].total += self.same.add(1)  # its target is worked out once
        return self.same.twice + 100 * self.tallies[0].total + self.tallies[0].marks[3]

    def hooks(self, number: int) -> int:
        assert self.hook and not self.no_hook
        return self.no_hook(1) if number == 9 else self.hook(number) + self.tallies[0].total

    def slices(self, number: int) -> int:
        self.small[number] = 20 * number - 9
        self.small[1:] = self.small[:7]
        total = 0
        for one in self.small[number:]:
            total += one
        return total + len(self.small[:number])

    def narrow(self, number: int) -> int:
        self.shorts[number % 3] -= 1000 * number
        self.small[number % 8] = number
        clear(self.small[2:5])
        return (
            self.shorts[0] * self.shorts[1] + self.shorts[2] + self.small[1] + self.small[4] + self.small[5]
        )

    def shorten(self, number: int) -> None:
        self.shorts[0] = number

    def masks(self, number: int) -> int:
        self.cards = (self.cards | single(number * 7)) & ~single(lowest(self.cards))
        total = count(self.cards) + has(self.cards, 63) + (self.cards < single(63))
        for card in each(self.cards):
            total += card * card
        return total + nth(self.cards, number)

    def draws(self, number: int) -> int:
        self.last = self.stream.next()
        return self.stream.draw(number + 1) + (self.last >> 2)

    def endless(self) -> bool:
        return is_even(-1)

    def reaching(self, index: int) -> int:
        return self.tallies[index].total if index < 0 else len(self.small[:index])


@pytest.mark.parametrize(
    ("method", "mask_bits"),
    [
        *(
            (name, 64)
            for name in ["loops", "recursion", "objects", "hooks", "slices", "narrow", "masks", "draws"]
        ),
        ("masks", 192),
    ],
)
def test_methods_do_what_they_do_in_python(method, mask_bits):
    members = [3, 8, 20, 41, 62, 63, mask_bits - 1 - mask_bits // 3]
    instance, native = Examples(set(members)), placed(Examples(set(members)), mask_bits)
    wanted = [outcome(getattr(instance, method), number) for number in range(10)]
    assert [outcome(native.call, method, number, result=INT) for number in range(10)] == wanted
    assert len(set(wanted)) > 2


def test_what_native_code_cannot_follow_is_an_error_that_names_the_function():
    native = placed(Examples([1]))
    with pytest.raises(RecursionError, match="is_odd"):
        native.call("endless", result=BOOL)
    for index in (-1, 9):
        with pytest.raises(IndexError, match=r"Examples\.reaching"):
            native.call("reaching", index, result=INT)
    native.call("shorten", 2**15 - 1)
    with pytest.raises(ValueError, match=r"Examples\.shorten"):
        native.call("shorten", 2**15)


def test_only_memoryviews_are_shared_with_the_original():
    native = placed(instance := Examples([1]))
    before = deepcopy(instance.tallies)
    native.call("objects", 3, result=INT)
    native.call("slices", 0, result=INT)
    assert instance.tallies == before and instance.small.tolist()[:3] == [-9, -9, 0]


REFUSED = {
    "self.whole = 1.5": "float cannot be stored as int",
    "x = 1\nx = 0.5": "float cannot be stored as int",
    "self.real = a": "int cannot be stored as float",
    "self.word = self.word * self.word": "128 unsigned bits cannot be stored",
    "self.word = self.word - 1": "has no -",
    "self.word = ~self.word": "cannot be stored as int",
    "self.whole = a or b": "int cannot be stored as bool",
    "self.whole = a**2": "Pow",
    "self.real = 1.5 // 2": "floats have no //",
    "self.whole = a in self.numbers": "In",
    "self.whole = min(a, 0.5) > 0": "one type",
    "self.whole = min(a)": "wrong number of arguments",
    "self.whole = sum(self.numbers)": "not a plain function",
    "self.whole = len('text')": "not a number",
    "self.whole = half(number=a)": "by position",
    "self.whole = half(a, b)": "an argument for each",
    "self.whole = unannotated(a)": "needs the type of a value",
    "self.whole = len([1, 2])": "not typed Python",
    "self.whole = len(self.numbers[1:])": "only a memoryview",
    "self.whole = not self.numbers": "cannot be stored",
    "self.whole = missing": "not a global name",
    "self.other = 1": "no annotated field other",
    "self.numbers = self.numbers": "cannot be given another",
    "self.numbers.append(1)": "no annotated field append",
    "if a:\n    x = 1\nself.whole = x": "x may not have a value",
    "for x in range(a):\n    pass\nself.whole = x": "x may not have a value",
    "for x in range(0, 9, 2):\n    pass": "no step",
    "while a:\n    pass\nelse: pass": "While statement",
    "try: pass\nfinally: pass": "Try statement",
    "raise ValueError('why')": "without arguments",
    "return 1": "cannot be stored as None",
}


@pytest.mark.parametrize("body", REFUSED)
def test_anything_else_is_refused_with_its_line(subject, body):
    first = MODULE.splitlines().index("{}") + 1
    line = first + (body.count("\n") if body.endswith((" x", "0.5")) else 0)
    with pytest.raises(NotTypedPython, match=rf"made\.py:{line}: ") as refusal:
        placed(subject(body)).call("run", 0, 0, 0)
    assert REFUSED[body] in str(refusal.value)


@dataclass
class Holder:
    held: object

    def partly(self, number: int) -> int:
        if number:
            return 1


class Doubling(Tally):
    def add(self, amount: int) -> int:
        return 2 * amount


@dataclass
class Waiting:
    has_begun: bool = False
    is_told: bool = False

    def wait(self) -> int:
        self.has_begun, rounds = True, 0
        while not self.is_told:
            look_again()
            rounds |= 1
        return rounds


def test_a_loop_sees_what_another_thread_writes():
    native, results = placed(Waiting()), []
    thread = threading.Thread(target=lambda: results.append(native.call("wait", result=INT)), daemon=True)
    thread.start()
    while not native["has_begun"]:
        time.sleep(0.01)
    time.sleep(0.05)
    native["is_told"] = True
    thread.join(30)
    assert len(results) == 1


def test_unfit_objects_and_functions_are_refused():
    circle = Holder(None)
    circle.held = circle
    hidden, calling, marks = Holder(Tally()), Examples([1]), [False] * 9
    hidden.partly, calling.hook = print, calling.loops
    inherited, sharing = Examples([1]), Examples([1])
    inherited.hook, sharing.tallies[:] = super(Doubling, Doubling()).add, [Tally(0, marks), Tally(0, marks)]
    for unfit, words in (
        (circle, "holds itself"),
        (calling, "holds itself"),
        (Holder({}), r"in Holder\.held: a dict has no annotated fields"),
        (Holder(memoryview(b"fixed")), "writable"),
        (hidden, "both a field and a method"),
        (inherited, "not the method that its object has"),
        (sharing, r"in Tally\.marks: a list lies within one object"),
    ):
        with pytest.raises(NotTypedPython, match=words):
            placed(unfit)
    with pytest.raises(NotTypedPython, match="may end without giving a value"):
        placed(Holder(Tally())).call("partly", 1, result=INT)
