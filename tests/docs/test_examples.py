"""The manual's examples run, and print what the manual says, digit for digit.

Each page starts in a folder that holds the files of docs/examples. Its blocks then run from top to bottom:

    console   `$ cardsim ...` must print the lines below it. A line of `...` stands for any lines
    sh        each `cardsim` command must succeed
    bash      each `cardsim` command must parse. It is not run, as it is slow or waits for a person
    python    runs, and shares its variables with the page's other Python blocks
    output    is what the Python block before it printed, with `...` as above
    py        is quoted from the project's code, and must still be there
    diff      changes the file that was saved last

A block that follows the words "Save this as `NAME`" is saved there instead.
"""

import doctest
import os
import re
import runpy
import shlex
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from textwrap import indent
from unittest.mock import patch

import pytest
from docs.pages import DOCS, PAGES, blocks
from support.paths import PROJECT
from typer.main import get_command

import cardsim
from cardsim.cli import application, main

# The lines that a command prints only once it has taken some time.
WHILE_SLOW = re.compile(r"^(\d+% of [\w ]+: |note: still playing ).*\n", re.MULTILINE)


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    shutil.copytree(DOCS / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("cardsim.studies.sweep.page.MOST_DETAILED", 0)  # the variants' own reports are slow


def assert_shows(shown, printed):
    lines = shown.splitlines()
    pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + r" *\n" for line in lines)
    assert re.fullmatch(pattern, printed), f"the manual shows\n{shown}\nbut the example printed\n{printed}"


def commands(text):
    """The arguments of each `cardsim` command."""
    lines = re.findall(r"(?:^|uv run |bootstrap.py |\| )cardsim (.*)", text.replace("\\\n", ""), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def run(arguments):
    """The exit status, and all that was printed."""
    printed = StringIO()
    with redirect_stdout(printed), redirect_stderr(printed), pytest.raises(SystemExit) as ending:
        main(arguments)
    return ending.value.code, WHILE_SLOW.sub("", printed.getvalue()).replace("\\", "/")


class Reader:
    """Follows one page. It has a method for each kind of block."""

    def __init__(self):
        self.variables, self.printed, self.saved = {"__name__": "example"}, "", None

    def follow(self, block):
        if block.file:
            self.saved = Path(block.file)
            self.saved.write_text(block.text, encoding="utf-8")
        elif block.language not in ("text", "json", "lua", "recycle", "{eval-rst}"):
            getattr(self, block.language)(block.text)

    def console(self, text):
        before, *sessions = text.replace("\\\n", "").split("$ cardsim ")
        assert not before
        for session in sessions:
            line, _, shown = session.partition("\n")
            with patch.dict(os.environ, CARDSIM_LEVEL=""):  # what it prints must be so at the usual level
                status, printed = run(shlex.split(line))
            assert_shows(shown, printed)
            assert status == 0 or re.search(r"error:|\b0 finished", shown), printed

    def sh(self, text):
        for arguments in commands(text):
            status, printed = run(arguments)
            assert status == 0, printed

    def bash(self, text):
        for name, *arguments in commands(text):
            get_command(application()).commands[name].make_context(name, arguments)

    def python(self, text):
        with redirect_stdout(StringIO()) as printed:
            exec(text, self.variables)
        self.printed = printed.getvalue()

    def py(self, text):
        files = [*(PROJECT / "cardsim").rglob("*.py"), *(PROJECT / "tests").rglob("*.py")]
        quotes = text, indent(text, "    ")  # a method is quoted without its class
        assert any(quote in file.read_text(encoding="utf-8") for file in files for quote in quotes), text

    def output(self, text):
        assert_shows(text, self.printed)

    def diff(self, text):
        old, new = ("".join(line[1:] for line in text.splitlines(True) if line[0] == sign) for sign in "-+")
        before = self.saved.read_text(encoding="utf-8")
        assert before.count(old) == 1
        self.saved.write_text(before.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name)])
def test_a_page(name):
    reader = Reader()
    for block in blocks(name):
        reader.follow(block)


def test_the_docstrings():
    public = {name: getattr(cardsim, name) for name in cardsim.__all__ if name != "__version__"}
    runner = doctest.DocTestRunner()
    for name, value in public.items():
        for example in doctest.DocTestFinder().find(value, name, globs={"cardsim": cardsim, **public}):
            runner.run(example)
    assert runner.tries and not runner.failures


def test_the_example_script(capsys):
    result = runpy.run_path("tournament.py")["result"]
    assert result.verdict.startswith("mc is best")  # so few games cannot part the other two
    assert result.games.finished[0] == 60
    assert "Duck" in capsys.readouterr().out
    assert Path("results/duck/index.html").is_file()


def test_the_training_script(capsys, caplog):
    pytest.importorskip("torch", reason="it needs PyTorch, which is too large for the test environment")
    runpy.run_path("ppo.py")["main"]("kuhn-poker", "4")
    order = [line.split()[0] for line in capsys.readouterr().out.splitlines()[1:]]
    assert sorted(order) == ["learned", "mc", "ppo", "random"] and order.index("ppo") < order.index("random")
    assert "one game at a time" not in caplog.text
