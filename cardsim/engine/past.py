"""How a game came to a moment. What the seats know is worked out from that, and only when it is needed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from cardsim.interpreter.knowledge.mind import Memory
from cardsim.interpreter.options import OptionKey
from cardsim.language.errors import UsageError

MEMORIES = {memory.name.lower(): memory for memory in Memory}


def memory_named(name: str) -> Memory:
    if not isinstance(name, str) or name not in MEMORIES:
        raise UsageError(f"memory must be none, seen or infer, not {name!r}")
    return MEMORIES[name]


class Standing(NamedTuple):
    """A point that a game can be played on from. Its state and its minds are in the engine's own form."""

    state: Any
    chance: int
    minds: Mapping[int, Any]  # by seat, and then the onlooker's; a seat without one starts afresh


class Past(NamedTuple):
    start: Standing
    keys: tuple[OptionKey, ...]  # the options taken since
    watched: dict[Memory, tuple[int, Standing]]  # the latest standing worked out, after so many of them

    @classmethod
    def at(cls, start: Standing) -> Past:
        return cls(start, (), {})

    def then(self, key: OptionKey) -> Past:
        return Past(self.start, (*self.keys, key), self.watched.copy())
