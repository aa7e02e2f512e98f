"""Reading examples out of the manual, and running them."""

import re
import shlex
from contextlib import redirect_stderr, redirect_stdout, suppress
from io import StringIO
from pathlib import Path

from cardsim.cli import main

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(name):
    """The language and the text of each fenced block."""
    return re.findall(r"```(\w+)\n(.*?)```", page(name), re.DOTALL)


def rows(name, *headings):
    """These columns of every table that has them, without their backticks."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", page(name), re.MULTILINE):
        head, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        if set(headings) <= set(head):
            found += [tuple(row[head.index(heading)].strip("`") for heading in headings) for row in body]
    assert found, f"{name} has no table with {headings}"
    return found


def printed(command):
    output = StringIO()
    with redirect_stdout(output), redirect_stderr(output), suppress(SystemExit):
        main(shlex.split(command)[1:])
    return output.getvalue()


def run_console(block):
    """Each command must print the lines that follow it, where `...` stands for any lines."""
    for session in block.split("$ cardsim")[1:]:
        arguments, *lines = session.splitlines()
        pattern = "".join(r"(?:.*\n)*?" if line == "..." else re.escape(line) + r" *\n" for line in lines)
        output = printed(f"cardsim{arguments}").replace("\\", "/")
        assert re.fullmatch(pattern, output), f"cardsim{arguments} printed\n{output}"


def patched(text, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+")
    assert text.count(old) == 1
    return text.replace(old, new)
