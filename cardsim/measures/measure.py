"""What a measure is: its words, and a formula over the sums of some experiments' games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Literal

from cardsim.measures.estimate import NO_ESTIMATES, NO_WIN, ONE_SIDE, Estimate
from cardsim.measures.experiments import RANDOM, SEARCH, SKILLED, TRAINED
from cardsim.measures.footing import TRAINED_LEVELS, Footing
from cardsim.measures.games import Games, Terms
from cardsim.measures.intervals import Mean

SEVERAL_SIDES = "only a game with one side is measured by its score"
NO_EXPERTS = "no experts were trained"
NOT_TRACKED = "the game does not count it"

# It reduces a batch to something small that `sums.added` can add up. Measures can share one.
Summary = Callable[[Games], Any]
# An experiment's name, and what to keep of its games. A user's own function is given by its name.
Need = tuple[str, Summary | str]


@dataclass(frozen=True)
class Formula:
    """`estimate` is called with the sum of each need, or with the terms where the need is `Terms`.

    It raises `Undefined` if the games give it no value.
    """

    estimate: Callable[..., Estimate]
    needs: Sequence[Need | type[Terms]]
    _: KW_ONLY
    compares_places: bool = False  # so it needs several sides
    counts_wins: bool = False  # of the only side, so the rules must say what a win is
    from_estimates: bool = False  # of the skilled player, so failed rollouts put it in doubt
    tracks: str = ""  # the tracked number that the rules must have

    @property
    def summaries(self) -> list[Need]:
        return [need for need in self.needs if isinstance(need, tuple)]


@dataclass(frozen=True)
class Measure:
    name: str  # in JSON, in CSV and in targets
    title: str
    meaning: str
    formula: Formula | None = None
    _: KW_ONLY
    by_score: Formula | None = None  # takes its place in a game that is measured by its score
    by_level: Callable[[Footing], Formula] | None = None  # and this, above the level of random play
    form: Literal["number", "share", "amount"] = "number"  # an amount is in decisions, options or points
    question: str = ""  # only the main measures, which head a report, have this and the next
    guide: str = ""  # to reading its values
    neutral: float | None = None  # the value that says nothing of a game, if it has one
    is_own: bool = False  # a user's. It takes the place of any built-in measure of its name

    @property
    def is_main(self) -> bool:
        return bool(self.question)

    @property
    def is_amount(self) -> bool:
        return self.form == "amount"

    @property
    def is_of_experts(self) -> bool:
        formula = self.formula or self.by_score
        return bool(formula and any(played in TRAINED + SEARCH for played, _ in formula.summaries))

    @property
    def goes_by_footing(self) -> bool:
        """Whether the trial decides who plays for it."""
        return bool(self.by_level) or self.is_of_experts

    def formula_for(self, terms: Terms) -> Formula | str:
        """Or why a game of this kind cannot have the measure."""
        formula = (terms.is_by_score and self.by_score) or self.formula
        if not formula:
            return SEVERAL_SIDES
        if formula.tracks and formula.tracks not in terms.tracked:
            return NOT_TRACKED
        if formula.compares_places and terms.side_count == 1:
            return ONE_SIDE
        if formula.counts_wins and terms.winning_score is None:
            return NO_WIN
        if self.is_of_experts and terms.footing.level not in TRAINED_LEVELS:
            return NO_EXPERTS
        return self.by_level(terms.footing) if self.by_level and terms.footing.level != RANDOM else formula


def average(experiment: str, summary: Callable[[Games], Mean], if_empty: str = "no game has it") -> Formula:
    """The usual formula: a mean over one experiment's games, with the bootstrap's interval."""
    return Formula(partial(Estimate.of, if_empty=if_empty), [(experiment, summary)])


def average_of_estimates(summary: Callable[[Games], Mean], if_empty: str = NO_ESTIMATES) -> Formula:
    """An average of what skilled players expected of the places, in their games against each other."""
    needs = [(SKILLED, summary), (SKILLED, _games_with_estimates)]
    return Formula(partial(_of_estimates, if_empty), needs, compares_places=True, from_estimates=True)


def _games_with_estimates(games: Games) -> int:
    return len(games.leads.game)


def _of_estimates(if_empty: str, mean: Mean, games_with_estimates: int) -> Estimate:
    return Estimate.of(mean, if_empty if games_with_estimates else NO_ESTIMATES)
