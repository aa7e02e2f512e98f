"""Playing a batch of games between built-in players, wholly in native code."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.layout import stop_parts
from cardsim.engine.native.code import workspace_for
from cardsim.engine.native.log import FIRST_ROOM, Log, Pages
from cardsim.engine.native.loops import Games, SteppedGames
from cardsim.engine.native.seats import Seats, seated
from cardsim.engine.native.workspace import Workspace
from cardsim.engine.turn import Estimator, Thinker, Turn
from cardsim.jit.heap import Placed
from cardsim.knowledge.belief import Memory
from cardsim.language.tree import Rules
from cardsim.records.batch import Batch, GameColumns
from cardsim.records.rows import blank_games, decision_columns, estimate_columns


class _Stepped(NamedTuple):
    loop: Placed
    log: Placed
    recalls: bool


def prepare(rules: Rules, players: Sequence[Thinker], keep_decisions: bool) -> None:
    """Compile and cache the code that such batches need, by playing one of no games."""
    play(rules, players, 0, no_games(rules), keep_decisions)


def prepare_views(rules: Rules) -> None:
    prepare(rules, [Estimator(1, Memory.INFER)], keep_decisions=True)
    with workspace_for(rules) as space:
        space.heap.place(space.redeal(remembers=True)).compile("plan_and_deal", 1)


def play(
    rules: Rules, players: Sequence[Thinker], seed: int, columns: GameColumns, keep_decisions: bool
) -> Batch:
    """Fill in the columns, whose `seating` gives an index into `players` for each game and seat."""
    if len(columns.deal) != len(columns.game) or columns.seating.shape != (len(columns.game), rules.seats):
        raise ValueError("a batch needs a deal and a row of seats for each game")
    if columns.seating.size and not 0 <= columns.seating.min() <= columns.seating.max() < len(players):
        raise ValueError("a seat is given to a player that is not there")
    decisions = estimates = np.empty(0, np.int64)
    with workspace_for(rules) as space:
        memory = max((player.memory for player in players), default=Memory.NONE)
        games = Games(space.real.world, space.turn(memory), seed, columns)
        placed, stepped = space.kept(
            keep_decisions, players, lambda: _place(space, games.turn, players, keep_decisions)
        )
        placed.assign(games)  # from here on, only the memoryviews of `games` are up to date
        if stepped:
            space.watch(memory, recalls=stepped.recalls)
            decisions, estimates = _step_through(space, stepped, placed, games)
        else:
            space.call_long(placed, "play_at_random", games.turn)
        placed.drop_buffers()
    return finished(rules, columns, games, decisions, estimates)


def finished(
    rules: Rules,
    columns: GameColumns,
    games: Games,
    decisions: NDArray[np.int64],
    estimates: NDArray[np.int64],
) -> Batch:
    statuses = np.asarray(games.statuses)
    stopped = np.flatnonzero(statuses)
    columns.cause[stopped], columns.line[stopped], columns.column[stopped] = stop_parts(statuses[stopped])
    return Batch(columns, decision_columns(decisions), estimate_columns(estimates, rules.seats))


def no_games(rules: Rules) -> GameColumns:
    none = np.empty(0, np.int64)
    return blank_games(none, none, np.empty((0, rules.seats), np.int16), len(rules.tracked))


def _place(
    space: Workspace, turn: Turn, players: Sequence[Thinker], keep_decisions: bool
) -> tuple[Placed, _Stepped | None]:
    """The games, and a loop to step through them unless the fused playout will do."""
    everyone, heap = seated(players, turn), space.heap.child()
    games = Games(space.real.world, turn, 0, no_games(turn.rules))
    if not (keep_decisions or any(one.policy for one in everyone)):
        space.real.link_playout()
        return heap.place(games), None
    space.real.link_steps()
    observers = space.observers if any(player.memory for player in players) else None
    log = Log(is_on=keep_decisions)
    loop = heap.place(SteppedGames(games, Seats(turn, everyone, observers, log)))
    return heap.place(games), _Stepped(loop, heap.place(log), any(one.recalls for one in everyone))


def _step_through(
    space: Workspace, stepped: _Stepped, progress: Placed, games: Games
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Give the rows of decisions and of estimates, which the loop fills a buffer at a time."""
    filled, room = [], FIRST_ROOM
    while True:
        played, pages = progress["played"], Pages(stepped.log, room, games.turn.width)
        space.call_long(stepped.loop, "play", games.turn)
        filled.append(pages.close())
        if progress["played"] == len(games.numbers):
            decisions, estimates = map(np.concatenate, zip(*filled, strict=True))
            return decisions, estimates
        if progress["played"] == played:  # one game alone needs more
            room *= 4
