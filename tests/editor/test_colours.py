"""The grammars for editors and for the manual see the tokens that cardsim sees."""

import json
import re
import runpy
import shutil
import subprocess
from itertools import pairwise

import pytest
from pygments import token
from support.paths import PROJECT

from cardsim.language.syntax import tokenise

EDITORS = PROJECT / "grammar" / "editors"
SAMPLE = """(deal-to 'P2 (0player) (game vlocROW_2) (2ND, 7 : -3)) ;; a "note" (with 'X)
( say "a ;; (b) 'C" “d” ’E (// (- 1 2) (<= 3 4) (range 1..3)) using)
"""
# What each kind of token is called by TextMate, by Vim and by Pygments.
KINDS = {
    "HEAD": ("keyword.control", "Form", token.Keyword),
    "KEYWORD": ("storage.type", "Word", token.Name.Builtin),
    "VARIABLE": ("variable.other", "Variable", token.Name.Variable),
    "NAME": ("entity.name.type", "Name", token.Name),
    "NUMBER": ("constant.numeric", "Number", token.Number),
    "TEXT": ("string.quoted.double", "Text", token.String),
    "OPERATOR": ("keyword.operator", "Operator", token.Operator),
    "COMMENT": ("comment.line.semicolon", "Comment", token.Comment),
}


def assert_agrees(colours, column):
    """`colours` has one for each character of the sample."""
    expected = dict.fromkeys(range(SAMPLE.index(";;"), SAMPLE.index("\n")), "COMMENT")
    tokens = list(tokenise(SAMPLE))
    for before, one in pairwise(tokens):
        start = one.position.column - 1 + (one.position.line - 1) * (SAMPLE.index("\n") + 1)
        kind = "HEAD" if (before.type, one.type) == ("OPEN", "KEYWORD") else one.type
        expected |= dict.fromkeys(range(start, start + len(one.text)) if kind in KINDS else (), kind)
    assert set(expected.values()) == set(KINDS)
    names = {names[column]: kind for kind, names in KINDS.items()}
    assert {at: names[colour] for at, colour in enumerate(colours) if colour in names} == expected


def test_textmate():
    grammar = json.loads((EDITORS / "vscode" / "recycle.tmLanguage.json").read_text(encoding="utf-8"))
    colours = []
    while (at := len(colours)) < len(SAMPLE):
        matches = ((rule, re.compile(rule["match"]).match(SAMPLE, at)) for rule in grammar["patterns"])
        rule, match = next(((rule, match) for rule, match in matches if match), (None, None))
        colours += [None] * (len(match[0]) if match else 1)
        for group, capture in rule.get("captures", {0: rule}).items() if match else ():
            start, end = match.span(int(group))
            colours[start:end] = [capture["name"].removesuffix(".recycle")] * (end - start)
    assert_agrees(colours, 0)


def test_vim(tmp_path):
    if not (vim := shutil.which("vim")):
        pytest.skip("there is no vim on the PATH")
    (tmp_path / "a.rcy").write_text(SAMPLE, encoding="utf-8")
    (tmp_path / "colours.vim").write_text(
        f"set encoding=utf-8 runtimepath+={EDITORS / 'vim'}\nsyntax on\nedit a.rcy\nlet found = []\n"
        "for n in [1, 2]\nfor at in range(strchars(getline(n)) + 1)\n"
        "let found += [synIDattr(synID(n, byteidx(getline(n), at) + 1, 0), 'name')]\nendfor\nendfor\n"
        "call writefile(found, 'colours')\nquit\n",
        encoding="utf-8",
    )
    subprocess.run(
        [vim, "-Nes", "-u", "NONE", "-i", "NONE", "-S", "colours.vim"], cwd=tmp_path, check=True, timeout=60
    )
    colours = (tmp_path / "colours").read_text(encoding="utf-8").splitlines()
    assert_agrees([colour.removeprefix("recycle") for colour in colours], 1)


def test_pygments():
    lexer = runpy.run_path(PROJECT / "docs" / "conf.py")["RecycleLexer"]()
    assert_agrees([colour for colour, text in lexer.get_tokens(SAMPLE) for _ in text], 2)
