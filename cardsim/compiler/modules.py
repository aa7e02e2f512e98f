"""The two modules of native code that a game compiles to."""

from __future__ import annotations

import sys
from collections.abc import Callable

from cardsim.compiler.ir import Module
from cardsim.compiler.layout import Layout
from cardsim.compiler.lower.control import write_advance, write_apply, write_playout
from cardsim.compiler.routines.batches import write_games, write_random_games, write_repeat_playouts
from cardsim.compiler.routines.monte_carlo import write_estimate, write_sample

# Random play needs only the first, so it waits for half the compiling.
CONTENTS: dict[str, list[Callable[[Module, Layout], None]]] = {
    "playing": [write_playout, write_random_games, write_repeat_playouts],
    "stepping": [write_advance, write_apply, write_sample, write_estimate, write_games],
}
_FRAMES_FOR_EACH_LEVEL = 40


def module_text(name: str, layout: Layout, *, has_pdep: bool) -> str:
    module = Module(has_pdep=has_pdep)
    depth = sys.getrecursionlimit()
    sys.setrecursionlimit(depth + _FRAMES_FOR_EACH_LEVEL * layout.rules.limits.nesting)
    try:
        for write in CONTENTS[name]:
            write(module, layout)
    finally:
        sys.setrecursionlimit(depth)
    module.function("scratch_size").give(module.scratch_size)
    return str(module)
