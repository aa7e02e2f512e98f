"""Which cards go with winning: how often the sides that hold a card, or a kind of card, win."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.measures.intervals import Floats, Mean, Unknown, Value
from cardsim.measures.paired import Difference, Reading, difference
from cardsim.measures.sums import Sums

NOBODY = -1
_UNIT = 2.0**-30  # multiples of this add up exactly


class CardEffect(NamedTuple):
    cards: str  # a card's name, or an attribute and its value
    held: int
    win_share: Value  # of its holders
    effect: Difference  # from the win share of the holders of any card


@dataclass(frozen=True)
class Holdings(Sums):
    """The holders' win shares, for all cards together and for each kind."""

    overall: Mean
    kinds: dict[str, Mean]

    @classmethod
    def of(
        cls,
        deals: NDArray[np.int64],
        wins: Floats,
        holders: NDArray[np.int16],
        kinds: Mapping[str, Sequence[int]],
    ) -> Holdings:
        """`holders` is games by cards: a seat, or `NOBODY`. `wins` is games by seats: the side's share.

        In a game that did not finish, the wins are NaN, and each card that may have been held has a holder.
        """
        finished, held = ~np.isnan(wins[:, 0]), holders != NOBODY
        won = np.take_along_axis(np.rint(wins / _UNIT) * _UNIT, holders.astype(np.intp), axis=1) * held

        def mean(cards: Sequence[int]) -> Mean:
            totals, counts = won[:, cards].sum(axis=1), held[:, cards].sum(axis=1)
            known = Mean.of(deals[finished], totals[finished], counts[finished])
            return known.lacking(Unknown.of(deals[~finished], known.count, counts[~finished] * 1.0), 0, 1)

        return cls(mean(range(holders.shape[1])), {name: mean(cards) for name, cards in kinds.items()})

    def effects(self) -> list[CardEffect]:
        """Of each kind that was ever held, the best first. The effects' intervals hold for all at once."""
        held = {name: mean for name, mean in self.kinds.items() if mean.count}
        effects = []
        for name, mean in held.items():
            overall, reading = Reading.of(self.overall), Reading.of(mean)
            # A rare card whose few holders all lost shows no spread of its own.
            least = sqrt(overall.value * (1 - overall.value) * (1 / mean.count - 1 / self.overall.count))
            effect = difference(overall, reading, len(held), least)
            effects.append(CardEffect(name, mean.count, Value.of(mean.value, None), effect))
        return sorted(effects, key=lambda one: -(one.win_share.value or 0))
