"""The examples of the pages on replays and habits run, and print what the pages say."""

import sys

import pytest
from docs.pages import blocks, run_console


@pytest.mark.parametrize("page", ["replay.md", "habits.md"])
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    names = {"__name__": "example"}
    examples = [(language, text) for language, text in blocks(page) if language in ("console", "python")]
    assert examples
    for language, text in examples:
        run_console(text) if language == "console" else exec(text, names)
