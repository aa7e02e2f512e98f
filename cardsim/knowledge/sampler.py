"""Dealing the hidden cards so that each lies where a belief allows it, every such deal being as likely.

Places that allow the same cards form a group. Cards that can go to only one group are sure; of the rest,
the common ones fit every group with room, and only the picky ones take any thought. Their groups are drawn
exactly from a table of the ways to finish, or if that is too large, greedily and then stirred by swaps.

The methods are in typed Python (see `jit/typed.py`).
"""

from __future__ import annotations

from cardsim.core.streams import Chance
from cardsim.jit.typed import Mask, count, each, has, lowest, nth, single
from cardsim.knowledge.belief import Belief
from cardsim.knowledge.capacities import Capacities

MOST_WAYS = 4096  # entries in the table
MOST_PICKY = 64  # for the table, whose counts then fit a float with any deck
SWEEPS = 32
NO_GROUP = -1
_FINENESS = 2**53  # of a draw among weights


class Sampler:
    """`plan` once, and then each `deal` fills `dealt`: by back, then by pile, each from the bottom up."""

    dealt: list[int]
    size: int
    may_be: list[Mask]  # by place
    group_at: list[int]
    left: Mask  # cards that are neither fixed in a place nor sure of a group
    # Runs of places whose cards are shuffled after each deal.
    loose: list[int]
    run_ends: list[int]
    runs: int
    # By group.
    groups: int
    fits: list[Mask]
    sure: list[Mask]
    room: list[int]  # beside the sure cards
    starts: list[int]  # in `places`
    places: list[int]
    holds: list[Mask]
    taken: list[int]
    most: list[int]
    strides: list[int]
    came_from: list[int]
    # By group with room.
    roomy: list[int]
    roomy_count: int
    reach: list[float]
    queue: list[int]
    # By card, in lists.
    picky: list[int]
    picky_count: int
    choices: list[int]
    common: list[int]
    common_count: int
    group_of: list[int]
    is_exact: bool
    ways: list[float]
    # By unit of room, for swaps.
    unit_groups: list[int]
    unit_ranks: list[int]

    def __init__(self, capacities: Capacities) -> None:
        for name, kind in Sampler.__annotations__.items():
            setattr(self, name, [0] * (capacities.cards + 1) if kind.startswith("list") else 0)
        self.ways = [0.0] * MOST_WAYS

    def plan(self, belief: Belief) -> bool:
        """False if a plain shuffle will do, and also if the belief allows no deal, which a sound one must."""
        if not belief.rules_anything_out():
            return False
        self._list_places(belief)
        self._form_groups()
        if not self._find_sure_cards():
            return False
        self._sort_cards()
        self.is_exact = self._count_ways()
        return not self.is_exact or self.ways[0] > 0.0

    def deal(self, chance: Chance) -> bool:
        for group in range(self.groups):
            self.holds[group], self.taken[group] = 0, 0
        if not self._share_picky(chance):
            return False
        if not self.is_exact:
            self._stir(chance)
        common = self.common_count
        for group in range(self.groups):
            start, stop = self.starts[group], self.starts[group + 1]
            for card in each(self.sure[group] | self.holds[group]):
                index = start + chance.draw(stop - start)
                stop -= 1
                place = self.places[index]
                self.places[index], self.places[stop] = self.places[stop], place
                self.dealt[place] = card
            for index in range(start, stop):
                drawn = chance.draw(common)
                common -= 1
                card = self.common[drawn]
                self.common[drawn], self.common[common] = self.common[common], card
                self.dealt[self.places[index]] = card
        start = 0
        for run in range(self.runs):
            for index in range(start + 1, self.run_ends[run]):
                one, other = self.loose[index], self.loose[start + chance.draw(index - start + 1)]
                self.dealt[one], self.dealt[other] = self.dealt[other], self.dealt[one]
            start = self.run_ends[run]
        return True

    # Planning

    def _list_places(self, belief: Belief) -> None:
        self.size, self.runs, self.left = 0, 0, belief.hidden
        listed = 0
        for back in range(belief.backs):
            for pile in range(belief.piles):
                depth = belief.list_lane(pile, back, False)
                first, differ = listed, False
                while depth > 0:
                    depth -= 1
                    slot, place = belief.lane[depth], self.size
                    cards = belief.may_be[slot] & belief.hidden
                    self.may_be[place], self.group_at[place] = cards, 0
                    self.size += 1
                    if belief.loose[slot]:
                        self.loose[listed] = place
                        listed += 1
                        differ = differ or cards != self.may_be[self.loose[first]]
                    elif count(cards) == 1:
                        self.dealt[place], self.group_at[place] = lowest(cards), NO_GROUP
                        self.left &= ~cards
                if differ:
                    self.run_ends[self.runs] = listed
                    self.runs += 1
                else:
                    listed = first

    def _form_groups(self) -> None:
        self.groups, group = 0, 0
        for place in range(self.size):
            if self.group_at[place] == NO_GROUP:
                continue
            cards = self.may_be[place] & self.left
            if group == self.groups or self.fits[group] != cards:
                group = 0
                while group < self.groups and self.fits[group] != cards:
                    group += 1
                if group == self.groups:
                    self.fits[group], self.sure[group], self.room[group] = cards, 0, 0
                    self.groups += 1
            self.group_at[place] = group
            self.room[group] += 1
        for group in range(self.groups):
            self.taken[group] = self.starts[group]
            self.starts[group + 1] = self.starts[group] + self.room[group]
        for place in range(self.size):
            group = self.group_at[place]
            if group != NO_GROUP:
                self.places[self.taken[group]] = place
                self.taken[group] += 1

    def _find_sure_cards(self) -> bool:
        """A card that fits one group goes there, and a group with no card to spare takes all that fit."""
        if count(self.left) != self.starts[self.groups]:
            return False
        once: Mask = 0
        changed = True
        while changed:
            changed, once = False, 0
            twice: Mask = 0
            for group in range(self.groups):
                self.fits[group] = self.fits[group] & self.left if self.room[group] else 0
                twice |= once & self.fits[group]
                once |= self.fits[group]
            for group in range(self.groups):
                cards = self.fits[group] & self.left
                if count(cards) != self.room[group]:
                    cards &= ~twice
                if cards:
                    self.sure[group] |= cards
                    self.room[group] -= count(cards)
                    self.left &= ~cards
                    changed = True
                if self.room[group] < 0:
                    return False
        return once == self.left

    def _sort_cards(self) -> None:
        """List the common cards, and the picky ones with those that have the least choice first."""
        self.roomy_count, self.common_count, self.picky_count = 0, 0, 0
        common = self.left
        for group in range(self.groups):
            if self.room[group]:
                self.roomy[self.roomy_count] = group
                self.roomy_count += 1
                common &= self.fits[group]
        for card in each(common):
            self.common[self.common_count] = card
            self.common_count += 1
        self.left &= ~common
        for card in each(self.left):
            choice = 0
            for index in range(self.roomy_count):
                if has(self.fits[self.roomy[index]], card):
                    choice += self.room[self.roomy[index]]
            index = self.picky_count
            self.picky_count += 1
            while index > 0 and self.choices[index - 1] > choice:
                self.picky[index], self.choices[index] = self.picky[index - 1], self.choices[index - 1]
                index -= 1
            self.picky[index], self.choices[index] = card, choice

    def _count_ways(self) -> bool:
        """For each count of picky cards taken by each group, the ways to place the rest; if they are few."""
        entries, placed = 1, 0
        for index in range(self.roomy_count):
            group = self.roomy[index]
            self.most[group] = min(self.room[group], count(self.fits[group] & self.left))
            self.taken[group], self.strides[group] = self.most[group], entries
            placed += self.most[group]
            entries = min(entries * (self.most[group] + 1), MOST_WAYS + 1)
        if entries > MOST_WAYS or self.picky_count > MOST_PICKY:
            self._list_units()
            return False
        while entries > 0:
            entries -= 1
            ways = 1.0 if placed == self.picky_count else 0.0
            if placed < self.picky_count:
                for index in range(self.roomy_count):
                    group = self.roomy[index]
                    if self.taken[group] < self.most[group] and has(self.fits[group], self.picky[placed]):
                        free = self.room[group] - self.taken[group]
                        ways += free * self.ways[entries + self.strides[group]]
            self.ways[entries] = ways
            for index in range(self.roomy_count):  # count down, as an odometer does
                group = self.roomy[index]
                if self.taken[group] > 0:
                    self.taken[group] -= 1
                    placed -= 1
                    break
                self.taken[group] = self.most[group]
                placed += self.most[group]
        return True

    def _list_units(self) -> None:
        unit = 0
        for group in range(self.groups):
            for rank in range(self.room[group]):
                self.unit_groups[unit], self.unit_ranks[unit] = group, rank
                unit += 1

    # Dealing

    def _share_picky(self, chance: Chance) -> bool:
        entry = 0
        for placed in range(self.picky_count):
            card, total = self.picky[placed], 0.0
            for index in range(self.roomy_count):
                group = self.roomy[index]
                free = self.room[group] - self.taken[group]
                if free > 0 and has(self.fits[group], card):
                    total += free * (self.ways[entry + self.strides[group]] if self.is_exact else 1.0)
                self.reach[index] = total
            if total > 0.0:
                point, passed = total * (chance.draw(_FINENESS) / _FINENESS), 0
                for index in range(self.roomy_count):
                    passed += self.reach[index] <= point
                group = self.roomy[passed]
                entry += self.strides[group]
            else:
                group = self._make_room(card)
                if group == NO_GROUP:
                    return False
            self._give(card, group)
        return True

    def _give(self, card: int, group: int) -> None:
        self.holds[group] |= single(card)
        self.taken[group] += 1
        self.group_of[card] = group

    def _pass_on(self, card: int, group: int) -> None:
        self.holds[self.group_of[card]] &= ~single(card)
        self.taken[self.group_of[card]] -= 1
        self._give(card, group)

    def _make_room(self, card: int) -> int:
        """Pass cards along the shortest chain from a group that fits this card to one that has room."""
        queued = 0
        for index in range(self.roomy_count):
            group = self.roomy[index]
            self.came_from[group] = NO_GROUP
            if has(self.fits[group], card):
                self.came_from[group], self.queue[queued] = group, group
                queued += 1
        visited = 0
        while visited < queued:
            group = self.queue[visited]
            visited += 1
            if self.taken[group] < self.room[group]:
                while self.came_from[group] != group:
                    giver = self.came_from[group]
                    self._pass_on(lowest(self.holds[giver] & self.fits[group]), group)
                    group = giver
                return group
            for index in range(self.roomy_count):
                other = self.roomy[index]
                if self.came_from[other] == NO_GROUP and self.holds[group] & self.fits[other]:
                    self.came_from[other], self.queue[queued] = group, other
                    queued += 1
        return NO_GROUP

    def _stir(self, chance: Chance) -> None:
        """Offer each picky card a random place, which it takes if the card there fits its own."""
        for _ in range(SWEEPS):
            for placed in range(self.picky_count):
                card, unit = self.picky[placed], chance.draw(self.picky_count + self.common_count)
                own, group = self.group_of[card], self.unit_groups[unit]
                if group == own or not has(self.fits[group], card):
                    continue
                if self.unit_ranks[unit] < self.taken[group]:
                    other = nth(self.holds[group], self.unit_ranks[unit])
                    if not has(self.fits[own], other):
                        continue
                    self._pass_on(other, own)
                self._pass_on(card, group)
