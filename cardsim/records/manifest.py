"""The manifest: all that is needed to understand a run's records, or to play them again."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, get_origin, get_type_hints

from cardsim.errors import Source, StorageError
from cardsim.language.bundle import SourceBundle
from cardsim.records.files import require_plain, write_run_file
from cardsim.records.player_code import change_in

MANIFEST = "manifest.json"
PACE = "pace"  # the one term of a study that has no bearing on its games
RECORDS = "records"
PLAYERS = "players"
SOLUTION = "solution "  # before the digest of a solution, which has no file
FORMAT = "cardsim-run"
FORMAT_VERSION = 2
MOST_SEATS = 250

_OPTIONAL = {"files": list, "tracked": list, "trained": list, "adviser": str}  # left out when they are empty
_TRAINED = re.compile(rf"(({SOLUTION})?[0-9a-f]{{16,64}})?")
_TRACKED_NAME = re.compile(r"[A-Z0-9_]+")
_FOLDER_NAME = re.compile(r"[a-z0-9-]{1,60}")


@dataclass(frozen=True)
class Experiment:
    """A plan, as it is stored."""

    name: str
    folder: str  # under records/
    game: str
    path: str
    seats: int
    higher_wins: bool
    settings: dict[str, Any]
    limits: dict[str, int]
    players: list[str]
    player_settings: list[dict[str, Any]]
    seed: int
    games: int
    rotate: bool
    keep_decisions: int
    rules: str = field(repr=False)
    player_code: list[dict[str, str]] = field(repr=False)  # empty for a built-in player, and in format 1
    stamp: str = ""  # each of its files carries this; none does in format 1
    adopted: list[str] = field(default_factory=list, repr=False)  # digests of its files from format 1
    stored: int = 0  # the games numbered below this have all been stored, so a gap among them is a loss
    files: list[dict[str, str]] = field(default_factory=list, repr=False)  # its further source files
    tracked: list[str] = field(default_factory=list, repr=False)  # each name has a column among the games
    # For each player, the digest of the trained player or the solution that it played by, if any.
    trained: list[str] = field(default_factory=list, repr=False)
    adviser: str = field(default="", repr=False)  # likewise for the expert that gave hints at the table

    @property
    def bundle(self) -> SourceBundle:
        return SourceBundle(Source(self.path, self.rules), tuple(Source(**file) for file in self.files))

    def to_json(self) -> dict[str, Any]:
        """A game of one file has no `files`, and one that counts nothing has no `tracked`."""
        return {name: value for name, value in asdict(self).items() if value or name not in _OPTIONAL}


@dataclass(frozen=True)
class Manifest:
    cardsim: str  # the release that last wrote to the run
    streams: int  # the version of the random streams and of the order of options
    study: dict[str, Any]
    experiments: list[Experiment]
    searches: int  # the version of the built-in searches
    parts: dict[str, str] = field(default_factory=dict)  # the runs within its folder, by their first stamps

    def write(self, folder: Path) -> None:
        document = {"format": FORMAT, "version": FORMAT_VERSION, **asdict(self)}
        document["experiments"] = [experiment.to_json() for experiment in self.experiments]
        write_run_file(folder / MANIFEST, json.dumps(document, indent=2).encode("ascii") + b"\n")

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST
        require_plain(folder)
        try:
            document = json.loads(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            raise StorageError(f"{folder} holds no run: there is no {MANIFEST} in it") from None
        except OSError as error:
            raise StorageError(f"cannot read {path}: {error.strerror}") from error
        except (ValueError, RecursionError) as error:
            raise StorageError(f"{path} is damaged: {error}") from error
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise StorageError(f"{path} is not the manifest of a cardsim run")
        if document.get("version") not in range(1, FORMAT_VERSION + 1):
            raise StorageError(
                f"{path} is in format {document.get('version')!r}, and this release reads formats up to "
                f"{FORMAT_VERSION}; a newer cardsim may open it"
            )
        try:
            values = checked_fields(cls, _from_format_1(document) if document["version"] == 1 else document)
            experiments = [_experiment(entry) for entry in values.pop("experiments")]
            _check_experiments(experiments)
        except ValueError as error:
            raise StorageError(f"{path} is damaged: {error}") from error
        return cls(**values, experiments=experiments)

    def differences(self, asked: Manifest) -> Iterator[str]:
        """Why the run that is asked for neither continues nor extends this one."""
        for key in self.study | asked.study:
            if key != PACE and self.study.get(key) != asked.study.get(key):
                yield _was("study" if key == "kind" else key, self.study.get(key), asked.study.get(key))
        if self.streams != asked.streams:
            yield f"it was played by cardsim {self.cardsim}, whose random streams differ"
        if len(self.experiments) != len(asked.experiments):
            yield _was("number of experiments", len(self.experiments), len(asked.experiments))
            return
        for old, new in zip(self.experiments, asked.experiments, strict=True):
            if old.bundle.contents != new.bundle.contents:
                same_name = old.game == new.game
                yield (
                    f"the rules of {old.game} have changed" if same_name else _was("game", old.game, new.game)
                )
            for key in "seats", "settings", "players", "player_settings", "seed", "rotate":
                if getattr(old, key) != getattr(new, key):
                    yield _was(key.replace("_", " "), getattr(old, key), getattr(new, key))
            for name, before, now in zip(old.players, old.player_code, new.player_code, strict=False):
                if change := change_in(name, before, now):
                    yield change
            for name, digest, other in zip(old.players, old.trained, new.trained, strict=False):
                if digest != other:
                    yield f"its player {name} played by another solution or training"
            for limit, value in old.limits.items():
                if new.limits.get(limit, value) != value:
                    yield _was(f"limit {limit}", value, new.limits[limit])
            if new.games < old.games:
                yield f"it has {old.games:,} games of {old.name}, and a run can only grow"
            elif new.keep_decisions < old.keep_decisions:
                yield f"it keeps the decisions of {old.keep_decisions:,} games, and a run can only grow"


def folder_name(index: int, name: str) -> str:
    """A name for an experiment's folder that is safe on every file system."""
    return "-".join([f"{index:02}", *re.findall("[a-z0-9]+", name.lower())])[:60]


