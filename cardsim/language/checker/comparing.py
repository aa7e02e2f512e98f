"""The least and the greatest of numbers, and membership."""

from __future__ import annotations

from typing import Any, cast

from cardsim.language import tree
from cardsim.language.building import any_of
from cardsim.language.checker.arguments import Arguments
from cardsim.language.checker.branches import alternatives
from cardsim.language.checker.core import Checker
from cardsim.language.checker.numbers import arithmetic, compared
from cardsim.language.copying import copied
from cardsim.language.findings import Mistake
from cardsim.language.syntax import Form, Item, is_atom, sketch
from cardsim.language.templates import expression_form
from cardsim.language.tree import Binding, Expr, Type


@expression_form("(least|greatest A B ...)")
def extreme(checker: Checker, form: Form, first: Item, *rest: Item) -> Expr:
    value = checker.expression(first)
    if len(rest) == 2 and is_atom(rest[0], "VARIABLE") and value.type is not Type.INT:
        collection = checker.as_collection(value, first, form.head)
        with checker.binding(rest[0], collection, member=True) as binding:
            body = checker.expect(rest[1], Type.INT, form.head)
        return tree.Extreme(form.position, Type.INT, cast(Any, form.head), collection, binding, body)
    if value.type is not Type.INT:
        usage = f"write ({form.head} NUMBER NUMBER ...) or ({form.head} COLLECTION 'V NUMBER)"
        raise Mistake(first.position, f"{sketch(first)} is {value.type.value}; {usage}")
    return arithmetic(checker, form, value, *[checker.expect(item, Type.INT, form.head) for item in rest])


@expression_form("(in VALUE COLLECTION)")
def membership(checker: Checker, form: Form, item: Item, source: Item) -> Expr:
    at, arguments = form.position, Arguments(keeps_turn=True, is_for_value=True)
    if isinstance(source, Form) and source.word(1) == ",":
        value = arguments.hold(checker.expression(item))
        members = alternatives(checker, source, value.type)
    else:
        collection = checker.collection(source, "in")
        value = arguments.hold(checker.expression(item, tree.MEMBER_TYPE[collection.type]))
        if not isinstance(collection, tree.Names):
            member = Binding("", tree.MEMBER_TYPE[collection.type])
            test = compared("in", at, "==", (item, value), (source, tree.Var(at, member.type, member)))
            return arguments.around_value(tree.Quantifier(at, Type.BOOL, "any", collection, member, test))
        members = alternatives(checker, source, value.type)
    # Spelt out, each name is a test on masks.
    tests = tuple(compared("in", at, "==", (item, copied(value)), member) for member in members)
    return arguments.around_value(any_of(at, tests))
