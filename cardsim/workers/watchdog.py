"""Saying what slow tasks are held up by, and stopping a run whose player never answers."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardsim.errors import Cause, Stalled
from cardsim.players.builtin.random import RandomPlayer
from cardsim.players.patience import LOG, Backoff, Patience, Stopwatch
from cardsim.runs.heartbeat import COMPILING, LOADING, NOBODY, Activity
from cardsim.runs.plan import Plan
from cardsim.runs.play import play_batch
from cardsim.runs.referee import allowance, mover
from cardsim.workers.tasks import Job, Task

SLOW_SECONDS = 3.0  # for a task, which is cut to last less
PROBED_DEALS = 1000


class TaskStalled(Stalled):
    def __init__(self, task: Task, game: int, words: str) -> None:
        super().__init__(task, game, words)
        self.finished = Task(task.job, range(task.games.start, game), task.keep_decisions)

    def __str__(self) -> str:
        return str(self.args[-1])


class Watchdog:
    """It watches the oldest task alone, so that a run stops at the same game with any number of workers."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs
        self._patience, self._backoff = Patience(), Backoff(SLOW_SECONDS)
        self._task: Task | None = None
        self._playing = Stopwatch()

    def check(self, task: Task, where: Activity) -> None:
        """Call it every second or so."""
        plan = self._jobs[task.job].plan
        if task != self._task or where.player in (LOADING, COMPILING):
            self._task, self._playing = task, Stopwatch()
        waited, playing = self._patience.waited_for((task, where)), self._playing.read()
        if where.player not in (NOBODY, COMPILING):
            try:
                self._patience.wait(_awaited(plan, where), waited, allowance(plan.move_timeout))
            except Stalled as error:
                game = where.game if where.player != LOADING and where.game in task.games else 0
                raise TaskStalled(task, game, str(error)) from None
        is_one_move = where.player >= 0 and waited > 1
        if not is_one_move and self._backoff.is_due(playing):
            games = task.games
            which = f"game {games[0]}" if len(games) == 1 else f"games {games[0]} to {games[-1]}"
            words = f"note: still playing {which} of {plan.name}, after {playing:,.0f} s"
            if limit := _limit_reached(plan, games):
                LOG.warning(f"{words}, probably stuck on a limit: played at random, {limit}")
            else:
                LOG.info(words)


def _awaited(plan: Plan, where: Activity) -> str:
    if where.player == LOADING:
        return f"a worker to load the players of {plan.name}"
    deal = int(plan.deals(np.array([where.game]))[0])
    return mover(plan.names[where.player], where.seat, plan.name, plan.seed, where.game, deal)


def _limit_reached(plan: Plan, games: range) -> str | None:
    if plan.game.engine != "native":
        return None
    # Compiled play cannot be looked into, but random play of the same deals costs next to nothing.
    numbers = np.arange(games.start, min(games.stop, games.start + PROBED_DEALS), dtype=np.int64)
    seating = np.zeros((len(numbers), plan.game.seats), np.int16)
    played = play_batch(plan.game, [RandomPlayer()], plan.seed, numbers, plan.deals(numbers), seating, False)
    causes = [cause for cause in map(Cause, played.games.cause.tolist()) if cause.is_limit]
    if not causes:
        return None
    limit = plan.game.rules.limits.passed(causes[0].name.lower())
    share = "it" if len(games) == 1 else f"{len(causes):,} of {len(numbers):,}"
    return f"{share} reached {limit}"
