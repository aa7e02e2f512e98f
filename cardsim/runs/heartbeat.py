"""Where play has got to, for another thread or process to read."""

from __future__ import annotations

from typing import Any, NamedTuple

LOADING = -3  # the players, in a new process
COMPILING = -2
NOBODY = -1


class Activity(NamedTuple):
    moves: int = 0  # asked for so far, which tells one from the next
    game: int = 0
    seat: int = 0
    player: int = COMPILING  # the index of the Python player that is to answer, or what is going on instead


class Heartbeat:
    def __init__(self, cells: Any = None) -> None:
        """The cells are a list, or memory shared with another process."""
        self.cells = list(Activity()) if cells is None else cells

    def read(self) -> Activity:
        return Activity(*self.cells[:])

    def begin_game(self, number: int) -> None:
        self.cells[1] = number

    def show(self, player: int, seat: int = 0) -> None:
        cells = self.cells
        cells[0], cells[2], cells[3] = cells[0] + 1, seat, player
