"""What can be said about one place in a file: its help, its definition, and what might be typed there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from cardsim.editor import manual
from cardsim.editor.document import Document, Piece
from cardsim.editor.names import Definition, visible
from cardsim.editor.project import Project, is_table
from cardsim.errors import Position
from cardsim.language.bundle import STANDARD
from cardsim.language.findings import Mistake
from cardsim.language.references import references
from cardsim.language.syntax import Atom

Kind = Literal["form", "rule", "constant", "variable", "name"]
_TYPED = re.compile(r"(?:['‘’]|[a-z][-a-z]*-)?\w*$")
_LONGEST_WORD = 200


class Suggestion(NamedTuple):
    text: str
    kind: Kind
    detail: str = ""
    help: str = ""  # in Markdown


class Cursor:
    def __init__(self, project: Project, document: Document, offset: int) -> None:
        self._document, self._offset = document, offset
        self._bundle = project.bundle_of(document.path)
        self._files = project.documents(self._bundle)
        # The library comes last, since the game's own names win over its names.
        ranked = sorted(
            zip(self._bundle.files, self._files, strict=True), key=lambda pair: pair[0].path == STANDARD
        )
        self._documents = [one for _, one in ranked if not is_table(one.path)]
        self._names = visible(self._documents, document, offset)
        self.word = document.word_at(offset)

    def help(self) -> str:
        """In Markdown."""
        if definition := self._definition():
            return _described(definition)
        return _joined(manual.help_for(self.word)) if self.word else ""

    def origin(self) -> tuple[Document, int, int] | None:
        """The stretch of a file in which the word is introduced, or the start of the file that it names."""
        if definition := self._definition():
            return definition.document, definition.name.start, definition.name.end
        named = self._named_file(self.word.parent) if self.word and self.word.parent else None
        return (named, 0, 0) if named else None

    @property
    def typed(self) -> str:
        """The part of a word that is just before the cursor."""
        match = _TYPED.search(self._document.text[max(0, self._offset - _LONGEST_WORD) : self._offset])
        return match[0] if match else ""

    def suggestions(self, card_names: Iterable[str]) -> Iterator[Suggestion]:
        if self._is_in_prose():
            return
        first, form = self.typed[:1], self._document.list_around(self._offset)
        start = self._offset - len(self.typed)
        is_head = form is not None and (not form.items or form.items[0].start >= start)
        if not first.isalnum():
            for name, known in self._names.items():
                if known.kind != "rule" and known.name is not self.word:
                    yield Suggestion(name, known.kind, known.heading, _described(known))
        if first.islower() or not first:
            yield from self._forms() if is_head else self._inner_words()
        if first.isupper() or not (first or is_head):
            tokens = (token for document in self._documents for token in document.tokens)
            used = {token.text for token in tokens if token.type == "NAME" and token is not self.word}
            yield from (Suggestion(name, "name") for name in sorted({*used, *card_names}))

    def _forms(self) -> Iterator[Suggestion]:
        for name, known in self._names.items():
            if known.kind == "rule" and known.name is not self.word:
                yield Suggestion(name, "rule", known.heading, _described(known))
        for word in manual.entries_by_word():
            if word not in self._names and (entries := manual.begins_a_form(word)):
                patterns = [pattern for entry in entries for pattern in entry.patterns]
                detail = next((one for one in patterns if one.startswith(f"({word} ")), patterns[0])
                yield Suggestion(word, "form", detail, _joined(entries))

    def _inner_words(self) -> Iterator[Suggestion]:
        for word in manual.entries_by_word():
            if entries := manual.stands_within(word):
                yield Suggestion(word, "form", help=_joined(entries))

    def _definition(self) -> Definition | None:
        word = self.word
        is_head = word and word.parent and word.parent.items[0] is word
        return self._names.get(word.text) if word and (is_head or word.type == "VARIABLE") else None

    def _named_file(self, form: Piece) -> Document | None:
        file = next((n for n, one in enumerate(self._files) if one.path == self._document.path), 0)
        start = [Atom(one.type, one.text, Position(1, 1, file)) for one in (form, *form.items[:2])]
        for reference in references(start):
            with suppress(Mistake):
                return self._files[reference.file(self._bundle)]
        return None

    def _is_in_prose(self) -> bool:
        """In a comment or a text, which may lack its closing quote."""
        document, offset = self._document, self._offset
        line = document.text[offset - document.column_at(offset) : offset]
        return bool(re.search('[;"“„]', re.sub('"[^"]*"|[“„][^“”"]*[“”"]', "", line)))


def _described(definition: Definition) -> str:
    """All of it is code, so that a comment is never read as Markdown."""
    code = "\n".join([*definition.comments, definition.heading])
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}recycle\n{code}\n{fence}"


def _joined(entries: Iterable[manual.Entry]) -> str:
    return "\n\n---\n\n".join(map(str, entries))
