"""Reading the manual's pages."""

import re
from typing import NamedTuple

from support.paths import PROJECT

DOCS = PROJECT / "docs"
PAGES = ["../README.md", *sorted(path.relative_to(DOCS).as_posix() for path in DOCS.rglob("*.md"))]


class Block(NamedTuple):
    language: str
    text: str
    file: str  # where the paragraph before it says to save it, if it does


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def blocks(name):
    """Each fenced block."""
    parts = re.split(r"^```(\S+)\n(.*?)^```$", page(name), flags=re.DOTALL | re.MULTILINE)
    return [
        Block(language, text, "".join(re.findall(r"[Ss]ave\s+this\s+as\s+`(.+?)`", before)))
        for before, language, text in zip(parts[0::3], parts[1::3], parts[2::3], strict=False)
    ]


def rows(name, *headings):
    """These columns of every table that has them, without their backticks."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", page(name), re.MULTILINE):
        head, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        if set(headings) <= set(head):
            found += [tuple(row[head.index(heading)].strip("`") for heading in headings) for row in body]
    assert found, f"{name} has no table with {headings}"
    return found
