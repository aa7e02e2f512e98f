"""Cutting plans into tasks of a good size, from how long their games have taken so far."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from time import perf_counter

from cardsim.players.batch_player import chooses_in_batches
from cardsim.players.trained.trainer import Step
from cardsim.runs.plan import Plan
from cardsim.workers.tasks import Done, Task

# A task lasts long enough to dwarf the cost of handing it over. As a run goes on its tasks lengthen,
# which keeps a stored run's files few.
SHORTEST_SECONDS = 0.02
USUAL_SECONDS = 0.1
LONGEST_SECONDS = 2.0
SHARE_OF_ELAPSED = 0.05
MOST_ROWS = 500_000  # bounds a worker's memory
GROWTH = 32  # how far the games timed so far are trusted to predict others
FEWEST_BATCHED = 256  # games, as a player that chooses for many at once takes nearly as long over one


@dataclass(frozen=True)
class Status:
    done: int  # games, over all plans
    total: int
    fraction: float  # of the estimated work, since games differ a thousandfold in cost
    unfinished: int = 0  # of the games just played, those that reached a limit
    training: Step | None = None  # while a player is being made ready, before any game is played


@dataclass
class _Queue:
    """The games of one plan that keep their decisions, or those that do not."""

    job: int
    game: int  # the same for plans of one game, which may share compiled code
    keep_decisions: bool
    waiting: deque[range]
    left: int  # waiting or under way
    fewest: int  # games in a task, after the first
    started: bool = False
    played: int = 0
    seconds: float = 0.0
    rows: int = 0


class Schedule:
    """Hands out every game that is not yet stored, once."""

    def __init__(self, plans: Sequence[Plan], stored: Sequence[Sequence[range]]) -> None:
        self._queues: dict[tuple[int, bool], _Queue] = {}
        for job, plan in enumerate(plans):
            kept = plan.keep_decisions
            fewest = (
                FEWEST_BATCHED if any(map(chooses_in_batches, plan.players)) and not plan.move_timeout else 1
            )
            for keep, games in (True, range(kept)), (False, range(kept, plan.games)):
                if waiting := deque(_gaps(games, stored[job])):
                    queue = _Queue(job, id(plan.game), keep, waiting, sum(map(len, waiting)), fewest)
                    self._queues[job, keep] = queue
        self._total = sum(plan.games for plan in plans)
        self._stored_share = 1 - self.games_left / self._total
        self._began = perf_counter()
        self._unfinished = 0

    @property
    def games_left(self) -> int:
        return sum(queue.left for queue in self._queues.values())

    def take(self, slots: int, handover: float = 0.0, *, in_order: bool = False) -> Task | None:
        """The next task for one of `slots` workers, or None if all must wait for those under way.

        With `in_order`, the games come in the order in which a single worker would get them.
        """
        queues = self._queues.values()
        # A queue's first game goes alone, so that its code is compiled once and its pace is known.
        compiling = {queue.game for queue in queues if queue.started and not queue.played}
        for queue in queues:
            if not queue.started and queue.game not in compiling:
                queue.started = True
                return _cut(queue, 1)
            if in_order and not queue.started:
                return None
        for queue in queues:
            if queue.played and queue.waiting:
                return _cut(queue, self._size(queue, slots, handover))
            if in_order and queue.waiting:
                return None
        return None

    def give_back(self, tasks: Sequence[Task]) -> None:
        """These were the last to be taken, and have not been played."""
        for task in reversed(tasks):
            queue = self._queues[task.job, task.keep_decisions]
            queue.waiting.appendleft(task.games)
            queue.started = bool(queue.played)

    def record(self, done: Done) -> None:
        queue = self._queues[done.task.job, done.task.keep_decisions]
        queue.left -= len(done.task.games)
        queue.played += len(done.task.games)
        queue.seconds += max(done.seconds, 1e-6)
        queue.rows += done.rows
        self._unfinished += done.tally.unfinished

    def seconds_left(self) -> float:
        """A cautious estimate for one worker: it counts no games far beyond those that have been timed."""
        timed = [queue for queue in self._queues.values() if queue.played]
        playing = sum(min(q.left, GROWTH * q.played) * q.seconds / q.played for q in timed)
        # For the queues not yet begun, the only guide is how long the others took to compile and begin.
        return playing + (perf_counter() - self._began if len(timed) < len(self._queues) else 0)

    def status(self) -> Status:
        queues = self._queues.values()
        spent = sum(queue.seconds for queue in queues)
        fraction = 0.0 if queues else 1.0
        if queues and all(queue.played for queue in queues):
            fraction = spent / (spent + sum(queue.left * queue.seconds / queue.played for queue in queues))
        fraction += (1 - fraction) * self._stored_share
        return Status(self._total - self.games_left, self._total, fraction, self._unfinished)

    def _size(self, queue: _Queue, slots: int, handover: float) -> int:
        seconds = min(max(USUAL_SECONDS, SHARE_OF_ELAPSED * (perf_counter() - self._began)), LONGEST_SECONDS)
        seconds = max(seconds, handover * slots)  # time to serve all the other workers meanwhile
        if slots > 1:
            # Tasks shrink toward the end, so that the workers finish together.
            left = sum(q.left * q.seconds / q.played for q in self._queues.values() if q.played)
            seconds = max(SHORTEST_SECONDS, handover * slots / 2, min(seconds, left / (2 * slots)))
        return max(
            queue.fewest, int(queue.played * min(seconds / queue.seconds, MOST_ROWS / queue.rows, GROWTH))
        )


def _cut(queue: _Queue, size: int) -> Task:
    games = queue.waiting.popleft()
    if len(games) > size:
        queue.waiting.appendleft(games[size:])
    return Task(queue.job, games[:size], queue.keep_decisions)


def _gaps(games: range, covered: Iterable[range]) -> Iterable[range]:
    """The parts of `games` outside some ranges, which come in order."""
    start = games.start
    for part in (*covered, range(games.stop, games.stop)):
        if gap := range(start, min(part.start, games.stop)):
            yield gap
        start = max(start, part.stop)
