"""Stepping a compiled game from Python, with one native call for each move."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

from cardsim.compiler.handle import Handle
from cardsim.compiler.program import Program
from cardsim.engine.native.workspace import Workspace
from cardsim.jit.heap import raise_if_failed
from cardsim.jit.typed import buffer
from cardsim.spaces.presenter import Presenter, Spaces


class Stepper:
    """It serves one thread. A game that is played straight on stays loaded from move to move."""

    def __init__(self, program: Program) -> None:
        self.space = space = Workspace(program)
        space.real.link_steps()
        placed = space.heap.place(packer := space.real.packer)
        self.deal, self.take = placed.method("deal", packer.size), placed.method("take", packer.size)
        self.head, self.asked, self.size = packer.head, packer.asked, packer.size
        self.room: Any = (ctypes.c_char * len(packer.room)).from_buffer(packer.room)  # a slice is bytes
        self.loaded = b""  # the packet that the world stands at, if it is known
        self.presenters: dict[Spaces, tuple[Presenter, Callable[[], int]]] = {}

    def add_presenter(self, spaces: Spaces) -> tuple[Presenter, Callable[[], int]]:
        space, result = self.space, buffer(1)
        if spaces.actions.needs_tracing:
            space.real.link_tracing()
        presenter = Presenter(space.program.rules, spaces, space.real.world, space.observers)
        run = space.heap.place(presenter).method("answer", result)

        def answer() -> int:
            if error := run():
                raise_if_failed(error)
            return result[0]  # type: ignore[no-any-return]

        return self.presenters.setdefault(spaces, (presenter, answer))

    def load(self, packet: bytes) -> None:
        """For a caller that only reads the world."""
        if packet is not self.loaded:
            self.borrowed().unpack(packet)
            self.loaded = packet

    def borrowed(self) -> Handle:
        """For a caller that changes the world."""
        self.loaded = b""
        return self.space.real
