"""All that the experiments tell of one game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cardsim.measures import one_side, scores, wins
from cardsim.measures.catalogue import BY_SCORE, FROM_ESTIMATES, FURTHER, MEASURES
from cardsim.measures.conventions import Convention
from cardsim.measures.intervals import Mean, Value
from cardsim.measures.sides import members
from cardsim.measures.skill_trace import skill_trace
from cardsim.runs.outcome import Outcome, Tally
from cardsim.runs.searches import AT_RANDOM
from cardsim.studies.experiments import LONE, RANDOM, SKILLED, TRACE
from cardsim.studies.flow import Flow
from cardsim.studies.plays import Course, LonePlay, RandomPlay, SkilledPlay

if TYPE_CHECKING:
    from cardsim.engine import Game

FEWEST_GAMES = 30  # with fewer, intervals are not to be trusted far into their tails
NO_RANDOM_GAME = "no random game finished"
NO_TRACE = "it is costly, and is played only when asked for"
INTERRUPTED = f"the run was interrupted before {FEWEST_GAMES} of its games were stored"
NO_SKILL = "its thinking players moved at random in the release that played it"
SEVERAL_SIDES = "only a game with one side is measured by its score"


def has_barely_begun(outcome: Outcome[Any]) -> bool:
    """Whether an experiment was interrupted too early to be measured."""
    return outcome.tally.games < min(outcome.plan.games, FEWEST_GAMES)


def shows_no_skill(outcome: Outcome[Any], convention: Convention) -> bool:
    """Whether release 0.1.0 played it at random, in a game that is measured by its score."""
    return convention.by_sides and outcome.outdated == AT_RANDOM


@dataclass(frozen=True, repr=False)
class Profile:
    game: Game
    label: str  # the game's name, with more if another game of the study has that name too
    convention: Convention
    tallies: Mapping[str, Tally]  # how each experiment's games ended
    random: RandomPlay
    lone: LonePlay | None  # not played if no random game finished
    skilled: SkilledPlay | None  # nor with one side
    seed: int = 0
    trace: tuple[Mean, ...] = ()  # the stronger player's edge at each level of the skill trace
    together: LonePlay | None = None  # a skilled player in every seat of the only side
    barely_begun: frozenset[str] = frozenset()  # experiments
    outdated: tuple[Outcome[Any], ...] = ()  # those that today's searches could play otherwise

    @classmethod
    def of(cls, label: str, convention: Convention, outcomes: Mapping[str, Outcome[Any]]) -> Profile:
        plays = {name: outcome.digests[0] for name, outcome in outcomes.items()}
        tallies = {name: outcome.tally for name, outcome in outcomes.items()}
        plan, random, lone = outcomes[RANDOM].plan, plays[RANDOM], plays.get(LONE)
        early = frozenset(name for name, outcome in outcomes.items() if has_barely_begun(outcome))
        profile = cls(
            plan.game, label, convention, tallies, random, lone, None, plan.seed, barely_begun=early
        )
        profile = replace(profile, outdated=tuple(each for each in outcomes.values() if each.outdated))
        if len(profile.sides) == 1:
            return replace(profile, together=plays.get(profile.course_experiment))
        trace = tuple(plays[name].edge for name in TRACE if name in plays)
        return replace(profile, skilled=plays.get(SKILLED), trace=trace)

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def seats(self) -> int:
        return self.game.seats

    @property
    def sides(self) -> list[list[int]]:
        """The seats of each side, as the convention ranks them."""
        return members(self.convention.sides(self.game.sides))

    @property
    def tally(self) -> Tally:
        """How the games of all its experiments ended."""
        return sum(self.tallies.values(), Tally())

    @property
    def is_by_score(self) -> bool:
        """Whether it has one side, and the convention measures such a game by its score."""
        return self.random.scored is not None

    @cached_property
    def measures(self) -> dict[str, Value]:
        """The seven main measures, by name."""
        random, lone, skilled, together = self.random, self.lone, self.skilled, self.together
        if lone is None:
            return {measure.name: Value(reason=NO_RANDOM_GAME) for measure in MEASURES}
        no_estimates = self._why_no_estimates
        values = {
            "order": wins.order(lone.wins, len(self.sides)),
            "skill_gain": wins.skill_gain(lone.rank, random.rank, len(self.sides)),
            "fairness": wins.fairness(random.wins, self.convention),
            "convergence": lone.convergence.estimate(self._why_empty(LONE, "no game had two decisions")),
        }
        if skilled is not None:
            spread = (lone.spread + skilled.spread).estimate(no_estimates)
            values["spread"] = Value(reason=INTERRUPTED) if self.barely_begun & {LONE, SKILLED} else spread
            values["drama"] = skilled.drama.estimate(no_estimates)
            values["security"] = skilled.security.estimate(no_estimates)
        if together and together.course and together.scored and random.scored:
            results = together.results, random.results
            values["order"] = one_side.order(together.scored, random.scored)
            values["skill_gain"] = one_side.score_skill(*results, self.game.higher_wins)
            values["spread"] = one_side.score_spread(together.course.decision_spread, *results, no_estimates)
        return self._explained(values, [measure.name for measure in MEASURES])

    @cached_property
    def further(self) -> dict[str, Value]:
        """The catalogue's further measures, by name."""
        random, thinking, skilled, course = self.random, self.thinking, self.skilled, self.course
        names = [measure.name for measure in (*BY_SCORE * self.is_by_score, *FURTHER)]
        if thinking is None or course is None:
            return {name: Value(reason=NO_RANDOM_GAME) for name in names}
        endings, duration, no_estimates = course.endings, course.duration, self._why_no_estimates
        none, played = wins.NONE_FINISHED, self.course_experiment
        gain = scores.score_gain(thinking.results.scores, random.results.scores)
        values = {
            "decision_spread": course.decision_spread.estimate(no_estimates),
            "completion": endings.share(endings.won),
            "timeouts": endings.share(endings.timed_out),
            "duration": self._unbounded(duration.decisions.mean_estimate(none), played),
            "duration_sd": self._unbounded(duration.decisions.sd_estimate(none), played),
            "unforced_duration": self._unbounded(duration.unforced.mean_estimate(none), played),
            "unforced_duration_sd": self._unbounded(duration.unforced.sd_estimate(none), played),
            "forced_share": duration.forced_share.estimate(no_estimates),
            "random_duration": self._unbounded(random.lengths.mean_estimate(none), RANDOM),
            "branching": random.branching.estimate(self._why_empty(RANDOM, none)),
            "score_gain": self._unbounded(gain, self.thinking_experiment, RANDOM),
        }
        if thinking.scored and random.scored:
            values |= {
                "score": self._unbounded(thinking.results.scores.mean_estimate(none), played),
                "score_sd": self._unbounded(thinking.results.scores.sd_estimate(none), played),
                "random_score": self._unbounded(random.results.scores.mean_estimate(none), RANDOM),
                "win_rate": thinking.scored.win_rate(),
                "random_win_rate": random.scored.win_rate(),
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
                "drawishness": endings.drawishness(),
                "win_gain": scores.win_gain(thinking.results, random.results),
                "skill_trace": skill_trace(self.trace) if self.trace else Value(reason=NO_TRACE),
            }
        return self._explained(values, names)

    @cached_property
    def own(self) -> dict[str, Value]:
        """The user's measures, of those experiments that were played."""
        plays = self.skilled, self.together, self.lone, self.random
        totals = [play.own for play in plays if play and play.own]
        return {name: each.estimate(name) for each in totals for name in each.parts}

    @property
    def values(self) -> dict[str, Value]:
        """Every measure: main, further and the user's."""
        return self.measures | self.further | self.own

    def value_of(self, name: str) -> Value:
        return self.values.get(name, Value(reason=SEVERAL_SIDES if self.lone else NO_RANDOM_GAME))

    @property
    def thinking(self) -> LonePlay | None:
        """The play whose scores are held against those of random play."""
        return self.together or self.lone

    @property
    def thinking_experiment(self) -> str:
        return self.course_experiment if self.together else LONE

    @property
    def course(self) -> Course | None:
        """How games go with a skilled player in every seat."""
        play = self.skilled or self.together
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
        """Of skilled scores against random ones. An unfinished game, whose score is unknown, voids it."""
        if self.thinking is None or self._lacks_games(self.thinking_experiment, RANDOM):
            return None
        return scores.t_test(self.thinking.results.scores, self.random.results.scores)

    @cached_property
    def flow(self) -> Flow:
        return Flow.of(self.game.rules, self.seed)

    @property
    def win_shares(self) -> list[Value]:
        """By side in random play, with shared wins counted as the convention says."""
        return self.random.wins.shares(split=self.convention.split_wins)

    @property
    def why_no_games(self) -> str:
        """Why an experiment has nothing to show."""
        if self.barely_begun:
            return INTERRUPTED
        return NO_SKILL if self._shows_no_skill else wins.NONE_FINISHED

    def to_json(self) -> dict[str, Any]:
        tally = self.tally
        return {
            "name": self.name,
            "label": self.label,
            "seats": self.seats,
            "measures": {name: value.to_json() for name, value in self.values.items()},
            "undefined": {name: value.reason for name, value in self.values.items() if value.reason},
            "notable": {"experiment": self.course_experiment, **self.notable},
            "win_share": [share.value for share in self.random.seat_wins.shares(split=True)],
            "sides": [
                {"seats": seats, "win_share": share.to_json() if len(self.sides) > 1 else None}
                for seats, share in zip(self.sides, self.random.wins.shares(split=True), strict=True)
            ],
            **ending_counts(tally),
            "experiments": {name: ending_counts(tally) for name, tally in self.tallies.items()},
        }

    def __repr__(self) -> str:
        return f"<Profile of {self.label}>"

    def _explained(self, values: Mapping[str, Value], names: list[str]) -> dict[str, Value]:
        """In the order of `names`, each with the true reason if it is undefined."""
        found = {name: values.get(name, Value(reason=wins.ONE_SIDE)) for name in names}
        if self.tally.lacks_rollouts:
            found |= {name: _anything(found[name]) for name in FROM_ESTIMATES if name in found}
        return {
            name: Value(reason=value.reason.replace(wins.NONE_FINISHED, self.why_no_games))
            if value.reason
            else value
            for name, value in found.items()
        }

    @property
    def _shows_no_skill(self) -> bool:
        return any(shows_no_skill(outcome, self.convention) for outcome in self.outdated)

    def _lacks_games(self, *experiments: str) -> bool:
        return any(self.tallies[name].stops for name in experiments)

    def _unbounded(self, value: Value, *experiments: str) -> Value:
        """No interval can cover the lengths or scores that unfinished games could have had."""
        return replace(value, low=None, high=None) if self._lacks_games(*experiments) else value

    @property
    def _why_no_estimates(self) -> str:
        tried = self.tallies[self.course_experiment].rollouts
        otherwise = (
            "no rollout finished" if tried else f"the player {self.convention.player} records no estimates"
        )
        return self._why_empty(self.course_experiment, otherwise)

    def _why_empty(self, experiment: str, otherwise: str) -> str:
        tally = self.tallies[experiment]
        if not tally.finished or experiment in self.barely_begun or self._shows_no_skill:
            return wins.NONE_FINISHED
        return "the game has no decisions" if tally.without_decisions == tally.finished else otherwise


def _anything(value: Value) -> Value:
    return value if value.value is None or value.low is None else Value.of(value.value, (0, 1))


def ending_counts(tally: Tally) -> dict[str, int]:
    names = ("games", "finished", "unfinished", "failed", "rollouts", "failed_rollouts")
    return {name: getattr(tally, name) for name in names}
