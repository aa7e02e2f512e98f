"""How a game came to a snapshot. What the seats know is worked out from that, and only when it is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from cardsim.errors import UsageError
from cardsim.knowledge.belief import Memory

MEMORIES = {memory.name.lower(): memory for memory in Memory}


def memory_named(name: str) -> Memory:
    if not isinstance(name, str) or name not in MEMORIES:
        raise UsageError(f"memory must be none, seen or infer, not {name!r}")
    return MEMORIES[name]


class Standing(NamedTuple):
    """A point that a game can be played on from. Its state and its beliefs are in the engine's own form."""

    state: Any
    chance: int
    beliefs: Mapping[int, Any]  # by seat, and then the onlooker's; a seat without one starts afresh


# The latest move, in the engine's own form, after the trail before it. Adding a move copies nothing.
Trail = tuple["Trail", Any] | None


class History:
    """All the snapshots that follow from one start share this."""

    def __init__(self, find_start: Callable[..., Standing], *given: Any) -> None:
        """Most games are over before anyone has asked for their start."""
        self._find_start, self._given = find_start, given

    @cached_property
    def watched(self) -> dict[Memory, tuple[Trail, Standing]]:
        """The latest that was worked out, and where."""
        return {}

    @property
    def start(self) -> Standing:
        return self._find_start(*self._given)

    def __reduce__(self) -> tuple[Any, ...]:
        return History, (Standing, *self.start)

    def nearest(self, trail: Trail, memory: Memory) -> tuple[Standing | None, list[Any]]:
        """A standing on the way here whose beliefs are known, if there is one, and the moves since."""
        since, standing = self.watched.get(memory, (None, None))
        moves, reached = traced_back(trail, since)
        return standing if reached is since else None, moves


def traced_back(trail: Trail, since: Trail = None) -> tuple[list[Any], Trail]:
    """The moves in their order, from `since` if the trail passes it, and where they begin."""
    moves = []
    while trail and trail is not since:
        trail, move = trail
        moves.append(move)
    return moves[::-1], trail


def trail_of(moves: Iterable[Any]) -> Trail:
    trail: Trail = None
    for move in moves:
        trail = trail, move
    return trail
