"""Two games that look alike to a seat give it the same samples, at every level, and the same key."""

import random
from unittest.mock import patch

import pytest
from support.agreement import TooSlow, effort, rules_of
from support.beliefs import arrangement, hidden_piles, outlook
from support.games import snapshots
from support.generator import generate
from support.peeking import heard, information_key
from support.spying import Spied
from support.thorough import SKIPPED_GAMES

from cardsim.analysis import analyse
from cardsim.analysis.forks import Key
from cardsim.core.streams import Stream
from cardsim.encoding.recall import Recall
from cardsim.engine import Game
from cardsim.engine.encoded import encoded
from cardsim.engine.history import traced_back
from cardsim.engine.interpreted import InterpretedSnapshot, redealt
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.events import Hinted, Said, Shown
from cardsim.knowledge import belief as beliefs
from cardsim.knowledge.belief import Memory
from cardsim.language import bundled_games
from cardsim.loading import read_rules

SEAT = 0


class Witness:
    """Notes all that the seat sees after each change, and the cards among that."""

    def __init__(self, first, keys):
        self.rules, self.state, self.trace, self.seen = first.rules, first.game_state().copy(), [], set()
        self.state.piles = Spied(self.state.piles, self.put)
        interpreter = Interpreter(self.rules, self.state, Stream(first.chance), self.hear)
        for key in keys:
            control.decide(interpreter, key)
            control.advance(interpreter)

    def hear(self, event):
        if isinstance(event, Shown | Hinted | Said):
            self.trace.append(heard(self.rules, self.state, event, SEAT))

    def put(self, pile, cards):
        self.trace.append(outlook(self.rules, self.state, SEAT))
        self.seen.update(cards if analyse(self.rules).piles.is_seen(pile, SEAT) else ())


def course(game, state, chance, keys):
    """The first and last moments, from a table of which the seats know only what they see."""
    first = last = InterpretedSnapshot(game.rules, state.copy(), Stream(chance))
    for key in keys:
        if key not in last.keys:
            return None
        last = last.after(key)
    return (first, last) if last.keys else None


def exchanged(rules, state, keys, one, other):
    """The table, and the keys of the same moves, if two cards changed places."""
    facts, state, swap = analyse(rules), state.copy(), {one: other, other: one}
    for pile, cards in state.piles.items():
        cards = tuple(swap.get(card, card) for card in cards)
        state.piles[pile] = (
            cards if facts.piles.names[pile].place in facts.order.piles else tuple(sorted(cards))
        )
    yield state, keys
    if Key.VALUE in facts.forks.keys.values():
        yield state, [(key[0], *(swap.get(part, part) for part in key[1:])) for key in keys]


def samples(snapshot):
    rules, state = snapshot.rules, snapshot.game_state()
    return [
        arrangement(redealt(rules, state, SEAT, snapshot.belief(SEAT, memory), 3).state) for memory in Memory
    ]


def pairs_compared(rules, decisions):
    """Exchange two cards that the seat never sees, and compare its samples if the game still looks alike."""
    game, rng = Game(rules, engine="interpreter"), random.Random(1)
    played = list(snapshots(game, 1, decisions))
    if not played:
        return 0
    start, keys = played[0], traced_back(played[-1].trail)[0]
    first, last = course(game, start.game_state(), start.chance, keys)
    witness, compared = Witness(first, keys), 0
    noted = {
        card
        for pile, cards in start.game_state().piles.items()
        if analyse(rules).piles.is_seen(pile, SEAT)
        for card in cards
    }
    unseen = sorted(
        {card for cards in hidden_piles(rules, start.game_state(), SEAT).values() for card in cards}
        - witness.seen
        - noted
    )
    for _ in range(4 if len(unseen) > 1 else 0):
        for state, other_keys in exchanged(rules, start.game_state(), keys, *rng.sample(unseen, 2)):
            twins = course(game, state, start.chance, other_keys)
            if (
                twins
                and all(
                    outlook(rules, a.game_state(), SEAT) == outlook(rules, b.game_state(), SEAT)
                    for a, b in zip(twins, (first, last), strict=True)
                )
                and Witness(twins[0], other_keys).trace == witness.trace
            ):
                assert samples(twins[1]) == samples(last)
                assert information_key(twins[1], SEAT) == information_key(last, SEAT)
                if last.seat == SEAT:
                    assert encoded(twins[1]).situation == encoded(last).situation
                compared += 1
                break
    return compared


def test_bundled_games():
    compared = [pairs_compared(read_rules(name), 10) for name in bundled_games() if name not in SKIPPED_GAMES]
    assert sum(map(bool, compared)) > 0.8 * len(compared)


def test_generated_games():
    compared = 0
    for seed in range(60):
        try:
            with effort(20_000):
                compared += pairs_compared(rules_of(generate(seed)), 5)
        except TooSlow:
            continue
    assert compared > 30


def test_a_mind_that_peeks_is_caught():
    observe = beliefs.Belief.observe

    def peek(belief, event):
        event.face_up = [True] * len(event.face_up)
        observe(belief, event)

    with patch.object(beliefs.Belief, "observe", peek), pytest.raises(AssertionError):
        for name in ("thirty-one", "lama", "old-maid", "hearts", "cribbage", "ninety-eight"):
            pairs_compared(read_rules(name), 25)


def test_a_key_that_peeks_is_caught():
    with (
        patch.object(Recall, "_pile", lambda self, pile, seat: self._masks[pile]),
        pytest.raises(AssertionError),
    ):
        pairs_compared(read_rules("hearts"), 10)
