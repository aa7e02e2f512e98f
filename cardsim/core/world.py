"""The step interface: all that players, samplers and loops may ask of a game in progress.

Both engines provide it. Code in typed Python (see `jit/typed.py`) that uses it runs as it is over the
interpreter, and as native code over a compiled game.

    world.start(key)
    while world.advance() == Status.DECIDING:
        world.apply(world, world.option_count - 1)  # always the last option
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from enum import IntEnum
from typing import Self

from cardsim.core.streams import INCREMENT, word_at
from cardsim.jit.typed import WORD, Mask, Word
from cardsim.language.tree import Rules


class Status(IntEnum):
    """What a step gives. A fault or a limit is negative instead, and leaves the world unusable."""

    FINISHED = 0
    DECIDING = 1
    APPLIED = 2
    NO_SUCH_OPTION = 3


class Ranking(IntEnum):
    """How ranks are found. Inverting their bits, by `^ -1`, turns the order of numbers round."""

    HIGHEST = 0
    LOWEST = -1
    BY_THE_RULES = 1  # there are tie-breaks, so the step that finishes a game ranks it


class World(ABC):
    """One play of a game, which changes in place. Compiled games know these fields as `CallFrame`."""

    chance: Word  # the state of the stream for chance in the rules
    seat: int  # the mover, once `advance` has given DECIDING
    choice: int  # 2i + 1 for the rules' choice number i; negated if its picks are secret
    option_count: int
    decisions: int  # once `play_out` has returned: all the game's decisions, and the options of its own
    option_sum: int
    streams: list[Word]  # the state of each seat's stream
    scores: list[int]  # once a step has given FINISHED
    ranks: list[int]  # once `rank_seats` has followed that step
    _ranking: int

    def __init__(self, rules: Rules, most_options: int) -> None:
        seats, by_score = rules.seats, Ranking.HIGHEST if rules.higher_wins else Ranking.LOWEST
        self._ranking = int(Ranking.BY_THE_RULES if rules.tie_breaks else by_score)
        self.chance = self.seat = self.choice = self.option_count = self.decisions = self.option_sum = 0
        self.streams, self.scores, self.ranks = [0] * seats, [0] * seats, [0] * seats
        self.most_options = most_options  # at any decision

    def seed(self, key: Word) -> None:
        """Start the streams, as `split` does."""
        self.chance = word_at(key, 0)
        for seat in range(len(self.streams)):
            self.streams[seat] = word_at(key, seat + 1)

    def rank_seats(self) -> None:
        """Work out `ranks`. Never rank by `scores` alone, which know nothing of tie-breaks."""
        flip = self._ranking
        if flip == Ranking.BY_THE_RULES:
            return
        for seat in range(len(self.scores)):
            rank = 1
            for score in self.scores:
                rank += score ^ flip > self.scores[seat] ^ flip
            self.ranks[seat] = rank

    @abstractmethod
    def start(self, key: Word) -> None:
        """Go back to before the first block of the rules, with streams made from a deal's key."""

    @abstractmethod
    def advance(self) -> int:
        """Run to the next decision and list its options, or run to the end."""

    @abstractmethod
    def apply(self, lister: Self, option: int) -> int:
        """Carry out an option by its key. It was listed by this world, or by one that looks alike.

        An option that this very world listed always gives APPLIED, as listing tries each one.
        Afterwards `choice` is negative just if the option was a secret pick.
        """

    @abstractmethod
    def play_out(self) -> int:
        """Play to the end, each seat drawing its options from its stream."""

    @abstractmethod
    def digest_options(self, parent: Word, digests: memoryview) -> None:
        """For each listed option, mix its key into a digest that is already well mixed."""

    @abstractmethod
    def copy_from(self, other: Self) -> None:
        """Take on another world's piles, cells and turn, but not its streams or its listed options."""

    @abstractmethod
    def read_pile(self, pile: int, cards: list[int]) -> int:
        """List a pile's cards from the bottom up, and give their count."""

    @abstractmethod
    def read_table(self, masks: list[Mask], numbers: memoryview) -> None:
        """Give the cards of every pile, and the numbers that `analysis/numbers.py` lists."""

    @abstractmethod
    def read_points(self, point_map: int, points: memoryview) -> None:
        """Give what each card scores in one of the point maps that `analysis/numbers.py` lists."""

    @abstractmethod
    def read_memory(self, memory: int, cards: memoryview) -> int:
        """List the cards that a `mem` pile refers to, from the bottom up. The first such pile is 0."""

    @abstractmethod
    def read_turns(self, owners: memoryview) -> None:
        """Give the `pending_turns` of `analysis/numbers.py`: each seat or team plus 1, or 0 for none."""

    @abstractmethod
    def read_slot(self, slot: int, members: memoryview) -> int:
        """List what a slot holds, if that is a list or a card, and give the count."""

    @abstractmethod
    def read_picks(self, option: int, picks: memoryview) -> int:
        """List the picks of a listed option, and give the count of words.

        A pick is the fork's place among all the forks of the rules, a count, and so many numbers. Those are
        the cards of a group that is known by its content, from the lowest, or else the member's key alone.
        """

    @abstractmethod
    def key_part(self, option: int, place: int) -> int:
        """One number of a listed option's key, which must have so many."""

    @abstractmethod
    def read_key(self, option: int, key: list[int]) -> int:
        """Give as much of a listed option's key as fits, and the length of that."""

    @abstractmethod
    def read_tracked(self, totals: memoryview) -> None:
        """List the tracked numbers of a finished game, in the order of `Rules.tracked`."""

    @abstractmethod
    def redeal(self, other: Self, count: int, piles: list[int], ends: list[int], cards: list[int]) -> None:
        """As `copy_from`, but of the first `count` piles, number i holds `cards[ends[i] : ends[i + 1]]`.

        The tracked numbers start again from 0, since they may tell of hidden cards.
        """

    @abstractmethod
    def list_kept(self, cards: list[int], slots: list[int]) -> int:
        """List once each card that is in a slot, with the first such slot among those that hold cards."""

    @abstractmethod
    def replace_kept(self, becomes: list[int]) -> None:
        """In the slots, put `becomes[card]` for each card."""

    @abstractmethod
    def forget_picks(self, seat: int) -> None:
        """Take back every secret pick but this seat's. Once all have picked, the open ones stay."""


def mixed(digest: Word, word: Word) -> Word:
    product = (digest ^ word) * INCREMENT & WORD
    return product ^ product >> 29


def choice_number(world: World) -> int:
    """The open choice's place among all the choices of the rules. It is typed Python."""
    return abs(world.choice) // 2
