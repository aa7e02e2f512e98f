"""Running a study and writing its page."""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from cardsim.runs.writer import choose_seed
from cardsim.studies.arguments import writing_to

Result = TypeVar("Result")


def _published(
    study: Callable[..., Result],
    write: Callable[[Result, Path], Path],
    out: str | PathLike[str] | None,
    *,
    seed: int | None,
    **details: Any,
) -> Result:
    with writing_to(out) as folder:
        result = study(seed=choose_seed(seed, folder), out=folder, **details)
        if folder:
            write(result, folder)
    return result
