"""Decisions by any player, and by several at once."""

from __future__ import annotations

from dataclasses import replace

from cardsim.errors import Position
from cardsim.language import tree
from cardsim.language.building import current_player
from cardsim.language.checker import advice
from cardsim.language.checker.company import still_in
from cardsim.language.checker.control import choice_of
from cardsim.language.checker.core import Checker
from cardsim.language.checker.current import as_current
from cardsim.language.copying import use_of
from cardsim.language.findings import Mistake
from cardsim.language.surface import Nested
from cardsim.language.syntax import Form, Item
from cardsim.language.templates import statement_form
from cardsim.language.tree import Binding, Expr, Stmt, Type


@statement_form("(ask PLAYER OPTIONS ...)")
def ask(checker: Checker, form: Form, player: Expr, *lists: Item) -> Stmt:
    choice = choice_of(checker, form, "ask PLAYER", lists)
    if all(isinstance(node, tree.Var | tree.Number | tree.Numbered) for node in tree.walk(player)):
        choice = as_current(player, choice, checker.labels)
    return Nested(form.position, tree.Aside(form.position, player, (choice,)))


@statement_form("(together PLAYERS OPTIONS ...)")
def together(checker: Checker, form: Form, who: Item, *lists: Item) -> Stmt:
    at, players = form.position, _players(checker, form, who)
    choice = replace(choice_of(checker, form, "together PLAYERS", lists), is_secret=True)
    return Nested(at, tree.Together(at, players, (choice,)))


@statement_form("(offer PLAYERS OPTIONS)", "(offer PLAYERS OPTIONS ACTION)")
def offer(checker: Checker, form: Form, who: Item, options: Item, *otherwise: Item) -> Stmt:
    """A slot says that the offer is taken. It is set before each player is asked, and a pass clears it."""
    at, players = form.position, _players(checker, form, who)
    choice = choice_of(checker, form, "offer PLAYERS", [options])
    taken, asked = tree.Slot("", Type.INT, is_counter=True), Binding("P", Type.PLAYER)

    def if_open(body: Stmt, *, is_written: bool) -> Stmt:
        test = tree.Compare(at, Type.BOOL, "==", tree.Kept(at, Type.INT, taken), tree.Number(at, Type.INT, 0))
        return tree.Guard(at, test, body, is_written)

    passing = tree.Do(at, (tree.Pass(at), tree.Release(at, taken)))
    checker.labels[passing] = "PASS"
    choice = replace(choice, statements=(*choice.statements, passing))
    aside = Nested(at, tree.Aside(at, tree.Var(at, Type.PLAYER, asked), (choice,)))
    asking = tree.Do(at, (tree.Keep(at, tree.Number(at, Type.INT, 1), taken), aside))
    given = Binding("", players.type)
    each = tree.ForEach(at, _in_turn(given, at), asked, if_open(asking, is_written=False))
    unwanted = [if_open(checker.statement(item), is_written=True) for item in otherwise]
    parts = tree.Release(at, taken), tree.Let(at, players, given, each), *unwanted, tree.Release(at, taken)
    return tree.Do(at, parts)


def _in_turn(given: Binding, at: Position) -> Expr:
    """Those of the given players who are not out, from the one after the current player."""
    seats = still_in(tree.SeatsAfter(at, Type.PLAYERS, current_player(at), True))
    seat, other = Binding("P", Type.PLAYER), given if given.type is Type.PLAYER else Binding("Q", Type.PLAYER)
    test: Expr = tree.Compare(at, Type.BOOL, "==", use_of(seat)(at), use_of(other)(at))
    if other is not given:
        test = tree.Quantifier(at, Type.BOOL, "any", use_of(given)(at), other, test)
    return tree.Filter(at, Type.PLAYERS, seats, seat, test)


def _players(checker: Checker, form: Form, item: Item) -> Expr:
    with checker.recovering():
        value = checker.expression(item)
        if value.type is Type.TEAM:
            return tree.Members(value.position, Type.PLAYERS, value)
        if value.type not in (Type.PLAYER, Type.PLAYERS):
            raise Mistake(item.position, advice.wrong_type(form.head, Type.PLAYERS, item, value.type))
        return value
    return Expr(item.position, Type.PLAYERS)
