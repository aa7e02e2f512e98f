"""The runs within a run's folder: the steps and the pick of a search."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from cardsim.errors import StorageError
from cardsim.records.manifest import MANIFEST, Manifest


def note_parts(folder: Path) -> None:
    """Have a run's manifest remember the runs that are now within it."""
    stamps = {name: part.experiments[0].stamp for name, part in _parts(folder).items()}
    replace(Manifest.read(folder), parts=stamps).write(folder)


def checked_parts(folder: Path, manifest: Manifest) -> dict[Path, Manifest]:
    """Raises if one is missing, or is of another run."""
    found, own = _parts(folder) if manifest.study.get("kind") == "balance" else {}, manifest.experiments[0]
    steps = [f"steps/{number:03}" for number in range(1, len(found))]
    for name in manifest.parts or steps:
        if name not in found:
            raise StorageError(f"{folder / name} is missing; repeat the run with the same folder to mend it")
    for name, part in found.items():
        first = part.experiments[0]
        if manifest.parts:
            belongs = manifest.parts.get(name) == first.stamp
        else:
            belongs = first.rules == own.rules and (name != "pick" or first.seed == own.seed)
        if not belongs:
            raise StorageError(f"{folder / name} belongs to another run; move it away, and repeat this one")
    return {folder / name: part for name, part in found.items()}


def _parts(folder: Path) -> dict[str, Manifest]:
    paths = *sorted(folder.glob(f"steps/[0-9][0-9][0-9]/{MANIFEST}")), *folder.glob(f"pick/{MANIFEST}")
    return {path.parent.relative_to(folder).as_posix(): Manifest.read(path.parent) for path in paths}
