"""The remedies that earlier sweeps and searches have shown for the games of a comparison."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from cardsim.engine import Game
from cardsim.errors import UsageError
from cardsim.measures.pace import GivenPace
from cardsim.records.files import path_of
from cardsim.records.manifest import Manifest
from cardsim.studies.compare import result
from cardsim.studies.compare.baseline import Sweep
from cardsim.studies.compare.remedies import Help, remedies
from cardsim.studies.compare.strength import rests_on
from cardsim.studies.measuring.own_measures import Given
from cardsim.studies.measuring.variant_runs import Played
from cardsim.studies.registry import report_of

Folders = str | PathLike[str] | Iterable[str | PathLike[str]] | None

_KINDS = {"sweep": "sweep", "balance": "search"}


def stored_remedies(
    folders: Folders, games: Mapping[str, Game], measures: Given = None
) -> dict[str, dict[str, str]]:
    """By the game's label and the finding's topic. Each folder must have played one of these games."""
    shown: list[tuple[Help, str, str, str]] = []
    several = folders if isinstance(folders, Iterable) and not isinstance(folders, str) else [folders]
    for folder in map(path_of, (one for one in several if one is not None)):
        kind, sweep = _read(folder, measures)
        places = {label: place for label, game in games.items() if (place := _place(sweep, game)) is not None}
        if not places:
            raise UsageError(f"the {kind} in {folder} {_difference(sweep, games.values())}")
        for label, place in places.items():
            # It has played this game, so its other variants can be held against that.
            held = Sweep.of(list(map(Played, sweep.variants, sweep.games)), place)
            source = f"That was in a {kind} judged by {rests_on(held.games[place])}, with seed {held.seed}."
            for remedy in (one for one in remedies(held) if one.helps):
                shown.append((remedy.helps[0], label, remedy.flaw.topic, f"{remedy.sentence} {source}"))
    found: dict[str, dict[str, str]] = {}
    for _, label, topic, sentence in sorted(shown, key=lambda one: one[0].rank):
        found.setdefault(label, {}).setdefault(topic, sentence)
    return found


def reopen(
    folder: Path, measures: Given = None, sweeps: Folders = None, pace: GivenPace = None
) -> result.Comparison:
    """A stored comparison, with the remedies that these sweeps have shown."""
    comparison = result.reopen(folder, measures, pace)
    games = {game.label: game.game for game in comparison.games}
    return replace(comparison, remedies=stored_remedies(sweeps, games, measures))


def _read(folder: Path, measures: Given) -> tuple[str, Sweep]:
    kind = str(Manifest.read(folder).study.get("kind"))
    if kind not in _KINDS or not (report := report_of(kind)) or not report.reopen:
        raise UsageError(f"{folder} holds a run of {kind}; remedies come from one of sweep or of balance")
    stored = report.reopen(folder, measures)
    return _KINDS[kind], stored if isinstance(stored, Sweep) else stored.confirmation


def _place(sweep: Sweep, game: Game) -> int | None:
    """The variant that is this game. Several are if they differ only in their players."""
    same = [
        index for index, variant in enumerate(sweep.variants) if _identity(variant.game) == _identity(game)
    ]
    return sweep.baseline if sweep.baseline in same else next(iter(same), None)


def _difference(sweep: Sweep, games: Iterable[Game]) -> str:
    texts = [variant.game.rules.bundle.contents for variant in sweep.variants]
    if game := next((game for game in games if game.rules.bundle.contents in texts), None):
        return (
            f"never played {game.name} with the settings, seats and limits that it has here; "
            "run one that includes them"
        )
    name = sweep.variants[sweep.baseline].game.name
    return f"played {name}, and no game here has the very same rules; if they have changed, run it again"


def _identity(game: Game) -> tuple[object, ...]:
    return game.rules.bundle.contents, game.seats, game.rules.settable, game.rules.limits
