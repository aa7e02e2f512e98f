"""Random streams (wyrand). `Stream`, `word_at` and `deal_key` are in typed Python (see `jit/typed.py`)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol, Self

from cardsim.jit.typed import WORD, Word

# Stored games replay only under the same streams and the same order of options.
STREAMS_VERSION = 1

INCREMENT = 0xA0761D6478BD642F
SCRAMBLER = 0xE7037ED1A0B428DB
_FRACTIONS = 2.0**53


class Chance(Protocol):
    """The source of all chance in the rules."""

    def draw(self, count: int) -> int: ...

    def copy(self) -> Self: ...


class Stream:
    __slots__ = ("state",)
    state: Word

    def __init__(self, state: int) -> None:
        self.state = state

    def next(self) -> Word:
        """64 random bits."""
        self.state = (self.state + INCREMENT) & WORD
        return _scrambled(self.state)

    def draw(self, count: int) -> int:
        """A number from 0 to count - 1. Its bias, count / 2**64, is too small to be worth a retry."""
        return self.next() * count >> 64

    def fraction(self) -> float:
        """From 0 to below 1."""
        return int(self.next() >> 11) / _FRACTIONS

    def copy(self) -> Stream:
        return Stream(self.state)


def word_at(state: Word, place: int) -> Word:
    """What a stream in this state gives after so many other words."""
    return _scrambled((state + INCREMENT + place * INCREMENT) & WORD)


def _scrambled(state: Word) -> Word:
    product = state * (state ^ SCRAMBLER)
    return (product >> 64) ^ (product & WORD)


def deal_key(seed: Word, deal: int) -> Word:
    """The number from which all the streams of one game are made."""
    return word_at(word_at(seed, 0), deal)


def split(key: int, seats: int) -> tuple[Stream, list[Stream]]:
    """A stream for chance in the rules, and one for each seat."""
    return Stream(word_at(key, 0)), [Stream(word_at(key, seat + 1)) for seat in range(seats)]


def shuffled(cards: Iterable[int], chance: Chance) -> list[int]:
    """A uniform permutation that does not depend on the order the cards were in."""
    result: list[int] = []
    for count, card in enumerate(sorted(cards), start=1):
        place = chance.draw(count)
        result.append(card)
        result[-1], result[place] = result[place], card
    return result
