"""Players who are out, and neighbours."""

from __future__ import annotations

from cardsim.language import tree
from cardsim.language.checker.core import Checker
from cardsim.language.surface import Neighbour, is_active, out_cell
from cardsim.language.syntax import Form
from cardsim.language.templates import expression_form, statement_form
from cardsim.language.tree import Binding, Expr, Stmt, Type


@statement_form("(eliminate|restore PLAYER)")
def eliminate(checker: Checker, form: Form, player: Expr) -> Stmt:
    is_out = tree.Number(form.position, Type.INT, int(form.head == "eliminate"))
    return tree.SetCell(form.position, out_cell(player), is_out)


@expression_form("(active player)")
def active(checker: Checker, form: Form) -> Expr:
    return still_in(tree.Everyone(form.position, Type.PLAYERS, False))


@expression_form("(others-after PLAYER)")
def others_after(checker: Checker, form: Form, player: Expr) -> Expr:
    return still_in(tree.SeatsAfter(form.position, Type.PLAYERS, player))


def still_in(players: Expr) -> Expr:
    at, anyone = players.position, Binding("P", Type.PLAYER)
    return tree.Filter(at, Type.PLAYERS, players, anyone, is_active(tree.Var(at, Type.PLAYER, anyone)))


@expression_form("(eliminated PLAYER)")
def eliminated(checker: Checker, form: Form, player: Expr) -> Expr:
    return tree.Not(form.position, Type.BOOL, is_active(player))


@expression_form("(after|before PLAYER)")
def neighbour(checker: Checker, form: Form, player: Expr) -> Expr:
    return Neighbour(form.position, Type.PLAYER, player, 1 if form.head == "after" else -1)
