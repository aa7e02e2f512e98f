"""Tokens and nested lists, by the Lark grammar."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from cardsim.errors import Position
from cardsim.language.files import data_folder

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


@dataclass(frozen=True, slots=True)
class Form:
    """A list in parentheses."""

    items: tuple[Item, ...]
    position: Position
    end: Position

    def word(self, index: int) -> str:
        """The text of an item, or nothing if it is a list or absent."""
        item = self.items[index] if index < len(self.items) else None
        return item.text if isinstance(item, Atom) else ""

    @property
    def head(self) -> str:
        return self.word(0)


Item = Atom | Form


def is_atom(item: Item, *types: str) -> bool:
    return isinstance(item, Atom) and item.type in types


def head_of(item: Item) -> str:
    """The word that a list begins with, if it is a list and has one."""
    return item.head if isinstance(item, Form) else ""


def sketch(item: Item, depth: int = 1) -> str:
    """A few words by which a message points at an item: `(move ...)`, `(game sto BID)`."""
    if isinstance(item, Atom):
        return item.text if len(item.text) <= 40 else item.text[:37] + "..."
    if not item.items:
        return "()"
    if len(item.items) <= 3 and all(isinstance(part, Atom) for part in item.items[1:]) and depth >= 0:
        return f"({' '.join(sketch(part, depth - 1) for part in item.items)})".replace(" ,", ",")
    return f"({sketch(item.items[0], depth - 1)} ...)" if depth >= 0 else "(...)"


def forms_within(roots: Iterable[Item]) -> Iterator[Form]:
    """Every list, at any depth."""
    waiting = list(roots)
    while waiting:
        item = waiting.pop()
        if isinstance(item, Form):
            yield item
            waiting.extend(item.items)


@cache
def _parser() -> Lark:
    from lark import Lark, Transformer

    class Lists(Transformer[Any, Any]):
        def start(self, forms: list[Form]) -> list[Form]:
            return forms

        def form(self, items: list[Any]) -> Form:
            return Form(tuple(items[1:-1]), items[0].position, items[-1].position)

    grammar = (data_folder("grammar") / "recycle.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=Lists())


def tokenise(text: str, file: int = 0) -> Iterator[Atom]:
    """Every text has tokens: what the language lacks comes as WORD, FOREIGN_COMMENT or STRAY."""
    for token in _parser().lex(text.translate(_LOOKALIKES)):
        yield Atom(token.type, token.value, Position(token.line or 1, token.column or 1, file))


def nest(tokens: Sequence[Atom]) -> list[Form]:
    """The lists that tokens with balanced parentheses make."""
    from lark import Token

    parser: Any = _parser().parse_interactive("")
    for token in tokens:
        parser.feed_token(token)
    forms: list[Form] = parser.feed_token(Token("$END", ""))
    return forms
