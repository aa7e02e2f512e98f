"""What `cards` and `strategies` do alike: they have experts tried, and keep them with their run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.engine import Game
from cardsim.errors import StorageError, UsageError
from cardsim.measures.conventions import DEFAULT
from cardsim.measures.experiments import RUNS
from cardsim.measures.footing import EXPERT
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.runs.plan import Plan, whole_number
from cardsim.runs.reader import stored_plans
from cardsim.runs.writer import describe
from cardsim.studies.experts import Experts
from cardsim.studies.level import Level
from cardsim.studies.measuring.digests import Measuring
from cardsim.studies.measuring.trying import experts_after, trial_of
from cardsim.studies.plain_json import part_of
from cardsim.studies.runner import Runner, check_report

_EXPERTS = "experts"  # in a manifest's `study`
_FEWEST_GAMES, _MOST_GAMES = 30, 1_000_000  # each is kept in memory


class Stored(NamedTuple):
    first: Plan  # for its game, its seed and its size
    experts: Experts
    study: Mapping[str, Any]

    @classmethod
    def read(cls, folder: Path, kind: str) -> Stored:
        manifest = Manifest.read(folder)
        if manifest.study.get("kind") != kind:
            raise UsageError(f"{folder} holds a different run (it is not one of {kind}); use another folder")
        experts = part_of(folder, manifest.study, _EXPERTS, Experts)
        if min(experts.length, experts.training) < 1:
            raise StorageError(f"{folder / MANIFEST} is damaged: its experts have not played")
        return cls(stored_plans(folder, manifest)[0], experts, manifest.study)


def games_each_run(games: object) -> int:
    return -(-whole_number("the number of games", games, _FEWEST_GAMES, _MOST_GAMES) // RUNS)


def stored_in(runner: Runner) -> Stored | None:
    folder = runner.folder
    return Stored.read(folder, runner.kind) if folder and (folder / MANIFEST).exists() else None


def experts_for(runner: Runner, game: Game, training: int | None) -> tuple[Experts, dict[str, Any]]:
    """With what the manifest stores of them. A stored run keeps its own."""
    level = Level.asked(EXPERT, training, DEFAULT, runner.folder)
    if stored := stored_in(runner):
        experts = stored.experts
    else:
        if runner.folder:  # training is slow, so refuse beforehand
            check_report(runner.folder, describe([], {"kind": runner.kind}))
        terms = Measuring(game.name, game, DEFAULT, level=level).terms
        experts = experts_after(trial_of(runner, game, terms, level.training, whole=False), level.training)
    return experts, {**level.to_json(), _EXPERTS: asdict(experts)}
