"""Stages, choices, and the statements that hold other statements."""

from __future__ import annotations

from typing import Any, cast

from cardsim.language import tree
from cardsim.language.checker.core import Checker, is_gap
from cardsim.language.checker.sequences import looping
from cardsim.language.findings import Mistake
from cardsim.language.suggestions import did_you_mean
from cardsim.language.syntax import Form, Item, head_of, sketch
from cardsim.language.templates import STATEMENTS, statement_form
from cardsim.language.tree import Block, Stmt, Type

_STAGE = "(stage player (end TEST) BLOCK ...)"


def block(checker: Checker, item: Item) -> Block:
    with checker.recovering():
        if isinstance(item, Form) and item.head == "stage":
            return _stage(checker, item)
        if isinstance(item, Form) and item.head == "choice":
            return _choice(checker, item)
        return checker.statement(item)
    return Stmt(item.position)


def _stage(checker: Checker, form: Form) -> tree.Stage:
    over = form.word(1)
    if over not in ("player", "team"):
        remedy = did_you_mean(over, ["player", "team"]) or f"; write {_STAGE}"
        checker.findings.error(form.position, f"a stage goes round by player or by team{remedy}")
    parts = form.items[2 if over else 1 :]
    if not parts:
        raise Mistake(form.position, f"this stage is incomplete; write {_STAGE}")
    end, *blocks = parts
    if isinstance(end, Form) and end.head == "end" and len(end.items) == 2:
        test = checker.expect(end.items[1], Type.BOOL, "end")
    else:
        test = tree.Expr(end.position, Type.BOOL)
        if head_of(end) == "end":
            message = "end takes one test; join several with (and ...) or (or ...)"
        else:
            message = f"a stage begins with (end TEST), not with {sketch(end)}; write {_STAGE}"
        checker.findings.error(end.position, message)
    if not blocks and head_of(end) == "end":
        raise Mistake(form.position, "this stage has nothing in it; add a choice, a do or a stage")
    return tree.Stage(form.position, cast(Any, over), test, tuple([block(checker, item) for item in blocks]))


def _choice(checker: Checker, form: Form) -> tree.Choice:
    checker.in_choice = True
    try:
        statements = _statement_list(checker, form)
    finally:
        checker.in_choice = False
    if not statements:
        raise Mistake(form.position, "this choice has no options; add one, such as (turn pass)")
    return tree.Choice(form.position, statements)


@statement_form("(do ACTIONS ...)")
def do(checker: Checker, form: Form, *lists: Item) -> Stmt:
    return tree.Do(form.position, _statement_list(checker, form))


def _statement_list(checker: Checker, form: Form) -> tuple[Stmt, ...]:
    usage = f"write ({form.head} (ACTION ...))"
    body = form.items[1] if form.items[1:] else None
    if not isinstance(body, Form) or body.head in STATEMENTS or body.role:
        raise Mistake(form.position, f"{form.head} needs parentheses round its list of actions; {usage}")
    statements = tuple([checker.statement(item) for item in body.items])
    if surplus := form.items[2:]:
        message = f"{sketch(surplus[0])} is outside the list of this {form.head}, which ends on line"
        raise Mistake(surplus[0].position, f"{message} {body.end.line}; {usage}")
    return statements


@statement_form("(all|any COLLECTION 'V ACTION)")
def for_each(checker: Checker, form: Form, source: Item, variable: Item, action: Item) -> Stmt:
    with looping(checker, form, source, variable) as (collection, binding):
        body = checker.statement(action)
    kind = tree.Fork if form.head == "any" and checker.in_choice else tree.ForEach
    return kind(form.position, collection, binding, body)


@statement_form("(let VALUE 'V ACTION)")
def let(checker: Checker, form: Form, source: Item, variable: Item, action: Item) -> Stmt:
    value = None
    with checker.recovering():
        found = checker.expression(source)
        if found.type is Type.MAP:
            raise Mistake(source.position, "let cannot bind a point map; write the map where it is used")
        value = found
    with checker.binding(variable, value, member=False) as binding:
        body = checker.statement(action)
    if value is None:
        raise Mistake(form.position)
    return tree.Let(form.position, value, binding, body)


@statement_form("(label NAME ACTION)")
def label(checker: Checker, form: Form, name: tree.Expr, action: Item) -> Stmt:
    body = checker.statement(action)
    if isinstance(name, tree.Name):
        checker.labels[body] = name.value
    elif not is_gap(name):
        raise Mistake(
            name.position, "a label is a fixed name, such as KNOCK; what `any` picks is added to it"
        )
    if not checker.in_choice:
        checker.findings.warn(form.position, "a label names an option, so it does nothing outside a choice")
    return body


@statement_form("(repeat all ACTION)")
def repeat_all(checker: Checker, form: Form, action: Item) -> Stmt:
    if head_of(action) == "label":
        raise Mistake(action.position, "put the label outside; write (label NAME (repeat all ACTION))")
    match body := checker.statement(action):
        case tree.Move(card=tree.CardAt(at="top" | "bottom") as source):
            return tree.MoveAll(form.position, source, body.to)
        case tree.Forget():
            return tree.ForgetAll(form.position, body.place.cards)
    if type(body) is Stmt or (isinstance(body, tree.Move) and type(body.card) is tree.Expr):
        raise Mistake(form.position)
    message = "repeat all takes (move (top CARDS) PLACE), the same with bottom, or (forget PLACE)"
    raise Mistake(action.position, f"{message}; for anything else use (all COLLECTION 'V ACTION)")


@statement_form("(repeat NUMBER ACTION)")
def repeat(checker: Checker, form: Form, count: tree.Expr, action: Item) -> Stmt:
    return tree.Repeat(form.position, count, checker.statement(action))
