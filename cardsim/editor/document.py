"""A file as it is being typed: its tokens and lists by their offsets, whether or not the lists are closed."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from cardsim.errors import Position
from cardsim.language.decoding import LINE_END
from cardsim.language.syntax import tokenise

_UNDERLINED = re.compile(r'"[^"\r\n]*"|\(*[^\s(),;]+|\S')


@dataclass(eq=False)
class Piece:
    """A token, or a list, whose type is that of its opening parenthesis. An unclosed list ends the file."""

    type: str
    text: str
    start: int
    end: int
    parent: Piece | None = field(default=None, repr=False)
    items: list[Piece] = field(default_factory=list)

    def word(self, index: int) -> str:
        """The text of an item, or nothing if it is a list or absent."""
        return self.items[index].text if index < len(self.items) and self.items[index].type != "OPEN" else ""

    @property
    def head(self) -> str:
        return self.word(0)

    def outward(self) -> Iterator[Piece]:
        """This piece and the lists around it, the nearest first."""
        piece: Piece | None = self
        while piece:
            yield piece
            piece = piece.parent


class Document:
    """Offsets count the characters of `text`, which keeps its own line ends."""

    def __init__(self, text: str, path: str = "") -> None:
        self.text = text
        self.path = path
        self.body = text.lstrip("\ufeff").rstrip("\0\x1a")  # as the checker trims it
        self.first = len(text) - len(text.lstrip("\ufeff"))

    def offset(self, position: Position) -> int:
        """Of a position that the checker gives."""
        start = self._line_starts[min(position.line, len(self._line_starts)) - 1]
        return min(start + position.column - 1, len(self.text))

    def line_at(self, offset: int) -> int:
        """The index into `lines`."""
        return max(0, bisect_right(self._line_starts, offset) - 1)

    def column_at(self, offset: int) -> int:
        return offset - self._line_starts[self.line_at(offset)]

    @cached_property
    def lines(self) -> list[str]:
        return LINE_END.sub("\n", self.body).split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        ends = re.finditer(f"{LINE_END.pattern}|\n", self.body)
        return [self.first, *(self.first + end.end() for end in ends)]

    @cached_property
    def tokens(self) -> list[Piece]:
        """In order, with the parentheses. A closing one has the list that it closes as its parent."""
        tokens = []
        inside: Piece | None = None
        for atom in tokenise("\n".join(self.lines)):
            start = self.offset(atom.position)
            tokens.append(token := Piece(atom.type, atom.text, start, start + len(atom.text), inside))
            if inside and token.type == "CLOSE":
                inside.end, inside = token.end, inside.parent
            elif inside:
                inside.items.append(token)
            if token.type == "OPEN":
                token.end, inside = len(self.text), token
        return tokens

    @cached_property
    def lists(self) -> list[Piece]:
        """At any depth."""
        return [token for token in self.tokens if token.type == "OPEN"]

    def token_before(self, offset: int) -> Piece | None:
        """The last one that starts before the offset."""
        index = bisect_right(self.tokens, offset - 1, key=lambda token: token.start)
        return self.tokens[index - 1] if index else None

    def word_at(self, offset: int) -> Piece | None:
        """The token under a cursor, or else the one that ends there. It is never a parenthesis."""
        for token in self.token_before(offset + 1), self.token_before(offset):
            if token and token.type not in ("OPEN", "CLOSE") and offset <= token.end:
                return token
        return None

    def end_of_word(self, start: int) -> int:
        """How far to underline from an offset: one word or text, with the parenthesis that may lead it."""
        word = _UNDERLINED.match(self.text, start)
        return word.end() if word else start

    def list_around(self, offset: int) -> Piece | None:
        token = self.token_before(offset)
        if token is None or token.type == "OPEN":
            return token
        return token.parent.parent if token.type == "CLOSE" and token.parent else token.parent
