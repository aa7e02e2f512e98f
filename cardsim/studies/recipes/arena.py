"""Trying many recipes against one rival, on deals that are new each time."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cardsim.engine import Game
from cardsim.measures.sides import rotating_side
from cardsim.players import Player
from cardsim.players.habits import HabitPlayer
from cardsim.runs.play import play_batch
from cardsim.studies.duels import Stakes
from cardsim.studies.recipes.imitation import Recipe

WIN = 1000  # marks are whole numbers, so that every machine ranks recipes alike
_AT_ONCE = 7  # with their rival, as many as share one piece of native code


class Arena:
    def __init__(self, game: Game, seed: int, spread: float, threads: Executor) -> None:
        """`spread` is that of the points in the experts' games."""
        self._game, self._seed, self._spread, self._threads = game, seed, spread or 1, threads
        self._stakes, self._dealt = Stakes.of(game), 0
        self._is_lone = np.isin(np.arange(game.seats), list(rotating_side(game.sides)))

    def marks(self, recipes: Sequence[Recipe], rival: Player, games: int) -> NDArray[np.int64]:
        """Recipes by games. Each takes every seat in turn, and all play the same deals."""
        deals = np.arange(self._dealt, self._dealt + games, dtype=np.int64)
        self._dealt += games
        groups = [recipes[first : first + _AT_ONCE] for first in range(0, len(recipes), _AT_ONCE)]
        return np.concatenate(list(self._threads.map(partial(self._play, rival, deals), groups)))

    def _play(self, rival: Player, deals: NDArray[np.int64], recipes: Sequence[Recipe]) -> NDArray[np.int64]:
        seats, players = self._game.seats, [rival, *map(HabitPlayer.of, recipes)]
        is_lone = self._is_lone[(np.arange(seats) - deals[:, None]) % seats]
        seating = np.concatenate([is_lone * at for at in range(1, len(players))]).astype(np.int16)
        every = np.tile(deals, len(recipes))
        numbers = np.arange(len(every), dtype=np.int64)
        results = self._stakes.results(
            play_batch(self._game, players, self._seed, numbers, every, seating, False)
        )
        wins, leads = (
            results.wins[numbers, every % seats],
            results.points[numbers, every % seats] / self._spread,
        )
        # The lead in points tells apart recipes that all lose.
        marks = leads / 2 if self._stakes.by_points else wins + np.clip(leads, -2, 2) / 8
        worst = np.nanmin(marks, initial=0) - 1
        whole: NDArray[np.int64] = np.rint(WIN * np.nan_to_num(marks, nan=worst)).astype(np.int64)
        return whole.reshape(len(recipes), -1)
