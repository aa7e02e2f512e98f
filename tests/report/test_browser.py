"""The report in a real browser."""

from dataclasses import replace

import pytest
from support.games import MARKUP, odd_game
from support.paths import FERRY

from cardsim import compare
from cardsim.engine import load
from cardsim.studies.compare.page import REPORT
from cardsim.studies.compare.study import ShownComparison

LABEL = "zz\"'><b>" + "Wide" * 20
PAGES = ("index.html", "01-ferry3.html", "02-solo.html", "03-zz-b-" + "wide" * 13 + ".html")


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    games = [load(FERRY), odd_game(folder, "solo"), odd_game(folder, "plain", comment=f";; {MARKUP}")]
    found = compare(games, games=60, seed=1)
    return replace(found, games=(*found.games[:2], replace(found.games[2], label=LABEL)))


@pytest.fixture(scope="module")
def folder(comparison, tmp_path_factory):
    return REPORT.write(comparison, tmp_path_factory.mktemp("report")).parent


def column(page, index):
    return page.locator(f".summary tbody tr > :nth-child({index + 1})").evaluate_all(
        "cells => cells.map(cell => cell.dataset.value ?? null)"
    )


def test_the_table_sorts_with_undefined_values_last(page, folder, comparison):
    orders = [game.measures["order"].value for game in comparison.games]
    low, high = map(str, sorted([orders[0], orders[2]]))
    page.goto((folder / "index.html").as_uri())
    page.get_by_role("button", name="Order").click()
    assert column(page, 1) == [high, low, None]
    page.keyboard.press("Enter")
    assert column(page, 1) == [low, high, None]
    assert page.locator("[aria-sort=ascending] button").inner_text() == "Order"
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_label("Sort by").select_option(label="Game")
    assert column(page, 0) == ["Ferry3", "solo", LABEL]


def test_every_page_fits_a_phone_a_tablet_and_a_desk(page, folder):
    for name in PAGES:
        page.goto((folder / name).as_uri())
        assert page.evaluate("document.images.length && [...document.images].every(i => i.naturalWidth)")
        for width in 320, 768, 960, 1280:
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, (name, width)


def test_a_game_opens_with_findings_and_its_text_stays_text(page, folder):
    page.goto((folder / "index.html").as_uri())
    page.locator(".summary").get_by_role("link", name="Ferry3").click()
    assert "The 1st seat has a large advantage" in page.locator("main > section").first.inner_text()
    page.locator("nav a").last.click()
    page.get_by_text("The rules file").click()
    assert page.locator("h1").inner_text() == LABEL
    assert MARKUP in page.locator(".lede").inner_text() and MARKUP in page.locator("pre").inner_text()


def test_it_prints(page, folder):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 690, "height": 1000})  # A4 less its margins
    for name in PAGES[:2]:
        page.goto((folder / name).as_uri())
        assert page.locator("nav").is_hidden() and page.locator(".run").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 690
        assert 2 <= page.pdf(format="A4").count(b"/Type /Page\n") <= 5


def test_a_notebook_shows_a_table_and_figures(page, comparison):
    page.set_content(ShownComparison._repr_html_(comparison))
    assert page.locator("tbody th").all_inner_texts() == ["Ferry3", "solo", LABEL]
    assert (
        page.locator("details[open] img").evaluate_all("all => all.filter(i => i.naturalWidth).length") == 8
    )
    assert not page.locator("style, script").count()
