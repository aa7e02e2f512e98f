"""The modules of native code that a game compiles to."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial

from cardsim.compiler.branching import Brancher, write_branching
from cardsim.compiler.knowledge.deduction import write_deduce
from cardsim.compiler.knowledge.watching import Watcher, write_events, write_take
from cardsim.compiler.layout import Layout
from cardsim.compiler.lower.functions import write_advance, write_apply, write_playout
from cardsim.compiler.reading import write_read_memory, write_read_picks, write_read_slot, write_read_turns
from cardsim.compiler.sampling import (
    write_digests,
    write_read_pile,
    write_read_points,
    write_read_table,
    write_redeal,
)
from cardsim.jit.ir import Module
from cardsim.jit.machine import COMPILING

# A run waits only for the modules that it needs. Rollouts and samples never pay for being watched.
CONTENTS: dict[str, list[Callable[[Module, Layout], None]]] = {
    "playing": [write_playout],
    "stepping": [
        write_advance,
        write_apply,
        write_digests,
        write_read_pile,
        write_read_table,
        write_read_points,
        write_read_memory,
        write_read_turns,
        write_read_slot,
        write_redeal,
    ],
    "watching": [
        write_events,
        partial(write_advance, listener=Watcher),
        partial(write_apply, listener=Watcher),
        write_take,
    ],
    "branching": [
        write_events,
        write_branching,
        partial(write_advance, listener=Brancher),
        partial(write_apply, listener=Brancher),
        write_take,
        write_read_pile,
        write_read_table,
    ],
    "deducing": [write_deduce],
    "tracing": [write_read_picks],
}
_FRAMES_FOR_EACH_LEVEL = 40


def module_text(name: str, layout: Layout, *, has_pdep: bool) -> str:
    module = Module(has_pdep=has_pdep)
    with COMPILING:  # all threads share the recursion limit
        depth = sys.getrecursionlimit()
        sys.setrecursionlimit(depth + _FRAMES_FOR_EACH_LEVEL * layout.rules.limits.nesting)
        try:
            for write in CONTENTS[name]:
                write(module, layout)
        finally:
            sys.setrecursionlimit(depth)
    module.function("scratch_size").give(module.scratch_size)
    return str(module)
