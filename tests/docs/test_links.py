"""Every page can be reached, and every link leads somewhere."""

import re

import pytest
from docs.pages import DOCS

README = DOCS.parent / "README.md"
PAGES = sorted(DOCS.glob("*.md"))


def links(page):
    """The file and the anchor of each link within the project."""
    found = re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8"))
    return [((page.parent / target).resolve() if target else page, anchor) for target, anchor in found]


def anchors(page):
    headings = re.findall("^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), (target, anchor)


def test_the_readme_links_every_page():
    assert {page.resolve() for page in PAGES} <= {target for target, _ in links(README)}
