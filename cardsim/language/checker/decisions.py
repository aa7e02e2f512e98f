"""Decisions by any player, and by several at once."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from cardsim.language import tree
from cardsim.language.checker import advice
from cardsim.language.checker.control import choice_of
from cardsim.language.checker.core import Checker
from cardsim.language.copying import Copier, Meanings
from cardsim.language.findings import Mistake
from cardsim.language.surface import Nested
from cardsim.language.syntax import Form, Item
from cardsim.language.templates import statement_form
from cardsim.language.tree import Expr, Stmt, Type


@statement_form("(ask PLAYER OPTIONS ...)")
def ask(checker: Checker, form: Form, player: Expr, *lists: Item) -> Stmt:
    choice = choice_of(checker, form, "ask PLAYER", lists)
    if all(isinstance(node, tree.Var | tree.Number | tree.Numbered) for node in tree.walk(player)):
        choice = _AskedIsCurrent(player, choice, checker.labels).copy(choice, {})
    return Nested(form.position, tree.Aside(form.position, player, (choice,)))


@statement_form("(together PLAYERS OPTIONS ...)")
def together(checker: Checker, form: Form, who: Item, *lists: Item) -> Stmt:
    at, players = form.position, Expr(who.position, Type.PLAYERS)
    with checker.recovering():
        players = _players(checker, who)
    choice = replace(choice_of(checker, form, "together PLAYERS", lists), is_secret=True)
    return Nested(at, tree.Together(at, players, (choice,)))


def _players(checker: Checker, item: Item) -> Expr:
    value = checker.expression(item)
    if value.type is Type.TEAM:
        return tree.Members(value.position, Type.PLAYERS, value)
    if value.type not in (Type.PLAYER, Type.PLAYERS):
        raise Mistake(item.position, advice.wrong_type("together", Type.PLAYERS, item, value.type))
    return value


class _AskedIsCurrent(Copier):
    """In the options of `(ask 'P ...)`, 'P becomes the current player. Its own hand then counts as seen."""

    def __init__(self, asked: Expr, choice: tree.Choice, labels: dict[Stmt, str]) -> None:
        super().__init__(labels)
        self._asked = tree.outline(asked)
        self._applies = not any(isinstance(node, tree.Cycle) for node in tree.walk(choice))

    def copy(self, node: Any, meanings: Meanings) -> Any:
        if self._applies and isinstance(node, tree.Var | tree.Numbered) and tree.outline(node) == self._asked:
            return tree.Turn(node.position, Type.PLAYER, "current")
        before, self._applies = self._applies, self._applies and not isinstance(node, tree.Compound)
        made = super().copy(node, meanings)
        self._applies = before
        return made
