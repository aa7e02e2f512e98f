"""What one seat knows: for each place that it cannot see, the cards that may lie there.

A hidden pile is a chain of slots from the top down. Backs are public, so the slots of one back form a
lane of their own, and a depth counts only those. The loose slots of a lane lie in an unknown order among
themselves. In a pile whose order the rules never read, no depth is ever given.

The methods but `copy` are in typed Python (see `jit/typed.py`).
"""

from __future__ import annotations

from copy import copy
from enum import IntEnum

from cardsim.analysis.visibility import ANY, UNKNOWN
from cardsim.jit.typed import Mask, Small, count, has, single
from cardsim.knowledge.capacities import Capacities

END = -1  # of a chain
UNSEEN = -1  # in place of a card's face


class Memory(IntEnum):
    NONE = 0
    SEEN = 1
    INFER = 2


class Action:
    """The cards of one action. All are taken up in turn, and then laid down in turn."""

    size: int
    cards: list[int]
    face_up: list[int]
    sources: list[int]
    source_depths: list[int]
    targets: list[int]
    target_depths: list[int]
    in_hand: Mask  # taken up and not yet laid down
    allowed: Mask  # for `Belief.narrow` and `Belief.learn`

    def __init__(self, capacities: Capacities) -> None:
        self.size = self.in_hand = self.allowed = 0
        self.cards, self.face_up, self.sources, self.targets = ([0] * capacities.cards for _ in range(4))
        self.source_depths, self.target_depths = [0] * capacities.cards, [0] * capacities.cards