def _from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    """It did not know its players' code, its own files, or whether it had ended."""
    entries = document.get("experiments")
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, dict) and isinstance(entry.get("players"), list):
            entry.update(player_code=[{} for _ in entry["players"]], stamp="", adopted=[], stored=0)
    return {**document, "searches": 1, "parts": {}}


def _was(what: str, stored: object, asked: object) -> str:
    return f"{what}: {json.dumps(stored):.300} there, {json.dumps(asked):.300} here"


def checked_fields(kind: type, entry: object) -> dict[str, Any]:
    """The fields of `kind` from a JSON object, each of its declared type."""
    hints = get_type_hints(kind)
    if not isinstance(entry, dict):
        raise ValueError(f"expected an object, not {entry!r}")
    for part in fields(kind):
        expected = get_origin(hints[part.name]) or hints[part.name]
        if type(entry.get(part.name)) is not expected:
            raise ValueError(f"{part.name!r} is missing or of the wrong type")
    return {part.name: entry[part.name] for part in fields(kind)}


def _experiment(entry: object) -> Experiment:
    whole = {name: empty() for name, empty in _OPTIONAL.items()} | entry if isinstance(entry, dict) else entry
    experiment = Experiment(**checked_fields(Experiment, whole))
    names = {name for name in experiment.tracked if isinstance(name, str) and _TRACKED_NAME.fullmatch(name)}
    if len(names) < len(experiment.tracked):
        raise ValueError(f"a tracked number of {experiment.name} has no name of its own")
    digests = [*experiment.trained, experiment.adviser]
    if len(experiment.trained) not in (0, len(experiment.players)) or not all(
        isinstance(digest, str) and _TRAINED.fullmatch(digest) for digest in digests
    ):
        raise ValueError(f"the players of {experiment.name} and their digests do not match")
    for file in experiment.files:
        if checked_fields(Source, file) != file:
            raise ValueError(f"a source file of {experiment.name} has more than a path and a text")
    return experiment


def _check_experiments(experiments: list[Experiment]) -> None:
    if not experiments:
        raise ValueError("it lists no experiment")
    if len({experiment.folder for experiment in experiments}) < len(experiments):
        raise ValueError("two experiments share a folder")
    for experiment in experiments:
        if not all(isinstance(name, str) for name in experiment.players):
            raise ValueError(f"a player of {experiment.name} has no name")
        if [type(code) for code in experiment.player_code] != [dict] * len(experiment.players):
            raise ValueError(f"the players of {experiment.name} and their code do not match")
        if not (0 <= experiment.seed < 2**63 and 0 <= experiment.keep_decisions <= experiment.games < 2**63):
            raise ValueError(f"the seed or a number of games of {experiment.name} is out of range")
        if not _FOLDER_NAME.fullmatch(experiment.folder):
            raise ValueError(f"{experiment.folder!r} is not the name of an experiment's folder")
        # Where players rotate, as in a tournament, one may fill several seats.
        most = MOST_SEATS if experiment.rotate and experiment.players else len(experiment.players)
        if not 1 <= experiment.seats <= most:
            raise ValueError(f"the players of {experiment.name} do not fill its seats")
