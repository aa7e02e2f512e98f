"""Forms that give one card, or something about one card or player."""

from __future__ import annotations

from typing import Any, cast

from cardsim.language import tree
from cardsim.language.checker.core import Checker
from cardsim.language.checker.shapes import member
from cardsim.language.syntax import Form, Item
from cardsim.language.templates import expression_form
from cardsim.language.tree import Cell, Expr, Type


@expression_form("(top|bottom CARDS_OR_GROUPS)")
def at_end(checker: Checker, form: Form, sequence: Item) -> Expr:
    return member(form, checker.expression(sequence), cast(tree.End, form.head))


@expression_form("(max|min CARDS using MAP)")
def best_card(checker: Checker, form: Form, cards: Expr, points: Cell) -> Expr:
    return tree.BestCard(form.position, Type.CARD, cast(Any, form.head), cards, points)


@expression_form("(actual CARD)")
def actual(checker: Checker, form: Form, card: Expr) -> Expr:
    if isinstance(card, tree.CardAt) and checker.pile_kind(card.cards) == "mem":
        # The card is meant and not the reference, so reach it through a view.
        groups = tree.GroupList(card.position, Type.GROUPS, (card.cards,))
        view = tree.Combine(card.position, Type.CARDS, "union", groups)
        return tree.CardAt(card.position, Type.CARD, view, card.at)
    return card


@expression_form("(cardatt NAME CARD)")
def attribute(checker: Checker, form: Form, key: Expr, card: Expr) -> Expr:
    return tree.Attribute(form.position, Type.STR, key, card)


@expression_form("(owner CARD)")
def owner_of(checker: Checker, form: Form, card: Expr) -> Expr:
    return tree.OwnerOf(form.position, Type.PLAYER, card)


@expression_form("(team PLAYER)")
def team_of(checker: Checker, form: Form, player: Expr) -> Expr:
    return tree.TeamOf(form.position, Type.TEAM, player)
