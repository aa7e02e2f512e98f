"""The native function that is being written, and the game that it is for."""

from __future__ import annotations

from cardsim.compiler.hazards import Hazards
from cardsim.compiler.layout import CallFrame, Layout
from cardsim.compiler.lower.exits import Exits
from cardsim.compiler.storage import Storage
from cardsim.jit.ir import Array, Function, Value


class Context:
    """The function takes `state`, `frame` (a `CallFrame`) and `scratch`. Nothing here knows any form."""

    def __init__(self, f: Function, layout: Layout) -> None:
        self.f, self.layout, self.rules, self.facts = f, layout, layout.rules, layout.facts
        self.hazards = Hazards(layout.rules)
        self.storage = Storage(f, layout, f.array("state"))
        self.storage.keep_in_registers()
        self.frame = f.array("frame")
        self.chance = f.variable(self.frame[CallFrame.CHANCE])
        self.steps = f.variable(layout.rules.limits.steps)  # those left before the limit
        self.exits = Exits(f, layout)

    def write_back(self) -> None:
        """Hand the caller what has been kept in registers."""
        self.storage.write_back()
        self.frame[CallFrame.CHANCE] = self.chance.get()

    def buffer(self, count: int, bits: int = 64) -> Array:
        return self.f.module.scratch(self.f.array("scratch"), count, bits)

    def card_buffer(self, count: int) -> Array:
        # One spare place lets a card be written before it is known to be kept.
        return self.buffer(count + 1, self.layout.node_bits)

    def mask(self, cards: int) -> Value:
        return self.f.constant(cards, self.layout.mask_bits)
