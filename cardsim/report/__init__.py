"""Pages, figures and CSV files made from studies."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardsim.studies.comparison import Comparison

__all__ = ["rebuild_comparison", "write_comparison"]


def write_comparison(comparison: Comparison, folder: str | PathLike[str], *records: Path) -> Path:
    """Write `index.html`, the games' pages, the figures and the CSV files; return the first's path.

    `records` are the folders of its runs, if those are others.
    """
    from cardsim.report.comparison_pages import comparison_files
    from cardsim.report.files import write_csv, write_file
    from cardsim.report.tables import comparison_tables

    tables = comparison_tables(comparison)
    for name, rows in tables.items():
        write_csv(Path(folder, name), rows)
    for name, contents in comparison_files(comparison, list(tables), records or [Path(folder)]):
        write_file(Path(folder, name), contents)
    return Path(folder, "index.html")


def rebuild_comparison(folder: Path, measures: list[str] | None = None) -> Path:
    from cardsim.studies.comparison import reopen

    return write_comparison(reopen(folder, measures), folder)
