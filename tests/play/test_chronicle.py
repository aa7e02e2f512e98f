"""The chronicle tells all that a seat saw, and nothing else."""

import random
from collections import Counter

import pytest
from support.paths import BLUFF, LEDGE, WAGER
from support.table import Eyes, cards_in

from cardsim import load
from cardsim.engine.chronicled import ChronicledGame
from cardsim.errors import Cause, UsageError
from cardsim.interpreter.events import Created, Moved


def scripted(game, seed, most=60):
    chronicle, eyes, rng = ChronicledGame(game, seed, 2), Eyes(game, seed, 2), random.Random(seed)
    while not chronicle.state.is_over and len(chronicle) <= most:
        keys = chronicle.state.snapshot.keys
        choice = rng.randrange(len(keys))
        eyes.follow(keys[choice])
        chronicle.apply(choice)
    return chronicle, eyes


@pytest.mark.parametrize(
    "name", ["golf", "rummy", "euchre", "old-maid", "cuckoo", "go-fish", "blind-mans-bluff", "cribbage"]
)
def test_a_seat_is_told_exactly_the_cards_that_it_saw(name):
    game = load(name, engine="interpreter")
    chronicle, eyes = scripted(game, 5, most=25)
    for seat in range(game.seats):
        told = set()
        for step in chronicle.steps(seat):
            told |= cards_in([step.text, step.options, list(map(str, step.scene.piles))])
            for event in step.events:
                told |= cards_in([event.text, list(map(str, event.cards + event.scene.piles))])
            assert step.seat == seat or (step.choice, step.options) == (None, ())
        assert told == eyes.seen[seat]
        assert len(told) < len(game.cards)


@pytest.mark.parametrize("name", ["hearts", "golf", "concentration"])
def test_the_events_account_for_every_card(name):
    game = load(name, engine="interpreter")
    chronicle, _ = scripted(game, 1)
    places = {}
    for step in chronicle.steps():
        for event in step.events:
            if event.kind in (Created, Moved):
                assert event.kind is Created or {places[card] for card in event.cards} == {event.piles[0]}
                places |= dict.fromkeys(event.cards, event.piles[-1])
        real = [pile for pile in step.scene.piles if pile.kind != "mem"]
        assert places == {card: pile.title for pile in real for card in pile.cards}
    assert chronicle.step(-1, 1).scene.piles == chronicle.state.view(1).piles


def test_a_card_shown_in_passing_is_told_to_everyone():
    game = load("concentration", engine="interpreter")
    chronicle = ChronicledGame(game, 1, 0, [0, 0])
    (second,) = next(pile.cards for pile in chronicle.step(0).scene.piles if pile.title == "PLACE 2")
    step = chronicle.step(2, seat=1)
    turned, *_ = (event for event in step.events if event.kind is Moved)
    assert (turned.chosen, turned.cards, turned.piles) == (True, (second,), ("PLACE 2", "TURNED"))
    assert second in next(pile.cards for pile in turned.scene.piles if pile.name == "TURNED")
    assert all(second not in (pile.cards or ()) for pile in step.scene.piles)
    assert "(top (game vloc TURNED))" in game.rules.source.text.split("\n")[turned.at.line - 1]


def test_a_label_is_told_unless_it_could_give_a_card_away():
    chronicle = ChronicledGame(load(BLUFF, engine="interpreter"), 1, 0, [0])
    assert chronicle.step(1, 0).text in ("TRUTH: play GOOD to PILE", "LIE: play BAD to PILE")
    assert chronicle.step(1, 1).text == "play a card to PILE"
    assert (
        ChronicledGame(load(WAGER, engine="interpreter"), 1, 0, [0]).step(1, 1).text == "WIN: set SCORE to 1"
    )


def test_a_move_that_only_stores_its_label_is_told_by_that():
    assert ChronicledGame(load("kuhn-poker", engine="interpreter"), 1, 0, [1]).step(1, 1).text == "BET"


@pytest.mark.parametrize("engine", ["native", "interpreter"])
def test_it_runs_up_to_a_fault(engine):
    chronicle = ChronicledGame(load(LEDGE, engine=engine), 1, 0, [0, 2])
    assert chronicle.stopped.cause is Cause.DIVISION_BY_ZERO
    assert "on seat 1's turn" in str(chronicle.stopped)
    assert Counter(step.text for step in chronicle.steps()) == Counter(
        ["", "add 1 to SCORE", "set FOOTING to 0"]
    )
    with pytest.raises(UsageError, match="has 0 options"):
        chronicle.apply(0)
