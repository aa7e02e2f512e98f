"""Showing cards, hinting at them, and saying things."""

from __future__ import annotations

import unicodedata

from cardsim.language import tree
from cardsim.language.checker import advice
from cardsim.language.checker.core import Checker, is_gap
from cardsim.language.findings import Mistake
from cardsim.language.syntax import Form, Item, quoted, sketch
from cardsim.language.templates import statement_form
from cardsim.language.tree import Expr, Stmt, Type

LONGEST_TEXT = 300
_SAYABLE = (Type.INT, Type.STR, Type.BOOL, Type.PLAYER, Type.TEAM, *tree.CARD_OR_CARDS)
_TURNING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")  # they reorder the text around


@statement_form("(show CARD_OR_CARDS to PLAYERS)")
def show(checker: Checker, form: Form, cards: Item, players: Item) -> Stmt:
    return tree.Show(form.position, _cards(checker, form, cards), _audience(checker, form, players))


@statement_form("(hint ATTRIBUTE NAME in CARD_OR_CARDS to PLAYERS)")
def hint(checker: Checker, form: Form, attribute: Item, value: Expr, cards: Item, players: Item) -> Stmt:
    key = checker.expect(attribute, Type.STR, "hint")
    return tree.Hint(
        form.position, key, value, _cards(checker, form, cards), _audience(checker, form, players)
    )


@statement_form('(say "TEXT")', '(say "TEXT" VALUE ...)')
def say(checker: Checker, form: Form, words: Item, *items: Item) -> Stmt:
    text, values = _text(words), tuple([_sayable(checker, item) for item in items])
    if (blanks := text.count(tree.BLANK)) != len(values):
        given = f"{len(values)} value{' follows' if len(values) == 1 else 's follow'}"
        raise Mistake(
            items[blanks].position if items[blanks:] else words.position,
            f"this text has {blanks or 'no'} {tree.BLANK}, but {given if values else 'no value follows'} it; "
            f"write one {tree.BLANK} for each value",
        )
    return tree.Say(form.position, text, values)


def _text(item: Item) -> str:
    text = quoted(item, "say")
    if not text.strip():
        raise Mistake(item.position, "this text is empty; to do nothing, write (turn pass)")
    if len(text) > LONGEST_TEXT:
        raise Mistake(item.position, f"this text has {len(text):,} characters; keep it to {LONGEST_TEXT}")
    for letter in text:
        is_control = unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp")
        if is_control or unicodedata.bidirectional(letter) in _TURNING:
            message = f"this text holds U+{ord(letter):04X}, which is a control character; remove it"
            raise Mistake(item.position, message)
    return text


def _sayable(checker: Checker, item: Item) -> Expr:
    with checker.recovering():
        value = checker.expression(item)
        if value.type in _SAYABLE or is_gap(value):
            return value
        raise Mistake(
            item.position,
            f"say takes a number, a name, a test, a card, cards, a player or a team, but {sketch(item)} is "
            f"{value.type.value}"
            + "; say each one inside (all COLLECTION 'V ...)"
            * (value.type in tree.MEMBER_TYPE),
        )
    return Expr(item.position, Type.INT)


def _cards(checker: Checker, form: Form, item: Item) -> Expr:
    with checker.recovering():
        value = checker.expression(item)
        if value.type in tree.CARD_OR_CARDS:
            return value
        message = f"{form.head} needs a card or cards, but {sketch(item)} is {value.type.value}"
        raise Mistake(item.position, message + advice.conversion(value.type, Type.CARDS))
    return Expr(item.position, Type.CARDS)


def _audience(checker: Checker, form: Form, item: Item) -> Expr:
    with checker.recovering():
        value = checker.expression(item)
        if value.type is Type.TEAM:
            return tree.Members(value.position, Type.PLAYERS, value)
        if value.type in (Type.PLAYER, Type.PLAYERS):
            return value
        message = f"{form.head} needs a player, a team or players after to, but {sketch(item)} is"
        remedy = advice.conversion(value.type, Type.PLAYER) or "; write player for everyone"
        raise Mistake(item.position, f"{message} {value.type.value}{remedy}")
    return Expr(item.position, Type.PLAYERS)
