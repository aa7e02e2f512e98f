"""Actions on cards and turns."""

from __future__ import annotations

from typing import Any, cast

from cardsim.language import tree
from cardsim.language.checker import advice
from cardsim.language.checker.core import Checker
from cardsim.language.findings import Mistake
from cardsim.language.syntax import Form, Item, sketch
from cardsim.language.templates import statement_form
from cardsim.language.tree import Expr, Stmt, Type


@statement_form("(move CARD PLACE)")
def move(checker: Checker, form: Form, card: Expr, place: Item) -> Stmt:
    _refuse_reference(checker, form, card)
    to = _place(checker, form, place)
    if checker.pile_kind(to.cards) == "mem":
        raise Mistake(place.position, "a mem pile holds references and not cards; use remember, not move")
    return tree.Move(form.position, card, to)


@statement_form("(remember CARD PLACE)")
def remember(checker: Checker, form: Form, card: Expr, place: Item) -> Stmt:
    return tree.Remember(form.position, card, _memory_place(checker, form, place))


@statement_form("(forget PLACE)")
def forget(checker: Checker, form: Form, place: Item) -> Stmt:
    return tree.Forget(form.position, _memory_place(checker, form, place))


def _place(checker: Checker, form: Form, item: Item) -> tree.CardAt:
    place = checker.expression(item)
    if not isinstance(place, tree.CardAt):
        raise Mistake(
            item.position,
            f"{form.head} needs a place in a pile, but {sketch(item)} is {place.type.value}; "
            + ("pass the pile to the rule, and " if checker.rule and place.type is Type.CARD else "")
            + "write (top PILE), (bottom PILE) or (NUMBER PILE)",
        )
    if place.cards.type is not Type.PILE:
        message = f"{form.head} needs a place in a real pile, but these cards are only a computed list"
        raise Mistake(place.cards.position, f"{message}; name the pile itself")
    return place


def _memory_place(checker: Checker, form: Form, item: Item) -> tree.CardAt:
    place = _place(checker, form, item)
    if (kind := checker.pile_kind(place.cards)) != "mem":
        message = f"{form.head} works on a mem pile, but this one is {kind}; real cards are moved with move"
        raise Mistake(item.position, message)
    return place


def _refuse_reference(checker: Checker, form: Form, card: Expr) -> None:
    if isinstance(card, tree.CardAt) and checker.pile_kind(card.cards) == "mem":
        checker.findings.error(
            card.position,
            f"{form.head} cannot take a card straight from a mem pile, which holds only references; "
            "write (actual CARD) for the card itself, or drop the reference with forget",
        )


@statement_form("(shuffle PILE)")
def shuffle(checker: Checker, form: Form, pile: Expr) -> Stmt:
    return tree.Shuffle(form.position, pile)


@statement_form("(swap CARD_OR_PILE CARD_OR_PILE)")
def swap(checker: Checker, form: Form, one: Item, other: Item) -> Stmt:
    first = checker.expression(one)
    if first.type not in (Type.CARD, Type.PILE):
        message = f"swap needs two cards or two real piles, but {sketch(one)} is {first.type.value}"
        raise Mistake(one.position, message + advice.conversion(first.type, Type.PILE))
    second = checker.expect(other, first.type, "swap")
    for side in (first, second):
        _refuse_reference(checker, form, side)
        if checker.pile_kind(side) == "mem":
            raise Mistake(side.position, "swap cannot exchange a mem pile, which holds only references")
    return (tree.SwapCards if first.type is Type.CARD else tree.SwapPiles)(form.position, first, second)


@statement_form("(cycle next|current WHO)")
def cycle(checker: Checker, form: Form, who: Item) -> Stmt:
    player = checker.expect(who, Type.PLAYER, "cycle")
    return tree.Cycle(form.position, cast(Any, form.word(1)), player)


@statement_form("(turn pass)")
def turn_pass(checker: Checker, form: Form) -> Stmt:
    return tree.Pass(form.position)
