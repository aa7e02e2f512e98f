"""A game that an engine plays while a chronicle of it is kept."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from cardsim.core.keys import OptionKey
from cardsim.core.state import GameState
from cardsim.core.streams import Stream, deal_key, split
from cardsim.engine.game import Game, State
from cardsim.engine.interpreted import InterpretedSnapshot
from cardsim.errors import GameStopped, UsageError
from cardsim.narration.chronicle import Chronicle


class ChronicledGame(Chronicle):
    """A game played from its deal. `state` is where it stands, and `stopped` its fault or limit, if any."""

    def __init__(self, game: Game, seed: int, deal: int = 0, choices: Iterable[int] = ()) -> None:
        self.game, self.deal = game, deal
        chance, streams = split(deal_key(int(seed), int(deal)), game.seats)
        self.state = State(game, game.first_snapshot(chance.copy()), streams)
        self.stopped = self._explained(GameState(), chance.state, None) if self.state.snapshot.halt else None
        super().__init__(game.rules, chance, self._turn())
        for choice in choices:
            self.apply(int(choice))

    def apply(self, choice: int) -> None:
        """Make the next decision. A fault of the rules is not raised, but kept in `stopped`."""
        before = self.state.snapshot
        if not 0 <= choice < len(before.keys):
            raise UsageError(
                f"decision {len(self) - 1} has {len(before.keys)} options, and none has index {choice}"
            )
        with suppress(GameStopped):
            self.state.apply(choice)
        if self.state.snapshot.halt:
            self.stopped = self._explained(before.game_state().copy(), before.chance, before.keys[choice])
        self.follow(before.keys, choice, self._turn())

    def _turn(self) -> int | None:
        return None if self.state.is_over else self.state.seat

    def _explained(self, before: GameState, chance: int, key: OptionKey | None) -> GameStopped | None:
        """Only the interpreter puts a fault in words, so it takes the last step again."""
        snapshot = InterpretedSnapshot(self.game.rules, before, Stream(chance), key)
        try:
            (snapshot if snapshot.halt else self.state.snapshot).raise_if_stopped()
        except GameStopped as stopped:
            return stopped
        return None
