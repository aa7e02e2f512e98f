"""A pile is drawn with its true top, or with none, although the engines keep some piles sorted."""

from contextlib import suppress
from pathlib import Path

import pytest
from support.agreement import TooSlow, effort, rules_of
from support.generator import generate
from support.order_oracle import FixedChance, with_every_order_read
from support.table import SCRIPT

import cardsim
from cardsim.analysis.forks import Key
from cardsim.core.state import GameState
from cardsim.engine.chronicled import ChronicledGame
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import list_options
from cardsim.interpreter.stop import Stop
from cardsim.narration.scenes import Stacking, stacked
from cardsim.play import text
from cardsim.report.replay import write_replay
from cardsim.runs.archive import Archive

HEAPS = Path(__file__).with_name("Heaps.rcy")


def test_the_replay_of_whist_shows_the_last_trick_on_top(page, tmp_path):
    cardsim.simulate("whist", games=1, seed=1, engine="interpreter", out=tmp_path)
    record = Archive(tmp_path).recall(0)
    played = [(move.seat, state.options[move.choice].cards[0].name) for state, move in record.walk()]
    page.goto(write_replay(record, tmp_path / "page.html", seat=1).as_uri())
    page.keyboard.press("End")
    shown = page.locator("#shared .place", has_text="DISCARD").locator(".card").all_inner_texts()
    assert shown == ["+48", *(card for _, card in sorted(played[-4:]))]


def test_order_is_carried_only_from_piles_that_everyone_sees():
    chronicle = ChronicledGame(cardsim.load(HEAPS, engine="interpreter"), 1, 0, [0])
    dealt = [card for event in chronicle.step(0).events if "FIRST" in event.piles for card in event.cards]
    first = [dealt[-1], *dealt[:-1]]
    assert first != sorted(first, key=lambda card: card.number)
    swept, *_ = (event for event in chronicle.step(1, 0).events if "FIRST" in event.piles)
    assert swept.text == f"move {' '.join(map(str, first[::-1]))} from FIRST to SECOND"
    piles = {laid.pile.name: laid for laid in chronicle.step(1, 0).scene.laid()}
    assert list(piles["THIRD"].pile.cards) == first[::-1]
    assert {name for name, laid in piles.items() if laid.is_sorted} == {"MIXED", "SHOWN", "SWAPPED"}
    for laid in piles["SHOWN"], piles["SWAPPED"]:
        assert list(laid.pile.cards) == sorted(laid.pile.cards, key=lambda card: card.number)


def test_a_pile_with_no_top_shows_none(table):
    session, page = table(HEAPS, SCRIPT)
    mixed = page.locator("figure", has_text="MIXED (sorted)")
    assert mixed.locator("[data-card]").count() == 16 and not mixed.locator(".more").count()
    assert "".join(text.board(session)).count("(sorted)") == 1


def orders_compared(rules_text):
    """Against a game in which every order is kept."""
    rules, whole = rules_of(rules_text), with_every_order_read(rules_of(rules_text))
    state = GameState()
    stacking = Stacking(rules, state, {})
    ours = Interpreter(rules, state, FixedChance(), stacking.hear, stacking)
    theirs = Interpreter(whole, GameState(), FixedChance())
    compared = 0
    with suppress(Stop, TooSlow), effort(30_000):
        while True:
            choice, _ = control.advance(ours), control.advance(theirs)
            for pile, cards in theirs.state.piles.items():
                laid = stacked(ours.facts, ours.state, stacking.stacks, pile)
                assert laid in (None, cards), ours.words.pile(pile)
                compared += laid is not None and laid != ours.state.piles.get(pile, ())
            if not choice or ours.state.decisions > 12:
                break
            keys = list_options(Interpreter(rules, ours.state, FixedChance()), choice)
            key = keys[ours.state.decisions * 7 % len(keys)]
            # A key by position can name another member where the order is kept.
            if len(key) > 1 and Key.POSITION in ours.facts.forks.keys.values():
                break
            assert control.decide(ours, key) and control.decide(theirs, key)
    return compared


@pytest.mark.parametrize("name", ["whist", "hearts", "president", "scopa"])
def test_the_order_shown_is_the_true_one(name):
    assert orders_compared(cardsim.load(name, engine="interpreter").rules.source.text)


def test_the_order_shown_is_the_true_one_in_random_games():
    assert sum(orders_compared(generate(seed)) for seed in range(8))
