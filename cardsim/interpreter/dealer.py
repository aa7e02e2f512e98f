"""The orders that the rules leave open."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cardsim.core.state import Cards
from cardsim.core.streams import Chance, shuffled
from cardsim.language import tree as t


class Dealer:
    """This one does as the compiled code does. Narration brings others."""

    def shuffle(self, cards: Cards, chance: Chance) -> Cards:
        return tuple(shuffled(cards, chance))

    def in_turn(self, loop: t.Stmt, collection: t.Expr, members: Sequence[Any]) -> Sequence[Any]:
        """The order in which a statement takes its members. It may differ only if the rules never read it."""
        return members
