"""The interpreter's events tell all that happens, and no listener passes over one that it does not know."""

from collections import defaultdict
from contextlib import suppress
from typing import get_args

import pytest
from support.agreement import rules_of
from support.game_tree import Tree
from support.paths import TESTS

from cardsim.core.state import GameState
from cardsim.core.streams import Stream
from cardsim.engine import Game
from cardsim.engine.chronicled import ChronicledGame
from cardsim.interpreter import control
from cardsim.interpreter import events as e
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import list_options
from cardsim.interpreter.stop import Stop
from cardsim.studies.measuring.flow import Flow

FORMS = sorted((TESTS / "conformance/programs/forms").glob("*.rcy"))  # every form has a program there


class Scribe:
    """Keeps the piles and cells from the events alone, and holds them against the state after each."""

    def __init__(self, state):
        self.state, self.piles, self.cells, self.kinds = state, defaultdict(list), {}, set()

    def hear(self, event):
        piles = self.piles
        match event:
            case e.Created(cards, pile):
                piles[pile] += cards
            case e.Moved((card, home, _), pile):
                piles[home].remove(card)
                piles[pile].append(card)
            case e.Remembered((card, home, _), pile):
                assert card in piles[home]
                piles[pile].append(card)
            case e.Forgot(cards, pile):
                for card in cards:
                    piles[pile].remove(card)
            case e.SwappedCards(one, other):
                places = [piles[each.home].index(each.card) for each in (one, other)]
                piles[one.home][places[0]], piles[other.home][places[1]] = other.card, one.card
            case e.SwappedPiles(one, other):
                piles[one], piles[other] = piles[other], piles[one]
            case e.Stored(cell, before, value) | e.Added(cell, before, value):
                assert (before or None) == (self.cells.get(cell) or None)
                self.cells[cell] = value
            case e.StoredMap(cell):
                self.cells[cell] = self.state.cells[cell]
        self.kinds.add(type(event))
        if isinstance(event, e.Change | e.Finished):
            assert (held(piles), self.cells) == (held(self.state.piles), self.state.cells), event


def held(piles):
    return {pile: sorted(cards) for pile, cards in piles.items() if cards}


def kinds_heard(path):
    state = GameState()
    scribe = Scribe(state)
    interpreter = Interpreter(rules_of(path.read_text("utf-8"), str(path)), state, Stream(1), scribe.hear)
    with suppress(Stop):
        while choice := control.advance(interpreter):
            keys = list_options(interpreter, choice)
            control.decide(interpreter, keys[0])
    return scribe.kinds


def test_the_events_tell_every_change():
    heard = set().union(*map(kinds_heard, FORMS))
    assert heard == {*get_args(e.Change), *e.Progress.__subclasses__()}


def test_a_change_without_its_event_would_be_caught(monkeypatch):
    monkeypatch.setattr(Interpreter, "add", lambda self, cell, *_: self.state.cells.update({cell: 99}))
    with pytest.raises(AssertionError):
        list(map(kinds_heard, FORMS))


PASSING = """(game
 (setup (create players 2) (create deck (game hloc STOCK) (deck (RANK (ONE, TWO)))))
 (choice ((turn pass)))
 (choice ((turn pass)))
 (scoring max 0))"""


def told(game):
    return list(ChronicledGame(game, 1, 0, [0]).lines())


def offered(game):
    return str(game.new_state(1).options[0])


def remembered(game):
    state = game.new_state(1)
    state.apply(0)
    return state.view(0).sample(1, "seen")


def charted(game):
    return Flow.of(game.rules, 1)


def in_a_history(game):
    tree = Tree(game.rules)
    return tree.after(tree.root, tree.root.actions[0])


class Winked:
    pass


@pytest.mark.parametrize("follow", [told, offered, remembered, charted, in_a_history])
def test_an_unknown_change_is_refused(follow, monkeypatch):
    game = Game(rules_of(PASSING), engine="interpreter")
    assert follow(game)
    monkeypatch.setattr(Interpreter, "Pass", lambda self, node: self._made(Winked))
    with pytest.raises(AssertionError, match="Winked"):
        follow(game)
