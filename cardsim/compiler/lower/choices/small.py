"""Testing that some cells all hold small numbers, as `headroom` asks."""

from __future__ import annotations

from collections.abc import Iterable

from cardsim.analysis.places import Place
from cardsim.compiler.headroom import SMALL
from cardsim.compiler.layout import cell_field
from cardsim.compiler.lower.writer import Writer
from cardsim.jit.ir import Value

_MOST_NUMBERS = 32  # beyond which the test costs more than it saves


def are_small(writer: Writer, cells: Iterable[Place]) -> Value | None:
    """Whoever owns them. None if they are too many."""
    fields = sorted({cell_field(writer.layout.cell_families[cell]) for cell in cells})
    numbers = [(name, index) for name in fields for index in range(writer.layout.fields[name].length)]
    if len(numbers) > _MOST_NUMBERS:
        return None
    lifted = writer.f.constant(0)
    for name, index in numbers:
        lifted |= writer.storage.field(name)[index] + SMALL
    return lifted.is_index_into(2 * SMALL)
