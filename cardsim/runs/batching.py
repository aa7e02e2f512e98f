"""Asking a `BatchPlayer` about many games at once, as long as that changes none of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.engine import Game, Random
from cardsim.engine.native import rounds
from cardsim.players.batch_player import BatchPlayer, Decisions, actions_of
from cardsim.players.generators import globals_kept, globals_state
from cardsim.players.guard import fresh
from cardsim.players.patience import LOG
from cardsim.players.player import Player
from cardsim.players.registry import is_native
from cardsim.records.batch import Batch, GameColumns
from cardsim.runs.heartbeat import NOBODY, Heartbeat
from cardsim.runs.inventory import checksum


class Batcher:
    """Players are given by their index. Each has one copy, which serves every game."""

    def __init__(self, players: Sequence[Player], batched: set[int]) -> None:
        """It takes a player out of `batched` if that must be asked about each decision alone."""
        self._players, self._batched = players, batched
        with globals_kept():
            self._copies = {index: fresh(players[index], Random()) for index in batched}
        self._checksums = {index: _checksum(player) for index, player in self._copies.items()}

    def play(
        self, game: Game, seed: int, games: GameColumns, keep_decisions: bool, heartbeat: Heartbeat
    ) -> Batch | None:
        """None if a player fails, as the games must then be played one by one to find out where."""
        thinkers = [player if is_native(player) else None for player in self._players]
        with globals_kept():
            before = globals_state()
            batch = rounds.play(
                game.rules, thinkers, seed, games, keep_decisions, lambda rows: self._choose(rows, heartbeat)
            )
            has_drawn = globals_state() != before
        seated = self._batched.intersection(np.unique(games.seating).tolist())
        for index in sorted(seated):
            if has_drawn or _checksum(self._copies[index]) != self._checksums[index]:
                self._batched.remove(index)
                why = (
                    "a player draws from a global random generator" if has_drawn else "it changes as it plays"
                )
                LOG.warning(f"note: {self._players[index].name} chooses in one game at a time, because {why}")
        return batch if seated <= self._batched else None

    def _choose(self, waiting: rounds.Waiting, heartbeat: Heartbeat) -> NDArray[Any] | None:
        actions = np.empty(len(waiting.player), np.int64)
        for index in np.unique(waiting.player).tolist():
            player, rows = self._copies[index], waiting.player == index
            assert isinstance(player, BatchPlayer)
            own = slice(None) if rows.all() else rows  # which copies nothing
            decisions = Decisions._make(column[own] for column in waiting[2:])
            heartbeat.begin_game(int(waiting.game[rows][0]))
            heartbeat.show(index, int(decisions.seat[0]))
            try:
                actions[rows] = actions_of(player, decisions)
            except (Exception, SystemExit):
                return None
            finally:
                heartbeat.show(NOBODY)
        return actions


def _checksum(player: Player) -> int:
    """Its own way of pickling may leave out a part that changes."""
    return checksum((player, vars(player)))
