"""What each engine provides: a game at one moment, which never changes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from cardsim.interpreter.options import OptionKey
from cardsim.interpreter.streams import Stream
from cardsim.interpreter.table import Table
from cardsim.language.errors import Position
from cardsim.language.limits import Cause

if TYPE_CHECKING:
    from cardsim.engine.game import Game


class Halt(NamedTuple):
    """An early end. Only the interpreter puts it in words."""

    cause: Cause
    position: Position
    message: str | None


@dataclass
class Estimate:
    """The rollouts after one option."""

    rollouts: int  # those that finished
    rank_sums: list[int]  # by seat
    score_sum: int  # the mover's


class Moment(ABC):
    """A game at a decision, at its end (`scores`), or stopped early (`halt`)."""

    game: Game
    seat: int
    decisions: int
    chance: int  # the state of the stream for chance in the rules
    keys: list[OptionKey]
    scores: tuple[int, ...] | None
    halt: Halt | None

    @abstractmethod
    def table(self) -> Table:
        """The piles, cells and turn. The caller must not change it."""

    @abstractmethod
    def after(self, key: OptionKey) -> Moment:
        """The next moment, once one of `keys` is carried out."""

    @abstractmethod
    def redealt(self, seat: int, chance: Stream) -> Moment:
        """A world that looks the same to the seat, going on with this stream for its chance."""

    @abstractmethod
    def played_out(self, chance: int, streams: list[Stream]) -> Moment:
        """The end, when every seat plays at random from its stream."""

    @abstractmethod
    def estimates(self, stream: Stream, rollouts: int) -> list[Estimate]:
        """Random playouts after each option, each in a fresh redeal of what the mover cannot see."""
