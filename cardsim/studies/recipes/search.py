"""Finding recipes: first the best against the experts, and then the best answer to each in turn."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, zip_longest
from math import isqrt
from typing import NamedTuple

import numpy as np

from cardsim.core.streams import Stream, deal_key
from cardsim.engine import Game
from cardsim.measures.experiments import RUNS
from cardsim.players.habits import HabitPlayer
from cardsim.players.trained.trainer import Step
from cardsim.runs.archive import Recalled
from cardsim.runs.plan import Plan
from cardsim.studies.duels import WATCHABLE, Results, Stakes
from cardsim.studies.experts import Experts
from cardsim.studies.recipes.arena import Arena
from cardsim.studies.recipes.climbing import HEATS, RACE, Climber
from cardsim.studies.recipes.imitation import Recipe, stock_from
from cardsim.studies.runner import Runner
from cardsim.workers.execute import trainer_for

LONGEST = 8  # rules in a recipe, unless another length is asked for
_FEWEST_GAMES, _MOST_GAMES = 4, 300  # in the first heat of a race
_SURE = 3  # standard errors by which an answer must beat the recipe before it


class Effort(NamedTuple):
    watched: int  # decisions of the experts
    race: int  # decisions in one race
    races: int  # for the first recipe. An answer gets twice as many, as games between recipes are cheap
    answers: int


def search(runner: Runner, game: Game, experts: Experts, effort: Effort, longest: int) -> list[Recipe]:
    """None of its games is stored, and none has a deal of the study's own."""
    seed, stakes = deal_key(runner.seed, -RUNS) >> 2, Stakes.of(game)
    plans = [
        Plan("watched", game, (experts.player(run),) * game.seats, WATCHABLE, seed + run, False, WATCHABLE)
        for run in range(RUNS)
    ]
    outcomes = replace(runner, folder=None).play(plans, stakes.results)
    watched = [Results.joined(outcome.digests) for outcome in outcomes]

    def games_of(plan: Plan, results: Results) -> Iterator[Recalled]:
        return (results.example(plan, number, 0).recall(game, plan.name) for number in results.choices)

    in_turn = (one for games in zip_longest(*map(games_of, plans, watched)) for one in games if one)
    stock = stock_from(game, in_turn, effort.watched, longest)
    if not stock.habits:
        return []
    trainer = trainer_for(runner.workers if isinstance(runner.workers, int) else None, runner.progress)
    answers, done = effort.answers * any(game.sides), count(1)
    races = effort.races * (1 + 2 * answers)

    def advance() -> None:
        trainer.progress(Step(f"searching for strategies in {game.name}", min(next(done) / races, 1)))

    unit = min(max(effort.race // (RACE * experts.length), _FEWEST_GAMES), _MOST_GAMES)
    spread = round(float(np.nanstd(np.concatenate([one.points for one in watched]))), 3)
    with ThreadPoolExecutor(trainer.workers) as threads:
        arena = Arena(game, seed + RUNS, spread, threads)
        climber = Climber(arena, stock, Stream(seed), longest, unit, advance)
        found = [climber.best(stock.seeds, [outcome.plan.players[0] for outcome in outcomes], effort.races)]
        for _ in range(answers):
            rival = HabitPlayer.of(found[-1])
            answer = climber.best([*found, *stock.seeds], [rival], 2 * effort.races)
            own, theirs = arena.marks([answer, found[-1]], rival, HEATS[-1][1] * unit)
            if answer in found or (own - theirs).sum() <= _SURE * isqrt(int(np.square(own - theirs).sum())):
                break
            found.append(answer)
    return found
