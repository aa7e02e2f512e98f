"""What the commands that read a stored run share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from cardsim.terminal.output import tell

if TYPE_CHECKING:
    from cardsim.runs.archive import Archive

Folder = Annotated[Path, Argument(metavar="DIR", help="The folder of a stored run.")]
Experiment = Annotated[
    str | None,
    Option(
        metavar="NAME", help="Which of the run's experiments, by name or index. By default a skilled one."
    ),
]


def tell_experiments(archive: Archive) -> None:
    from cardsim.runs.archive import listing

    if len(archive.experiments) > 1:
        tell(
            f"This is {archive.experiment.name}. --experiment chooses among:\n{listing(archive.experiments)}"
        )
