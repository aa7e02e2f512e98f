"""All that the three experiments tell of one game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cardsim.measures import wins
from cardsim.measures.catalogue import MEASURES
from cardsim.measures.conventions import Convention
from cardsim.measures.intervals import Value
from cardsim.runs.outcome import Outcome, Tally
from cardsim.studies.experiments import LONE, RANDOM, SKILLED, LonePlay, RandomPlay, SkilledPlay

if TYPE_CHECKING:
    from cardsim.engine import Game


@dataclass(frozen=True)
class Profile:
    game: Game
    label: str  # the game's name, with more if another game of the study has that name too
    convention: Convention
    tallies: Mapping[str, Tally]  # how each experiment's games ended
    random: RandomPlay
    lone: LonePlay | None  # not played if no random game finished
    skilled: SkilledPlay | None  # nor for one player

    @classmethod
    def of(cls, label: str, convention: Convention, outcomes: Mapping[str, Outcome[Any]]) -> Profile:
        plays = {name: outcome.digests[0] for name, outcome in outcomes.items()}
        tallies = {name: outcome.tally for name, outcome in outcomes.items()}
        game = outcomes[RANDOM].plan.game
        return cls(game, label, convention, tallies, plays[RANDOM], plays.get(LONE), plays.get(SKILLED))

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
        """Every measure of the catalogue, by name."""
        lone, skilled, seats = self.lone, self.skilled, self.seats
        if lone is None:
            return {measure.name: Value(reason="no random game finished") for measure in MEASURES}
        values = {
            "order": wins.order(lone.wins, seats),
            "skill_gain": wins.skill_gain(lone.rank, self.random.rank, seats),
            "fairness": wins.fairness(self.random.wins, self.convention),
            "convergence": lone.convergence.estimate(self._why_empty(LONE, "no game had two decisions")),
        }
        if skilled is not None:
            no_estimates = self._why_empty(SKILLED, "no rollout finished")
            values["spread"] = (lone.spread + skilled.spread).estimate(no_estimates)
            values["drama"] = skilled.drama.estimate(no_estimates)
            values["security"] = skilled.security.estimate(no_estimates)
        return {measure.name: values.get(measure.name, Value(reason=wins.ONE_PLAYER)) for measure in MEASURES}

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
            "measures": {name: value.to_json() for name, value in self.measures.items()},
            "undefined": {name: value.reason for name, value in self.measures.items() if value.reason},
            "win_share": [share.value for share in self.random.wins.shares(split=True)],
            **ending_counts(tally),
            "experiments": {name: ending_counts(tally) for name, tally in self.tallies.items()},
        }

    def _why_empty(self, experiment: str, otherwise: str) -> str:
        tally = self.tallies[experiment]
        if not tally.finished:
            return wins.NONE_FINISHED
        return "the game has no decisions" if tally.without_decisions == tally.finished else otherwise


def ending_counts(tally: Tally) -> dict[str, int]:
    names = ("games", "finished", "unfinished", "failed", "rollouts", "failed_rollouts")
    return {name: getattr(tally, name) for name in names}
