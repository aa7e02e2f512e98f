"""Where each study's report will go, so that a file in its way is found before any game is played."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from cardsim.records.manifest import Manifest, folder_name
from cardsim.records.outputs import refuse_others

_COMPARISON = "measures win_shares trends options scores flows experiments"
_RATINGS = "standings head_to_head gaps history form judge"
_TABLES = {
    "compare": _COMPARISON,
    "sweep": "differences measures",
    "balance": "differences measures candidates",
    "coverage": "sites cards",
    "handicap": "handicap",
    "tournament": f"{_RATINGS} by_game seat_effects games",
    "rate": _RATINGS,
}
_FIGURES = "measures seats leads trend options decision-spread scores flow skill-trace"
_REPLAYS = "typical dramatic longest"
_PICK = re.compile(r"02-[a-z0-9-]*\.(html|svg|png)")  # its label is not known until the search has ended


def check_report(folder: Path, kind: object, labels: Iterable[str] = ()) -> None:
    """Raise if a report of this kind, on games with these labels, would replace a file of the user's."""
    refuse_others(report_paths(folder, kind, labels))


def check_report_of(folder: Path, manifest: Manifest) -> None:
    labels = dict.fromkeys(experiment.name.rpartition("/")[0] for experiment in manifest.experiments)
    check_report(folder, manifest.study.get("kind"), labels)


def report_paths(folder: Path, kind: object, labels: Iterable[str]) -> Iterator[Path]:
    if not isinstance(kind, str) or kind not in _TABLES:
        return
    stems = [folder_name(number, label) for number, label in enumerate(labels, 1)]
    yield from _front(folder, _TABLES[kind])
    if kind == "rate":
        yield folder / "ratings.json"
    elif kind == "compare":
        yield from _of_games(folder, stems)
    elif kind in ("sweep", "balance"):
        details = folder / "details"
        yield from _front(details, _COMPARISON)
        yield from _of_games(details, stems)
        if kind == "balance":
            yield from (path for path in details.rglob("02-*.*") if _PICK.fullmatch(path.name))


def _front(folder: Path, tables: str) -> Iterator[Path]:
    yield folder / "index.html"
    yield from (folder / f"{name}.csv" for name in tables.split())


def _of_games(folder: Path, stems: Iterable[str]) -> Iterator[Path]:
    for stem in stems:
        yield folder / f"{stem}.html"
        yield from (folder / "replays" / f"{stem}-{name}.html" for name in _REPLAYS.split())
        for name in _FIGURES.split():
            yield from (folder / "figures" / f"{stem}-{name}.{ending}" for ending in ("svg", "png"))
