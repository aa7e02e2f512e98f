"""A whole game as flat arrays: its positions, their moves, and the ways that chance takes each move."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.layout import stop_parts
from cardsim.engine.native.code import compiled
from cardsim.engine.native.workspace import Workspace
from cardsim.errors import Cause, Position
from cardsim.jit.heap import Heap, raise_if_failed
from cardsim.jit.types import INT
from cardsim.knowledge.belief import Memory
from cardsim.language.tree import Rules
from cardsim.narration.stops import limit_passed
from cardsim.solvers.endings import Endings
from cardsim.solvers.explorer import Explorer
from cardsim.solvers.refusals import Unsolvable, too_large
from cardsim.solvers.walker import Verdict, Walker

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Words = NDArray[np.uint64]

_FIRST_ROOM = 5000  # positions; making room for more takes longer than solving a small game


def floats(array: Floats) -> memoryview[Any]:
    """A flat copy, for typed Python."""
    return array.flatten().data


@dataclass(frozen=True)
class Graph:
    """`explorer.py` explains the fields. The ways are sorted by their moves."""

    heap: Heap  # in which to place the code that works on it
    recalls: bool  # if not, every mover sees all that matters, and its key is the present one
    movers: Ints
    first_moves: Ints  # and then the number of moves
    keys: Words
    presents: Words
    latest: Ints  # by position and seat
    values: Floats  # by position, `Column` and seat
    order: Ints
    labels: Words
    owners: Ints  # the position of each move
    first_ways: Ints  # and then the number of ways
    sources: Ints
    targets: Ints
    chances: Floats

    @property
    def seats(self) -> int:
        return int(self.latest.shape[1])


def explore(rules: Rules, kinds: Sequence[int], most: int) -> Graph:
    """With at most so many positions. The seats' memories count only if something is hidden."""
    space = Workspace(compiled(rules).program)
    walker, turn = Walker(space, kinds), space.turn(Memory.NONE)
    walker.hooks["recalls"], recalls = 1, False
    for room in sorted({min(_FIRST_ROOM, most), most}):
        endings = Endings(walker, room, most, len(rules.cards))
        explorer = Explorer(walker, endings, room, space.program.layout.key_width)
        placed, ending = space.heap.place(explorer), space.heap.place(endings)
        placed["recalls"] = recalls
        if (verdict := space.call_long(placed, "explore", turn, INT)) == Verdict.HIDDEN:
            placed["recalls"] = recalls = True
            verdict = space.call_long(placed, "explore", turn, INT)
        if verdict != Verdict.TOO_LARGE:
            break
    # A position is met by its first way only, and another way there may take more decisions.
    if verdict == Verdict.DONE and explorer.longest[0] > rules.limits.decisions:
        raise Unsolvable(f"{rules.name} cannot be solved: {limit_passed(rules, Cause.DECISIONS)}")
    if verdict == Verdict.DONE and ending["count"]:
        walker.hooks["recalls"] = 0
        for name, cache in endings.cache_for(ending["count"]).items():
            ending[name] = cache
        verdict = space.call_long(ending, "settle", turn, INT)
    raise_if_failed(walker.hooks["error"])
    if verdict != Verdict.DONE:
        raise _refusal(rules, verdict, most, walker.most_depth)

    def first(count: int, view: memoryview[Any]) -> NDArray[Any]:
        return np.asarray(view)[:count].astype(np.int64 if view.format == "i" else view.format)

    positions, moves, ways, seats = placed["finished"], placed["moves"], placed["ways"], rules.seats
    first_moves, sources = (
        np.append(first(positions, explorer.first_moves), moves),
        first(ways, explorer.sources),
    )
    by_move = np.argsort(sources, kind="stable")
    return Graph(
        heap=Heap(64, space.program.target),
        recalls=recalls,
        movers=first(positions, explorer.movers),
        first_moves=first_moves,
        keys=first(positions, explorer.keys if recalls else explorer.presents),
        presents=first(positions, explorer.presents),
        latest=first(positions * seats, explorer.latest).reshape(positions, seats),
        values=first(positions * len(walker.worth.row), endings.values).reshape(positions, -1, seats),
        order=first(positions, explorer.order),
        labels=first(moves, explorer.labels),
        owners=np.repeat(np.arange(positions), np.diff(first_moves)),
        first_ways=np.searchsorted(sources[by_move], np.arange(moves + 1)),
        sources=sources[by_move],
        targets=first(ways, explorer.targets)[by_move],
        chances=first(ways, explorer.chances)[by_move],
    )


def _refusal(rules: Rules, verdict: int, most: int, depth: int) -> Unsolvable:
    if verdict == Verdict.TOO_LARGE:
        return too_large(rules, most)
    if verdict == Verdict.ENDLESS:
        reason = f"its play can come back to the same position, or last more than {depth:,} moves"
    elif verdict == Verdict.UNSURE:
        reason = "its options depend on a draw that is still to come"
    else:
        number, line, column = stop_parts(verdict)
        cause, where = Cause(number), rules.bundle.line_of(Position.unpacked(line, column))
        what = limit_passed(rules, cause) if cause.is_limit else cause.name.lower().replace("_", " ")
        reason = f"some play of it stops at {where} ({what})"
    return Unsolvable(f"{rules.name} cannot be solved: {reason}")
