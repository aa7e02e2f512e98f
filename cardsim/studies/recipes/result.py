"""What was found of a game's strategies. A change to its fields needs a new `ANSWERS_VERSION`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from cardsim.measures.intervals import Value
from cardsim.studies.duels import Example
from cardsim.studies.experts import Experts

EXPERTS = "experts"
BETTER, AS_GOOD, NEARLY, BEATEN, UNCLEAR, NO_SKILL = (
    "better",
    "as good",
    "nearly as good",
    "beaten",
    "unclear",
    "no skill",
)


@dataclass(frozen=True)
class Entrant:
    name: str
    player: str  # as `--players` takes it
    text: str  # as a rules file states it
    rules: int
    is_stated: bool
    results: tuple[Value, ...]  # alone at a table of each entrant; with one side, just its own
    gain: Value  # its part of what the experts gain over random play
    share: float | None  # of the equilibrium mix
    share_without_experts: float | None

    def to_json(self, names: list[str]) -> dict[str, Any]:
        return {
            "name": self.name,
            "player": self.player,
            "text": self.text or None,
            "stated": self.is_stated,
            "against": {name: one.to_json() for name, one in zip(names, self.results, strict=False)},
            "gain": self.gain.to_json(),
            "mix": self.share,
            "mix_without_experts": self.share_without_experts,
        }


@dataclass(frozen=True)
class Matchups:
    experts: Experts
    by_points: bool  # results are in points, and not in shares of the wins
    sides: int
    games: int  # for each matchup
    entrants: tuple[Entrant, ...]  # the experts come last
    random: Value  # the result of random play among the experts
    best: str | None  # the recipe that does best among the experts
    verdict: str | None  # on that one
    cycle: tuple[str, ...]  # each beats the next, and the last beats the first
    searched: Value  # the result of `expert`, which searches, at a table of the best recipe
    example: Example | None  # of the best recipe among the experts

    @property
    def recipes(self) -> tuple[Entrant, ...]:
        return self.entrants[:-1]

    @property
    def best_recipe(self) -> Entrant | None:
        return next((one for one in self.recipes if one.name == self.best), None)

    def to_json(self) -> dict[str, Any]:
        names = [one.name for one in self.entrants] if self.sides > 1 else ["nobody"]
        return {
            "strategies": [one.to_json(names) for one in self.entrants],
            "unit": "points" if self.by_points else "win share",
            "best": self.best,
            "verdict": self.verdict,
            "cycle": list(self.cycle),
            "random": self.random.to_json(),
            "searching_expert": self.searched.to_json(),
            "players_are_sound": self.experts.is_sound,
        }
