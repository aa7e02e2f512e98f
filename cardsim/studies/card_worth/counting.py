"""Going through played games again, to count what was dealt, offered and chosen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.analysis.habits import open_piles, own_piles
from cardsim.analysis.options import statements_of
from cardsim.core.streams import word_at
from cardsim.core.world import Status, World
from cardsim.encoding.deck import numbers
from cardsim.encoding.offers import Offers
from cardsim.engine import Game
from cardsim.engine.native.code import workspace_for
from cardsim.engine.turn import Turn
from cardsim.jit.typed import Mask, Word, buffer, each
from cardsim.knowledge.belief import Memory
from cardsim.language.tree import Rules
from cardsim.measures.sums import Sums
from cardsim.records.batch import Batch
from cardsim.studies.card_worth.kinds import Kind

FIFTHS = 5
_MOST_USED = 2**15 - 1
WHOLE = 1 << 20  # a chance of 1, in whole numbers that add up alike in any order


class Use(IntEnum):
    """The columns for one way to use a card, and for a labelled option."""

    OFFERED = 0  # the decisions at which it could be chosen, and so could something else
    CHOSEN = auto()  # of those
    BY_CHANCE = auto()  # how often random play would have chosen it there
    WHEN = auto()  # how often it was chosen, forced or not, in each fifth of the game


USES = Use.WHEN + FIFTHS


@dataclass(frozen=True)
class Counts(Sums):
    games: int
    uses: NDArray[np.int64]  # a row for taking each kind, then for playing each, then for each label
    held: NDArray[np.int64]  # by kind, the copies that seats own at a game's last decision
    # By pile of the game and kind: the decisions to take cards at which it lay there, and could be taken.
    in_sight: NDArray[np.int64]
    in_reach: NDArray[np.int64]
    passed_on: int  # the cards played by choice that another seat had passed over, as in a draft


@dataclass(frozen=True)
class Counted:
    counts: Counts
    dealt: NDArray[np.int16]  # games by seats by kinds: the copies owned when a seat first owns any card
    used: NDArray[np.int16]  # games by seats by the rows of `uses`, where there was a choice


def labels_of(rules: Rules) -> list[str]:
    return list(dict.fromkeys(name for one in statements_of(rules) if one.is_labelled for name in one.names))


def counted(game: Game, kinds: Sequence[Kind], seed: int, batch: Batch) -> Counted:
    """The batch must keep its decisions."""
    with workspace_for(game.rules) as space:
        turn = space.turn(Memory.NONE)
        counter = _Counter(space.real.world, turn, kinds, seed, batch)
        space.call_long(space.heap.child().place(counter), "count", turn)
    dealt, used, uses, held, in_sight, in_reach, passed_on = counter.tables
    return Counted(Counts(len(dealt), uses, held, in_sight, in_reach, int(passed_on[0])), dealt, used)


class _Counter:
    """In typed Python (see `jit/typed.py`)."""

    _world: World
    _turn: Turn
    _offers: Offers
    _key: Word
    _deals: memoryview
    _lengths: memoryview
    _choices: memoryview
    _kinds: int
    _rows: int
    _kind_of: memoryview
    _labels: memoryview  # by statement and label, whether it has that one
    _own: memoryview  # by seat and pile
    _open: memoryview  # the game's piles in sight
    # The results, as in `Counted`.
    _dealt: memoryview
    _used: memoryview
    _uses: memoryview
    _held: memoryview
    _in_sight: memoryview
    _in_reach: memoryview
    _passed_on: memoryview
    # Working space.
    _offering: memoryview  # by row, the options at this decision
    _latest: memoryview  # by row, the last of those plus 1
    _is_chosen: memoryview
    _last_offered: memoryview  # by card, the seat plus 1
    _was_passed: memoryview
    _marks: memoryview  # by kind

    def __init__(self, world: World, turn: Turn, kinds: Sequence[Kind], seed: int, batch: Batch) -> None:
        rules, games, labels = turn.rules, batch.games, labels_of(turn.rules)
        self._world, self._turn, self._offers, self._key = world, turn, turn.offers, word_at(seed, 0)
        self._deals, self._lengths, self._choices = (
            np.array(column, np.int64).data
            for column in (games.deal, games.decisions, batch.decisions.choice)
        )
        self._kinds, self._rows = len(kinds), 2 * len(kinds) + len(labels)
        kind_of = {card: number for number, kind in enumerate(kinds) for card in kind.cards}
        self._kind_of = numbers(kind_of[card] for card in range(len(rules.cards)))
        self._labels = numbers(label in one.names for one in statements_of(rules) for label in labels)
        piles = range(len(self._offers.piles))
        self._own = numbers(pile in own for own in map(set, own_piles(rules)) for pile in piles)
        self._open = numbers(open_piles(rules)[0])
        by_seat, by_pile = (len(games.deal), rules.seats), (len(self._open), len(kinds))
        self.tables: list[NDArray[Any]] = [
            np.zeros((*by_seat, width), np.int16) for width in (len(kinds), self._rows)
        ]
        shapes = (self._rows, USES), (len(kinds),), by_pile, by_pile, (1,)
        self.tables += [np.zeros(shape, np.int64) for shape in shapes]
        self._dealt, self._used, self._uses, self._held, self._in_sight, self._in_reach, self._passed_on = (
            table.reshape(prod(table.shape)).data for table in self.tables
        )
        self._offering, self._latest, self._is_chosen, self._marks = (buffer(self._rows) for _ in range(4))
        self._last_offered, self._was_passed = buffer(len(rules.cards)), buffer(len(rules.cards))

    def count(self) -> None:
        world, first = self._world, 0
        for game in range(len(self._deals)):
            self._turn.stop_if_interrupted()
            for card in range(len(self._kind_of)):
                self._last_offered[card] = self._was_passed[card] = 0
            world.start(word_at(self._key, self._deals[game]))
            length, is_dealt = self._lengths[game], False
            for decision in range(length):
                choice = self._choices[first + decision]
                if world.advance() != Status.DECIDING or not 0 <= choice < world.option_count:
                    raise ValueError
                self._offers.look()
                is_dealt = is_dealt or self._note_owners(game, False)
                if decision == length - 1:
                    self._note_owners(game, True)
                self._note_decision(game, choice, FIFTHS * decision // length)
                if not is_dealt:  # a card that is chosen before any is dealt is no work of chance
                    self._offers.read(choice)
                    is_dealt = self._offers.taken() != 0
                world.apply(world, choice)
            first += length

    def _note_owners(self, game: int, is_last: bool) -> bool:
        """Whether any seat owns a card."""
        piles, seats, found = self._offers.piles, len(self._world.scores), False
        for pile in range(len(piles)):
            is_owned = False
            for seat in range(seats if piles[pile] else 0):
                if self._own[seat * len(piles) + pile]:
                    is_owned = found = True
                    for card in each(piles[pile]):
                        self._dealt[(game * seats + seat) * self._kinds + self._kind_of[card]] += not is_last
            for card in each(piles[pile] if is_owned and is_last else 0):
                self._held[self._kind_of[card]] += 1
        return found

    def _note_decision(self, game: int, choice: int, fifth: int) -> None:
        offers, labels = self._offers, self._rows - 2 * self._kinds
        takable: Mask = 0
        for option in range(offers.options):
            offers.read(option)
            takable |= offers.taken()
            for card in each(offers.taken()):
                self._offer(self._kind_of[card], option, choice)
            for card in each(offers.played()):
                self._offer(self._kinds + self._kind_of[card], option, choice)
                self._note_passing(card, option == choice)
            for label in range(labels):
                if self._labels[offers.statement * labels + label]:
                    self._offer(2 * self._kinds + label, option, choice)
        for place in range(len(self._open) if takable else 0):
            self._note_kinds(self._in_sight[place * self._kinds :], offers.piles[self._open[place]])
            self._note_kinds(self._in_reach[place * self._kinds :], offers.piles[self._open[place]] & takable)
        used = self._used[(game * len(self._world.scores) + offers.seat) * self._rows :]
        for row in range(self._rows):
            if self._offering[row]:
                uses, is_chosen = self._uses[row * USES :], self._is_chosen[row]
                uses[Use.WHEN + fifth] += is_chosen
                if self._offering[row] < offers.options:
                    uses[Use.OFFERED] += 1
                    uses[Use.CHOSEN] += is_chosen
                    uses[Use.BY_CHANCE] += WHOLE * self._offering[row] // offers.options
                    used[row] = min(used[row] + is_chosen, _MOST_USED)
                self._offering[row] = self._latest[row] = self._is_chosen[row] = 0

    def _offer(self, row: int, option: int, choice: int) -> None:
        self._offering[row] += self._latest[row] != option + 1
        self._latest[row] = option + 1
        self._is_chosen[row] |= option == choice

    def _note_passing(self, card: int, is_chosen: bool) -> None:
        seat = self._offers.seat + 1
        self._was_passed[card] |= self._last_offered[card] != 0 and self._last_offered[card] != seat
        self._last_offered[card] = 0 if is_chosen else seat
        if is_chosen:
            self._passed_on[0] += self._was_passed[card] if self._offers.options > 1 else 0
            self._was_passed[card] = 0

    def _note_kinds(self, counts: memoryview, cards: Mask) -> None:
        """Add 1 for each kind that is among the cards."""
        for card in each(cards):
            self._marks[self._kind_of[card]] = 1
        for kind in range(self._kinds if cards else 0):
            counts[kind] += self._marks[kind]
            self._marks[kind] = 0
