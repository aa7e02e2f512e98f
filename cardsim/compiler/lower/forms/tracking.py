"""Adding to the designer's tracked numbers."""

from __future__ import annotations

from cardsim.compiler.lower.writer import Writer, lowers
from cardsim.language import tree as t


@lowers(t.Track)
def track(writer: Writer, node: t.Track) -> None:
    amount = writer.value(node.amount)
    totals, index = writer.storage.field("tracked"), writer.rules.tracked.index(node.name)
    totals[index] = (totals[index] + amount).at_least(-t.MOST_TRACKED).at_most(t.MOST_TRACKED)
