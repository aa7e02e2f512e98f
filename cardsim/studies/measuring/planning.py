"""From what is to be measured to the games that are played: the trial, and then the experts' experiments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cardsim.errors import UsageError
from cardsim.measures.experiments import SEARCH, TRAINED, TREE
from cardsim.measures.footing import EXPERT, FULL_SEARCH, ISMCTS, LEARNED
from cardsim.measures.sittings import games_read
from cardsim.measures.sums import added
from cardsim.players import Player, parse_player
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.runs.plan import MAX_SEED, Plan
from cardsim.runs.writer import describe
from cardsim.studies.experts import compiled, trained_player
from cardsim.studies.measuring import sizes
from cardsim.studies.measuring.answers import ANSWERS, NO_ANSWERS, answers_of, to_store
from cardsim.studies.measuring.digests import Measuring
from cardsim.studies.measuring.experiments import experiment_of, needed_experiments
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.trial import TRIALS
from cardsim.studies.measuring.trying import experts_after, trial_of
from cardsim.studies.runner import Runner, check_report

_MOST_TRAINED = 30  # times the games of an experiment
_FEWEST_TRAINED, _FEWEST_SURVEYED, _FEWEST_FOR_VERDICTS = 300, 21, 30


def measure_games(
    runner: Runner, games: Sequence[tuple[Measuring, Sequence[Plan]]], count: int, study: Mapping[str, Any]
) -> list[MeasuredGame]:
    """Play all the games' plans on one pool, with the experts' if their level asks for them.

    `count` is the games in an experiment, and `study` is what the manifest stores beside them.
    """
    study = {**study, **games[0][0].level.to_json(), **games[0][0].asked.to_json()}
    tried_games, kept = _tried(runner, games)
    study, planned = study | kept, []
    for (_, plans), tried in zip(games, tried_games, strict=True):
        every = [*plans, *_expert_plans(tried, count, runner.seed)]
        if tried.only is not None:
            needed = needed_experiments(tried.only, tried.terms.side_count, tried.terms.footing)
            every = [plan for plan in every if experiment_of(plan) in needed]
        planned.append((tried, every))
    digests = [measuring.digest(plan) for measuring, plans in planned for plan in plans]
    every = [plan for _, plans in planned for plan in plans]
    outcomes = iter(runner.play(every, digests, merge=added, terms=study))
    return [measuring.measured([next(outcomes) for _ in plans]) for measuring, plans in planned]


def _tried(
    runner: Runner, games: Sequence[tuple[Measuring, Sequence[Plan]]]
) -> tuple[list[Measuring], dict[str, Any]]:
    """Each game with its trial and its answers, and those as the manifest stores them.

    A stored run keeps its own.
    """
    # A game that random play cannot finish has just one plan.
    wanted = [measuring.needs_trial and len(plans) > 1 for measuring, plans in games]
    folder, stored = runner.folder, None
    if folder and any(wanted):
        if (folder / MANIFEST).exists():
            stored = Manifest.read(folder).study
        else:  # training is slow, so refuse beforehand
            check_report(
                folder, describe([plan for _, plans in games for plan in plans], {"kind": runner.kind})
            )

    def tried(measuring: Measuring) -> Measuring:
        if folder is None or stored is None:
            game, training, whole = compiled(measuring.game), measuring.level.training, measuring.only is None
            trial, answers = trial_of(runner, game, measuring.terms, training, whole=whole), NO_ANSWERS
            if measuring.asked.is_any:
                experts = experts_after(trial, training)
                answers = answers_of(runner, game, experts, measuring.asked, is_searching=not whole)
            return replace(measuring, trial=trial, answers=answers)
        if not (found := measuring.as_stored(folder, stored)).trial:
            raise UsageError(
                f"{folder} holds a different run (it has no experts of {found.label}); use another folder"
            )
        return found

    every = [tried(one) if is_wanted else one for (one, _), is_wanted in zip(games, wanted, strict=True)]
    if stored:
        return every, {key: stored[key] for key in (TRIALS, ANSWERS) if key in stored}
    trials = {one.label: one.trial.to_json() for one in every if one.trial}
    return every, ({TRIALS: trials} if trials else {}) | to_store({one.label: one.answers for one in every})


def _expert_plans(measuring: Measuring, count: int, seed: int) -> list[Plan]:
    if not (trial := measuring.trial):
        return []
    game, level = compiled(measuring.game), measuring.level
    lengths = sizes.Lengths(trial.length, trial.random_length)

    def games(kind: str, work: int, fewest: int) -> int:
        return sizes.games_within(work * count / 1000, lengths.work(kind), min(fewest, count), count)

    def for_verdicts(kind: str) -> int:
        return count if level.name == FULL_SEARCH else games(kind, sizes.VERDICT_WORK, _FEWEST_FOR_VERDICTS)

    def plan(name: str, player: Player, games: int, seed: int, kept: bool = False) -> Plan:
        table, keep = (player,) * game.seats, games if kept else games_read(name)
        return Plan(f"{measuring.label}/{name}", game, table, games, seed, keep_decisions=keep)

    work = sizes.TRAINED_WORK * max(count / 1000, 1)  # a smaller study would save too little by less
    many = sizes.games_within(work, lengths.work(LEARNED), _FEWEST_TRAINED, _MOST_TRAINED * count)
    quick = EXPERT if trial.solved else LEARNED
    plans = [
        plan(name, trained_player(quick, level.training, run), sizes.each_run(many), seed)
        for run, name in enumerate(TRAINED)
    ]
    few, settings = for_verdicts(EXPERT), [f"survey={sizes.SURVEY}"]
    if trial.basis != EXPERT:
        few = games(sizes.SURVEYOR, sizes.SURVEY_WORK, _FEWEST_SURVEYED)
        settings.append(f"effort={sizes.SURVEY_EFFORT}")
    for run, name in enumerate(SEARCH):
        expert = trained_player(EXPERT, level.training, run, *settings)
        plans.append(plan(name, expert, sizes.each_run(few), (seed + run) & MAX_SEED, kept=True))
    if trial.basis == ISMCTS:
        plans.append(plan(TREE, parse_player(ISMCTS), for_verdicts(ISMCTS), seed, kept=True))
    return plans
