"""Starting, continuing and extending a stored run."""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim._version import __version__
from cardsim.engine import STREAMS_VERSION, Game
from cardsim.language.checker.constants import named_settings
from cardsim.language.errors import UsageError
from cardsim.players import Player
from cardsim.records.batch import Batch
from cardsim.records.files import StorageError, path_of
from cardsim.records.manifest import MANIFEST, RECORDS, Experiment, Manifest, folder_name
from cardsim.records.report_names import check_report_of
from cardsim.runs.plan import MAX_SEED, Plan, whole_number

if TYPE_CHECKING:
    from cardsim.runs.tasks import Done

DRAWN_SEEDS = 10**9  # short enough to type, and exact in any reader of JSON


def choose_seed(seed: int | None, out: str | PathLike[str] | None) -> int:
    """The seed given, else that of the run stored in `out`, else a new one."""
    if seed is not None:
        return whole_number("the seed", seed, 0, MAX_SEED)
    if out is not None and (path_of(out) / MANIFEST).exists():
        return Manifest.read(path_of(out)).experiments[0].seed
    return secrets.randbelow(DRAWN_SEEDS)


def settings_of(game: Game) -> dict[str, int | str]:
    """A game's settings in one spelling, which `--set` and `load` both take."""
    settings: dict[str, int | str] = {}
    for name in sorted(named_settings(game.settings)):
        value = game.rules.constants[name]
        if isinstance(value, range):
            settings[name] = f"{value.start}..{value.stop - 1}"
        else:
            settings[name] = ",".join(value) if isinstance(value, tuple) else value
    return settings


def describe(plans: Sequence[Plan], study: Mapping[str, Any] | None) -> Manifest:
    experiments = [
        Experiment(
            name=plan.name,
            folder=folder_name(index, plan.name),
            game=plan.game.name,
            path=plan.game.rules.source.path,
            seats=plan.game.seats,
            higher_wins=plan.game.rules.higher_wins,
            settings=settings_of(plan.game),
            limits=asdict(plan.game.rules.limits),
            players=plan.names,
            player_settings=[_settings(player) for player in plan.players],
            seed=plan.seed,
            games=plan.games,
            rotate=plan.rotate,
            keep_decisions=plan.keep_decisions,
            rules=plan.game.rules.source.text,
        )
        for index, plan in enumerate(plans)
    ]
    return Manifest(__version__, STREAMS_VERSION, _as_json(dict(study or {})), experiments)


class Store:
    """The records of some plans, in a folder that the caller has claimed."""

    def __init__(self, folder: Path, manifest: Manifest, *, adding: bool = False) -> None:
        places = list(range(len(manifest.experiments)))
        if (folder / MANIFEST).exists():
            stored = Manifest.read(folder)
            if adding:
                stored, manifest, places = _widened(stored, manifest)
            if difference := next(stored.differences(manifest), None):
                raise UsageError(f"{folder} holds a different run ({difference}); use another folder")
            pairs = zip(manifest.experiments, stored.experiments, strict=True)
            manifest = replace(manifest, experiments=[replace(new, folder=old.folder) for new, old in pairs])
        check_report_of(folder, manifest)
        manifest.write(folder)
        self._experiments = [manifest.experiments[place] for place in places]
        self._folders = [folder / RECORDS / experiment.folder for experiment in self._experiments]

    def recover(self, job: int) -> Iterator[tuple[range, Batch]]:
        """The stored games of a plan, in order. A shard that cannot serve is removed, to be played again."""
        from cardsim.records.shards import list_shards, remove_leftovers

        experiment, folder, reached = self._experiments[job], self._folders[job], 0
        try:
            remove_leftovers(folder)
            for shard in list_shards(folder):
                games, kept = shard.games, experiment.keep_decisions
                first, stop = (0, kept) if shard.has_decisions else (kept, experiment.games)
                try:
                    fits = max(first, reached) <= games.start and games.stop <= stop
                    batch = shard.read(experiment) if fits else None
                except StorageError:
                    batch = None
                if batch is None:
                    shard.remove()
                else:
                    reached = games.stop
                    yield games, batch
        except OSError as error:
            raise StorageError(f"cannot tidy {folder}: {error}") from error

    def add(self, done: Done) -> None:
        from cardsim.records.shards import Shard

        Shard(self._folders[done.task.job], done.task.games).write(done.files)


def _widened(stored: Manifest, asked: Manifest) -> tuple[Manifest, Manifest, list[int]]:
    """Both, each with the experiments that only the other has; and the places of those asked for."""
    old = {experiment.name: experiment for experiment in stored.experiments}
    for experiment in asked.experiments:
        old.setdefault(experiment.name, replace(experiment, folder=folder_name(len(old), experiment.name)))
    new = old | {experiment.name: experiment for experiment in asked.experiments}
    return (
        replace(stored, experiments=list(old.values())),
        replace(asked, experiments=list(new.values())),
        [list(old).index(experiment.name) for experiment in asked.experiments],
    )


def _settings(player: Player) -> dict[str, Any]:
    """The plain public attributes, which tell apart two players of one name."""
    return {
        name: value if not isinstance(value, float) else repr(value)
        for name, value in sorted(getattr(player, "__dict__", {}).items())
        if isinstance(value, int | float | str) and not name.startswith("_") and name != "name"
    }


def _as_json(value: dict[str, Any]) -> dict[str, Any]:
    """As it will be read back, so that the two compare equal."""
    return dict(json.loads(json.dumps(value)))
