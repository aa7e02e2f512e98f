"""The report in real browsers, with nothing beside it."""

import re
import subprocess
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image, ImageStat
from support import browsers
from support.games import MARKUP, odd_game
from support.paths import FERRY

from cardsim import compare
from cardsim.engine import load
from cardsim.studies.compare.page import REPORT
from cardsim.studies.compare.study import ShownComparison

LABEL = "zz\"'><b>" + "Wide" * 20
PAGES = ("start", "01-ferry3", "02-solo", "03-zz-b-" + "wide" * 13, "01-ferry3-replay-1", "rules-3")
SHOWN = "[...document.querySelectorAll('.page')].filter(page => page.offsetHeight)"
SHOWN += ".map(page => page.querySelector('h1').textContent).join()"
WORDS = """[...document.querySelectorAll('.page, td')].filter(one => one.offsetHeight)
  .map(one => one.innerText + ' ' + getComputedStyle(one, '::before').content).join(' ')"""
# Whatever hides a part of its text, or lies beyond the screen.
CUT = """[...document.querySelectorAll('nav *, .page *')].filter(one => one.offsetWidth && (
  one.getBoundingClientRect().right > innerWidth + 1 ||
  getComputedStyle(one).overflowX != 'visible' && one.scrollWidth > one.clientWidth + 1
)).map(one => one.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    games = [load(FERRY), odd_game(folder, "solo"), odd_game(folder, "plain", comment=f";; {MARKUP}")]
    found = compare(games, games=60, seed=1)
    return replace(found, games=(*found.games[:2], replace(found.games[2], label=LABEL)))


@pytest.fixture(scope="module")
def address(comparison, tmp_path_factory):
    written = REPORT.write(comparison, tmp_path_factory.mktemp("report"))
    return written.rename(tmp_path_factory.mktemp("alone") / "sent.html").as_uri()


def column(page, index):
    return page.locator(f"table.summary tbody tr > :nth-child({index + 1})").evaluate_all(
        "cells => cells.map(cell => cell.dataset.value ?? null)"
    )


def test_the_table_sorts_with_undefined_values_last(page, address, comparison):
    orders = [game.measures["order"].value for game in comparison.games]
    low, high = map(str, sorted([orders[0], orders[2]]))
    page.goto(address)
    page.locator(".sort", has_text="Order").click()
    assert column(page, 1) == [high, low, None]
    page.keyboard.press("Enter")
    assert column(page, 1) == [low, high, None]
    assert page.locator("[aria-sort=ascending] .sort").inner_text() == "Order"
    page.set_viewport_size({"width": 360, "height": 700})
    page.get_by_label("Sort by").select_option(label="Game")
    assert column(page, 0) == ["Ferry3", "solo", LABEL]


def test_every_page_fits_a_phone_and_loses_no_word_there(page, address):
    for name in PAGES:
        page.goto(f"{address}#{name}")
        words = {}
        for width in 1280, 960, 768, 320, 390:
            page.set_viewport_size({"width": width, "height": 700})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, (name, width)
            words[width] = {*re.findall(r"[\w.]+", page.evaluate(WORDS))}
        assert page.evaluate(CUT) == []
        # Those only head the columns of tables that become cards.
        assert words[1280] - words[390] <= {"Game", "Measure", "Value", "Meaning", "95", "interval"}
    assert page.evaluate("document.images.length && [...document.images].every(i => i.naturalWidth)")


def test_a_finding_leads_to_its_game_and_its_rules_and_back(page, address):
    page.goto(address)
    page.locator("#verdict").get_by_role("link", name="Ferry3").first.click()
    finding = page.locator(":target")
    assert page.evaluate(SHOWN) == "Ferry3" and "Seat 0 has a large advantage" in finding.inner_text()
    finding.get_by_role("link", name="Watch seat 0 win").click()
    page.locator(":target #counter").wait_for()
    page.keyboard.press("End")
    page.reload()
    assert page.locator(":target #counter").inner_text() == "9 / 9" and "Ferry3, game" in page.title()
    assert re.match(r"Seat 0 .* wins", page.locator(":target #result").inner_text())
    page.go_back()
    finding.locator(".quoted a").first.click()
    assert page.evaluate(SHOWN) == "Ferry3.rcy" and "(stage" in page.locator(":target").inner_text()
    page.locator("nav a").last.click()
    assert page.evaluate(SHOWN) == LABEL and MARKUP in page.locator(":target .lede").inner_text()
    page.locator(":target .record .check a").click()
    assert MARKUP in page.locator(":target .listing").inner_text()
    page.go_back()
    browsers.eventually(lambda: page.evaluate("scrollY > 1000"), "the reader's place", 5)


def test_without_scripts_the_pages_and_definitions_open_at_a_tap(browser, address):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "color_scheme": "dark"}
    with browser.new_context(java_script_enabled=False, offline=True, **phone) as context:
        (page := context.new_page()).goto(address)
        page.locator("td .term", has_text="Drama").first.tap()
        assert "How far behind the eventual winner" in page.locator(":popover-open").inner_text()
        page.locator("nav a").nth(1).tap()
        assert (
            page.locator("h1:visible").inner_text() == "Ferry3" and page.locator("img:visible").count() == 8
        )
        plates = Image.open(BytesIO(page.locator(":target img").first.screenshot())).convert("L")
        assert ImageStat.Stat(plates).median[0] < 50 and plates.getextrema()[1] > 150


def test_it_prints_every_column_and_no_empty_frame(page, address, comparison, tmp_path):
    def printed(name):
        page.goto(f"{address}#{name}")
        page.pdf(format="A4", path=tmp_path / "paper.pdf")
        command = [browsers.program("pdftotext"), "-layout", tmp_path / "paper.pdf", "-"]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout

    page.emulate_media(color_scheme="dark")
    whole, one = printed("start"), printed("02-solo")
    assert all(len(sheet.split()) > 15 for sheet in whole.split("\f")[:-1])
    assert whole.count("Rules and play") == 3 and "Watch" not in whole and "Time-outs" in whole
    glance = whole.partition("At a glance")[2].partition("The games")[0].split()
    assert all(f"{value.value:.2f}" in glance for value in comparison.games[0].measures.values())
    assert one.count("Rules and play") == 1 and "Ferry3" not in one
    page.goto(address)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 688, "height": 1000})  # A4 less its margins
    assert page.evaluate(CUT) == [] and page.evaluate("getComputedStyle(document.images[0]).filter") == "none"


@pytest.mark.parametrize("start", [browsers.firefox, browsers.webkit], ids=["firefox", "webkit"])
def test_in_another_browser(start, address, tmp_path):
    with start(tmp_path) as other:
        other.send("url", url=address)
        assert other.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 21, 21)"
        other.click("#verdict .term")
        assert "picks any legal option" in other.evaluate("document.querySelector(':popover-open').innerText")
        other.click("#verdict a")
        other.click(":target .watch")
        counter = (
            "document.querySelector(':target').shadowRoot?.getElementById('counter').textContent == '0 / 9'"
        )
        other.wait_for(counter)
        other.send("refresh")
        other.wait_for(counter)
        other.send("back")
        other.wait_for(f"{SHOWN} == 'Ferry3' && [...document.images].every(image => image.naturalWidth)")
        other.send("forward")
        other.wait_for(f"{SHOWN}.startsWith('Ferry3, game')")
        # A window cannot be as narrow as a phone, but a frame can.
        (frame := tmp_path / "phone.html").write_text(
            f'<iframe width="390" height="600" src="{address}"></iframe>'
        )
        other.send("url", url=frame.as_uri())
        other.send("frame", id=0)
        for name in PAGES:
            other.evaluate(f"location.hash = '{name}'")
            other.wait_for(f"document.getElementById('{name}').offsetHeight && innerWidth == 390")
            assert other.evaluate(CUT) == []


def test_a_notebook_shows_a_table_and_figures(page, comparison):
    page.set_content(ShownComparison._repr_html_(comparison))
    assert page.locator("tbody th").all_inner_texts() == ["Ferry3", "solo", LABEL]
    assert (
        page.locator("details[open] img").evaluate_all("all => all.filter(i => i.naturalWidth).length") == 8
    )
    assert not page.locator("style, script").count()
