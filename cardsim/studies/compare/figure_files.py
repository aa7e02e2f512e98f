"""A comparison's figures as files, which are written only on request."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from cardsim.records.manifest import folder_name
from cardsim.records.outputs import write_file
from cardsim.report.canvas import Canvas, house_style
from cardsim.studies.compare.figures import FIGURES, figures
from cardsim.studies.compare.result import Comparison


def save_figures(comparison: Comparison, folder: Path) -> None:
    with house_style():
        canvas = Canvas(png=True)
        for number, game in enumerate(comparison.games, 1):
            for figure in figures(game, canvas):
                if figure.picture:
                    svg, png = _paths(folder, number, game.label, figure.name)
                    write_file(svg, figure.picture.svg)
                    write_file(png, figure.picture.png)


def figure_paths(folder: Path, labels: Sequence[str]) -> Iterator[Path]:
    for number, label in enumerate(labels, 1):
        for name in FIGURES:
            yield from _paths(folder, number, label, name)


def _paths(folder: Path, number: int, label: str, name: str) -> list[Path]:
    return [folder / "figures" / f"{folder_name(number, label)}-{name}.{end}" for end in ("svg", "png")]
