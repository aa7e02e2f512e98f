"""The language server: it puts the rest of this package into the terms of the Language Server Protocol."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path
from pygls.workspace import TextDocument

from cardsim._version import __version__
from cardsim.editor.cursor import Cursor, Kind
from cardsim.editor.document import Document
from cardsim.editor.layout import laid_out
from cardsim.editor.places import Places
from cardsim.editor.problems import Survey, survey
from cardsim.editor.project import Project, is_table
from cardsim.errors import Diagnostic, RulesError

_PAUSE = 0.15  # seconds without a keystroke, after which the rules are checked
_LOOK_EVERY = 0.5  # seconds, at the files on disk; not every editor can watch them for us
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}
_KINDS: dict[Kind, types.CompletionItemKind] = {
    "variable": types.CompletionItemKind.Variable,
    "constant": types.CompletionItemKind.Constant,
    "rule": types.CompletionItemKind.Function,
    "form": types.CompletionItemKind.Keyword,
    "name": types.CompletionItemKind.EnumMember,
}
_places = lru_cache(maxsize=64)(Places)


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls would put a partial change in the wrong line after a form feed.
        super().__init__("cardsim", __version__, types.TextDocumentSyncKind.Full)
        self.edited = asyncio.Event()
        self.card_names: dict[str, frozenset[str]] = {}  # from the last time that a file's game was sound
        self.checking: asyncio.Task[None] | None = None
        self._marked: set[str] = set()

    def project(self) -> Project:
        return Project({_path(uri): one.source for uri, one in self._open()})

    def places(self, document: Document) -> Places:
        return _places(document.text, self.workspace.position_codec)

    def location(self, document: Document, start: int, end: int) -> types.Location:
        return types.Location(self._uri(document.path), self.places(document).range(start, end))

    def cursor(self, params: types.TextDocumentPositionParams) -> tuple[Cursor, Places] | None:
        project, path = self.project(), _path(params.text_document.uri)
        if path not in project.unsaved or is_table(path):
            return None
        document = project.opened(path)
        places = self.places(document)
        return Cursor(project, document, places.offset(params.position)), places

    async def keep_checking(self) -> None:
        """One check at a time, in a thread, so that help and completion never wait for it."""
        stamps: dict[str, object] = {}
        while True:
            if not await self._is_edited_within(_LOOK_EVERY) and stamps == _stamps(stamps):
                continue
            while await self._is_edited_within(_PAUSE):
                pass
            project, before = self.project(), _stamps(stamps)
            try:
                found = await asyncio.to_thread(survey, project)
                stamps = {path: before.get(path) for path in found.files}  # a new file is looked at again
                if not self.edited.is_set():
                    self._publish(project, found)
            except Exception as error:  # a fault of cardsim's own must not end the checking
                stamps = before
                self.warn(f"cardsim could not check the rules: {error!r}")

    def warn(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    async def _is_edited_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.edited.wait(), seconds)
        was_edited = self.edited.is_set()
        self.edited.clear()
        return was_edited

    def _publish(self, project: Project, found: Survey) -> None:
        self.card_names |= found.card_names
        versions = {uri: document.version for uri, document in self._open()}
        marks: dict[str, list[types.Diagnostic]] = {uri: [] for uri in (*versions, *self._marked)}
        for diagnostic in found.diagnostics:
            place = self._place_of(project, diagnostic)
            notes = [
                types.DiagnosticRelatedInformation(self._place_of(project, note), note.message)
                for note in diagnostic.notes
            ]
            severity = _SEVERITIES[diagnostic.severity]
            mark = types.Diagnostic(place.range, diagnostic.message, severity, source="cardsim")
            mark.related_information = notes or None
            marks.setdefault(place.uri, []).append(mark)
        self._marked = {uri for uri in marks if marks[uri]}
        for uri, diagnostics in marks.items():
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, diagnostics, versions.get(uri))
            )

    def _place_of(self, project: Project, diagnostic: Diagnostic) -> types.Location:
        document = project.document(diagnostic.source)
        start = document.offset(diagnostic.at)
        return self.location(document, start, document.end_of_word(start))

    def _open(self) -> list[tuple[str, TextDocument]]:
        return [(document.uri, document) for document in self.workspace.text_documents.values()]

    def _uri(self, path: str) -> str:
        """As the editor spells it, if it has the file open."""
        return (
            next((uri for uri, _ in self._open() if _path(uri) == path), None) or from_fs_path(path) or path
        )


def _path(uri: str) -> str:
    """What is not a file on disk, such as a new one that was never saved, goes by its address."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path) if path else uri


def _stamps(paths: Iterable[str]) -> dict[str, object]:
    stamps: dict[str, object] = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            status = os.stat(path)
            stamps[path] = status.st_mtime_ns, status.st_size
    return stamps


def _markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)


server = Server()


@server.feature(types.INITIALIZED)
async def start_checking(params: types.InitializedParams) -> None:
    server.checking = asyncio.create_task(server.keep_checking())


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def note_edit(
    params: types.DidOpenTextDocumentParams
    | types.DidChangeTextDocumentParams
    | types.DidCloseTextDocumentParams,
) -> None:
    server.edited.set()


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(params: types.TextDocumentPositionParams) -> types.Hover | None:
    if found := server.cursor(params):
        cursor, places = found
        if cursor.word and (text := cursor.help()):
            return types.Hover(_markdown(text), places.range(cursor.word.start, cursor.word.end))
    return None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def definition(params: types.TextDocumentPositionParams) -> types.Location | None:
    origin = found[0].origin() if (found := server.cursor(params)) else None
    return server.location(*origin) if origin else None


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["(", "'"]))
def completion(params: types.TextDocumentPositionParams) -> list[types.CompletionItem]:
    if not (found := server.cursor(params)):
        return []
    cursor, places = found
    end = places.offset(params.position)
    typed = places.range(end - len(cursor.typed), end)
    return [
        types.CompletionItem(
            one.text,
            kind=_KINDS[one.kind],
            detail=one.detail or None,
            documentation=_markdown(one.help) if one.help else None,
            sort_text=f"{list(_KINDS).index(one.kind)}{one.text}",
            text_edit=types.TextEdit(typed, one.text),
        )
        for one in cursor.suggestions(server.card_names.get(_path(params.text_document.uri), ()))
    ]


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    project, path = server.project(), _path(params.text_document.uri)
    if path not in project.unsaved or is_table(path):
        return []
    document = project.opened(path)
    try:
        tidy = laid_out(document.text, path)
    except RulesError as error:
        first = error.diagnostics[0]
        server.warn(f"The file is left as it is. In line {first.position.line}, {first.message}.")
        return []
    whole = server.places(document).range(0, len(document.text))
    return [types.TextEdit(whole, tidy)] if tidy != document.text else []
