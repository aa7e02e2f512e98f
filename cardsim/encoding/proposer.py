"""The options that habits propose. The methods are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum, auto
from itertools import accumulate

from cardsim.analysis.habits import meaning_of
from cardsim.encoding.deck import numbers
from cardsim.encoding.offers import Offers
from cardsim.encoding.picks import Pick
from cardsim.jit.typed import Mask, buffer, count, each
from cardsim.language.habits import TESTS, Habit, Step, is_name
from cardsim.language.tree import Rules, once_per_game

_NONE, _FAR = -1, 2**62


class Does(IntEnum):
    """What a step does. Those from LOWEST on have a level, which is held against their bounds."""

    LABEL = auto()
    TAKE = auto()
    PLAY = auto()
    AVOID = auto()
    PASS = auto()
    DRAW = auto()
    FIRST = auto()
    LAST = auto()
    LOWEST = auto()
    HIGHEST = auto()
    SHORTEST = auto()
    LONGEST = auto()
    KEEP_LONGEST = auto()
    CELL = auto()
    COUNT = auto()


class At(IntEnum):
    """The words at the head of a step. From STATEMENTS on, each is where a table begins, or _NONE."""

    DOES = 0
    LOW = auto()
    HIGH = auto()
    NAME = auto()
    NUMBER = auto()
    STATEMENTS = auto()
    WEIGHTS = auto()
    PLACES = auto()
    PILES = auto()  # for each seat, where its piles begin; then where the last one's end


class Proposer:
    listed: memoryview  # the options that the latest habit left, in their order
    level: int  # of its last step that has one
    habits: int
    offers: Offers
    _words: memoryview  # all the steps
    _steps: memoryview  # where each begins
    _firsts: memoryview  # by habit, its first step

    def __init__(self, rules: Rules, habits: Sequence[Habit], offers: Offers, most_options: int) -> None:
        steps = [_packed(rules, step) for habit in habits for step in habit]
        self.offers, self.habits, self.level = offers, len(habits), 0
        self.listed = buffer(most_options)
        self._words = numbers(word for step in steps for word in step)
        self._steps = numbers(accumulate(map(len, steps), initial=0))
        self._firsts = numbers(accumulate(map(len, habits), initial=0))

    def propose(self, habit: int) -> int:
        """List its options, and give their count. `offers.look` must have been called at this decision."""
        left = self.offers.options
        for option in range(left):
            self.listed[option] = option
        for number in range(self._firsts[habit], self._firsts[habit + 1]):
            step = self._words[self._steps[number] :]
            left = self._narrow(step, self.listed[:left])
            if not left or (step[At.DOES] >= Does.LOWEST and not step[At.LOW] <= self.level <= step[At.HIGH]):
                return 0
        return left

    def answer(self) -> int:
        """As `propose`, for the first habit that proposes anything."""
        self.offers.look()
        for habit in range(self.habits):
            proposed = self.propose(habit)
            if proposed:
                return proposed
        return 0

    def _narrow(self, step: memoryview, listed: memoryview) -> int:
        does = step[At.DOES]
        if does == Does.CELL:
            self.level = self.offers.numbers[step[step[At.PLACES] + self.offers.seat]]
            return len(listed)
        if does == Does.COUNT:
            self.level = self._count(step)
            return len(listed)
        if does == Does.FIRST or does == Does.LAST:
            listed[0] = listed[0 if does == Does.FIRST else len(listed) - 1]
            return 1
        if does >= Does.LOWEST:
            return self._keep_best(step, listed)
        kept = self._keep(step, listed, False)
        if does == Does.PASS and not kept:
            kept = self._keep(step, listed, True)
            return kept if kept < len(listed) else 0
        return kept

    def _keep(self, step: memoryview, listed: memoryview, if_idle: bool) -> int:
        offers, kept = self.offers, 0
        for place in range(len(listed)):
            offers.read(listed[place])
            if not (offers.cards() or offers.stirs()) if if_idle else self._fits(step):
                listed[kept] = listed[place]
                kept += 1
        return kept

    def _fits(self, step: memoryview) -> bool:
        offers, does, is_bare = self.offers, step[At.DOES], step[At.WEIGHTS] == _NONE
        if does == Does.LABEL:
            if not step[step[At.STATEMENTS] + offers.statement] or is_bare:
                return step[step[At.STATEMENTS] + offers.statement] != 0
            if offers.first_pick == Pick.NAME or offers.first_pick == Pick.NUMBER:
                return offers.first_member == step[At.NAME if offers.first_pick == Pick.NAME else At.NUMBER]
            return self._total(step, offers.subjects()) > 0
        if does == Does.TAKE:
            return self._total(step, offers.taken()) > 0
        if does == Does.PLAY:
            return self._total(step, offers.cards() & offers.hand if is_bare else offers.played()) > 0
        if does == Does.AVOID:
            return self._total(step, offers.subjects()) == 0
        if does == Does.DRAW:
            return offers.stirs() and not offers.cards()
        return offers.passes[offers.statement] != 0

    def _keep_best(self, step: memoryview, listed: memoryview) -> int:
        self._weigh(step)
        offers, does, weights, kept = self.offers, step[At.DOES], step[step[At.WEIGHTS] :], 0
        sign = -1 if does == Does.LOWEST or does == Does.SHORTEST else 1
        best = self._longest(weights, offers.hand) if does == Does.KEEP_LONGEST else -_FAR
        for place in range(len(listed)):
            offers.read(listed[place])
            cards = offers.cards() if does <= Does.HIGHEST else offers.cards() & offers.hand
            if not cards:
                continue
            level = sign * (_sum(weights, cards) if does <= Does.HIGHEST else self._longest(weights, cards))
            if does != Does.KEEP_LONGEST and level > best:
                best, kept = level, 0
            if level < best if does == Does.KEEP_LONGEST else level == best:
                listed[kept] = listed[place]
                kept += 1
        self.level = sign * best
        return kept

    def _longest(self, suits: memoryview, cards: Mask) -> int:
        """The most cards that the hand has of the suit of any of these."""
        longest = 0
        for card in each(cards):
            length = 0
            for other in each(self.offers.hand):
                length += suits[other] == suits[card]
            longest = max(longest, length)
        return longest

    def _count(self, step: memoryview) -> int:
        offers, ends, total = self.offers, step[step[At.PILES] + self.offers.seat :], 0
        is_bare = step[At.WEIGHTS] == _NONE
        self._weigh(step)
        for pile in step[ends[0] : ends[1]]:
            total += count(offers.piles[pile]) if is_bare else self._total(step, offers.known(pile))
        return total

    def _weigh(self, step: memoryview) -> None:
        """Bring a step's weights up to date, if they are those of a point map."""
        if step[At.PLACES] != _NONE:
            self.offers.read_points(step[step[At.PLACES] + self.offers.seat], step[step[At.WEIGHTS] :])

    def _total(self, step: memoryview, cards: Mask) -> int:
        return count(cards) if step[At.WEIGHTS] == _NONE else _sum(step[step[At.WEIGHTS] :], cards)


