"""What every built-in player is: settings, and a policy in typed Python that both engines run."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Hashable, Mapping
from typing import ClassVar

from cardsim.engine import Random, View
from cardsim.engine.searches import MOST_ROLLOUTS
from cardsim.engine.snapshot import Decision
from cardsim.engine.turn import Policy, Turn
from cardsim.errors import UsageError
from cardsim.knowledge.belief import Memory
from cardsim.players.player import Player


class BuiltInPlayer(Player):
    """The parameters of `__init__` are its settings, as in `mc:rollouts=100`, and `_name` is its name."""

    level: ClassVar[int] = 0  # lists of players go from the weakest to the strongest
    about: ClassVar[str] = ""  # how it plays, for a report's "The thinking player, NAME, ..."
    # The settings that size its search, the usual one first, each with the size that a skill trace starts
    # from. Each is an attribute too, and sweeps can vary it.
    budgets: ClassVar[Mapping[str, int]] = {}
    memory = Memory.NONE

    @abstractmethod
    def policy(self, turn: Turn) -> Policy | None:
        """See `engine/turn.py`."""

    @property
    def settings(self) -> Hashable:
        return tuple(vars(self).items())

    def rollouts_each(self, options: int) -> int:
        """What each option gets at such a decision; 0 unless all get the same."""
        return 0

    def rollouts_in_all(self, options: int) -> int:
        return options * self.rollouts_each(options)

    def choose(self, view: View, rng: Random) -> int:
        return self._decide(view, rng).choice

    def _decide(self, view: View, rng: Random) -> Decision:
        return view._snapshot.think(self, rng.stream)


def budget(name: str, value: object) -> int:
    if not (isinstance(value, int) and 1 <= value <= MOST_ROLLOUTS):
        raise UsageError(f"{name} must be a whole number from 1 to {MOST_ROLLOUTS:,}, not {value!r}")
    return value
