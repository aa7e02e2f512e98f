"""What one seat can see of a game."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from cardsim.engine.moment import Estimate, Moment
from cardsim.engine.random import Random, random_key
from cardsim.engine.state import Option, State
from cardsim.interpreter.streams import split
from cardsim.interpreter.words import Words
from cardsim.language.analysis import analyse
from cardsim.language.errors import UsageError


class View:
    """A seat's side of the table. Players get this, never the true state."""

    def __init__(self, moment: Moment, seat: int) -> None:
        self._moment = moment
        self.game = moment.game
        self.seat = seat

    @cached_property
    def options(self) -> list[Option]:
        """The seat's options; none unless it is to decide."""
        moment = self._moment
        return [Option(moment, key) for key in moment.keys] if moment.seat == self.seat else []

    def sample(self, rng: Any) -> State:
        """A state that agrees with all that this seat knows, the rest being dealt at random."""
        if not self._moment.keys:
            raise UsageError("the game is over, so there is nothing to sample")
        chance, streams = split(random_key(rng), self.game.seats)
        return State(self._moment.redealt(self.seat, chance), streams)

    def estimates(self, rng: Random, rollouts: int) -> list[Estimate]:
        """For each option, the outcome of random playouts, each from a fresh sample."""
        return self._moment.estimates(rng.stream, rollouts) if self.options else []

    def __str__(self) -> str:
        table, piles, words = self._moment.table(), analyse(self.game.rules).piles, Words(self.game.rules)
        lines = []
        for pile, cards in sorted(table.piles.items()):
            if cards:
                seen = piles.is_seen(pile, self.seat)
                shown = ", ".join(map(words.card, cards)) if seen else f"{len(cards)} face down"
                lines.append(f"{words.pile(pile)}: {shown}")
        for address, value in sorted(table.cells.items()):
            if value and not isinstance(value, tuple):
                lines.append(f"{words.cell(*address)} = {value}")
        return "\n".join(lines)
