"""Measuring games: what to keep of each experiment's batches, whether they are being played or read back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from cardsim.engine import Game
from cardsim.measures.conventions import Convention
from cardsim.measures.definitions.table import at_pace
from cardsim.measures.experiments import SEARCH, TRAINED
from cardsim.measures.figures import figure_needs
from cardsim.measures.footing import LEARNED, TRAINED_LEVELS, Footing
from cardsim.measures.games import Games, Terms
from cardsim.measures.measure import Formula, Measure, Summary
from cardsim.measures.registry import MEASURES
from cardsim.measures.sittings import SITTINGS
from cardsim.measures.sums import added
from cardsim.measures.tracked import tracked_measures
from cardsim.players import parse_player
from cardsim.players.registry import is_native, kind_named
from cardsim.records.batch import Batch
from cardsim.records.manifest import Experiment
from cardsim.records.rows import no_games
from cardsim.runs.outcome import Outcome
from cardsim.runs.plan import Plan
from cardsim.runs.reader import stored_outcome
from cardsim.runs.searches import AT_RANDOM
from cardsim.studies.card_worth.measures import card_measures, card_values
from cardsim.studies.level import UNTRAINED, Level
from cardsim.studies.measuring.answers import NO_ANSWERS, NOT_ASKED, Answers, Asked, stored_answers
from cardsim.studies.measuring.experiments import experiment_of
from cardsim.studies.measuring.matches import with_own_deals
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.own_measures import OwnMeasure
from cardsim.studies.measuring.results import FEWEST_GAMES, Results
from cardsim.studies.measuring.sitting import Seated
from cardsim.studies.measuring.trial import Trial, stored_trial

Digest = tuple[Any, ...]  # the sum of each summary


@dataclass(frozen=True)
class Measuring:
    """What is to be measured of one game."""

    label: str  # the game's name, with more if another game of the study has that name too
    game: Game
    convention: Convention
    own: Sequence[OwnMeasure] = ()
    _: KW_ONLY
    is_paired: bool = False
    only: Sequence[Measure] | None = None  # by default, every measure and what the report draws
    level: Level = UNTRAINED
    trial: Trial | None = None
    asked: Asked = NOT_ASKED
    answers: Answers = NO_ANSWERS

    @cached_property
    def terms(self) -> Terms:
        game, convention, name = self.game, self.convention, self.convention.player
        player = parse_player(name) if kind_named(name) else None
        budget = player.rollouts_each if player and is_native(player) and player.rollouts_each(1) else None
        sides = convention.sides(game.sides)
        facts = game.higher_wins, game.winning_score, budget, self.is_paired, game.tracked
        cards = () if self.asked.cards is None else tuple(card_values(self.answers.cards))
        return Terms(convention, sides, *facts, self._footing, cards)

    @property
    def _footing(self) -> Footing:
        level, trial = self.level.name, self.trial
        basis = trial.basis if trial else LEARNED if level in TRAINED_LEVELS else level
        by_points = self.convention.by_sides and self.game.payoff == "score"
        return Footing(level, basis, by_points, trial.solved if trial else None)

    @property
    def needs_trial(self) -> bool:
        measures = MEASURES.values() if self.only is None else self.only
        return self.level.name in TRAINED_LEVELS and (
            self.asked.is_any
            or any(
                one.goes_by_footing and isinstance(one.formula_for(self.terms), Formula) for one in measures
            )
        )

    def as_stored(self, folder: Path, study: Mapping[str, Any]) -> Measuring:
        """With the trial and the answers that a manifest has for it."""
        trial = stored_trial(folder, study, self.label, self.terms.side_count)
        return replace(self, trial=trial, answers=stored_answers(folder, study, self.label))

    def digest(self, plan: Plan) -> Callable[[Batch], Digest]:
        own: dict[str, OwnMeasure | Seated] = {measure.name: measure for measure in self.own}
        own[SITTINGS] = Seated(self.level.pace)
        summaries = [own[one].summary(plan) if isinstance(one, str) else one for one in self._summaries(plan)]
        name = experiment_of(plan)
        if name not in TRAINED + SEARCH:
            return partial(_digest, self.terms, summaries)
        # The runs of training are held against each other deal by deal, and have no budget of rollouts.
        digest = partial(_digest, self.terms._replace(is_paired=True, budget=None), summaries)
        return partial(_of_own_deals, digest, SEARCH.index(name)) if name in SEARCH else digest

    def read(self, folder: Path, stored: Experiment, plan: Plan) -> Outcome[Digest]:
        """A stored experiment's outcome. Games that cannot be measured are counted, but add to no sum."""
        digest = self.digest(plan)
        outcome = stored_outcome(folder, stored, plan, digest, added)
        if _has_barely_begun(outcome) or self._shows_no_skill(outcome):
            return replace(outcome, digests=[digest(no_games(plan.game.seats, len(plan.game.tracked)))])
        return outcome

    def measured(self, outcomes: Iterable[Outcome[Digest]]) -> MeasuredGame:
        by_name = {experiment_of(outcome.plan): outcome for outcome in outcomes}
        results = Results(
            self.terms,
            {
                name: dict(zip(self._summaries(outcome.plan), outcome.digests[0], strict=True))
                for name, outcome in by_name.items()
            },
            {name: outcome.tally for name, outcome in by_name.items()},
            frozenset(name for name, outcome in by_name.items() if _has_barely_begun(outcome)),
            any(map(self._shows_no_skill, by_name.values())),
        )
        played = tuple(replace(outcome, digests=[]) for outcome in by_name.values())
        built_in = tuple(at_pace(one, self.level.pace) for one in MEASURES.values())
        own = tuple(one.measure for one in self.own)
        return MeasuredGame(
            self.game,
            self.label,
            self.convention,
            results,
            played,
            built_in,
            own,
            self.level,
            self.trial,
            self.answers,
            card_measures(self.asked.cards),
        )

    def _summaries(self, plan: Plan) -> list[Summary | str]:
        """Those that are wanted of this plan's games, once each."""
        terms, measures, needs = self.terms, self.only, []
        if measures is None:
            own, needs = [one.measure for one in self.own], figure_needs(terms)
            measures = [*MEASURES.values(), *tracked_measures(self.game.rules), *own]
        for measure in measures:
            if isinstance(formula := measure.formula_for(terms), Formula):
                needs += formula.summaries
        name = experiment_of(plan)
        return list(dict.fromkeys(summary for played, summary in needs if terms.played_as(played) == name))

    def _shows_no_skill(self, outcome: Outcome[Any]) -> bool:
        """Whether release 0.1.0 played it at random, in a game that is measured by its score."""
        return self.convention.by_sides and outcome.outdated == AT_RANDOM


def _digest(terms: Terms, summaries: Sequence[Summary], batch: Batch) -> Digest:
    return tuple(map(Games(batch, terms).shared, summaries))


def _of_own_deals(digest: Callable[[Batch], Digest], run: int, batch: Batch) -> Digest:
    return digest(with_own_deals(batch, run))


def _has_barely_begun(outcome: Outcome[Any]) -> bool:
    """Whether an experiment was interrupted too early to be measured."""
    return outcome.tally.games < min(outcome.plan.games, FEWEST_GAMES)
