"""How a game came to a snapshot. What the seats know is worked out from that, and only when it is needed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from cardsim.core.keys import OptionKey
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


class History(NamedTuple):
    start: Standing
    keys: tuple[OptionKey, ...]  # the options taken since
    watched: dict[Memory, tuple[int, Standing]]  # the latest standing worked out, after so many of them

    @classmethod
    def at(cls, start: Standing) -> History:
        return cls(start, (), {})

    def then(self, key: OptionKey) -> History:
        return History(self.start, (*self.keys, key), self.watched.copy())
