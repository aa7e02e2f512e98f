"""The functions of the step interface that samplers and searches need. `core/world.py` describes them."""

from __future__ import annotations

from cardsim.compiler.layout import Layout
from cardsim.compiler.storage import Pile, Storage
from cardsim.core.streams import INCREMENT
from cardsim.jit.ir import Module, Value

_MOST_UNROLLED_PICKS = 3


def write_read_pile(module: Module, layout: Layout) -> None:
    f = module.function("read_pile", "*state", "pile", "*cards")
    f.give(Storage(f, layout, f.array("state")).unload(Pile(f.number("pile"), None), f.array("cards")))


def write_redeal(module: Module, layout: Layout) -> None:
    f = module.function("redeal", "*state", "*other", "count", "*piles", "*ends", "*cards")
    f.array("state", 8).copy_from(f.array("other"), layout.size)
    storage, ends = Storage(f, layout, f.array("state")), f.array("ends")
    with f.loop(f.number("count")) as place:
        pile, start = Pile(f.array("piles")[place], None), ends[place]
        storage.reload(pile, f.array("cards").at(start), ends[place + 1] - start)
    for index in range(len(layout.rules.tracked)):
        storage.field("tracked")[index] = 0
    f.give(0)


def write_digests(module: Module, layout: Layout) -> None:
    f = module.function("digests", "*rows", "count", "parent", "*digests")
    with f.loop(f.number("count")) as option:
        row = f.array("rows").at(option * layout.key_width)
        digest = f.variable(_mixed(f.number("parent"), row[0]))
        if layout.most_picks <= _MOST_UNROLLED_PICKS:
            for pick in range(layout.most_picks):
                digest.set((row[1] > pick).choose(_mixed(digest.get(), row[2 + pick]), digest.get()))
        else:
            with f.loop(row[1]) as place:
                digest.set(_mixed(digest.get(), row[place + 2]))
        f.array("digests")[option] = digest.get()
    f.give(0)


def _mixed(digest: Value, word: Value) -> Value:
    """As `core.world.mixed`."""
    product = (digest ^ word) * INCREMENT
    return product ^ product >> 29
