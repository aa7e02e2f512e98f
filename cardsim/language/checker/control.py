"""Stages, choices, and the statements that hold other statements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

from cardsim.language import tree
from cardsim.language.checker.branches import as_options, bindable, sequence
from cardsim.language.checker.core import Checker, is_gap
from cardsim.language.checker.sequences import looping
from cardsim.language.checker.studying import pass_counts
from cardsim.language.findings import Mistake
from cardsim.language.suggestions import did_you_mean
from cardsim.language.surface import Nested
from cardsim.language.syntax import Form, Item, head_of, sketch
from cardsim.language.templates import STATEMENTS, statement_form
from cardsim.language.tree import Block, Stmt, Type

_STAGE = "(stage player (end TEST) BLOCK ...)"
_PLAIN = tree.Stage | tree.Choice  # which need no staging where they stand among blocks


def block(checker: Checker, item: Item) -> Block:
    statement = checker.statement(item)
    return (
        statement.block
        if isinstance(statement, Nested) and isinstance(statement.block, _PLAIN)
        else statement
    )


@statement_form("(stage ...)")
def stage(checker: Checker, form: Form, *parts: Item) -> Stmt:
    outside = checker.in_stage, checker.in_choice
    checker.in_stage, checker.in_choice = True, False
    try:
        return Nested(form.position, _stage(checker, form))
    finally:
        checker.in_stage, checker.in_choice = outside


def _stage(checker: Checker, form: Form) -> tree.Stage:
    over = form.word(1)
    if over not in ("player", "team"):
        remedy = did_you_mean(over, ["player", "team"]) or f"; write {_STAGE}"
        checker.findings.error(form.position, f"a stage goes round by player or by team{remedy}")
    counts, parts = pass_counts(checker, form.items[2 if over else 1 :])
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
    inner = [block(checker, item) for item in blocks]
    return tree.Stage(form.position, cast(Any, over), test, (*counts, *inner))


@statement_form("(choice ...)")
def choice(checker: Checker, form: Form, *lists: Item) -> Stmt:
    return Nested(form.position, choice_of(checker, form, "choice", form.items[1:]))


def choice_of(checker: Checker, form: Form, opening: str, lists: Sequence[Item]) -> tree.Choice:
    outside, checker.in_choice = checker.in_choice, True
    try:
        statements = _statement_list(checker, form, opening, lists)
    finally:
        checker.in_choice = outside
    if not statements:
        raise Mistake(form.position, f"this {form.head} has no options; add one, such as (turn pass)")
    return tree.Choice(form.position, tuple(one for each in statements for one in as_options(checker, each)))


@statement_form("(end turn|stage|game)")
def leave(checker: Checker, form: Form) -> Stmt:
    if form.word(1) != "game" and not checker.in_stage:
        raise Mistake(form.position, "this is in no stage; to go on to the scoring, write (end game)")
    return Nested(form.position, tree.Leave(form.position, cast(Any, form.word(1))))


@statement_form("(do ACTIONS ...)")
def do(checker: Checker, form: Form, *lists: Item) -> Stmt:
    return tree.Do(form.position, _statement_list(checker, form, "do", lists))


def _statement_list(checker: Checker, form: Form, opening: str, lists: Sequence[Item]) -> tuple[Stmt, ...]:
    usage = f"write ({opening} (ACTION ...))"
    body = lists[0] if lists else None
    if not isinstance(body, Form) or body.head in STATEMENTS or body.role or checker.named_rule(body):
        raise Mistake(form.position, f"{form.head} needs parentheses round its list of actions; {usage}")
    statements = tuple([checker.statement(item) for item in body.items])
    if surplus := lists[1:]:
        message = f"{sketch(surplus[0])} is outside the list of this {form.head}, which ends on line"
        raise Mistake(surplus[0].position, f"{message} {body.end.line}; {usage}")
    return statements


@statement_form("(while TEST BODY ...)")
def while_loop(checker: Checker, form: Form, test: tree.Expr, *body: Item) -> Stmt:
    return tree.While(form.position, test, sequence(checker, body, form.position))


@statement_form("(all|any COLLECTION 'V ACTION)")
def for_each(checker: Checker, form: Form, source: Item, variable: Item, action: Item) -> Stmt:
    with looping(checker, form, source, variable) as (collection, binding):
        body = checker.statement(action)
    kind = tree.Fork if form.head == "any" and checker.in_choice else tree.ForEach
    return kind(form.position, collection, binding, body)


@statement_form("(let VALUE 'V ACTION)")
def let(checker: Checker, form: Form, source: Item, variable: Item, action: Item) -> Stmt:
    value = bindable(checker, source)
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
