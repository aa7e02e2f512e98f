"""Where named rules, constants and variables are introduced, going only by the shape of the lists."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

import cardsim.language.checker
import cardsim.language.expansion  # noqa: F401 (these two register the templates)
from cardsim.editor.document import Document, Piece
from cardsim.language.templates import EXPRESSIONS, STATEMENTS

_LONGEST_QUOTE = 100


class Definition(NamedTuple):
    kind: Literal["rule", "constant", "variable"]
    document: Document
    name: Piece
    form: Piece  # that introduces it

    @property
    def heading(self) -> str:
        """The form without its body, such as `(draw 'P 'N)` or `(all player 'P ...)`."""
        text = self.document.text
        if self.kind == "constant":
            return _shortened(text[self.form.start : self.form.end])
        if self.form.head == "define":
            signature = _shortened(text[self.form.items[1].start : self.form.items[1].end])
            return signature if self.kind == "rule" else f"(define {signature} ...)"
        return f"{_shortened(text[self.form.start : self.name.start])} {self.name.text} ...)"

    @property
    def comments(self) -> list[str]:
        """The lines of comment just above a declaration, and the one that follows on its first line."""
        if self.kind == "variable":
            return []
        document = self.document
        number = document.line_at(self.form.start)
        line = document.lines[number]
        starts_line = not line[: document.column_at(self.form.start)].strip()
        above = (one.strip() for one in reversed(document.lines[:number] if starts_line else ()))
        comments = [*takewhile(lambda one: one.startswith(";;"), above)][::-1]
        last = document.token_before(self.form.start - document.column_at(self.form.start) + len(line))
        after = line[document.column_at(last.start) + len(last.text) :].strip() if last else ""
        return [*comments, after] if after else comments


def visible(documents: Sequence[Document], here: Document, offset: int) -> dict[str, Definition]:
    """What each name stands for at a place. Of two declarations, the one in the earlier document wins."""
    found: dict[str, Definition] = {}
    declared = (one for document in (here, *documents) for one in _declared(document))
    for definition in *_variables(here, offset), *declared:
        found.setdefault(definition.name.text, definition)
    return found


def _declared(document: Document) -> Iterator[Definition]:
    """At any depth, since a list above may not be closed yet."""
    for form in document.lists:
        if form.head == "declare" and len(form.items) > 2 and form.items[2].type == "VARIABLE":
            yield Definition("constant", document, form.items[2], form)
        elif form.head == "define" and len(form.items) > 1 and form.items[1].head:
            yield Definition("rule", document, form.items[1].items[0], form)


def _variables(document: Document, offset: int) -> Iterator[Definition]:
    """The innermost first."""
    inside = document.list_around(offset)
    for form in inside.outward() if inside else ():
        if form.head == "define":
            names = form.items[1].items[1:] if len(form.items) > 1 else []
        else:
            names = [item for index in _binding_places(form.head) for item in form.items[index : index + 1]]
        for name in names:
            if name.type == "VARIABLE" and name.start <= offset:
                yield Definition("variable", document, name, form)
        if form.head == "define":
            return


def _binding_places(head: str) -> set[int]:
    templates = [*EXPRESSIONS.get(head, ()), *STATEMENTS.get(head, ())]
    return {template.parts.index("'V") + 1 for template in templates if "'V" in template.parts}


def _shortened(code: str) -> str:
    words = " ".join(code[: 10 * _LONGEST_QUOTE].split())
    return words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE]} ..."
