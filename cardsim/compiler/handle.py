"""Python's hold on one compiled world, for stepping it a call at a time."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from cardsim.compiler.layout import CallFrame
from cardsim.compiler.packets import Packer
from cardsim.compiler.program import Program
from cardsim.compiler.world import CompiledWorld
from cardsim.jit.heap import Heap, Placed, address_of, raise_if_failed
from cardsim.jit.machine import Library
from cardsim.jit.typed import buffer

_READERS = (
    "digests",
    "read_pile",
    "read_table",
    "read_points",
    "read_memory",
    "read_turns",
    "read_slot",
    "redeal",
)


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
        self.streams = self.placed.words("streams", np.uint64)
        self.packer, self._heap = Packer(layout, self.world), heap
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
        stepping = self._program.stepping
        self.placed["listing_code"] = stepping.address("advance")
        self.placed["listing_scratch"] = self._scratch.address(stepping)
        for function in _READERS:
            self.placed[f"{function}_code"] = stepping.address(function)

    def link_tracing(self) -> None:
        """Let `read_picks` be called."""
        self.placed["picks_code"] = self._program.tracing.address("read_picks")
        self.placed["tracing_scratch"] = self._scratch.address(self._program.tracing)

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

    def unpack(self, packet: bytes) -> None:
        self.packer.room[: len(packet)] = packet
        raise_if_failed(self._unpack())

    def packet(self, status: int) -> bytes:
        """Where the world stands, after a call that gave this status."""
        self.packer.asked[0] = status
        raise_if_failed(self._pack())
        return self.packer.room[: self.packer.size[0]].tobytes()

    def take(self, option: int) -> None:
        self._call(*self._stepper(), self._at_rows + 8 * option * self._program.layout.key_width)

    def advance(self) -> int:
        return self._call(self._stepper()[0], "advance", self._at_rows)

    def play_out(self) -> int:
        return self._call(self._program.playing, "playout")

    @cached_property
    def _pack(self) -> Callable[[], int]:
        return self._heap.place(self.packer).method("pack", self.packer.size)

    @cached_property
    def _unpack(self) -> Callable[[], int]:
        return self._heap.place(self.packer).method("unpack", self.packer.size)

    def _stepper(self) -> tuple[Library, str]:
        """The module that steps this world, and its function that carries out an option."""
        return (self._program.watching, "take") if self._hooks else (self._program.stepping, "apply")

    def _call(self, library: Library, name: str, *more: int) -> int:
        return library.call(name, self._at_state, self.placed.address, self._scratch.address(library), *more)
