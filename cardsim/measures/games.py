"""A batch of an experiment's games, as a measure sees it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import inf
from typing import Any, NamedTuple, TypeVar

from numpy.typing import NDArray

from cardsim.measures.conventions import Convention
from cardsim.measures.experiments import LONE, SKILLED
from cardsim.measures.finished import finished, unknown_games
from cardsim.measures.footing import AT_RANDOM, Footing
from cardsim.measures.intervals import Floats, Mean, Unknown, Value
from cardsim.measures.leads import Leads
from cardsim.measures.option_values import Budget, OptionValues
from cardsim.measures.sides import by_side, side_weights
from cardsim.records.batch import Batch, GameColumns

T = TypeVar("T")


class Terms(NamedTuple):
    """What a measure must know beside the records."""

    convention: Convention
    sides: tuple[int, ...]  # of each seat, as the convention ranks them
    higher_wins: bool = True
    winning_score: int | None = None
    budget: Budget | None = None  # the skilled player's, if it gives each option the same rollouts
    is_paired: bool = False  # with another game, deal by deal. Some sums are kept by deal only then
    tracked: tuple[str, ...] = ()  # the names of the tracked numbers, in the order of the records
    footing: Footing = AT_RANDOM
    cards: tuple[tuple[str, Value], ...] = ()  # the measures of cards, which have experiments of their own

    @property
    def side_count(self) -> int:
        return max(self.sides) + 1

    @property
    def is_by_score(self) -> bool:
        """Whether the game has one side, and the convention measures such a game by its score."""
        return self.convention.by_sides and self.side_count == 1

    def played_as(self, experiment: str) -> str:
        """With one seat, the lone skilled player is all the players."""
        return LONE if experiment == SKILLED and len(self.sides) == 1 else experiment


class Games:
    """The records, and what several measures make of them. Each of those is worked out once, if at all."""

    def __init__(self, batch: Batch, terms: Terms) -> None:
        self.batch, self.terms = batch, terms
        self._shared: dict[object, Any] = {}

    @cached_property
    def by_side(self) -> Batch:
        """The batch as if each side were one seat."""
        return by_side(self.batch, self.terms.sides)

    @cached_property
    def weights(self) -> Floats | None:
        """For each game, so that the plan's first player counts as often on a small side as on a large."""
        return side_weights(self.by_side, self.terms.sides)

    @cached_property
    def finished(self) -> GameColumns:
        return finished(self.batch).games

    @cached_property
    def unknown(self) -> Unknown:
        """The games that did not finish."""
        return unknown_games(self.batch)

    @cached_property
    def leads(self) -> Leads:
        return Leads.of(self.by_side)

    @cached_property
    def option_values(self) -> OptionValues:
        return OptionValues.of(self.by_side, self.terms.budget)

    def shared(self, function: Callable[[Games], T]) -> T:
        """`function` of these games, for a step that several measures have in common."""
        if function not in self._shared:
            self._shared[function] = function(self)
        result: T = self._shared[function]
        return result

    def mean(
        self, values: NDArray[Any], low: float = -inf, high: float = inf, *, deals: NDArray[Any] | None = None
    ) -> Mean:
        """Of a value for each finished game, or for those whose `deals` are given.

        Any game's value lies from `low` to `high`, so that the interval can cover those that did not finish.
        """
        return Mean.of(self.finished.deal if deals is None else deals, values).lacking(
            self.unknown, low, high
        )
