"""Getting moves from the players of one plan, within its time limit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cardsim.engine import Random, View
from cardsim.language.limits import Cause
from cardsim.players.conduct import PlayerError, ask, fresh, is_built_in
from cardsim.players.player import Decision, Player

if TYPE_CHECKING:
    from cardsim.runs.booth import Booth

# After so many timeouts a player is no longer waited for, and forfeits at its first move of each game.
TIMEOUTS_FROM_THE_START = 3  # without ever playing a game to its end
TIMEOUTS_IN_A_ROW = 20


class Referee:
    """Players are given by their index. Each seat of each game has a new copy of its player."""

    def __init__(self, players: Sequence[Player], move_timeout: float | None = None) -> None:
        self._players = players
        self._seconds = move_timeout
        self._timed = {index for index, one in enumerate(players) if move_timeout and not is_built_in(one)}
        self._timeouts: Counter[int] = Counter()  # since each player's last whole game
        self._proven: set[int] = set()
        self._seated: dict[int, Player] = {}
        self._moved: dict[int, int] = {}  # the timed player in each seat that has moved in this game
        self._booth: Booth | None = None

    def begin_game(self) -> None:
        self._seated, self._moved = {}, {}

    def end_game(self) -> None:
        """The game has ended without a forfeit."""
        for index in self._moved.values():
            self._timeouts[index] = 0
            self._proven.add(index)

    def rest(self) -> None:
        """No game is under way, and perhaps none will follow."""
        self.begin_game()
        if self._booth:
            self._booth.rest()

    def decide(self, index: int, view: View, rng: Random) -> Decision:
        if index in self._timed:
            return self._decide_in_time(index, view, rng)
        if view.seat not in self._seated:
            self._seated[view.seat] = fresh(self._players[index])
        player = self._seated[view.seat]
        return player._decide(view, rng) if is_built_in(player) else ask(player, view, rng)

    def _decide_in_time(self, index: int, view: View, rng: Random) -> Decision:
        from cardsim.runs.booth import Booth

        assert self._seconds
        if self._timeouts[index] >= (TIMEOUTS_IN_A_ROW if index in self._proven else TIMEOUTS_FROM_THE_START):
            words = f"was not waited for, having run out of time in {self._timeouts[index]} games in a row"
            raise PlayerError(Cause.PLAYER_TIMEOUT, words)
        self._booth = self._booth or Booth({one: self._players[one] for one in self._timed}, self._seconds)
        is_first, self._moved[view.seat] = view.seat not in self._moved, index
        try:
            return self._booth.decide(index, view, rng, is_first=is_first)
        except PlayerError as error:
            self._timeouts[index] += error.cause is Cause.PLAYER_TIMEOUT
            raise

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_booth": None, "_seated": {}}
