"""Whose turn it is. The state has a frame for each depth of player stages, and of team stages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cardsim.compiler.lower.context import Context
from cardsim.jit.ir import Array, Value
from cardsim.language import tree as t
from cardsim.language.tree import Over


class Turns:
    def __init__(self, context: Context) -> None:
        self._storage, self._rules, self._facts = context.storage, context.rules, context.facts
        self._player_depth = self._team_depth = 0
        self._may_queue = False  # whether a `cycle next` can reach the innermost player frame

    @contextmanager
    def inside(self, around: Sequence[t.Compound]) -> Iterator[None]:
        """Write code that stands in these compounds."""
        before = self._player_depth, self._team_depth, self._may_queue
        players = [compound for compound in around if compound.turn == "player"]
        self._player_depth, self._team_depth = len(players), t.frames(around, "team")
        self._may_queue = self._queues((players[-1] if players else self._rules).blocks)
        yield
        self._player_depth, self._team_depth, self._may_queue = before

    def count(self, over: Over) -> int:
        return self._rules.seats if over == "player" else len(self._rules.teams)

    def current(self, over: Over) -> Value:
        return self._slot(over)[0]

    def previous(self, over: Over) -> Value:
        return _turned(self.current(over), -1, self.count(over))

    def next(self, over: Over) -> Value:
        following = _turned(self.current(over), 1, self.count(over))
        if over == "team" or not self._may_queue:
            return following
        queued = self._queue()[0]
        return queued.ne(0).choose(queued - 1, following)

    def begin(self, over: Over, who: Value) -> None:
        """Start a turn, with nobody yet named to follow."""
        self._slot(over)[0] = who
        if over == "player":
            self._queue()[0] = 0

    def set_current(self, seat: Value) -> None:
        self._slot("player")[0] = seat

    def set_next(self, seat: Value) -> None:
        self._queue()[0] = seat + 1

    def field(self, register: t.Register) -> str:
        """The field of the state that holds this part of the turn here."""
        players, teams = self._player_depth, self._team_depth
        return {"current": f"seat {players}", "next": f"queued {players}", "team": f"team {teams}"}[register]

    def _slot(self, over: Over) -> Array:
        return self._storage.field(self.field("current" if over == "player" else "team"))

    def _queue(self) -> Array:
        return self._storage.field(self.field("next"))

    def _queues(self, blocks: Sequence[t.Block]) -> bool:
        """Whether a `cycle next` acts on the frame that these blocks run in."""
        return any(
            block.turn != "player" and self._queues(block.blocks)
            if isinstance(block, t.Compound)
            else "next" in self._facts.effects.writes(block)
            for block in blocks
        )


def over_of(expr: t.Expr) -> Over:
    """Whether an expression is about players or teams."""
    return "player" if expr.type in (t.Type.PLAYER, t.Type.PLAYERS) else "team"


def _turned(current: Value, by: int, count: int) -> Value:
    if count & (count - 1) == 0:
        return (current + by) & count - 1
    if by > 0:
        return current.eq(count - 1).choose(0, current + 1)
    return current.eq(0).choose(count - 1, current - 1)
