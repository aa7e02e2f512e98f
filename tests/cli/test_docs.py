"""The manual's examples run."""

import re
import shlex
import shutil

import pytest
from support.paths import FERRY, TESTS

from cardsim.cli import main


def examples(page, language):
    text = (TESTS.parent / page).read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/measures.md", "docs/records.md"])
def test_python_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(examples(page, "python"), {"__name__": "example"})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_commands(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(FERRY, "my-game.rcy")
    commands = re.findall(r"^(?:uv run )?cardsim (.*)", examples(page, "sh"), re.MULTILINE)
    assert commands
    for command in commands:
        with pytest.raises(SystemExit) as exit:
            main(shlex.split(command, comments=True))
        assert exit.value.code == 0, command
