"""The workbench's pages."""

import shutil

import pandas as pd
import pytest
from support.commands import command
from support.paths import FERRY, FORMATS

import cardsim


@pytest.mark.parametrize("kind", ["sweep", "balance", "coverage"])
def test_runs_stored_in_format_1_still_open(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("cardsim.studies.sweep.page.MOST_DETAILED", 0)
    shutil.unpack_archive(FORMATS / "studies" / "format-1.zip", tmp_path)
    command("report", tmp_path / kind)
    tables = list((tmp_path / kind).glob("*.expected"))
    assert tables
    for table in tables:
        expected, found = pd.read_csv(table), pd.read_csv(table.with_suffix(""))
        if "measure" in expected:  # later releases add rows for more measures
            found = found[found.measure.isin(expected.measure)].reset_index(drop=True)
        pd.testing.assert_frame_equal(found[expected.columns], expected, check_exact=True)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    game = folder / "=1+'i'&amp;{{7}}.rcy"
    game.write_text(";; <script>alert(1)</script><img src=x>\n" + FERRY.read_text())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cardsim.studies.sweep.page.MOST_DETAILED", 0)
        cardsim.compare(game, baseline=FERRY, games=20, seed=1, out=folder / "sweep")
        cardsim.balance(
            game, {"LIMIT": "4..6"}, ["fairness>.6", "order=max"], games=20, seed=1, out=folder / "balance"
        )
        cardsim.coverage(game, games=20, seed=1, out=folder / "coverage")
    return [folder / name / "index.html" for name in ("sweep", "balance", "coverage")]


def test_text_stays_text(pages):
    for page in pages:
        text = page.read_text(encoding="utf-8")
        assert "=1+&#39;i&#39;&amp;amp;{{7}}" in text and "<script" not in text and "<img src=x" not in text
    assert "&lt;script&gt;" in pages[2].read_text(encoding="utf-8")
    assert "\n'=1+" in pages[0].with_name("differences.csv").read_text(encoding="utf-8")


CUT_OR_HIDDEN = """[...document.querySelectorAll("main :is(tbody th, td, h3, .wb-scroll)")]
  .filter(one => one.textContent.trim() && !one.closest("details"))
  .filter(one => !one.offsetWidth || one.scrollWidth > one.clientWidth + 1).map(one => one.textContent)"""


def test_a_search_names_the_current_setting_by_its_values(pages):
    text = pages[1].read_text(encoding="utf-8")
    assert "the current setting, LIMIT=5" in text and "as it stands" not in text.lower()
    assert "current setting" not in pages[0].read_text(encoding="utf-8")


def test_pages_fit_a_phone(pages, browser):
    with browser.new_page(viewport={"width": 360, "height": 700}, offline=True) as tab:
        for page in pages:
            tab.goto(page.as_uri())
            assert tab.evaluate("document.documentElement.scrollWidth") == 360
            assert tab.evaluate("[...document.images].every(image => image.naturalWidth)")
            links = tab.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
            assert all(link.startswith("#") and tab.query_selector(link) for link in links)
            assert not tab.evaluate(CUT_OR_HIDDEN)
