"""Python's hold on one compiled world, for stepping it a call at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardsim.compiler.layout import CallFrame
from cardsim.compiler.program import Program
from cardsim.compiler.world import CompiledWorld
from cardsim.core.keys import OptionKey
from cardsim.core.world import Status
from cardsim.jit.heap import Heap, Placed, address_of
from cardsim.jit.machine import Library
from cardsim.jit.typed import buffer


class Outcome(NamedTuple):
    """Where a native call left a game."""

    status: int
    state: bytes
    chance: int
    keys: list[OptionKey]
    scores: tuple[int, ...]
    ranks: tuple[int, ...]  # only if there are tie-breaks


class Scratch:
    """The scratch space of a game's modules. Worlds that take turns can share it."""

    def __init__(self) -> None:
        self._spaces: dict[Library, tuple[memoryview, int]] = {}

    def address(self, library: Library) -> int:
        if library not in self._spaces:
            space = buffer(library.call("scratch_size") + 8, "uint8")
            self._spaces[library] = space, address_of(space)
        return self._spaces[library][1]


class Handle:
    def __init__(self, program: Program, heap: Heap, scratch: Scratch) -> None:
        layout = program.layout
        self.world = CompiledWorld(layout)
        self._program, self._scratch, self.placed = program, scratch, heap.place(self.world)
        self._hooks: int | None = None
        self._frame = np.frombuffer(self.placed.bytes, np.uint64)
        self.streams, self._scores = self.placed.words("streams", np.uint64), self.placed.words("scores")
        self._ranks = self.placed.words("ranks")[: None if program.rules.tie_breaks else 0]
        self._rows = np.frombuffer(self.world.rows, np.int64).reshape(-1, layout.key_width)
        # Asking NumPy for an address takes longer than most native calls.
        self._at_state, self._at_rows = address_of(self.world.state), address_of(self.world.rows)

    def link_playout(self) -> None:
        """Let the world's own `play_out` be called."""
        playing = self._program.playing
        self.placed["playout_code"] = playing.address("playout")
        self.placed["playing_scratch"] = self._scratch.address(playing)

    def link_steps(self, hooks: int = 0) -> None:
        """Let its other methods be called. Given the address of some `Hooks`, its steps are watched."""
        if hooks == self._hooks:
            return
        self._hooks = self.placed["watch"] = hooks
        library, apply = self._stepper()
        self.placed["advance_code"], self.placed["apply_code"] = (
            library.address("advance"),
            library.address(apply),
        )
        self.placed["stepping_scratch"] = self._scratch.address(library)
        for function in ("digests", "read_pile", "read_table", "read_points", "redeal"):
            self.placed[f"{function}_code"] = self._program.stepping.address(function)

    def link_branching(self, hooks: Placed) -> int:
        """Step by the module that branches. Give the address of its function `state_digest`."""
        library, hooks["rows"] = self._program.branching, self._at_rows
        self.placed["watch"], self.placed["stepping_scratch"] = hooks.address, self._scratch.address(library)
        self.placed["apply_code"] = library.address("take")
        for function in ("advance", "read_pile", "read_table"):
            self.placed[f"{function}_code"] = library.address(function)
        return library.address("state_digest")

    def load(self, state: bytes, chance: int) -> None:
        self.world.state[:], self._frame[CallFrame.CHANCE] = state, chance

    def offer(self, seat: int, keys: Sequence[OptionKey]) -> None:
        """Stand at a decision with these options, as if `advance` had listed them."""
        self._frame[CallFrame.SEAT], self._frame[CallFrame.OPTION_COUNT] = seat, len(keys)
        for row, key in enumerate(keys):
            self._write(row, key)

    def take(self, key: OptionKey) -> None:
        self._write(0, key)
        self._call(*self._stepper(), self._at_rows)

    def advance(self) -> int:
        return self._call(self._stepper()[0], "advance", self._at_rows)

    def play_out(self) -> int:
        return self._call(self._program.playing, "playout")

    def outcome(self, status: int) -> Outcome:
        """A copy of where the world stands, after a call that gave this status."""
        keys: list[OptionKey] = []
        scores: tuple[int, ...] = ()
        ranks: tuple[int, ...] = ()
        if status == Status.DECIDING:
            rows = self._rows[: int(self._frame[CallFrame.OPTION_COUNT])].tolist()
            keys = [(row[0], *row[2 : 2 + row[1]]) for row in rows]
        elif status == Status.FINISHED:
            scores, ranks = tuple(self._scores.tolist()), tuple(self._ranks.tolist())
        chance = int(self._frame[CallFrame.CHANCE])
        return Outcome(status, self.world.state.tobytes(), chance, keys, scores, ranks)

    def _stepper(self) -> tuple[Library, str]:
        """The module that steps this world, and its function that carries out an option."""
        return (self._program.watching, "take") if self._hooks else (self._program.stepping, "apply")

    def _call(self, library: Library, name: str, *more: int) -> int:
        return library.call(name, self._at_state, self.placed.address, self._scratch.address(library), *more)

    def _write(self, row: int, key: OptionKey) -> None:
        self._rows[row, : len(key) + 1] = key[0], len(key) - 1, *key[1:]
