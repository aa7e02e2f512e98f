"""The checker's state, and its dispatch from a list to the builder of that form."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from cardsim.errors import Position
from cardsim.language import tree
from cardsim.language.card_tables import CardTables
from cardsim.language.checker import advice
from cardsim.language.checker.definitions import Definition, Definitions
from cardsim.language.copying import copied
from cardsim.language.dialects import Dialect
from cardsim.language.findings import Findings, Mistake
from cardsim.language.limits import INT_MAX, INT_MIN, Limits
from cardsim.language.suggestions import closest, listed
from cardsim.language.syntax import DEMAND, Atom, Form, Item, head_of, is_atom, sketch, variable_name
from cardsim.language.templates import EXPRESSIONS, STATEMENTS, TYPED, Template, fitting, is_literal
from cardsim.language.tree import Binding, Expr, PileKind, Stmt, Type

Constant = int | str | tuple[str, ...] | range
_Node = TypeVar("_Node")

# Builders of the forms that do not begin with a keyword. Each answers None to a list of another shape.
SHAPES: list[Callable[[Checker, Form], Expr | None]] = []


class _Calls:
    """The builders of the uses of named rules, which `calls` provides."""

    statement: Callable[[Checker, Form, Definition], Stmt]
    value: Callable[[Checker, Form, Definition, Type | None], Expr]


CALLS = _Calls()


@dataclass(frozen=True)
class Variable:
    """What a variable stands for: None if its definition had an error, and an `Expr` for a parameter."""

    meaning: Binding | Constant | Expr | None
    position: Position


class Checker:
    """Turns lists into nodes.

    After an error, `expect` and `statement` return a bare `Expr` or `Stmt`, so that the rest of the form
    is still checked. A tree with such a gap is never handed out.
    """

    def __init__(self, findings: Findings, dialect: Dialect, limits: Limits) -> None:
        self.findings = findings
        self.recovering = findings.recovering
        self.dialect = dialect
        self.limits = limits
        self.variables: dict[str, Variable] = {}
        self.constants: dict[str, Variable] = {}
        self.definitions = Definitions(findings, limits)
        self.rule: Definition | None = None  # whose body is being checked
        self.in_stage = False
        self.pile_kinds: dict[Binding, PileKind | None] = {}
        self.counts: dict[str, int] = {}  # of "player" and "team", once the setup has given them
        self.cards: list[tree.Card] = []  # those that the setup has made so far
        self.in_setup = True
        self.tables = CardTables(findings, {})
        self.number_columns: set[str] = set()  # those that are known to hold only numbers
        self.effects: dict[
            str, Definition | None
        ] = {}  # the cells of tables that have been read, by their text
        self.effects_left: int | None = None  # within an effect, how many more may run within one another
        self.effects_nesting = 0  # the parentheses that the effects around this place can have open
        self.in_choice = False
        self.labels: dict[Stmt, str] = {}
        self._names_copied = 0  # lists made of lists could otherwise double without end

    def expression(self, item: Item, wanted: Type | None = None) -> Expr:
        """A value of any type. `wanted` only helps to read a doubtful word."""
        if isinstance(item, Atom):
            return self._atom(item, wanted)
        if isinstance(item.written, Atom) and self._is_map_parameter(item.written):
            return self._variable(
                replace(item.written, position=item.position), wanted
            )  # and not a map of 2019
        if item.role == "statement" and item.written:
            return self.expression(item.written, wanted)  # its word may also begin a value
        if item.head in TYPED and is_atom(item.items[0], DEMAND):
            return self.expect(item.items[2], TYPED[item.head], item.word(1))
        if not item.items:
            raise Mistake(item.position, "these parentheses are empty, but a value is needed here")
        if rule := self.named_rule(item):
            return CALLS.value(self, item, rule, wanted)
        for shape in SHAPES:
            if value := shape(self, item):
                return value
        if item.head in EXPRESSIONS:
            return self._build(item, EXPRESSIONS[item.head])
        culprit, message = advice.unknown_value(item, self.definitions.names())
        raise Mistake(culprit.position, message)

    def expect(self, item: Item, wanted: Type, user: str) -> Expr:
        """A value of one type, needed by the form called `user`."""
        with self.recovering():
            value = self.expression(item, wanted)
            value = as_name(item, value) if wanted is Type.STR and isinstance(item, Form) else value
            if value.type is wanted or (value.type, wanted) == (Type.PILE, Type.CARDS):
                return value
            raise Mistake(item.position, advice.wrong_type(user, wanted, item, value.type))
        return Expr(item.position, wanted)

    def collection(self, item: Item, user: str) -> Expr:
        return self.as_collection(self.expression(item), item, user)

    def as_collection(self, value: Expr, item: Item, user: str) -> Expr:
        if value.type is Type.TEAM:
            return tree.Members(value.position, Type.PLAYERS, value)
        if value.type not in tree.MEMBER_TYPE:
            raise Mistake(
                item.position,
                f"{user} needs a collection, such as a pile, player or (range 1 .. 3), "
                f"but {sketch(item)} is {value.type.value}",
            )
        return value

    def statement(self, item: Item) -> Stmt:
        with self.recovering():
            if isinstance(item, Atom):
                remedy = "; is a ( missing before it?" if item.text in (*STATEMENTS, *EXPRESSIONS) else ""
                raise Mistake(item.position, f"an action is needed here, not {sketch(item)}{remedy}")
            if item.role == "value" and item.written:
                return self.statement(item.written)
            if rule := self.named_rule(item):
                return CALLS.statement(self, item, rule)
            if item.head == "shuffle" and item.word(1) == "faro":
                message = "shuffle faro is not supported, as no dialect defines it; write (shuffle PILE)"
                raise Mistake(item.position, message)
            if item.head in STATEMENTS:
                return self._build(item, STATEMENTS[item.head])
            if not item.items:
                raise Mistake(item.position, "these parentheses are empty; to do nothing, write (turn pass)")
            if isinstance(item.items[0], Form) or is_atom(item.items[0], "VARIABLE"):
                return self._guard(item)
            if item.head in EXPRESSIONS or item.head == "game":
                message = f"{sketch(item)} is a value, but an action is needed here"
                raise Mistake(item.position, f"{message}; a test guards an action as (TEST ACTION)")
            known = [*STATEMENTS, *self.definitions.names()]
            raise Mistake(item.items[0].position, advice.unknown_head(item, "action", known))
        return Stmt(item.position)

    def named_rule(self, form: Form) -> Definition | None:
        """The rule that a list uses, if it does."""
        return self.definitions.find(form.head, self.rule)

    @contextmanager
    def binding(self, variable: Item, value: Expr | None, *, member: bool) -> Iterator[Binding]:
        """Let a variable stand for a value, or for a member of it. None is a value with an error."""
        name = variable_name(variable, self.findings)
        if value is None:
            binding = Binding(name.upper(), Type.INT)
        else:
            binding = Binding(name.upper(), tree.MEMBER_TYPE[value.type] if member else value.type)
            self.pile_kinds[binding] = self.pile_kind(value)
        hidden = self.variables.pop(name, None)
        self.variables[name] = Variable(binding if value else None, variable.position)
        try:
            yield binding
        finally:
            del self.variables[name]
            if hidden:
                self.variables[name] = hidden

    def pile_kind(self, value: Expr) -> PileKind | None:
        """The kind of a real pile or of indexed piles, however they are reached."""
        match value:
            case tree.Pile() | tree.Indexed():
                return value.kind
            case tree.Var(type=Type.PILE | Type.PILES):
                return self.pile_kinds[value.binding]
            case tree.GroupAt(groups=piles) | tree.Filter(type=Type.PILES, collection=piles):
                return self.pile_kind(piles)
            case tree.LetValue(body=pile) | tree.Select(values=(pile, *_)):
                return self.pile_kind(pile)
        return None

    def _build(self, form: Form, templates: Sequence[Template[_Node]]) -> _Node:
        template = fitting(form, templates)
        if template.parts[1:2] == ("'V",) and self._starts_with_its_variable(form):
            raise Mistake(form.items[1].position, f"the variable comes second; write {template}")
        if template.build is None:
            raise Mistake(form.position)  # its expansion has failed, and has said why
        operands = [
            self.expect(item, TYPED[part], form.head) if part in TYPED else item
            for part, item in template.pairs(form)
            if not is_literal(part)
        ]
        return template.build(self, form, *operands)

    def _starts_with_its_variable(self, form: Form) -> bool:
        first, second = (is_atom(item, "VARIABLE") for item in form.items[1:3])
        return first and not second and form.word(1)[1:] not in self.variables

    def _guard(self, form: Form) -> Stmt:
        first, *rest = form.items
        starts_with_action = head_of(first) in STATEMENTS.keys() - EXPRESSIONS.keys()
        starts_with_action |= isinstance(first, Form) and first.role == "statement"
        starts_with_action &= not (isinstance(first, Form) and self.named_rule(first))
        if starts_with_action or not rest:
            if rest or not starts_with_action:
                remedy = "a guarded action is (TEST ACTION), and several actions are (do (ACTION ...))"
            else:
                remedy = "remove the outer pair of parentheses"
            raise Mistake(form.position, f"{sketch(form)} is not an action; {remedy}")
        test = self.expect(first, Type.BOOL, "a guard")
        if len(rest) > 1:
            message = "a test guards one action; join several with (do (ACTION ...)), or use (if TEST A B)"
            raise Mistake(rest[1].position, message)
        return tree.Guard(form.position, test, self.statement(rest[0]))

    def _is_map_parameter(self, atom: Atom) -> bool:
        known = self.variables.get(atom.text[1:]) if atom.type == "VARIABLE" else None
        return bool(known and isinstance(known.meaning, tree.Cell) and known.meaning.type is Type.MAP)

    def _atom(self, atom: Atom, wanted: Type | None) -> Expr:
        if atom.type == "NAME" or (wanted is Type.STR and atom.text.isdigit()):
            return tree.Name(atom.position, Type.STR, atom.text)
        if atom.type == "NUMBER":
            return tree.Number(atom.position, Type.INT, literal_number(atom))
        if atom.type == "VARIABLE":
            return self._variable(atom, wanted)
        if atom.text in ("player", "team") and wanted is not Type.STR:
            return tree.Everyone(atom.position, Type.PLAYERS if atom.text == "player" else Type.TEAMS, False)
        raise Mistake(atom.position, advice.bare_word(atom, wanted))

    def _variable(self, atom: Atom, wanted: Type | None) -> Expr:
        name, at = variable_name(atom, self.findings), atom.position
        if name not in self.variables:
            raise Mistake(at, f"{sketch(atom)} is not defined here; {self._in_scope(name)}")
        match meaning := self.variables[name].meaning:
            case None:
                raise Mistake(at)
            case Binding():
                return tree.Var(at, meaning.type, meaning)
            case tree.Name() | tree.Number() if wanted is Type.STR and str(meaning.value).isdigit():
                return tree.Name(at, Type.STR, str(meaning.value))
            case Expr():
                return copied(meaning)
            case int():
                return tree.Number(at, Type.INT, meaning)
            case str():
                return tree.Name(at, Type.STR, meaning)
            case range():
                ends = [tree.Number(at, Type.INT, end) for end in (meaning.start, meaning.stop - 1)]
                return tree.Range(at, Type.INTS, *ends)
            case _:
                self._names_copied += len(meaning)
                if self._names_copied > self.limits.file_size:
                    passed = self.limits.passed("file_size")
                    raise self.findings.fatal(
                        at, f"with its declared lists written out, this would be {passed}"
                    )
                return tree.Names(at, Type.STRS, meaning)

    def _in_scope(self, unknown: str) -> str:
        usable = {name: known for name, known in self.variables.items() if not name.islower()}
        if self.rule and self.rule in self.effects.values():
            return "an effect sees only the constants and 'THIS, which is its card"
        if self.rule:
            return f"a rule sees only the constants declared so far, and its parameters, as in {self.rule}"
        if not usable:
            return "a variable is made by declare, let, all, any or filter, and lives only inside that form"
        line_of = self.findings.bundle.line_of
        names = [f"'{name} ({line_of(known.position)})" for name, known in reversed(usable.items())]
        match = closest(unknown, usable)
        return f"in scope {'are' if len(names) > 1 else 'is'} {listed(names)}" + (
            f"; did you mean '{match}?" if match else ""
        )


def literal_number(atom: Atom) -> int:
    sign, digits = -1 if atom.text[0] == "-" else 1, atom.text.lstrip("-0") or "0"
    if len(digits) > 10 or not INT_MIN <= sign * int(digits) <= INT_MAX:
        message = f"{sketch(atom)} is outside the range of numbers, {INT_MIN:,} to {INT_MAX:,}"
        raise Mistake(atom.position, message)
    return sign * int(digits)


def as_name(item: Item, value: Expr) -> Expr:
    """Digits as a name, even if they have come through a rule or an `if`. Anything else stays as it is."""
    if isinstance(item, Atom) and item.text.isdigit():
        return tree.Name(item.position, Type.STR, item.text)
    if isinstance(item, Form) and is_atom(item.items[0], "OPERATOR"):
        return value
    if isinstance(value, tree.Number) and value.value >= 0:
        return tree.Name(value.position, Type.STR, str(value.value))
    if isinstance(value, tree.Select) and all(isinstance(one, tree.Number) for one in value.values):
        names = tuple(as_name(Atom("", "", one.position), one) for one in value.values)
        return (
            replace(value, type=Type.STR, values=names)
            if {one.type for one in names} == {Type.STR}
            else value
        )
    return value


def is_gap(value: Expr) -> bool:
    """Whether this stands in for a value with an error."""
    return type(value) is Expr
