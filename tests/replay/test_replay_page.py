"""The replay page in a real browser."""

import pytest
from support.games import MARKUP

import cardsim
from cardsim.report.replay import write_replay
from cardsim.runs.archive import Archive


class Named(cardsim.Player):
    def choose(self, view, rng):
        return 0


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    folder, player = tmp_path_factory.mktemp("run"), Named()
    player.name = MARKUP
    cardsim.simulate("agram", ["mc", player], games=1, seed=1, out=folder)
    record = Archive(folder).recall(0)
    return record, write_replay(record, folder / "page.html", notes={0: MARKUP}).as_uri()


def hand(page, seat):
    return page.locator(f"#seat-{seat} .place", has_text="HAND").locator(".card:not(.none)").all_inner_texts()


def test_the_keyboard_steps_through_the_true_hands(page, shown):
    record, address = shown
    page.goto(address)
    for state, move in list(record.walk())[:6]:
        assert hand(page, move.seat) == [card.name for card in state.view(move.seat).pile("HAND").cards]
        page.keyboard.press("ArrowRight")
        if page.locator("#now").inner_text().startswith("Then"):
            page.keyboard.press("ArrowRight")
        assert page.locator("#now").inner_text() == f"Seat {move.seat}: {state.options[move.choice]}"
        assert page.locator("#menu li").count() == (move.options if move.options > 1 else 0)
    page.keyboard.press("End")
    assert page.locator("#counter").inner_text() == "24 / 24" and hand(page, 0) == []
    assert page.locator("#cursor").get_attribute("x1") == "100"
    page.keyboard.press("Home")
    page.keyboard.press("ArrowLeft")
    assert page.locator("#now").inner_text() == "The deal" and len(hand(page, 0)) == 6


def test_it_fits_a_phone_and_text_stays_text(page, shown):
    page.goto(shown[1])
    page.locator("#log > li").nth(1).click()
    assert "(choice" in page.locator("#rule").inner_text()
    assert page.locator("#seat-1 h3 small").inner_text() == page.locator("q").inner_text() == MARKUP
    for width in 320, 768, 1280:
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator("#chart").click()
    assert page.locator("#counter").inner_text() == "13 / 24"
