"""The uses of named rules. Each is checked anew, as if its body were written there."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from cardsim.errors import Elsewhere, Position
from cardsim.language import tree
from cardsim.language.bundle import SourceBundle
from cardsim.language.checker.arguments import Arguments
from cardsim.language.checker.branches import sequence
from cardsim.language.checker.core import CALLS, Checker, Variable
from cardsim.language.checker.definitions import Definition
from cardsim.language.findings import Mistake
from cardsim.language.syntax import Atom, Form, Item, is_atom, placed
from cardsim.language.tree import Expr, Stmt, Type

_CHANGE_THE_TURN = frozenset(["cycle", "ask", "offer", "together", "stage", "effect", "eliminate", "restore"])


def statement_call(checker: Checker, form: Form, rule: Definition) -> Stmt:
    with _entered(checker, form, rule, is_for_value=False) as (body, arguments):
        return arguments.around_statement(sequence(checker, body, form.position), checker.labels)


def value_call(checker: Checker, form: Form, rule: Definition, wanted: Type | None) -> Expr:
    with _entered(checker, form, rule, is_for_value=True) as (body, arguments):
        if body[1:]:
            raise Mistake(form.position, f"{rule.name} does several things, but a value is needed here")
        return arguments.around_value(checker.expression(body[0], wanted))


@contextmanager
def meant_by(checker: Checker, item: Item) -> Iterator[Item]:
    """The item itself or, if it uses a rule that is one list, that list. For the parts of a setup."""
    if not (isinstance(item, Form) and (rule := checker.named_rule(item))):
        yield item
        return
    with _entered(checker, item, rule, is_for_value=True) as (body, _):
        if body[1:]:
            raise Mistake(item.position, f"{rule.name} has several parts, but only one can stand here")
        with meant_by(checker, body[0]) as meant:
            yield meant


@contextmanager
def _entered(
    checker: Checker, form: Form, rule: Definition, *, is_for_value: bool
) -> Iterator[tuple[list[Item], Arguments]]:
    """Give the rule's body, in a scope of the constants and its parameters."""
    if len(given := form.items[1:]) != (count := len(rule.parameters)):
        place = _in_rule(checker.findings.bundle, form, rule, rule.position)
        at = place if rule.is_standard else form.position._replace(also=(_defined(rule), *form.position.also))
        raise Mistake(
            at, f"{rule.name} takes {count} value{'s' * (count != 1)}, not {len(given)}; write {rule}"
        )
    words = checker.definitions.write_out(rule, form.position).words
    arguments = Arguments(is_for_value or words.isdisjoint(_CHANGE_THE_TURN), is_for_value)
    scope, body = dict(checker.constants), list(rule.body)
    for name, item in zip(rule.parameters, given, strict=True):
        scope[name] = Variable(None, rule.position)
        if is_atom(item, "TEXT") or (isinstance(item, Atom) and item.text == "game"):  # these are no values
            body = [_with_word(part, f"'{name}", item) for part in body]
            continue
        with checker.recovering():
            value = checker.expression(item)
            held = arguments.hold(value, name)
            if isinstance(held, tree.Var) and held.binding not in checker.pile_kinds:
                checker.pile_kinds[held.binding] = checker.pile_kind(value)
            scope[name] = Variable(held, rule.position)
    outside = checker.variables, checker.rule
    checker.variables, checker.rule = scope, rule
    place_of = partial(_in_rule, checker.findings.bundle, form, rule)
    try:
        yield [placed(item, place_of) for item in body], arguments
    finally:
        checker.variables, checker.rule = outside


def _with_word(item: Item, variable: str, word: Item) -> Item:
    if isinstance(item, Form):
        return replace(item, items=tuple([_with_word(part, variable, word) for part in item.items]))
    return replace(word, position=item.position) if item.text == variable else item


def _in_rule(bundle: SourceBundle, use: Form, rule: Definition, at: Position) -> Position:
    """What happens in the standard library is told at the game's own line, where the designer can act."""
    if not rule.is_standard:
        return at.through(use.position, f"{rule.name} is used here")
    outer = use.position.also[bundle.is_by_standard_rule(use.position) :]
    here = Elsewhere(at._replace(also=()), f"this is the place in the standard rule {rule.name}")
    return use.position._replace(also=(here, *outer))


def _defined(rule: Definition) -> Elsewhere:
    return Elsewhere(rule.position._replace(also=()), f"{rule.name} is defined here")


CALLS.statement, CALLS.value = statement_call, value_call
