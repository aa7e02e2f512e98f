"""One game as a report shows it: the value of every measure, and the sums that its figures are drawn from."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from cardsim.engine import Game
from cardsim.measures.conventions import DEFAULT, Convention
from cardsim.measures.definitions.gains import TTest, t_test
from cardsim.measures.definitions.scores import seat_scores
from cardsim.measures.definitions.skill_trace import edge
from cardsim.measures.experiments import LONE, RANDOM, SKILLED, TRACE
from cardsim.measures.figures import LeadFigures, RandomFigures, SkilledFigures
from cardsim.measures.footing import MC, TRAINED_LEVELS
from cardsim.measures.games import Games
from cardsim.measures.histogram import Histogram
from cardsim.measures.intervals import Mean, Value
from cardsim.measures.measure import NOT_TRACKED, SEVERAL_SIDES, Measure
from cardsim.measures.sides import members
from cardsim.measures.tracked import tracked_measures
from cardsim.runs.outcome import Outcome, Tally
from cardsim.studies.level import Level
from cardsim.studies.measuring.answers import Answers
from cardsim.studies.measuring.at_table import AtTable
from cardsim.studies.measuring.flow import Flow
from cardsim.studies.measuring.level_results import LevelResult, level_results
from cardsim.studies.measuring.results import NO_RANDOM_GAME, Results
from cardsim.studies.measuring.trial import Trial

T = TypeVar("T")


@dataclass(frozen=True, repr=False)
class MeasuredGame:
    game: Game
    label: str  # the game's name, with more if another game of the study has that name too
    convention: Convention
    results: Results
    outcomes: tuple[Outcome[Any], ...]  # each experiment's plan and tally
    built_in: Sequence[Measure]
    own_measures: Sequence[Measure]
    level: Level  # that was asked for
    trial: Trial | None
    answers: Answers
    card_measures: Sequence[Measure]

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def seats(self) -> int:
        return self.game.seats

    @property
    def sides(self) -> list[list[int]]:
        """The seats of each side, as the convention ranks them."""
        return members(self.results.terms.sides)

    @property
    def is_by_score(self) -> bool:
        return self.results.terms.is_by_score

    @property
    def tallies(self) -> Mapping[str, Tally]:
        return self.results.tallies

    @property
    def tally(self) -> Tally:
        return self.results.tally

    @property
    def why_no_games(self) -> str:
        return self.results.why_no_games

    @property
    def outdated(self) -> list[Outcome[Any]]:
        """The experiments that today's searches could play otherwise."""
        return [outcome for outcome in self.outcomes if outcome.outdated]

    @property
    def tracked_measures(self) -> Sequence[Measure]:
        return tracked_measures(self.game.rules)

    @cached_property
    def measures(self) -> dict[str, Value]:
        """The main measures, by name."""
        return {one.name: self.results.value(one) for one in self.built_in if one.is_main}

    @cached_property
    def further(self) -> dict[str, Value]:
        """The other built-in measures, less those of scores or of experts where they do not apply."""
        further = (one for one in self.built_in if not one.is_main and (one.formula or self.is_by_score))
        has_experts = self.level.name in TRAINED_LEVELS
        return {one.name: self.results.value(one) for one in further if has_experts or not one.is_of_experts}

    @property
    def basis(self) -> str:
        """The players that the verdicts rest on."""
        return self.results.terms.footing.basis

    @property
    def thinks_as_mc(self) -> bool:
        """Whether the thinking player is the one that the trial plays."""
        return self.convention.player in (MC, DEFAULT.player)

    def title_of(self, level: LevelResult) -> str:
        return self.convention.player if level.name == MC and not self.thinks_as_mc else level.name

    @cached_property
    def levels(self) -> dict[str, LevelResult]:
        return {level.name: level for level in level_results(self.results)}

    @property
    def verdict(self) -> LevelResult | None:
        """The level that the verdicts rest on, if it was played."""
        return next((level for level in self.levels.values() if level.is_verdict), None)

    @cached_property
    def values(self) -> dict[str, Value]:
        """Every measure: main, further, tracked and the user's, which replace any of the same name."""
        added = (*self.tracked_measures, *self.card_measures, *self.own_measures)
        return self.measures | self.further | {one.name: self.results.value(one) for one in added}

    def value_of(self, name: str) -> Value:
        """Of this game's measures, or those of another game beside it."""
        lacking = SEVERAL_SIDES if any(one.name == name for one in self.built_in) else NOT_TRACKED
        return self.values.get(name, Value(reason=NO_RANDOM_GAME if self.results.is_unplayable else lacking))

    def sum_of(self, experiment: str, summary: Callable[[Games], T]) -> T | None:
        """None if the experiment was not played, or this was not kept of such a game."""
        found: T | None = self.results.sum_of(experiment, summary)
        return found

    @property
    def random(self) -> RandomFigures:
        figures = self.sum_of(RANDOM, RandomFigures.of)
        assert figures  # random games are always played
        return figures

    @property
    def skilled(self) -> SkilledFigures | None:
        return self.sum_of(SKILLED, SkilledFigures.of)

    @property
    def leads(self) -> LeadFigures | None:
        return self.sum_of(SKILLED, LeadFigures.of)

    @property
    def trace(self) -> list[Mean]:
        """The stronger player's edge at each level of the skill trace, if that was played."""
        return [mean for level in TRACE if (mean := self.sum_of(level, edge))]

    @property
    def skilled_experiment(self) -> str:
        """That with a skilled player in every seat."""
        return self.results.terms.played_as(SKILLED)

    @property
    def thinking_experiment(self) -> str:
        """That whose scores are held against those of random play."""
        return self.skilled_experiment if len(self.sides) == 1 else LONE

    def scores(self, experiment: str) -> Histogram | None:
        """Of the seat that the convention gives to the lone skilled player."""
        scores = self.sum_of(experiment, seat_scores)
        return scores.histogram if scores else None

    @property
    def score_test(self) -> TTest | None:
        """Of skilled scores against random ones. An unfinished game, whose score is unknown, voids it."""
        ours, theirs = self.sum_of(self.thinking_experiment, seat_scores), self.sum_of(RANDOM, seat_scores)
        if not ours or not theirs or ours.unknown or theirs.unknown:
            return None
        return t_test(ours.histogram, theirs.histogram)

    @property
    def notable(self) -> dict[str, int | None]:
        """The numbers, in `skilled_experiment`, of the most typical, most dramatic and longest games."""
        skilled, leads = self.skilled, self.leads
        typical = leads.typical.game if leads else None
        return {
            "typical": skilled.typical.game if skilled and typical is None else typical,
            "dramatic": leads.dramatic.game if leads else None,
            "longest": skilled.longest.game if skilled else None,
        }

    @cached_property
    def flow(self) -> Flow:
        return Flow.of(self.game.rules, self.outcomes[0].plan.seed)

    @cached_property
    def at_table(self) -> AtTable | None:
        return AtTable.of(self.game, self.results, self.level.pace)

    @property
    def win_shares(self) -> list[Value]:
        """By side in random play, with shared wins counted as the convention says."""
        return self.random.side_wins.shares(split=self.convention.split_wins)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "label": self.label,
            "seats": self.seats,
            "measures": {name: value.to_json() for name, value in self.values.items()},
            "undefined": {name: value.reason for name, value in self.values.items() if value.reason},
            "notable": {"experiment": self.skilled_experiment, **self.notable},
            "win_share": [share.value for share in self.random.seat_wins.shares(split=True)],
            "sides": [
                {"seats": seats, "win_share": share.to_json() if len(self.sides) > 1 else None}
                for seats, share in zip(self.sides, self.random.side_wins.shares(split=True), strict=True)
            ],
            "levels": {name: level.to_json() for name, level in self.levels.items()},
            "verdict_level": self.verdict and self.verdict.name,
            "players": self._players(),
            "cards": self.answers.cards and self.answers.cards.to_json(),
            "strategies": self.answers.strategies and self.answers.strategies.to_json(),
            "at_table": self.at_table and self.at_table.to_json(),
            **ending_counts(self.tally),
            "experiments": {name: ending_counts(tally) for name, tally in self.tallies.items()},
        }

    def _players(self) -> dict[str, Any] | None:
        if not (trial := self.trial):
            return None
        return {
            "solved": trial.solved is not None,
            "exploitability": trial.solved and trial.solved.exploitability,
            "training": [self.level.training] * len(trial.levelled),
            "levelled_off": list(trial.levelled),
            "ladder": [match.to_json() for match in trial.matches],
        }

    def __repr__(self) -> str:
        return f"<Measures of {self.label}>"


def ending_counts(tally: Tally) -> dict[str, int]:
    names = ("games", "finished", "unfinished", "failed", "rollouts", "failed_rollouts")
    return {name: getattr(tally, name) for name in names}
