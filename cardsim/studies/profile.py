"""All that the experiments tell of one game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cardsim.measures import scores, wins
from cardsim.measures.catalogue import FURTHER, MEASURES
from cardsim.measures.conventions import Convention
from cardsim.measures.intervals import Mean, Value
from cardsim.measures.skill_trace import skill_trace
from cardsim.runs.outcome import Outcome, Tally
from cardsim.studies.experiments import LONE, RANDOM, SKILLED, TRACE
from cardsim.studies.flow import Flow
from cardsim.studies.plays import Course, LonePlay, RandomPlay, SkilledPlay

if TYPE_CHECKING:
    from cardsim.engine import Game


NO_RANDOM_GAME = "no random game finished"
NO_TRACE = "it is costly, and is played only when asked for"


@dataclass(frozen=True, repr=False)
class Profile:
    game: Game
    label: str  # the game's name, with more if another game of the study has that name too
    convention: Convention
    tallies: Mapping[str, Tally]  # how each experiment's games ended
    random: RandomPlay
    lone: LonePlay | None  # not played if no random game finished
    skilled: SkilledPlay | None  # nor for one player
    seed: int = 0
    trace: tuple[
        Mean, ...
    ] = ()  # the stronger player's edge at each level of the skill trace, if it was played

    @classmethod
    def of(cls, label: str, convention: Convention, outcomes: Mapping[str, Outcome[Any]]) -> Profile:
        plays = {name: outcome.digests[0] for name, outcome in outcomes.items()}
        tallies = {name: outcome.tally for name, outcome in outcomes.items()}
        plan, trace = outcomes[RANDOM].plan, tuple(plays[name].edge for name in TRACE if name in plays)
        random, lone, skilled = plays[RANDOM], plays.get(LONE), plays.get(SKILLED)
        return cls(plan.game, label, convention, tallies, random, lone, skilled, plan.seed, trace)

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def seats(self) -> int:
        return self.game.seats

    @property
    def tally(self) -> Tally:
        """How the games of all its experiments ended."""
        return sum(self.tallies.values(), Tally())

    @cached_property
    def measures(self) -> dict[str, Value]:
        """The seven main measures, by name."""
        lone, skilled, seats = self.lone, self.skilled, self.seats
        if lone is None:
            return {measure.name: Value(reason=NO_RANDOM_GAME) for measure in MEASURES}
        values = {
            "order": wins.order(lone.wins, seats),
            "skill_gain": wins.skill_gain(lone.rank, self.random.rank, seats),
            "fairness": wins.fairness(self.random.wins, self.convention),
            "convergence": lone.convergence.estimate(self._why_empty(LONE, "no game had two decisions")),
        }
        if skilled is not None:
            no_estimates = self._why_no_estimates
            values["spread"] = (lone.spread + skilled.spread).estimate(no_estimates)
            values["drama"] = skilled.drama.estimate(no_estimates)
            values["security"] = skilled.security.estimate(no_estimates)
        return {measure.name: values.get(measure.name, Value(reason=wins.ONE_PLAYER)) for measure in MEASURES}

    @cached_property
    def further(self) -> dict[str, Value]:
        """The catalogue's further measures, by name."""
        random, lone, skilled, course = self.random, self.lone, self.skilled, self.course
        if lone is None or course is None:
            return {measure.name: Value(reason=NO_RANDOM_GAME) for measure in FURTHER}
        endings, duration, no_estimates = course.endings, course.duration, self._why_no_estimates
        values = {
            "decision_spread": course.decision_spread.estimate(no_estimates),
            "completion": endings.share(endings.won),
            "timeouts": endings.share(endings.timed_out),
            "duration": duration.decisions.mean_estimate(wins.NONE_FINISHED),
            "duration_sd": duration.decisions.sd_estimate(wins.NONE_FINISHED),
            "unforced_duration": duration.unforced.mean_estimate(wins.NONE_FINISHED),
            "unforced_duration_sd": duration.unforced.sd_estimate(wins.NONE_FINISHED),
            "forced_share": duration.forced_share.estimate(no_estimates),
            "random_duration": random.lengths.mean_estimate(wins.NONE_FINISHED),
            "branching": random.branching.estimate(self._why_empty(RANDOM, wins.NONE_FINISHED)),
            "score_gain": scores.score_gain(lone.results.scores, random.results.scores),
        }
        if skilled is not None:

            def estimate(mean: Mean, if_none_qualifies: str) -> Value:
                return mean.estimate(if_none_qualifies if skilled.drama.count else no_estimates)

            swings, no_loser, no_choice = skilled.swings, "nobody ever lost", "no decision offered a choice"
            values |= {
                "lead_change": estimate(swings.lead_change, "no game had two decisions"),
                "decisiveness": estimate(swings.decisiveness, no_loser),
                "decisive_level": estimate(swings.decisive_level, no_loser),
                "stability": swings.stability.estimate(no_estimates),
                "clarity_narrowness": estimate(skilled.narrowness, no_choice),
                "clarity_variance": estimate(skilled.option_variance, no_choice),
                "drawishness": endings.share(endings.drawn),
                "win_gain": scores.win_gain(lone.results, random.results),
                "skill_trace": skill_trace(self.trace) if self.trace else Value(reason=NO_TRACE),
            }
        return {measure.name: values.get(measure.name, Value(reason=wins.ONE_PLAYER)) for measure in FURTHER}

    @cached_property
    def own(self) -> dict[str, Value]:
        """The user's measures, of those experiments that were played."""
        totals = [play.own for play in (self.skilled, self.lone, self.random) if play and play.own]
        return {name: each.estimate(name) for each in totals for name in each.parts}

    @property
    def values(self) -> dict[str, Value]:
        """Every measure: main, further and the user's."""
        return self.measures | self.further | self.own

    def value_of(self, name: str) -> Value:
        return self.values.get(name, Value(reason=NO_RANDOM_GAME))

    @property
    def course(self) -> Course | None:
        """How games go with a skilled player in every seat."""
        play = self.skilled or self.lone
        return play.course if play else None

    @property
    def course_experiment(self) -> str:
        return SKILLED if self.seats > 1 else LONE

    @property
    def notable(self) -> dict[str, int | None]:
        """The numbers, in `course_experiment`, of the most typical, most dramatic and longest games."""
        course, skilled = self.course, self.skilled
        typical = skilled.typical.game if skilled else None
        return {
            "typical": course.ordinary.game if course and typical is None else typical,
            "dramatic": skilled.dramatic.game if skilled else None,
            "longest": course.longest.game if course else None,
        }

    @property
    def score_test(self) -> scores.TTest | None:
        """Of the lone skilled player's scores against a random player's."""
        return scores.t_test(self.lone.results.scores, self.random.results.scores) if self.lone else None

    @cached_property
    def flow(self) -> Flow:
        return Flow.of(self.game.rules, self.seed)

    @property
    def win_shares(self) -> list[Value]:
        """By seat in random play, with shared wins counted as the convention says."""
        return self.random.wins.shares(split=self.convention.split_wins)

    def to_json(self) -> dict[str, Any]:
        tally = self.tally
        return {
            "name": self.name,
            "label": self.label,
            "seats": self.seats,
            "measures": {name: value.to_json() for name, value in self.values.items()},
            "undefined": {name: value.reason for name, value in self.values.items() if value.reason},
            "notable": {"experiment": self.course_experiment, **self.notable},
            "win_share": [share.value for share in self.random.wins.shares(split=True)],
            **ending_counts(tally),
            "experiments": {name: ending_counts(tally) for name, tally in self.tallies.items()},
        }

    def __repr__(self) -> str:
        return f"<Profile of {self.label}>"

    @property
    def _why_no_estimates(self) -> str:
        tried = self.tallies[self.course_experiment].rollouts
        otherwise = (
            "no rollout finished" if tried else f"the player {self.convention.player} records no estimates"
        )
        return self._why_empty(self.course_experiment, otherwise)

    def _why_empty(self, experiment: str, otherwise: str) -> str:
        tally = self.tallies[experiment]
        if not tally.finished:
            return wins.NONE_FINISHED
        return "the game has no decisions" if tally.without_decisions == tally.finished else otherwise


def ending_counts(tally: Tally) -> dict[str, int]:
    names = ("games", "finished", "unfinished", "failed", "rollouts", "failed_rollouts")
    return {name: getattr(tally, name) for name in names}
