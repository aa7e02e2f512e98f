"""The named rules of a game, and what can be told of one without checking it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardsim.errors import Position
from cardsim.language.findings import Findings, Mistake
from cardsim.language.limits import Limits
from cardsim.language.syntax import Form, Item, forms_within, is_atom, sketch, variable_name

_USAGE = "write (define (NAME 'A 'B) BODY), with a name in lower case such as take-trick"
_BYTES_PER_ITEM = 4
# The words of the first release, and those of declarations. Never add one: a later word yields to a game's.
_FIXED = frozenset(
    """actual all and any bottom cardatt choice create current cycle dec deck declare define dialect
    disjunction do end fib filter forget game hloc iloc inc include indexed intersect label let max mem min
    move next not oloc or other owner partition pid player points previous put random range remember
    repeat run runs score scoremax scoremin scoring set setup shuffle size stage sto str subsets sum swap
    team tid top tri tuples turn union use using vloc""".split()  # noqa: SIM905
)


@dataclass(frozen=True, eq=False)
class Definition:
    name: str
    parameters: tuple[str, ...]
    body: tuple[Item, ...]
    position: Position
    is_standard: bool

    def __str__(self) -> str:
        return f"({' '.join([self.name, *(chr(39) + name for name in self.parameters)])})"


class Extent(NamedTuple):
    """Of a rule with all those that it uses."""

    items: int
    depth: int
    words: frozenset[str]  # that its lists begin with


class Definitions:
    def __init__(self, findings: Findings, limits: Limits) -> None:
        self._findings, self._limits = findings, limits
        self._own: dict[str, Definition] = {}
        self._standard: dict[str, Definition] = {}
        self._extents: dict[Definition, Extent] = {}
        self._written_out = 0

    def add(self, form: Form) -> None:
        signature = form.items[1] if form.items[1:] else form
        if not (isinstance(signature, Form) and form.items[2:] and signature.items):
            raise Mistake(signature.position, f"this definition is incomplete; {_USAGE}")
        word, *variables = signature.items
        if not is_atom(word, "KEYWORD"):
            raise Mistake(word.position, f"{sketch(word)} cannot name a rule; {_USAGE}, and no digits")
        if (name := signature.head) in _FIXED:
            raise Mistake(word.position, f"{name} is a word of the language; give this rule another name")
        parameters = tuple(variable_name(variable, self._findings) for variable in variables)
        if len(set(parameters)) < len(parameters):
            raise Mistake(signature.position, f"two parameters of {name} have the same name; rename one")
        is_standard = self._findings.bundle.is_standard(form.position)
        table = self._standard if is_standard else self._own
        if name in table:
            line = self._findings.bundle.line_of(table[name].position)
            raise Mistake(word.position, f"{name} is already defined on {line}; rename one of the two")
        table[name] = Definition(name, parameters, form.items[2:], word.position, is_standard)

    def find(self, name: str, within: Definition | None) -> Definition | None:
        """The standard library goes on using its own rules, whatever a game defines."""
        is_library = within and within.is_standard
        return self._standard.get(name) if is_library else self._own.get(name) or self._standard.get(name)

    def names(self) -> list[str]:
        return [*self._own, *self._standard]

    def unused(self) -> Iterator[Definition]:
        """Those of the main file. An included file may well offer more than a game needs."""
        return (one for one in self._own.values() if one not in self._extents and not one.position.file)

    def write_out(self, rule: Definition, at: Position) -> Extent:
        """Count one use of a rule against the limits, before any of the work is done."""
        extent = self._extent(rule, [])
        if extent.depth > self._limits.nesting:
            raise Mistake(at, f"with {rule.name} written out, this would be {self._limits.passed('nesting')}")
        if (self._written_out + extent.items) * _BYTES_PER_ITEM > self._limits.file_size:
            passed = self._limits.passed("file_size")
            raise self._findings.fatal(at, f"with {rule.name} written out, this would be {passed}")
        self._written_out += sum(len(form.items) for form in forms_within(rule.body))
        return extent

    def _extent(self, rule: Definition, users: Sequence[Definition]) -> Extent:
        if rule not in self._extents:
            if len(users) > self._limits.nesting:
                raise Mistake(rule.position, f"rules within rules make {self._limits.passed('nesting')}")
            items, deepest, words = 0, 0, set[str]()
            waiting = [(item, 1) for item in rule.body]
            while waiting:
                form, depth = waiting.pop()
                if isinstance(form, Form):
                    used = self._used(form, [*users, rule])
                    items, deepest = items + len(form.items) + used.items, max(deepest, depth + used.depth)
                    words |= {form.head, *used.words}
                    waiting += [(item, depth + 1) for item in form.items]
            self._extents[rule] = Extent(items, deepest, frozenset(words))
        return self._extents[rule]

    def _used(self, form: Form, users: Sequence[Definition]) -> Extent:
        if not (rule := self.find(form.head, users[-1])):
            return Extent(0, 0, frozenset())
        if rule in users:
            chain = " uses ".join(one.name for one in [*users[users.index(rule) :], rule])
            remedy = "repeat with (while TEST BODY) or (repeat NUMBER ACTION) instead"
            raise Mistake(form.position, f"a rule cannot use itself, but {chain}; {remedy}")
        return self._extent(rule, users)
