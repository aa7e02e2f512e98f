"""Which games to play: who sits where, with which seed."""

from __future__ import annotations

from dataclasses import dataclass, field
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

from cardsim.engine import Game
from cardsim.engine.searches import SEARCHES_VERSION
from cardsim.errors import UsageError
from cardsim.players import Player

MAX_SEED = 2**63 - 1
MAX_GAMES = 10**15
MAX_TIMEOUT = 10**6


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """`value` as a plain int, or a `UsageError` that names it."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise UsageError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)


@dataclass(frozen=True)
class Plan:
    """Games number 0 to `games` - 1 of one experiment.

    Game k depends only on the game, the players, the seed, `rotate` and k. So a plan can be cut into
    batches anywhere, and a longer plan begins with the games of a shorter one.
    """

    name: str  # for people and for `open_run`, such as "hearts/random"
    game: Game
    players: tuple[Player, ...]  # one for each seat
    games: int
    seed: int
    rotate: bool = False  # player i takes seat (i + k) % seats in game k, rather than seat i
    keep_decisions: int = 0  # the games numbered below this keep their decisions and estimates
    move_timeout: float | None = field(default=None, kw_only=True)  # seconds, for players written in Python
    searches: int = field(default=SEARCHES_VERSION, kw_only=True)  # another only if read from storage

    def __post_init__(self) -> None:
        object.__setattr__(self, "players", tuple(self.players))
        object.__setattr__(self, "games", whole_number("the number of games", self.games, 1, MAX_GAMES))
        object.__setattr__(self, "seed", whole_number("the seed", self.seed, 0, MAX_SEED))
        kept = whole_number("the number of games that keep decisions", self.keep_decisions, 0, MAX_GAMES)
        object.__setattr__(self, "keep_decisions", min(kept, self.games))
        self._check_players()
        if (seconds := self.move_timeout) is not None:
            if isinstance(seconds, bool) or not isinstance(seconds, Real) or not 0 < seconds <= MAX_TIMEOUT:
                raise UsageError(
                    f"the move timeout must be above 0 and at most {MAX_TIMEOUT:,} s, not {seconds!r}"
                )
            object.__setattr__(self, "move_timeout", float(seconds))

    def _check_players(self) -> None:
        if len(self.players) != self.game.seats:
            raise UsageError(
                f"{self.game.name} has {self.game.seats} seats, but {len(self.players)} players were given"
            )
        for player in self.players:
            player._check(self.game.rules)

    @property
    def names(self) -> list[str]:
        """The players, as the records call them."""
        return [player.name for player in self.players]

    def deals(self, numbers: NDArray[np.int64]) -> NDArray[np.int64]:
        """The deal of each of these games."""
        return numbers

    def seating(self, numbers: NDArray[np.int64]) -> NDArray[np.int16]:
        """Games by seats: the index into `players` of whoever sits there."""
        seats = np.arange(len(self.players), dtype=np.int16)
        if not self.rotate:
            return np.tile(seats, (len(numbers), 1))
        rotations = (seats[None, :] - seats[:, None]) % np.int16(len(seats))
        return rotations.take(numbers % len(seats), axis=0)
