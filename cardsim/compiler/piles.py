"""The functions through which a sampler reads a state's piles and deals them anew."""

from __future__ import annotations

from cardsim.compiler.layout import Layout
from cardsim.compiler.storage import Pile, Storage
from cardsim.jit.ir import Module


def write_pile_access(module: Module, layout: Layout) -> None:
    """`read_pile` and `redeal`, as `core/world.py` describes them."""
    f = module.function("read_pile", "*state", "pile", "*cards")
    f.give(Storage(f, layout, f.array("state")).unload(Pile(f.number("pile"), None), f.array("cards")))

    f = module.function("redeal", "*state", "*other", "count", "*piles", "*ends", "*cards")
    f.array("state", 8).copy_from(f.array("other"), layout.size)
    storage, ends = Storage(f, layout, f.array("state")), f.array("ends")
    with f.loop(f.number("count")) as place:
        pile, start = Pile(f.array("piles")[place], None), ends[place]
        storage.reload(pile, f.array("cards").at(start), ends[place + 1] - start)
    f.give(0)
