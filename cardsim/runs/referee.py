"""Getting moves from the players of one plan, within its time limit."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Protocol

from cardsim.engine import Game, Random, View
from cardsim.engine.snapshot import Decision
from cardsim.errors import Cause, PlayerError
from cardsim.players.batch_player import chooses_in_batches
from cardsim.players.generators import globals_kept
from cardsim.players.guard import ask, fresh, has_own, is_built_in
from cardsim.players.player import Player
from cardsim.records.batch import Batch, GameColumns
from cardsim.runs.heartbeat import NOBODY, Heartbeat

if TYPE_CHECKING:
    from cardsim.runs.batching import Batcher

# After so many timeouts a player is no longer waited for, and forfeits at its first move of each game.
TIMEOUTS_FROM_THE_START = 3  # without ever playing a game to its end
TIMEOUTS_IN_A_ROW = 20
FIRST_MOVE_SECONDS = 20.0  # the most that is allowed for loading or compiling within a first move
HASHED_GAMES = 32
FORFEITS = {
    Cause.PLAYER_RAISED: "raised an error",
    Cause.PLAYER_ILLEGAL: "gave an answer that is no option",
    Cause.PLAYER_TIMEOUT: "ran out of time",
}

# What became of a timed player in a game. It is "asked" or "refused" at its first move.
TimingEvent = tuple[int, Literal["asked", "refused", "late", "finished"]]


class Timer(Protocol):
    def decide(self, player: Player, view: View, rng: Random, seconds: float, *, is_first: bool) -> Decision:
        """The player's decision within so many seconds, or else a PlayerError."""


@dataclass
class Lateness:
    """Which players are no longer waited for."""

    timeouts: dict[int, int] = field(default_factory=dict)  # since each player's last whole game
    proven: frozenset[int] = frozenset()

    def refuses(self, index: int) -> bool:
        most = TIMEOUTS_IN_A_ROW if index in self.proven else TIMEOUTS_FROM_THE_START
        return self.timeouts.get(index, 0) >= most

    def after(self, events: Iterable[TimingEvent]) -> Lateness | None:
        """None if they could not have happened from here, as when a worker knew nothing of earlier games."""
        later = replace(self, timeouts=dict(self.timeouts))
        for index, event in events:
            if event == "late":
                later.timeouts[index] = later.timeouts.get(index, 0) + 1
            elif event == "finished":
                later.timeouts[index], later.proven = 0, later.proven | {index}
            elif later.refuses(index) != (event == "refused"):
                return None
        return later


class Referee:
    """Players are given by their index. Each seat of each game has a new copy of its player."""

    def __init__(
        self, players: Sequence[Player], move_timeout: float | None = None, timer: Timer | None = None
    ) -> None:
        self.players = players
        self.has_own_players = has_own(players)
        self.heartbeat = Heartbeat()
        self.lateness = Lateness()
        # These two tell of a task's games, for comparing what different processes play.
        self.events: list[TimingEvent] = []
        self.hashes: dict[int, int] = {}  # of the first games, a hash of the moves
        # Those who may be asked about many games at once. A timed player has its own time for each move.
        self.batched = {at for at, one in enumerate(players) if chooses_in_batches(one) and not move_timeout}
        self._seconds, self._timer = move_timeout, timer
        self._seated: dict[int, Player] = {}
        self._moved: dict[int, int] = {}  # the timed player in each seat that has moved in this game

    def play_at_once(self, game: Game, seed: int, games: GameColumns, keep_decisions: bool) -> Batch | None:
        """Games whose Python players are all `batched`. None if they must be played one by one after all."""
        if batch := self._batcher.play(game, seed, games, keep_decisions, self.heartbeat):
            for row, number in enumerate(games.game[:HASHED_GAMES].tolist()):
                # The moves are not at hand, but these hardly ever agree unless they do.
                self.hash_moves(number, [games.options[row], *games.scores[row]], int(games.cause[row]))
        return batch

    @cached_property
    def _batcher(self) -> Batcher:
        from cardsim.runs.batching import Batcher

        return Batcher(self.players, self.batched)

    def __getstate__(self) -> dict[str, object]:
        """A model's checksum can hold its address, so each process makes its own batcher."""
        return {name: part for name, part in vars(self).items() if name != "_batcher"}

    @contextmanager
    def playing(self) -> Iterator[None]:
        try:
            with globals_kept() if self.has_own_players else nullcontext():
                yield
        finally:
            self._seated, self._moved = {}, {}

    def begin_game(self) -> None:
        self._seated, self._moved = {}, {}

    def end_game(self) -> None:
        """The game has ended without a forfeit."""
        for index in self._moved.values():
            self._note((index, "finished"))

    def hash_moves(self, number: int, choices: Sequence[int], cause: int) -> None:
        if len(self.hashes) < HASHED_GAMES and cause != Cause.PLAYER_TIMEOUT:
            self.hashes[number] = hash((*choices, cause))

    def decide(self, index: int, view: View, rng: Random) -> Decision:
        player = self.players[index]
        if is_built_in(player):
            return player._decide(view, rng)
        self.heartbeat.show(index, view.seat)
        try:
            if self._timer:
                return self._decide_in_time(index, view, rng)
            if view.seat not in self._seated:
                self._seated[view.seat] = fresh(player, rng)
            return ask(self._seated[view.seat], view, rng)
        finally:
            self.heartbeat.show(NOBODY)

    def _decide_in_time(self, index: int, view: View, rng: Random) -> Decision:
        assert self._timer and self._seconds
        is_first, self._moved[view.seat] = view.seat not in self._moved, index
        if self.lateness.refuses(index):
            self._note((index, "refused"))
            count = self.lateness.timeouts[index]
            words = f"was not waited for, having run out of time in {count} games in a row"
            raise PlayerError(Cause.PLAYER_TIMEOUT, words)
        if is_first:
            self._note((index, "asked"))
        try:
            return self._timer.decide(self.players[index], view, rng, self._seconds, is_first=is_first)
        except PlayerError as error:
            if error.cause is Cause.PLAYER_TIMEOUT:
                self._note((index, "late"))
            raise

    def _note(self, event: TimingEvent) -> None:
        self.events.append(event)
        self.lateness = self.lateness.after([event]) or self.lateness


def allowance(move_timeout: float | None) -> float:
    """The seconds that a timed move is waited for beyond any other, so that its own limit comes first."""
    return 2 * move_timeout + FIRST_MOVE_SECONDS if move_timeout else 0.0


def mover(name: str, seat: int, experiment: str, seed: int, game: int, deal: int) -> str:
    """In words, a move that is being waited for."""
    which = f"game {game}" if deal == game else f"game {game} (deal {deal})"
    return f"the player {name} to move in seat {seat} of {which} of {experiment} with seed {seed}"
