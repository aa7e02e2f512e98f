"""What every player is."""

from __future__ import annotations

from abc import ABC, abstractmethod

from cardsim.engine import Random, View
from cardsim.engine.snapshot import Decision
from cardsim.language.tree import Rules


class Player(ABC):
    """Chooses the moves for a seat. Subclass this and define `choose`::

        class First(cardsim.Player):
            def choose(self, view, rng):
                return 0

    Each seat of each game is played by a new deep copy, so a player may keep notes on `self`.
    """

    _name: str | None = None
    _is_guarded = False  # one of cardsim's own that can fail as a user's player can

    @property
    def name(self) -> str:
        """The player as it was typed, or else its class's name."""
        return self._name or type(self).__name__

    @name.setter
    def name(self, name: str) -> None:
        object.__setattr__(self, "_name", name)  # a subclass may be a frozen dataclass

    @abstractmethod
    def choose(self, view: View, rng: Random) -> int:
        """One of `view.options`, or its index. Take all randomness from `rng`, so that games replay."""

    def _check(self, rules: Rules) -> None:  # noqa: B027
        """Raise `UsageError` if it cannot play these rules."""

    def _decide(self, view: View, rng: Random) -> Decision:
        return Decision(self.choose(view, rng))