class Belief:
    # The game, as this seat finds it.
    deck: int
    piles: int
    backs: int
    sees: list[Small]
    ordered: list[Small]
    back_of: list[Small]
    with_back: list[Mask]
    # What it knows.
    hidden: Mask  # a slot's other cards do not count, and are swept away before one of them is hidden again
    below: list[Small]  # for each slot, and then for each pile its top slot
    may_be: list[Mask]
    back: list[Small]
    loose: list[Small]
    spare: int  # the chain of slots not in use
    # Working space.
    lane: list[Small]
    held: list[Mask]

    def __init__(self, capacities: Capacities) -> None:
        self.deck = self.piles = self.backs = self.hidden = self.spare = 0
        self.sees, self.ordered = [0] * capacities.piles, [0] * capacities.piles
        self.back_of, self.with_back, self.may_be, self.back = ([0] * capacities.cards for _ in range(4))
        self.loose, self.lane, self.held = ([0] * capacities.cards for _ in range(3))
        self.below = [*range(1, capacities.cards), END] + [END] * capacities.piles

    def copy(self) -> Belief:
        twin = copy(self)
        vars(twin).update({name: copy(field) for name, field in vars(self).items()})
        return twin

    def keep_in_sight(self, pile: int, cards: Mask) -> None:
        """From now on the seat sees this pile, which holds these cards."""
        self.sees[pile] = True
        self.hidden &= ~cards
        while self.below[self._head(pile)] != END:
            self._drop(self._head(pile))

    def create(self, pile: int, first: int, stop: int) -> None:
        """New cards go on a pile in the order that the rules list them."""
        if not self.sees[pile]:
            for card in range(first, stop):
                self.hidden |= single(card)
                self.put(pile, 0, self.back_of[card], single(card))

    def observe(self, action: Action) -> None:
        """A card's face is used only if the seat sees it. Of any other, only the back is."""
        known: Mask = 0  # seen going out of sight
        for index in range(action.size):
            source, target, card = action.sources[index], action.targets[index], action.cards[index]
            face = card if action.face_up[index] or self.sees[source] or self.sees[target] else UNSEEN
            if not self.sees[source]:
                depth = action.source_depths[index]
                if depth == ANY:
                    depth = 0 if face == UNSEEN and not self.ordered[target] else UNKNOWN
                    self._settle(source, self.back_of[card])
                self.held[index] = self._take(source, depth, self.back_of[card], face)
            if face != UNSEEN:
                self.hidden &= ~single(face)
                if not self.sees[target]:
                    known |= single(face)
        if known:
            for slot in range(self.deck):
                self.may_be[slot] &= self.hidden
        for index in range(action.size):
            target, card = action.targets[index], action.cards[index]
            if not self.sees[target]:
                cards = single(card) if has(known, card) else self.held[index] & self.hidden
                self.put(target, action.target_depths[index], self.back_of[card], cards)
        self.hidden |= known

    def shuffle(self, pile: int) -> None:
        if self.sees[pile] or not self.ordered[pile]:
            return
        cards: Mask = 0
        slot = self.below[self._head(pile)]
        while slot != END:
            cards |= self.may_be[slot]
            slot = self.below[slot]
        slot = self.below[self._head(pile)]
        while slot != END:
            self.may_be[slot] = cards & self.with_back[self.back[slot]]
            self.loose[slot] = False
            slot = self.below[slot]

    def narrow(self, pile: int, action: Action) -> None:
        """The pile is proved to hold only cards that the action allows."""
        if count(action.allowed) >= self.deck:  # most prove nothing
            return
        slot = self.below[self._head(pile)]
        while slot != END:
            self.may_be[slot] &= action.allowed
            slot = self.below[slot]

    def learn(self, pile: int, depth: int, back: int, action: Action) -> None:
        """The card in this place is one that the action allows. Only an unordered pile has no depth."""
        if self.sees[pile]:
            return
        cards, slot = action.allowed & self.hidden, self.below[self._above(pile, depth, back)]
        if depth == UNKNOWN or self.loose[slot]:
            size = self.list_lane(pile, back, depth != UNKNOWN)
            fitting: Mask = 0
            for index in range(size):
                fitting |= self.may_be[self.lane[index]] & cards
            cards, tightest = fitting, self._give_up(size, fitting)
            if depth == UNKNOWN:
                slot = tightest
            self.may_be[tightest], self.loose[slot] = self.may_be[slot], False
        else:
            cards &= self.may_be[slot]
        if count(cards) == 1:
            for other in range(self.deck):
                self.may_be[other] &= ~cards
        self.may_be[slot] = cards

    def rules_anything_out(self) -> bool:
        for pile in range(self.piles):
            slot = self.below[self._head(pile)]
            while slot != END:
                if self.hidden & self.with_back[self.back[slot]] & ~self.may_be[slot]:
                    return True
                slot = self.below[slot]
        return False

    def put(self, pile: int, depth: int, back: int, cards: Mask) -> None:
        above = self._head(pile)
        if self.ordered[pile]:
            above = self._above(pile, depth, back)
        else:
            # Such cards may come by number, so the order of their coming must leave no trace.
            while self.below[above] != END and self.may_be[self.below[above]] < cards:
                above = self.below[above]
        slot = self.spare
        self.spare = self.below[slot]
        self.below[slot] = self.below[above]
        self.below[above] = slot
        self.may_be[slot], self.back[slot], self.loose[slot] = cards, back, False
        if depth == UNKNOWN and self.ordered[pile]:
            for index in range(self.list_lane(pile, back, False)):
                self.loose[self.lane[index]] = True

    def top_slot(self, pile: int) -> int:
        return self.below[self._head(pile)]

    def list_lane(self, pile: int, back: int, only_loose: bool) -> int:
        """Fill `lane` from the top down, and give its length."""
        size = 0
        slot = self.below[self._head(pile)]
        while slot != END:
            if self.back[slot] == back and (self.loose[slot] or not only_loose):
                self.lane[size] = slot
                size += 1
            slot = self.below[slot]
        return size

    def _head(self, pile: int) -> int:
        return len(self.may_be) + pile

    def _above(self, pile: int, depth: int, back: int) -> int:
        """What comes just before the slot at this depth, or the end of the chain if there is none."""
        above = self._head(pile)
        while self.below[above] != END:
            if self.back[self.below[above]] == back:
                if depth <= 0:
                    break
                depth -= 1
            above = self.below[above]
        return above

    def _settle(self, pile: int, back: int) -> None:
        """When a whole pile goes and its order is lost, any slot may as well go first."""
        self.loose[self.below[self._above(pile, 0, back)]] = False

    def _take(self, pile: int, depth: int, back: int, face: int) -> Mask:
        """Remove a slot, and give the cards that it may be."""
        above = self._above(pile, depth, back)
        slot = self.below[above]
        is_plain = depth == UNKNOWN and face != UNSEEN and not self.ordered[pile] and self._are_alike(slot)
        if (depth == UNKNOWN or self.loose[slot]) and not is_plain:
            size = self.list_lane(pile, back, depth != UNKNOWN)
            if face == UNSEEN:
                self._blur(size)
            else:
                if depth == UNKNOWN and self.ordered[pile]:
                    self._loosen(size, face)
                tightest = self._give_up(size, single(face))
                if depth == UNKNOWN:
                    slot, above = tightest, self._head(pile)
                    while self.below[above] != slot:
                        above = self.below[above]
                self.may_be[tightest] = self.may_be[slot]
        self._drop(above)
        return self.may_be[slot]

    def _are_alike(self, slot: int) -> bool:
        """Whether the slots from this one down allow the same cards, as in most hands. Any may then go."""
        cards = self.may_be[slot]
        while slot != END and self.may_be[slot] == cards:
            slot = self.below[slot]
        return slot == END

    def _drop(self, above: int) -> None:
        slot = self.below[above]
        self.below[above] = self.below[slot]
        self.below[slot] = self.spare
        self.spare = slot

    def _blur(self, size: int) -> None:
        """Any of the listed slots may be the one that goes."""
        cards: Mask = 0
        for index in range(size):
            cards |= self.may_be[self.lane[index]]
        for index in range(size):
            self.may_be[self.lane[index]], self.loose[self.lane[index]] = cards, False

    def _loosen(self, size: int, face: int) -> None:
        """A card leaves from an unknown depth: the slots between those it may leave lose their places."""
        was_loose = False
        for index in range(size):
            if self.loose[self.lane[index]] and has(self.may_be[self.lane[index]], face):
                was_loose = True
        first, last = size, 0
        for index in range(size):
            if has(self.may_be[self.lane[index]], face) or (was_loose and self.loose[self.lane[index]]):
                first, last = min(first, index), index
        for index in range(first, last + 1):
            self.loose[self.lane[index]] = True

    def _give_up(self, size: int, faces: Mask) -> int:
        """The tightest listed slot that fits such a card. If another held it, that now stands for this."""
        tightest, least = self.lane[0], self.deck + 1
        for index in range(size):
            cards = self.may_be[self.lane[index]] & self.hidden
            if cards & faces and count(cards) < least:
                tightest, least = self.lane[index], count(cards)
        for index in range(size):
            if self.may_be[self.lane[index]] & faces:
                self.may_be[self.lane[index]] |= self.may_be[tightest]
        return tightest
