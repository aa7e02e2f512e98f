"""Playing recipes against each other and against the experts."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import inf
from operator import sub
from typing import NamedTuple

import numpy as np

from cardsim.engine import Game
from cardsim.language.habits import written_strategy
from cardsim.measures.experiments import RANDOM, RUNS
from cardsim.measures.footing import EXPERT
from cardsim.measures.intervals import Floats, Value
from cardsim.measures.paired import Reading
from cardsim.measures.sides import rotating_side
from cardsim.players import Player, parse_player
from cardsim.players.habits import HabitPlayer
from cardsim.runs.plan import Plan
from cardsim.studies.duels import WATCHABLE, Example, Results, Stages, Stakes, reading_of, seed_of, value_of
from cardsim.studies.experts import Experts, trained_player
from cardsim.studies.recipes.equilibrium import equilibrium, shortest_cycle
from cardsim.studies.recipes.imitation import Recipe
from cardsim.studies.recipes.result import (
    AS_GOOD,
    BEATEN,
    BETTER,
    EXPERTS,
    NEARLY,
    NO_SKILL,
    UNCLEAR,
    Entrant,
    Matchups,
)

AS_MUCH, NEARLY_AS_MUCH = 0.9, 0.75  # of what the experts gain over random play
MOST_STATED = 12
_CLAIMS = 50  # so that chance passes for skill once in a thousand times

Pair = tuple[str, str]  # the lone entrant, and the one at the rest of the table


class _Listed(NamedTuple):
    player: str
    habits: Recipe
    is_stated: bool


def matchups(
    stages: Stages,
    game: Game,
    experts: Experts,
    seed: int,
    found: Sequence[Recipe],
    games: int,
    searched: int,
) -> Matchups:
    """Each run of training plays so many `games` of each matchup, and `searched` with the search."""
    stated = list(game.rules.strategies.items())[:MOST_STATED]
    listed = {name: _Listed(name, strategy.habits, True) for name, strategy in stated}
    names = (name for number in range(1, 99) if (name := f"RECIPE_{number}") not in game.rules.strategies)
    listed |= {next(names): _Listed(HabitPlayer.of(one).name, one, False) for one in found}
    return _Table(stages, game, experts, seed, listed, games).matchups(searched)


@dataclass
class _Table:
    stages: Stages
    game: Game
    experts: Experts
    seed: int
    listed: dict[str, _Listed]
    games: int

    def __post_init__(self) -> None:
        self.stakes, self.names = Stakes.of(self.game), [*self.listed, EXPERTS]
        self.sides = max(self.game.sides) + 1
        self.fields = self.names if self.sides > 1 else [EXPERTS]
        self.results: dict[Pair, list[tuple[Plan, Results]]] = {}
        self._play([(EXPERTS, EXPERTS), (RANDOM, EXPERTS)], self.games)
        self._play(
            [(lone, field) for lone, field in product(self.names, self.fields) if lone != field], self.games
        )

    def matchups(self, searched: int) -> Matchups:
        among = max(len(self.results) - 1, 1)
        readings = {name: reading for name in self.listed if (reading := self._reading((name, EXPERTS)))}
        best = max(readings, key=lambda name: readings[name].value, default=None)
        gains = {name: self._gain(reading) for name, reading in readings.items()}
        if best and searched and not self.experts.is_solved:
            self._play([(EXPERT, best)], searched)
        margins = self._margins(among * _CLAIMS)
        mix, simple_mix = (self._mix(margins, names) for names in (self.names, list(self.listed)))
        beats = [
            [(margins.get((one, other), Value()).low or 0) > 0 for other in self.names] for one in self.names
        ]

        def entrant(name: str) -> Entrant:
            player, habits, is_stated = self.listed.get(name) or (self.experts.player(0).name, (), False)
            return Entrant(
                name,
                player,
                written_strategy(name, habits) if habits else "",
                len(habits),
                is_stated,
                tuple(self._value((name, field), among) for field in self.fields),
                gains.get(name, Value()),
                mix.get(name),
                simple_mix.get(name),
            )

        return Matchups(
            self.experts,
            self.stakes.by_points,
            self.sides,
            RUNS * self.games,
            tuple(map(entrant, self.names)),
            self._value((RANDOM, EXPERTS), among),
            best,
            best and _verdict(gains[best]),
            tuple(self.names[at] for at in shortest_cycle(beats)),
            self._value((EXPERT, best or ""), 1),
            self._example(best) if best else None,
        )

    def _play(self, pairs: Sequence[Pair], games: int) -> None:
        seats, lone = range(self.game.seats), rotating_side(self.game.sides)

        def plan(pair: Pair, run: int) -> Plan:
            one, field = (self._player(name)(run) for name in pair)
            players, title = (
                tuple(one if seat in lone else field for seat in seats),
                "{} among {}".format(*pair),
            )
            name = f"{self.game.name}/{title} {run + 1}"
            return Plan(name, self.game, players, games, seed_of(self.seed, run), True, WATCHABLE)

        plans = [plan(pair, run) for pair in pairs for run in range(RUNS)]
        played = zip(
            plans,
            map(Results.joined, self.stages.play(plans, [self.stakes.results] * len(plans))),
            strict=True,
        )
        self.results |= {pair: [next(played) for _ in range(RUNS)] for pair in pairs}

    def _player(self, name: str) -> Callable[[int], Player]:
        if name == EXPERTS:
            return self.experts.player
        if name == EXPERT:
            return lambda run: trained_player(EXPERT, self.experts.training, run)
        return lambda run: parse_player(self.listed[name].player if name in self.listed else name)

    def _numbers(self, pair: Pair) -> list[Floats]:
        return [one.of_first_player(points=self.stakes.by_points) for _, one in self.results.get(pair, ())]

    def _reading(self, pair: Pair) -> Reading | None:
        if pair not in self.results:
            return None
        is_trained = not self.experts.is_solved and bool({EXPERTS, EXPERT} & {*pair})
        bounds = (-inf, inf) if self.stakes.by_points else (0, 1)
        return reading_of(self._numbers(pair), bounds, is_trained=is_trained)

    def _value(self, pair: Pair, among: int) -> Value:
        if self.sides > 1 and pair[0] == pair[1]:
            return Value()
        games = sum(map(len, self._numbers(pair)))
        value = value_of(self._reading(pair), among, games, not self.stakes.by_points)
        return value if self.stakes.by_points else value.within(0, 1)

    def _gain(self, recipe: Reading) -> Value:
        experts, random = self._reading((EXPERTS, EXPERTS)), self._reading((RANDOM, EXPERTS))
        if (
            not (experts and random)
            or (Reading.combined(sub, experts, random).estimate(_CLAIMS).low or 0) <= 0
        ):
            return Value()
        part = Reading.combined(
            lambda own, most, least: (own - least) / (most - least), recipe, experts, random
        )
        return part.estimate(len(self.listed)).rounded(6)

    def _margins(self, among: int) -> dict[Pair, Value]:
        """Half the gap between how each does at a table of the other."""
        margins = {}
        for pair in product(self.names, self.fields if self.sides > 1 else ()):
            if (ours := self._reading(pair)) and (theirs := self._reading((pair[1], pair[0]))):
                margins[pair] = Reading.combined(lambda one, other: (one - other) / 2, ours, theirs).estimate(
                    among
                )
        return margins

    def _mix(self, margins: dict[Pair, Value], names: Sequence[str]) -> dict[str, float]:
        if self.sides == 1 or not names:
            return {}
        table = [[margins.get((one, other), Value()).value or 0 for other in names] for one in names]
        return dict(zip(names, equilibrium(np.array(table, float)), strict=True))

    def _example(self, name: str) -> Example | None:
        """Its first win, or else its best game."""
        plan, results = self.results[name, EXPERTS][0]
        numbers = self._numbers((name, EXPERTS))[0]
        number = max(results.choices, key=lambda number: numbers[number], default=None)
        return None if number is None else results.example(plan, number, number % self.game.seats)


def _verdict(gain: Value) -> str:
    if gain.value is None:
        return NO_SKILL
    low, high = -inf if gain.low is None else gain.low, inf if gain.high is None else gain.high
    if low >= AS_MUCH:
        return BETTER if low > 1 else AS_GOOD
    return NEARLY if low >= NEARLY_AS_MUCH else BEATEN if high < 1 else UNCLEAR
