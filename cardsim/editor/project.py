"""The files that belong together, as they are in the editor at one moment."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from cardsim.editor.document import Document
from cardsim.errors import CardsimError, Position, Source
from cardsim.language.bundle import SourceBundle
from cardsim.language.decoding import read_source, text_source
from cardsim.language.findings import Findings
from cardsim.language.gathering import gather_leniently
from cardsim.language.limits import Limits

_FOLDERS_SEARCHED = 3  # for the game that includes a file: its own folder, and those above it
_document = lru_cache(maxsize=64)(Document)


def is_table(path: str) -> bool:
    return path.lower().endswith((".csv", ".tsv"))


class Project:
    def __init__(self, unsaved: Mapping[str, str]) -> None:
        """`unsaved` has the text of each open file, by its real path."""
        self.unsaved = unsaved

    def opened(self, path: str) -> Document:
        return _document(self.unsaved[path], path)

    def document(self, source: Source) -> Document:
        """An open file is taken as the editor has it, line ends and all."""
        path = source.path if source.path in self.unsaved else os.path.realpath(source.path)
        return _document(self.unsaved.get(path, source.text), path)

    def gathered(self, path: str) -> Findings:
        """The bundle of a file, without whatever could not be read, and the errors that say why."""
        if path in self.unsaved:
            main = text_source(self.unsaved[path], path, Limits())
        else:
            main = read_source(Path(path), Limits())
        return gather_leniently(main, Limits(), self.unsaved)

    def game_of(self, path: str) -> str | None:
        """For an open file: itself if it holds a game, or else the nearest game that draws on it."""
        if _is_game(self.opened(path)):
            return path
        name = os.path.basename(path)
        for other in self._neighbours(path):
            with suppress(CardsimError):
                text = self.unsaved.get(other) or read_source(Path(other), Limits()).text
                if (name in text or "include" in text) and _is_game(_document(text, other)):
                    bundle = self.gathered(other).bundle
                    if any(os.path.realpath(bundle.openable(one.path)) == path for one in bundle.further):
                        return other
        return None

    def bundle_of(self, path: str) -> SourceBundle:
        try:
            return self.gathered(self.game_of(path) or path).bundle
        except CardsimError:
            return SourceBundle(Source(path, self.unsaved[path]))

    def documents(self, bundle: SourceBundle) -> list[Document]:
        """In the order of its files."""
        return [self.document(bundle.source_at(Position(1, 1, file))) for file in range(len(bundle.files))]

    def _neighbours(self, path: str) -> Iterator[str]:
        yield from (other for other in self.unsaved if other != path)
        for folder in Path(path).parents[:_FOLDERS_SEARCHED] if os.path.isabs(path) else ():
            with suppress(OSError):
                for other in sorted(folder.iterdir()):
                    if other.suffix in (".rcy", ".gdl") and other.is_file():
                        yield os.path.realpath(other)


def _is_game(document: Document) -> bool:
    return not is_table(document.path) and any(
        form.head in ("setup", "scoring") or (form.head == "game" and not form.parent)
        for form in document.lists
    )
