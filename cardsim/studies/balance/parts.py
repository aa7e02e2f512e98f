"""The runs within a search's folder.

The folder's own run is the game as it stands. Each step of the search is a run under `steps/`, on deals of
its own, and `pick/` holds the pick's games. They share the first run's deals, which the search never saw.
"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from cardsim.errors import StorageError
from cardsim.records.manifest import MANIFEST, Manifest

PICK = "pick"


def step_folder(folder: Path, number: int) -> Path:
    return folder / "steps" / f"{number:03}"


def set_aside_smaller_search(folder: Path, count: int) -> None:
    """More games make another search. The games of the one before are kept, under `earlier/`."""
    first_step = step_folder(folder, 1)
    for part, run in (folder / PICK, folder / PICK), (first_step.parent, first_step):
        if (run / MANIFEST).exists() and (games := Manifest.read(run).study.get("games")) != count:
            place = folder / "earlier" / str(games if isinstance(games, int) else 0) / part.name
            try:
                place.parent.mkdir(parents=True, exist_ok=True)
                part.rename(place)
            except OSError as error:
                raise StorageError(f"cannot move {part} to {place}: {error.strerror}") from error


def note_parts(folder: Path) -> None:
    """Have a run's manifest remember the runs that are now within it."""
    stamps = {name: part.experiments[0].stamp for name, part in _parts(folder).items()}
    replace(Manifest.read(folder), parts=stamps).write(folder)


def checked_parts(folder: Path, manifest: Manifest) -> dict[Path, Manifest]:
    """Raises if one is missing, or is of another run."""
    found, own = _parts(folder), manifest.experiments[0]
    steps = [f"steps/{number:03}" for number in range(1, len(found))]
    for name in manifest.parts or steps:
        if name not in found:
            raise StorageError(f"{folder / name} is missing; repeat the run with the same folder to mend it")
    for name, part in found.items():
        first = part.experiments[0]
        if manifest.parts:
            belongs = manifest.parts.get(name) == first.stamp
        else:
            belongs = first.rules == own.rules and (name != PICK or first.seed == own.seed)
        if not belongs:
            raise StorageError(f"{folder / name} belongs to another run; move it away, and repeat this one")
    return {folder / name: part for name, part in found.items()}


def _parts(folder: Path) -> dict[str, Manifest]:
    paths = *sorted(folder.glob(f"steps/[0-9][0-9][0-9]/{MANIFEST}")), *folder.glob(f"{PICK}/{MANIFEST}")
    return {path.parent.relative_to(folder).as_posix(): Manifest.read(path.parent) for path in paths}
