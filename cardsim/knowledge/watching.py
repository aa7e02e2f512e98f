"""Playing a game in front of the seats' minds. `compiler/knowledge/watching.py` is its twin."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from cardsim.analysis.inference import Sign, inferences_of
from cardsim.analysis.visibility import SHOWS, UNKNOWN, Transfer, Visibility
from cardsim.core.keys import OptionKey
from cardsim.core.state import GameState
from cardsim.core.streams import Chance
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.stop import Stop
from cardsim.knowledge.belief import Belief, Event, Memory
from cardsim.knowledge.deduction import allowed_cards
from cardsim.knowledge.portable import Capacities, has, single
from cardsim.knowledge.seating import back_numbers
from cardsim.language import tree as t


def watch(
    rules: t.Rules,
    state: GameState,
    chance: Chance,
    keys: Sequence[OptionKey],
    beliefs: list[Belief],
    memory: Memory,
) -> None:
    """Run to the next decision and on through these options, changing the table and the minds."""
    watcher = _Watcher(rules, state, chance, beliefs)
    choice = control.advance(watcher)
    for key in keys:
        assert choice
        if memory is Memory.INFER and choice in inferences_of(rules):
            watcher.deduce(choice, key)
        control.decide(watcher, key)
        choice = control.advance(watcher)


class _Watcher(Interpreter):
    def __init__(self, rules: t.Rules, state: GameState, chance: Chance, beliefs: list[Belief]) -> None:
        super().__init__(rules, state, chance)
        self._minds, self._event = beliefs, Event(Capacities.of(rules))
        self._visibility, self._backs = Visibility(rules), back_numbers(rules)
        self.sign, self.played = Sign.STILL, 0

    def deduce(self, choice: t.Choice, key: OptionKey) -> None:
        """Learn what the option proves of the piles as they are now. A trial shows what it will do."""
        trial = _Watcher(self.rules, self.state.copy(), self.chance.copy(), [])
        control.decide(trial, key)
        reader = Interpreter(self.rules, self.state, self.chance)
        with suppress(Stop):  # a test was tried on a card that the rules never try it on
            for pile, sign, claim in inferences_of(self.rules)[choice]:
                if sign is trial.sign:
                    number = reader.value(pile)
                    self._event.allowed = allowed_cards(reader, claim, trial.played)
                    for belief in self._minds:
                        belief.narrow(number, self._event)

    def run(self, statement: t.Stmt) -> None:
        lifts = self._visibility.transfers(statement)
        for lift, card in self._foresee(lifts):
            self._take_up(lift, card)
        super().run(statement)
        if lifts:
            self._lay_down()

    def Create(self, node: t.Create) -> None:
        super().Create(node)
        if node.cards:
            for belief in self._minds:
                belief.create(self.home(node.cards[0]), node.cards.start, node.cards.stop)

    def shuffle(self, pile: int) -> None:
        super().shuffle(pile)
        if pile < self.facts.piles.real_count:
            for belief in self._minds:
                belief.shuffle(pile)

    def _foresee(self, lifts: list[Transfer]) -> Iterator[tuple[Transfer, int]]:
        """The cards that an action is about to handle, found without using up chance or steps."""
        if not lifts:
            return
        chance, steps = self.chance, self.meter.left
        self.chance = chance.copy()
        for lift in lifts:
            if lift.cards.type is t.Type.CARD:
                cards: Sequence[int] = [self.card(lift.cards, lift.cards, "move")]
            elif lift.as_it_lies:
                value = self.value(lift.cards)
                cards = self.contents(value) if lift.cards.type is t.Type.PILE else value
            else:
                cards = self.cards(lift.cards)
            yield from ((lift, card) for card in (reversed(cards) if lift.top_first else cards))
        self.chance, self.meter.left = chance, steps

    def _take_up(self, lift: Transfer, card: int) -> None:
        event, index = self._event, self._event.size
        if not has(event.in_hand, card):
            event.size += 1
            event.cards[index], event.face_up[index] = card, lift.face_up
            event.sources[index], event.source_depths[index] = self._locate(card, lift.leaves)
            event.target_depths[index] = lift.lands
            event.in_hand |= single(card)

    def _lay_down(self) -> None:
        event, names = self._event, self.facts.piles.names
        for index, card in enumerate(event.cards[: event.size]):
            event.in_hand ^= single(card)
            event.targets[index], event.target_depths[index] = self._locate(card, event.target_depths[index])
            source, target = (names[piles[index]].place.kind for piles in (event.sources, event.targets))
            if self.sign is not Sign.PLAYED:
                self.sign, self.played = Sign.PLAYED if target == "vloc" != source else Sign.HANDLED, card
        for belief in self._minds:
            belief.observe(event)
        event.size = 0

    def _locate(self, card: int, shown: int) -> tuple[int, int]:
        """A card's pile, and what shows of its depth there among the cards with its back."""
        pile = self.home(card)
        place = self.facts.piles.names[pile].place
        if shown != SHOWS:
            return pile, shown
        if place.kind == "vloc" or place not in self.facts.order.piles:
            return pile, UNKNOWN
        cards = self.contents(pile)
        above = (other for other in cards[cards.index(card) + 1 :] if not has(self._event.in_hand, other))
        return pile, sum(self._backs[other] == self._backs[card] for other in above)
