"""The types of values."""

from __future__ import annotations

from enum import Enum
from typing import Literal, NamedTuple

from cardsim.language.limits import INT_MAX, INT_MIN


class Type(Enum):
    """The type of an expression. Its value names it in messages."""

    INT = "a number"
    BOOL = "a test"
    STR = "a name"
    MAP = "a point map"
    CARD = "a card"
    PLAYER = "a player"
    TEAM = "a team"
    PILE = "a pile"  # accepted wherever CARDS is
    CARDS = "cards"
    PILES = "piles"  # accepted wherever GROUPS is
    GROUPS = "groups of cards"
    INTS = "numbers"
    STRS = "names"
    PLAYERS = "players"
    TEAMS = "teams"


MEMBER_TYPE = {
    Type.PILE: Type.CARD,
    Type.CARDS: Type.CARD,
    Type.PILES: Type.PILE,
    Type.GROUPS: Type.CARDS,
    Type.INTS: Type.INT,
    Type.STRS: Type.STR,
    Type.PLAYERS: Type.PLAYER,
    Type.TEAMS: Type.TEAM,
}
SCALARS = (Type.INT, Type.BOOL, Type.STR, Type.PLAYER, Type.TEAM)
CARD_SEQUENCES = (Type.PILE, Type.CARDS)
GROUP_SEQUENCES = (Type.PILES, Type.GROUPS)

PileKind = Literal["vloc", "iloc", "hloc", "oloc", "mem"]
End = Literal["top", "bottom"]


class Span(NamedTuple):
    """The values that a number can take."""

    low: int
    high: int

    @property
    def fits(self) -> bool:
        return self.low >= INT_MIN and self.high <= INT_MAX

    def clipped(self) -> Span:
        return Span(min(max(self.low, INT_MIN), INT_MAX), max(min(self.high, INT_MAX), INT_MIN))

    def times(self, other: Span) -> Span:
        products = [a * b for a in self for b in other]
        return Span(min(products), max(products))


ANY_NUMBER = Span(INT_MIN, INT_MAX)
UNBOUNDED = Span(INT_MIN - 1, INT_MAX + 1)
