"""Whether the games that an earlier release stored can stand beside this release's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from cardsim.engine import STREAMS_VERSION
from cardsim.engine.searches import SEARCHES_VERSION
from cardsim.errors import StorageError, UsageError
from cardsim.records.batch import Batch
from cardsim.records.files import warn
from cardsim.records.manifest import RECORDS, Experiment, Manifest
from cardsim.records.shards import Shard, list_shards, unstamped_files
from cardsim.runs.archive import Archive, Recalled, play_again
from cardsim.runs.outcome import Tally
from cardsim.runs.reader import stored_game
from cardsim.runs.searches import notices, searched_otherwise

_TRIED = 3  # games of each file


def refuse_other_searches(folder: Path, stored: Manifest) -> None:
    for name, why in _searched_otherwise(folder, stored):
        raise UsageError(
            f"{folder} holds a different run (cardsim {stored.cardsim} played {name}: {why}); "
            "use another folder"
        )


def name_other_searches(runs: Mapping[Path, Manifest]) -> None:
    for notice in notices(pair for run in runs.items() for pair in _searched_otherwise(*run)):
        warn(notice)


def _searched_otherwise(folder: Path, stored: Manifest) -> Iterator[tuple[str, str]]:
    """The game of each experiment that today's searches could play otherwise, and why."""
    if stored.searches == SEARCHES_VERSION:
        return
    for experiment in stored.experiments:
        tally = sum((Tally.of(batch) for _, batch in _sound(folder, experiment)), Tally())
        if tally.rollouts:
            game = stored_game(experiment)
            if why := searched_otherwise(stored.searches, game, tally.rollouts, tally.failed_rollouts):
                yield game.name, why


def check_moves(folder: Path, manifest: Manifest) -> None:
    """Files without a stamp must show by their moves that they are this run's."""
    if manifest.streams != STREAMS_VERSION:
        return
    for index, experiment in enumerate(manifest.experiments):
        if not experiment.stamp and experiment.keep_decisions:
            archive = Archive(folder, index, manifest=manifest)
            for shard, batch in _sound(folder, experiment):
                for found in islice(archive.games_in(batch), _TRIED if shard.has_decisions else 0):
                    _require(shard, _fits(found))


def adopted(folder: Path, stored: Manifest) -> list[list[str]]:
    """For each experiment, digests of its files without a stamp, once they have proved to be its own."""
    check_moves(folder, stored)
    for index, experiment in enumerate(stored.experiments):
        if not experiment.stamp and stored.study.get("kind") != "play":
            archive = Archive(folder, index, manifest=stored)
            for shard, batch in _sound(folder, experiment):
                for found in islice(archive.games_in(batch), 1 if batch.games.rollouts.any() else _TRIED):
                    _require(shard, _is_played_again(found))
    return [
        each.adopted if each.stamp else unstamped_files(folder / RECORDS / each.folder)
        for each in stored.experiments
    ]


def _sound(folder: Path, experiment: Experiment) -> Iterator[tuple[Shard, Batch]]:
    """Damage is for others to name or mend."""
    for shard in list_shards(folder / RECORDS / experiment.folder):
        with suppress(StorageError):
            yield shard, shard.read(experiment)


def _fits(found: Recalled) -> bool:
    with suppress(StorageError):
        return bool(found.checked())
    return False


def _is_played_again(found: Recalled) -> bool:
    if found.ending.cause.is_forfeit:
        return True  # it may have run out of time
    again = play_again(found.game, found.experiment, found.seed, found.number, found.deal, found.players)
    return again.ending == found.ending and again.choices[: len(found.moves)] == found.choices


def _require(shard: Shard, belongs: bool) -> None:
    if not belongs:
        raise shard.foreign("games")
