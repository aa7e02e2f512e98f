"""Tokens and nested lists, by the Lark grammar."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from cardsim.cache import cached
from cardsim.errors import Position
from cardsim.language.files import data_folder
from cardsim.language.findings import Findings, Mistake

if TYPE_CHECKING:
    from lark import Lark

# What word processors and web pages put in. One character replaces one, so columns stay true.
_LOOKALIKES = str.maketrans(
    dict.fromkeys("‘’‛ʼ′´`", "'") | dict.fromkeys("−–‑‐", "-") | dict.fromkeys("\u200b\u2060\ufeff", " ")
)


@dataclass(frozen=True, slots=True)
class Atom:
    """A token. Its type is a terminal of the grammar."""

    type: str
    text: str
    position: Position
    written: Item | None = None  # if the expansion made this, what the user wrote instead


@dataclass(frozen=True, slots=True)
class Form:
    """A list in parentheses."""

    items: tuple[Item, ...]
    position: Position
    end: Position
    written: Item | None = None  # as for an Atom
    role: Role | None = None  # of the shorthand that this is the whole meaning of

    def word(self, index: int) -> str:
        """The text of an item, or nothing if it is a list or absent."""
        item = self.items[index] if index < len(self.items) else None
        return item.text if isinstance(item, Atom) else ""

    @property
    def head(self) -> str:
        return self.word(0)


Item = Atom | Form
Role = Literal["statement", "value"]

# The type of the first atom in (PLACEHOLDER WORD OPERAND), which only the expansion writes: the operand of
# the shorthand with that word must have the placeholder's type.
DEMAND = "DEMAND"


def is_atom(item: Item, *types: str) -> bool:
    return isinstance(item, Atom) and item.type in types


def head_of(item: Item) -> str:
    """The word that a list begins with, if it is a list and has one."""
    return item.head if isinstance(item, Form) else ""


def sketch(item: Item, depth: int = 1) -> str:
    """A few words by which a message points at an item as it was written: `(move ...)`, `(game sto BID)`."""
    if item.written:
        return sketch(item.written, depth)
    if isinstance(item, Atom):
        return item.text if len(item.text) <= 40 else item.text[:37] + "..."
    if not item.items:
        return "()"
    if len(item.items) <= 3 and all(isinstance(part, Atom) for part in item.items[1:]) and depth >= 0:
        return f"({' '.join(sketch(part, depth - 1) for part in item.items)})".replace(" ,", ",")
    return f"({sketch(item.items[0], depth - 1)} ...)" if depth >= 0 else "(...)"


def variable_name(item: Item, findings: Findings) -> str:
    """A shorthand's own variables get names in lower case, so that they never meet the user's."""
    if not isinstance(item, Atom) or item.type not in ("VARIABLE", "NAME"):
        raise Mistake(item.position, f"a variable such as 'X is needed here, not {sketch(item)}")
    name = item.text.removeprefix("'").upper()
    if not re.fullmatch("[A-Z0-9_]+", name):
        findings.error(item.position, "variables have only the capitals A to Z, digits and _")
    elif item.text != f"'{name}":
        findings.error(item.position, f"a variable is an apostrophe and capitals; write '{name}")
    return name.lower() if item.written else name


def forms_within(roots: Iterable[Item]) -> Iterator[Form]:
    """Every list, at any depth."""
    waiting = list(roots)
    while waiting:
        item = waiting.pop()
        if isinstance(item, Form):
            yield item
            waiting.extend(item.items)


class _Word(NamedTuple):
    """A token under the name that the grammar has for that very word."""

    type: str
    atom: Atom


class _Lists:
    """Makes a Form of each rule that has parentheses, as the parser finds it."""

    def __default__(self, rule: str, children: list[Any], meta: object) -> object:
        if not (children and is_atom(children[0], "OPEN")):
            return SimpleNamespace(children=children)
        items = tuple([item.atom if isinstance(item, _Word) else item for item in children[1:-1]])
        return Form(items, children[0].position, children[-1].position)


@cache
def _parser() -> Lark:
    import lark

    grammar = (data_folder("grammar") / "recycle.lark").read_text(encoding="utf-8")

    def make_tables() -> bytes:
        options = {"parser": "lalr", "lexer": "basic", "keep_all_tokens": True, "transformer": _Lists()}
        lark.Lark(grammar, start=["file", "declarations", "lists"], **options).save(saved := BytesIO())
        return saved.getvalue()

    # Making them takes longer than all the rest of checking a game.
    return lark.Lark.load(BytesIO(cached(repr((grammar, lark.__version__, sys.version)), make_tables)))


def tokenise(text: str, file: int = 0) -> Iterator[Atom]:
    """Every text has tokens: what the language lacks comes as WORD, FOREIGN_COMMENT or STRAY."""
    for token in _parser().lex(text.translate(_LOOKALIKES)):
        spelt = text[token.start_pos : token.end_pos] if token.type == "TEXT" else token.value
        yield Atom(token.type, spelt, Position(token.line or 1, token.column or 1, file))


def quoted(item: Item, user: str) -> str:
    """The words between a text's quotes."""
    if not (isinstance(item, Atom) and item.type == "TEXT"):
        raise Mistake(item.position, f'{user} needs a text in "double quotes" here, not {sketch(item)}')
    return item.text[1:-1]


def placed(item: Item, place: Callable[[Position], Position]) -> Item:
    """A copy with other positions."""
    if isinstance(item, Atom):
        return Atom(item.type, item.text, place(item.position), item.written)
    items = tuple([placed(part, place) for part in item.items])
    return Form(items, place(item.position), place(item.end), item.written, item.role)


def parse(
    tokens: Sequence[Atom], shorthands: Iterable[str], start: str = "file", own: Iterable[str] = ()
) -> tuple[list[Form], Atom | None]:
    """The lists that a game's balanced tokens make, and the first token, if any, that the grammar refuses."""
    from lark import UnexpectedToken

    words = dict.fromkeys(shorthands, "SHORTHAND")
    words |= {one.pattern.value: one.name for one in _parser().terminals if one.pattern.type == "str"}
    for word in (*own, *defined_words(tokens)):  # a game's own name wins
        words.pop(word, None)
    parser: Any = _parser().parse_interactive("", start=start)
    try:
        for token in tokens:
            is_expected = (
                token.type in ("KEYWORD", "PUNCTUATION") and words.get(token.text) in parser.choices()
            )
            parser.feed_token(_Word(words[token.text], token) if is_expected else token)
        return _finish(parser), None
    except UnexpectedToken:
        return nest(tokens), token


def defined_words(tokens: Sequence[Atom]) -> list[str]:
    return [name.text for word, name in zip(tokens, tokens[2:], strict=False) if word.text == "define"]


def nest(tokens: Iterable[Atom]) -> list[Form]:
    """The lists that balanced tokens make, whatever is in them."""
    parser: Any = _parser().parse_interactive("", start="lists")
    for token in tokens:
        parser.feed_token(token)
    return _finish(parser)


def _finish(parser: Any) -> list[Form]:
    from lark import Token

    return list(parser.feed_token(Token("$END", "")).children)
