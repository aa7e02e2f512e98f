"""Every form has help, and it is the help for that form."""

import re

import pytest
from support.paths import PROJECT

from cardsim.editor.document import Document
from cardsim.editor.manual import begins_a_form, entries_by_word, help_for
from cardsim.editor.names import visible
from cardsim.language.files import standard_library
from cardsim.language.templates import EXPRESSIONS, STATEMENTS, is_literal
from cardsim.loading import parse_rules  # noqa: F401 (it registers every form)

REMEDY = "give each a row in a table of forms in docs/reference"


def patterns_at(text):
    """Of the help at the bar."""
    token = Document(text.replace("|", "")).word_at(text.index("|"))
    return [pattern for entry in help_for(token) for pattern in entry.patterns]


def test_every_template_has_help_that_shows_its_words():
    lacking = []
    for template in (one for table in (EXPRESSIONS, STATEMENTS) for forms in table.values() for one in forms):
        words = {word for part in template.parts if is_literal(part) for word in part.split("|")}
        shown = " ".join(map(str, begins_a_form(template.head)))
        if not shown or any(word not in shown for word in words - {"vloc", "iloc", "hloc", "oloc", "mem"}):
            lacking.append(str(template))
    assert lacking == [], REMEDY


def test_every_word_of_the_grammar_has_help():
    rules = (PROJECT / "grammar" / "recycle.lark").read_text(encoding="utf-8").partition("// ---- Tokens")[0]
    rules = re.sub("//.*", "", rules)
    heads, words = set(re.findall(r'"\(" "([a-z-]+)"', rules)), set(re.findall(r'"([a-z-]+)"', rules))
    assert {"stage", "setup"} < heads < words
    assert [word for word in heads if not begins_a_form(word)] == [], REMEDY
    assert words - set(entries_by_word()) == set(), REMEDY
    assert all(entry.meaning for entries in entries_by_word().values() for entry in entries)


@pytest.mark.parametrize(
    ("text", "patterns"),
    [
        ("(t|op 2 'PILE)", ["(top N CARDS)"]),
        ("(run |top 2 'PILE using 'M)", ["(run top/bottom N CARDS using MAP)"]),
        ("(scoring max| 1)", ["(scoring max/min NUMBER)"]),
        ("(|cycle next 'P)", ["(cycle next PLAYER)"]),
        ("(|game sto X)", ["(OWNER sto NAME)"]),
        ("('P |iloc HAND)", ["iloc"]),
        ("(all |player 'P", ["player", "team"]),
        ("(|end stage)", ["(end stage)"]),
        ("(|end (> 1 2))", ["(stage player/team (end TEST) BLOCK ...)"]),
        ("(|// 4", ["(// A B)"]),
        ("(|unheard-of 1)", []),
    ],
)
def test_the_help_fits_the_list(text, patterns):
    assert patterns_at(text) == patterns


def test_help_has_the_meaning_and_the_example_of_its_row():
    [entry] = begins_a_form("cardatt")
    assert "value of that attribute" in entry.meaning
    assert entry.meaning.endswith("Example: `(cardatt SUIT (bottom 'ROW))`")
    assert "](" not in str(begins_a_form("size")[0])  # a link into the manual would lead nowhere


def test_every_rule_of_the_standard_library_has_a_comment_to_show():
    library = Document(standard_library().read_text(encoding="utf-8"))
    rules = {name: one for name, one in visible([], library, 0).items() if one.kind == "rule"}
    assert rules
    assert [name for name, rule in rules.items() if not rule.comments] == []
    assert not any(map(begins_a_form, rules))  # or it would be offered without (use standard)
