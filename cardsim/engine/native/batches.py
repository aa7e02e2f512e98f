"""Playing a batch of games between built-in players, wholly in native code."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.layout import stop_parts
from cardsim.engine.native.code import workspace_for
from cardsim.engine.native.loops import Games, SteppedGames
from cardsim.engine.native.seats import Seats, seated
from cardsim.engine.native.workspace import Workspace
from cardsim.engine.turn import Estimator, Thinker, Turn
from cardsim.jit.heap import Placed
from cardsim.knowledge.belief import Memory
from cardsim.language.tree import Rules
from cardsim.records.batch import Batch, GameColumns
from cardsim.records.rows import DECISION_WIDTH, blank_games, decision_columns, estimate_columns

_FIRST_ROOM = 1 << 16  # rows for decisions; estimates get four times as many


def prepare(rules: Rules, players: Sequence[Thinker], keep_decisions: bool) -> None:
    """Compile and cache the code that such batches need, by playing one of no games."""
    play(rules, players, 0, _no_games(rules), keep_decisions)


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
        placed, stepped, recalls = space.kept(
            keep_decisions, players, lambda: _place(space, games.turn, players, keep_decisions)
        )
        placed.assign(games)  # from here on, only the memoryviews of `games` are up to date
        if stepped:
            space.watch(memory, recalls=recalls)
            decisions, estimates = _step_through(space, stepped, placed, games, keep_decisions)
            stepped.drop_buffers()
        else:
            space.call_long(placed, "play_at_random", games.turn)
        placed.drop_buffers()
    statuses = np.asarray(games.statuses)
    stopped = np.flatnonzero(statuses)
    columns.cause[stopped], columns.line[stopped], columns.column[stopped] = stop_parts(statuses[stopped])
    return Batch(columns, decision_columns(decisions), estimate_columns(estimates, rules.seats))


def _no_games(rules: Rules) -> GameColumns:
    none = np.empty(0, np.int64)
    return blank_games(none, none, np.empty((0, rules.seats), np.int16), len(rules.tracked))


def _place(
    space: Workspace, turn: Turn, players: Sequence[Thinker], keep_decisions: bool
) -> tuple[Placed, Placed | None, bool]:
    """The games; a loop to step through them, unless the fused playout will do; and whether to recall."""
    everyone, heap = seated(players, turn), space.heap.child()
    games = Games(space.real.world, turn, 0, _no_games(turn.rules))
    if not (keep_decisions or any(one.policy for one in everyone)):
        space.real.link_playout()
        return heap.place(games), None, False
    space.real.link_steps()
    observers = space.observers if any(player.memory for player in players) else None
    loop = SteppedGames(games, Seats(turn, everyone, observers), keep_decisions)
    return heap.place(games), heap.place(loop), any(one.recalls for one in everyone)


def _step_through(
    space: Workspace, loop: Placed, progress: Placed, games: Games, keep_decisions: bool
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Give the rows of decisions and of estimates, which the loop fills a buffer at a time."""
    decisions, estimates, room = [], [], _FIRST_ROOM * keep_decisions
    while True:
        played = progress["played"]
        rows = np.empty(room * DECISION_WIDTH, np.int64), np.empty(4 * room * games.turn.width, np.int64)
        loop["decision_rows"], loop["estimate_rows"] = rows[0].data, rows[1].data
        space.call_long(loop, "play", games.turn)
        decisions.append(rows[0][: loop["decision_words"]])
        estimates.append(rows[1][: loop["estimate_words"]])
        if progress["played"] == len(games.numbers):
            return np.concatenate(decisions), np.concatenate(estimates)
        if progress["played"] == played:  # one game alone needs more
            room *= 4
