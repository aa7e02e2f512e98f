"""The rules of thumb that run as machine code, and asking them from Python."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from threading import get_ident
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.core.streams import Stream
from cardsim.encoding.proposer import Proposer
from cardsim.engine import Random, View
from cardsim.engine.turn import Policy, Turn
from cardsim.jit.typed import buffer
from cardsim.knowledge.belief import Memory
from cardsim.language.habits import GRADED, Habit, habit_text
from cardsim.players.habits.rule import RuleOfThumb


class Compiled(RuleOfThumb):
    """Its threshold is that of its last step, if that step is graded."""

    def __init__(self, habit: Habit) -> None:
        self._habit, self.is_graded = habit, habit[-1].word in GRADED
        self.threshold = habit[-1].threshold if self.is_graded else None

    @property
    def habit(self) -> Habit:
        return self._with(self.threshold)

    @property
    def at_any_level(self) -> Habit:
        return self._with(None)

    @property
    def name(self) -> str:
        return habit_text(self.at_any_level)

    def propose(self, view: View, rng: Random) -> list[int]:
        return list(np.flatnonzero(_panel_of(self.habit, get_ident()).ask(view).proposed[0]).tolist())

    def _with(self, threshold: float | None) -> Habit:
        return (*self._habit[:-1], self._habit[-1].at(threshold)) if self.is_graded else self._habit


def memory_for(habits: Iterable[Habit]) -> Memory:
    """Only a count of particular cards can reach into a face-down pile, such as a seat's own deck."""
    least = {"owned": 1, "total": 1, "size": 2}
    counts = (len(step.subject) >= least[step.word] for one in habits for step in one if step.word in least)
    return Memory.SEEN if any(counts) else Memory.NONE


class Answers(NamedTuple):
    proposed: NDArray[np.bool_]  # habits by options
    levels: NDArray[np.int64]  # by habit, where it proposed anything


class Panel:
    """A thinker that asks each of some habits, and makes no move."""

    def __init__(self, habits: Sequence[Habit]) -> None:
        self.habits, self.memory, self._rows = tuple(habits), memory_for(habits), buffer(0)

    @property
    def settings(self) -> Hashable:
        """Its policy writes in its own rows, so no other can share that."""
        return self, len(self._rows)

    def policy(self, turn: Turn) -> Policy:
        return _Asking(turn, self.habits, self._rows)

    def ask(self, view: View) -> Answers:
        keys, count = [option.key for option in view.options], len(self.habits)

        size = count * (len(keys) + 1)
        if size > len(self._rows):
            self._rows = buffer(4 * size)
        view._snapshot.offering(keys).think(self, Stream(0))
        rows = np.array(self._rows[:size]).reshape(count, len(keys) + 1)
        return Answers(rows[:, 1:] != 0, rows[:, 0])


@lru_cache(maxsize=64)
def _panel_of(habit: Habit, thread: int) -> Panel:
    return Panel([habit])


class _Asking:
    """In typed Python (see `jit/typed.py`). It leaves a row for each habit: its level, then its options."""

    _turn: Turn
    _proposer: Proposer
    _rows: memoryview

    def __init__(self, turn: Turn, habits: Sequence[Habit], rows: memoryview) -> None:
        self._turn, self._proposer = turn, Proposer(turn.rules, habits, turn.offers, turn.most_options)
        self._rows = rows

    def choose(self) -> int:
        proposer, width = self._proposer, self._turn.options + 1
        proposer.offers.look()
        for habit in range(proposer.habits):
            row = self._rows[habit * width : (habit + 1) * width]
            for place in range(width):
                row[place] = 0
            for option in proposer.listed[: proposer.propose(habit)]:
                row[option + 1] = 1
            row[0] = proposer.level
        return 0