def _sum(weights: memoryview, cards: Mask) -> int:
    total = 0
    for card in each(cards):
        total += weights[card]
    return total


@once_per_game
def _packed_steps(rules: Rules) -> dict[Step, list[int]]:
    return {}


def _packed(rules: Rules, step: Step) -> list[int]:
    """A search asks for the same steps again and again."""
    known = _packed_steps(rules)
    if step not in known:
        known[step] = _pack(rules, step)
    return known[step]


def _pack(rules: Rules, step: Step) -> list[int]:
    meaning, word = meaning_of(rules, step), step.word
    does = "label" if is_name(word) else "count" if word in TESTS and word != "cell" else word
    words = [
        Does[does.upper().replace("-", "_")].value,
        -_FAR if step.low is None else step.low,
        _FAR if step.high is None else step.high,
        meaning.name,
        _FAR if meaning.number is None else meaning.number,
        *[_NONE] * (len(At) - At.STATEMENTS),
    ]
    tables = meaning.statements, meaning.weights, meaning.places
    for at, table in zip((At.STATEMENTS, At.WEIGHTS, At.PLACES), tables, strict=True):
        if table:
            words[at] = len(words)
            words += table
    if piles := meaning.piles:
        words[At.PILES] = len(words)
        words += accumulate(map(len, piles), initial=len(words) + len(piles) + 1)
        words += [pile for own in piles for pile in own]
    return words
