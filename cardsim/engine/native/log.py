"""The rows of decisions and estimates that native code keeps. `add` is in typed Python."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from cardsim.engine.turn import Turn
from cardsim.jit.heap import Placed
from cardsim.jit.typed import buffer
from cardsim.records.rows import DECISION_WIDTH

FIRST_ROOM = 1 << 16  # rows for decisions; estimates get four times as many


class Log:
    is_on: bool
    is_full: bool  # once a decision has been left out
    decision_rows: memoryview
    estimate_rows: memoryview
    decision_words: int  # those that are filled
    estimate_words: int

    def __init__(self, *, is_on: bool) -> None:
        self.is_on, self.is_full = is_on, False
        self.decision_rows = self.estimate_rows = buffer(0)
        self.decision_words = self.estimate_words = 0

    def add(self, game: int, turn: Turn, choice: int) -> None:
        row, estimates = self.decision_rows[self.decision_words :], self.estimate_rows[self.estimate_words :]
        words = turn.options * turn.width if turn.tried else 0
        if len(row) < DECISION_WIDTH or len(estimates) < words:
            self.is_full = True
            return
        row[0], row[1], row[2], row[3], row[4] = game, turn.seat, turn.options, choice, turn.tried != 0
        self.decision_words += DECISION_WIDTH
        if words:
            estimates[:words] = turn.estimates[:words]
            self.estimate_words += words


class Pages:
    """Fresh room for a placed `Log`."""

    def __init__(self, log: Placed, room: int, estimate_width: int) -> None:
        self._log, room = log, room * log["is_on"]
        self._rows = np.empty(room * DECISION_WIDTH, np.int64), np.empty(4 * room * estimate_width, np.int64)
        log["decision_rows"], log["estimate_rows"] = self._rows[0].data, self._rows[1].data
        log["decision_words"] = log["estimate_words"] = log["is_full"] = 0

    def close(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Give the words that were filled, of the decisions and of the estimates."""
        self._log.drop_buffers()
        return self._rows[0][: self._log["decision_words"]], self._rows[1][: self._log["estimate_words"]]
