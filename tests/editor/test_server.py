"""`cardsim lsp` as a process of its own, used through pygls's client."""

import asyncio
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path
from support.paths import PROJECT

from cardsim.editor.cursor import Cursor
from cardsim.editor.problems import survey
from cardsim.editor.project import Project
from cardsim.language.files import standard_library

PATIENCE = 30
GAME = """\
(game
  (include "parts/rules.rcy")
  (use standard)
  (declare 2 'SEATS)  ;; who plays
  (setup (create players 'SEATS) (create deck (game vloc ROW) (deck (RANK (LOW, HIGH)))))
  (choice ((any (game vloc ROW) 'C (take 'C))))
  (scoring max (* 'PRIZE (size ((current player) vloc WON)))))
"""
RULES = """\
(declare 3 'PRIZE)

;; The player wins a card,
;; ``` *and* keeps it.
(define (take 'CARD)
  (move 'CARD (top ((current player) vloc WON))))
"""
TABLED = GAME.replace("(deck (RANK (LOW, HIGH)))", '(table "cards.csv")')


def position(text, before):
    """Just before some words, in units of UTF-16."""
    lines = text[: text.index(before)].split("\n")
    return types.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)


def covered(text, span):
    line = text.split("\n")[span.start.line].encode("utf-16-le")
    return line[2 * span.start.character : 2 * span.end.character].decode("utf-16-le")


