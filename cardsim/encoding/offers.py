"""What each option is about: its statement, what it picks, and the cards that it moves.

The methods are in typed Python (see `jit/typed.py`). They tell only of cards that the mover sees.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate

from cardsim.analysis import analyse
from cardsim.analysis.habits import own_piles
from cardsim.analysis.numbers import numbers_of
from cardsim.analysis.options import PASS, statements_of
from cardsim.core.world import Status, World, choice_number
from cardsim.encoding.deck import numbers
from cardsim.encoding.picks import Pick, picks_of
from cardsim.jit.typed import Mask, buffer, count, each, has, single
from cardsim.knowledge.capacities import Capacities
from cardsim.knowledge.certainty import Certainty
from cardsim.knowledge.observers import Observers
from cardsim.knowledge.redeal import Redeal
from cardsim.language import tree as t

_LONGEST_KEY = 9  # the statement and its first picks
_MOST_IN_A_KEY = 64  # cards; in a larger game, the key of a group does not tell its cards
_KEPT = 64  # trials of options, since several rules ask for the same ones
_SEEN, _OWN, _HAND = 1, 2, 4  # the bits of a pile's role


class Offers:
    """`look` once for a decision, and then `read` any option."""

    seat: int
    options: int
    piles: list[Mask]  # of an unseen one, only the size may be used
    numbers: memoryview
    seen: Mask
    own: Mask  # those of `seen` that are in the piles of the mover or its team
    hand: Mask  # and those in its `iloc` piles
    # Of the latest option.
    statement: int  # numbered through all the choices
    picked: Mask
    first_pick: int  # a `Pick`: the first that is a card, a name or a number
    first_member: int
    passes: memoryview  # by statement
    _option: int
    _grouped: Mask  # the cards of the groups that it picks
    _picks_seat: bool
    _real: World
    _blind: World
    _trial: World
    _blindfold: Callable[[int], None]
    _observers: Observers
    _certainty: Certainty
    _roles: memoryview  # by seat and pile
    _pile_count: int
    _real_count: int
    _deck: int
    _firsts: memoryview  # by choice, its first statement
    _picks: memoryview  # by statement and place in the key
    _key: list[int]
    _is_blind: bool
    _is_certain: bool
    _known: Mask  # with the cards in `mem` piles
    _after: list[Mask]
    _numbers_after: memoryview
    # By trial.
    _tried: list[int]
    _moved: list[Mask]
    _gained: list[Mask]
    _stirs: list[int]

    def __init__(
        self, rules: t.Rules, real: World, observers: Observers, new_world: Callable[[], World]
    ) -> None:
        capacities, piles, statements = Capacities.of(rules), analyse(rules).piles, statements_of(rules)
        self._real, self._blind, self._trial, self._observers = real, new_world(), new_world(), observers
        self._blindfold = Redeal(rules, real, self._blind, None).plan_and_deal
        self._certainty, self._deck = Certainty(capacities.piles), len(rules.cards)
        self._pile_count, self._real_count = len(piles.names), piles.real_count
        self._roles = numbers(
            _SEEN * piles.is_seen(pile, seat)
            + _OWN * (pile in own)
            + _HAND * (pile in own and (place.owner, place.kind) == ("player", "iloc"))
            for seat, own in enumerate(map(set, own_piles(rules)))
            for pile, (place, _, _) in enumerate(piles.names)
        )
        sizes = (len(choice.statements) for choice in analyse(rules).places.every(t.Choice))
        self._firsts, self._key = numbers(accumulate(sizes, initial=0)), [0] * _LONGEST_KEY
        depths = range(_LONGEST_KEY - 1)
        self._picks = numbers(pick for one in statements for pick in picks_of(rules, one.node, depths))
        self.passes = numbers(PASS in one.names for one in statements)
        self.piles, self._after = [0] * capacities.all_piles, [0] * capacities.all_piles
        self.numbers, self._numbers_after = (buffer(numbers_of(rules).size) for _ in range(2))
        self._tried, self._moved, self._gained, self._stirs = ([0] * _KEPT for _ in range(4))
        self.seat = self.options = self.seen = self.own = self.hand = self._known = self._option = 0
        self.statement = self.picked = self._grouped = self.first_pick = self.first_member = 0
        self._is_blind = self._is_certain = self._picks_seat = False

    def look(self) -> None:
        real = self._real
        self.seat, self.options, self._is_blind, self._is_certain = real.seat, real.option_count, False, False
        real.read_table(self.piles, self.numbers)
        roles = self._roles[self.seat * self._pile_count :]
        self.seen = self.own = self.hand = self._known = 0
        for pile in range(self._pile_count):
            if roles[pile] & _SEEN:
                cards = self.piles[pile]
                self._known |= cards
                self.seen |= cards if pile < self._real_count else 0
                self.own |= cards if roles[pile] & _OWN else 0
                self.hand |= cards if roles[pile] & _HAND else 0

    def read(self, option: int) -> None:
        key, length = self._key, self._real.read_key(option, self._key)
        self._option, self.statement = option, self._firsts[choice_number(self._real)] + key[0]
        self.picked, self._grouped, self.first_pick, self._picks_seat = 0, 0, Pick.NOTHING, False
        for depth in range(1, length):
            pick, member = self._picks[self.statement * (len(key) - 1) + depth - 1], key[depth]
            # Where an option's paths differ in their forks, a pick may be of another sort than was foreseen.
            is_card = pick == Pick.CARD and 0 <= member < self._deck and has(self._known, member)
            self._picks_seat = self._picks_seat or pick == Pick.SEAT
            if is_card:
                self.picked |= single(member)
            elif pick == Pick.NOTHING and self._deck <= _MOST_IN_A_KEY:
                for card in each(self._known):
                    self._grouped |= single(card) if member >> card & 1 else 0
            if self.first_pick == Pick.NOTHING and (is_card or pick == Pick.NAME or pick == Pick.NUMBER):
                self.first_pick, self.first_member = pick, member

    def cards(self) -> Mask:
        """All that it picks or moves."""
        return self.picked | self._grouped | self._moved[self._try()]

    def subjects(self) -> Mask:
        """The cards that it picks. If it picks none, those that it moves."""
        return self.picked if self.picked else self._moved[self._try()]

    def taken(self) -> Mask:
        """The cards that it picks from a pile that is not the mover's, or else that it makes the mover's."""
        return (self.picked if self.picked else self._gained[self._try()]) & ~self.own

    def played(self) -> Mask:
        """Not those that it loses by picking a seat, as in a duel."""
        return (self.picked if self._picks_seat else self.subjects()) & self.own

    def stirs(self) -> bool:
        """Whether it changes any pile."""
        return self._stirs[self._try()] != 0

    def known(self, pile: int) -> Mask:
        """The cards that are seen there or, for a mover that has a memory, sure to be there."""
        if self._roles[self.seat * self._pile_count + pile] & _SEEN:
            return self.piles[pile]
        if not self.piles[pile]:
            return 0
        if not self._is_certain:
            self._certainty.sum_up(self._observers.beliefs[self.seat])
            self._is_certain = True
        return self._certainty.sure[pile]

    def read_points(self, point_map: int, points: memoryview) -> None:
        self._real.read_points(point_map, points)

    def _try(self) -> int:
        """Run the option with other cards in the unseen places, so that it can give no secret away."""
        slot, trial = self._option % _KEPT, self._trial
        if not self._is_blind:
            self._blind.chance, self._is_blind = 0, True
            self._blindfold(self.seat)
            for each_slot in range(min(self.options, _KEPT)):
                self._tried[each_slot] = -1
        if self._tried[slot] == self._option:
            return slot
        self._tried[slot], self._moved[slot], self._gained[slot], self._stirs[slot] = self._option, 0, 0, 0
        trial.copy_from(self._blind)
        trial.chance = 0
        if trial.apply(self._real, self._option) != Status.APPLIED:
            return slot
        trial.read_table(self._after, self._numbers_after)
        roles = self._roles[self.seat * self._pile_count :]
        for pile in range(self._pile_count):
            before, after = self.piles[pile], self._after[pile]
            arrived = after & ~before & self.seen
            self._moved[slot] |= arrived
            self._gained[slot] |= arrived if roles[pile] & _OWN else 0
            if pile < self._real_count and (arrived or count(after) != count(before)):
                self._stirs[slot] = 1
        return slot
