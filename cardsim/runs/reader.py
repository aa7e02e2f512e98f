"""A stored run as plans and outcomes again. Nothing is played, and no code that the folder names is run."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from cardsim.engine import Game, Random, View
from cardsim.errors import RulesError, StorageError, UsageError
from cardsim.language.limits import Limits
from cardsim.loading import check_bundle
from cardsim.players import Player
from cardsim.records.batch import Batch
from cardsim.records.manifest import MANIFEST, Experiment, Manifest
from cardsim.records.rows import no_games
from cardsim.records.run import stored_source
from cardsim.runs.outcome import Outcome, Tally
from cardsim.runs.plan import Plan

T = TypeVar("T")


class _Absent(Player):
    """Stands for a player whose moves are on record."""

    def __init__(self, name: str) -> None:
        self.name = name

    def choose(self, view: View, rng: Random) -> int:
        raise UsageError(f"the player {self.name} is known only from records, and cannot play")


def stored_plans(folder: Path, manifest: Manifest) -> list[Plan]:
    """A plan for each experiment, with the rules as they were stored. Its players have only their names."""
    games: dict[str, Game] = {}
    plans = []
    try:
        for each in manifest.experiments:
            key = repr((each.path, each.rules, each.seats, each.settings, each.limits))
            if key not in games:
                games[key] = stored_game(each)
            players = tuple(_Absent(str(name)) for name in each.players[: each.seats])
            facts = each.name, games[key], players, each.games, each.seed, each.rotate, each.keep_decisions
            plans.append(Plan(*facts, searches=manifest.searches))
    except UsageError as error:
        raise StorageError(f"{folder / MANIFEST} is damaged: {error}") from error
    return plans


def stored_outcome(
    folder: Path, experiment: Experiment, plan: Plan, digest: Callable[[Batch], T], merge: Callable[[T, T], T]
) -> Outcome[T]:
    """What `execute` gave for this plan. If the run was interrupted, the tally falls short of the plan."""
    total, tally = None, Tally()
    for batch in stored_source(folder, experiment)():
        total = digest(batch) if total is None else merge(total, digest(batch))
        tally += Tally.of(batch)
    return Outcome(
        plan, [digest(no_games(experiment.seats, len(experiment.tracked))) if total is None else total], tally
    )


def require_whole(folder: Path, outcomes: Iterable[Outcome[object]]) -> None:
    if any(outcome.tally.games < outcome.plan.games for outcome in outcomes):
        raise StorageError(f"the run in {folder} has not ended; repeat its command to carry on")


def stored_game(stored: Experiment) -> Game:
    def seated(seats: int | None) -> Game:
        rules = check_bundle(stored.bundle, seats, stored.settings, Limits.of(stored.limits))
        return Game(rules, stored.settings, seats=seats)

    try:
        game = seated(None)
    except RulesError:
        return seated(stored.seats)
    return game if game.seats == stored.seats else seated(stored.seats)