class Editor:
    def __init__(self, loop):
        self.wait = lambda awaitable: loop.run_until_complete(asyncio.wait_for(awaitable, PATIENCE))
        self.client, self.versions = LanguageClient("tests", "1"), count(1)
        self.marks, self.messages, self.opened = {}, [], {}

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def keep_marks(params):
            self.marks[params.uri] = params

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def keep_message(params):
            self.messages.append(params.message)

    async def start(self):
        await self.client.start_io(sys.executable, "-m", "cardsim", "lsp", cwd=PROJECT)
        await self.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        self.client.initialized(types.InitializedParams())

    async def stop(self):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def save(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def type(self, name, text):
        uri, version = self.uri(name), next(self.versions)
        if uri in self.opened:
            document = types.VersionedTextDocumentIdentifier(version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            item = types.TextDocumentItem(uri, "recycle", version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.opened[uri] = version

    def close(self, uri):
        self.client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
        )
        del self.opened[uri]

    def marked(self, name, number):
        """A file's diagnostics, once every open file is checked as it stands and this one has that many."""

        async def settled():
            while not (
                all(uri in self.marks and self.marks[uri].version == n for uri, n in self.opened.items())
                and self.uri(name) in self.marks
                and len(self.marks[self.uri(name)].diagnostics) == number
            ):
                await asyncio.sleep(0.02)

        try:
            self.wait(settled())
        except TimeoutError:
            pytest.fail(f"{name} never had {number} marks: {self.marks} {self.messages}")
        return self.marks[self.uri(name)].diagnostics

    def ask(self, method, params, marked_text, name="game.rcy"):
        """At the bar in a text."""

        async def answer():
            place = types.TextDocumentIdentifier(self.uri(name)), position(marked_text, "|")
            return await getattr(self.client, f"text_document_{method}_async")(params(*place))

        self.type(name, marked_text.replace("|", ""))
        return self.wait(answer())

    def hover(self, *place):
        found = self.ask("hover", types.HoverParams, *place)
        return found and found.contents.value

    def completions(self, *place):
        return {item.label: item for item in self.ask("completion", types.CompletionParams, *place)}

    def definition(self, *place):
        found = self.ask("definition", types.DefinitionParams, *place)
        return found and (Path(to_fs_path(found.uri)), found.range.start.line, found.range.start.character)

    def formatted(self, text):
        def params(document, _):
            return types.DocumentFormattingParams(document, types.FormattingOptions(8, False))

        return self.ask("formatting", params, f"|{text}")


@pytest.fixture(scope="module")
def running():
    with asyncio.Runner() as runner:
        editor = Editor(runner.get_loop())
        editor.wait(editor.start())
        yield editor
        editor.wait(editor.stop())
        assert editor.client._server.returncode == 0


@pytest.fixture
def editor(running, tmp_path):
    running.folder = tmp_path.resolve() / "my gämes #1"
    running.save("game.rcy", GAME)
    running.save("parts/rules.rcy", RULES)
    yield running
    for uri in list(running.opened):
        running.close(uri)
    assert running.messages == []


def at(text, words):
    """With a bar in some words."""
    assert words.replace("|", "") in text
    return text.replace(words.replace("|", ""), words, 1)


def test_mistakes_come_and_go_as_you_type(editor):
    editor.type("game.rcy", GAME.replace("(size", "(sise"))
    [error] = editor.marked("game.rcy", 1)
    assert (error.severity, "did you mean size" in error.message) == (1, True)
    editor.type("game.rcy", GAME.replace("vloc WON", "vloc WOM"))
    assert editor.marked("game.rcy", 1)[0].severity == 2
    editor.type("game.rcy", GAME.replace("(take 'C)", "(take 'C"))
    assert "never closed" in editor.marked("game.rcy", 1)[0].message
    editor.close(editor.uri("game.rcy"))
    editor.marked("game.rcy", 0)


@pytest.mark.parametrize("name", ["game.rcy", "untitled:Untitled-1"])
def test_columns_are_in_utf_16_and_lines_are_the_editors(editor, name):
    text = (
        "\ufeff(game ;; 🂡\u2028 \f (declare 2 'N)\r\n"
        " (setup (create players 2) (create deck (game vloc A) (deck (R (X)))))\r\n"
        """ (choice ((say "🂡🂢 {} {}" 'N 'NOPE))) (scoring max 1))"""
    )
    editor.type(name, text)
    assert covered(text, editor.marked(name, 1)[0].range) == "'NOPE"
    assert covered(text, editor.ask("hover", types.HoverParams, at(text, "'N| 'NOPE"), name).range) == "'N"
    found = editor.ask("definition", types.DefinitionParams, at(text, "|'N 'NOPE"), name)
    assert (found.uri, found.range.start) == (editor.uri(name), position(text, "'N)"))


def test_a_mistake_in_an_unsaved_include_shows_in_both_files(editor):
    wrong = RULES.replace("(move 'CARD", "(move 7")
    editor.type("parts/rules.rcy", wrong)  # its game is not even open
    [error] = editor.marked("parts/rules.rcy", 1)
    assert covered(wrong, error.range) == "7"
    use = next(note.location for note in error.related_information if "take" in note.message)
    assert (use.uri, covered(GAME, use.range)) == (editor.uri("game.rcy"), "(take")
    [echo] = editor.marked("game.rcy", 1)
    assert echo.message == f"in rules.rcy: {error.message}"
    assert echo.related_information[0].location == types.Location(editor.uri("parts/rules.rcy"), error.range)
    editor.type("parts/rules.rcy", RULES)
    editor.marked("game.rcy", 0)


def test_a_file_of_no_game_has_only_its_parentheses_checked(editor):
    editor.type("spare.rcy", RULES[:-2])
    assert "never closed" in editor.marked("spare.rcy", 1)[0].message
    editor.type("spare.rcy", RULES)
    editor.marked("spare.rcy", 0)


def test_a_table_is_checked_when_another_program_saves_it(editor):
    editor.type("game.rcy", TABLED)
    assert "there is no file" in editor.marked("game.rcy", 1)[0].message
    editor.save("cards.csv", table := "Name,Copies\nOld Mill,2\n🂡 Well,many\n")
    assert covered(table, editor.marked("cards.csv", 1)[0].range) == "many"
    editor.save("cards.csv", "Name,Copies\nOld Mill,2\n")
    editor.marked("cards.csv", 0)
    assert "OLD_MILL" in editor.completions(TABLED[: TABLED.index("(take")] + "(== (cardatt NAME 'C) O|")
    assert editor.definition(at(TABLED, "car|ds.csv")) == (editor.folder / "cards.csv", 0, 0)


def test_hover(editor):
    assert "This counts the members" in editor.hover(at(GAME, "si|ze"))
    assert editor.hover(at(GAME, "(take| 'C")) == (
        "````recycle\n;; The player wins a card,\n;; ``` *and* keeps it.\n(take 'CARD)\n````"
    )
    assert ";; who plays\n(declare 2 'SEATS)" in editor.hover(at(GAME, "players 'SE|ATS"))
    assert "(any (game vloc ROW) 'C ...)" in editor.hover(at(GAME, "take |'C"))
    assert editor.hover(at(GAME, "who pl|ays")) is None
    assert "(size 'X)" in editor.hover("(game (define (size 'X) 1) (si|ze")


def test_definitions(editor):
    game, rules = editor.folder / "game.rcy", editor.folder / "parts" / "rules.rcy"
    assert editor.definition(at(GAME, "(ta|ke")) == (rules, 4, 9)
    assert editor.definition(at(GAME, "'PRI|ZE")) == (rules, 0, 11)
    assert editor.definition(at(GAME, "take '|C")) == (game, 5, 32)
    assert editor.definition(at(GAME, "parts/ru|les")) == (rules, 0, 0)
    assert editor.definition(at(GAME, "stan|dard")) == (standard_library(), 0, 0)
    assert editor.definition(at(GAME, "si|ze")) is None
    assert editor.definition("(game (let 1 'X (all (range 1 .. 'X) 'X (inc '|X")[2] == 37
    assert editor.definition("(game (let 1 'X (all (range 1 .. '|X) 'X (inc 'X")[2] == 13
    assert editor.definition(at(RULES, "move 'CA|RD"), "parts/rules.rcy") == (rules, 4, 14)
    editor.type("game.rcy", GAME)
    assert editor.definition(RULES + "(define (more) 'SE|ATS)", "parts/rules.rcy") == (game, 3, 13)


def test_the_standard_library_explains_itself(tmp_path, monkeypatch):
    """In this process, so that the library can be one of the test's own."""
    library, path = tmp_path.resolve() / "library.rcy", str(tmp_path.resolve() / "game.rcy")
    library.write_text(";; Takes turns.\n(define (go 'N) (repeat 'N (turn pass)))\n", encoding="utf-8")
    for module in "language.bundle", "language.gathering":
        monkeypatch.setattr(f"cardsim.{module}.standard_library", lambda: library)

    def cursor(text):
        project = Project({path: text})
        return Cursor(project, project.opened(path), len(text))

    assert ";; Takes turns.\n(go 'N)" in cursor("(game (use standard) (go").help()
    assert cursor("(game (use standard) (go").origin()[0].path == str(library)
    assert cursor("(game (use standard) (define (go) 1) (go").origin()[0].path == path
    assert cursor("(game (go").origin() is None
    text = GAME.replace('(include "parts/rules.rcy")', "(declare 1 'PRIZE)").replace("(take 'C)", "(go 'C)")
    [error] = survey(Project({path: text.replace("(use", "(dialect 2026) (use")})).diagnostics
    assert (error.source.path, error.position.line, error.notes[0].source.path) == (path, 6, str(library))


def test_completion_in_a_half_typed_file(editor):
    start = GAME[: GAME.index("(take")]
    heads = editor.completions(start + "(|")
    assert {"move", "take", "'C", "game"} <= set(heads) and not {"using", "ROW"} & set(heads)
    assert (heads["take"].detail, heads["move"].detail) == ("(take 'CARD)", "(move CARD PLACE)")
    variables = editor.completions(text := start + "(take 'S|")
    assert {"'C", "'SEATS", "'PRIZE"} <= set(variables) and not {"'CARD", "'S", "move"} & set(variables)
    assert covered(text, variables["'SEATS"].text_edit.range) == "'S"
    assert "'C" not in editor.completions(start + "(take 'C)) (inc '|")
    names = editor.completions(start + "(shuffle (game vloc WO|")
    assert {"ROW", "WON", "HIGH"} <= set(names) and "WO" not in names
    assert "vloc" in editor.completions(start + "(shuffle (game v|")
    text = start + "(deal-t|"
    assert covered(text, editor.completions(text)["take"].text_edit.range) == "deal-t"
    assert editor.completions(start + ";; (|") == editor.completions(start + "(say \"it'|") == {}


def test_every_start_of_a_file_gets_answers(editor):
    for end in range(0, len(GAME), 23):
        text = GAME[:end] + "|" + ")" * (end % 4)
        editor.completions(text), editor.hover(text), editor.definition(text)  # a failure would be raised
    assert "'SEATS" in editor.completions(GAME + ")))) '|")


def test_formatting(editor):
    [edit] = editor.formatted('(game\r\n(say  "🂡" ))')
    assert edit.new_text == '(game\r\n  (say "🂡"))\r\n'
    assert edit.range == types.Range(types.Position(0, 0), types.Position(1, 13))
    assert not editor.formatted(GAME)
    assert not editor.formatted("(game\n  (say  1)")
    assert "never closed" in editor.messages.pop()


def test_other_commands_do_without_the_server():
    code = "import sys, cardsim.cli as c; c.application(); import cardsim.loading, cardsim.editor.rewriting; "
    code += "sys.exit('pygls' in sys.modules or 'lsprotocol' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=PROJECT).returncode == 0
