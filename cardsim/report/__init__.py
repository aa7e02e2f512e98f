"""Pages, figures and CSV files made from studies."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cardsim.studies.comparison import Comparison

__all__ = ["rebuild_comparison", "write_comparison"]


def write_comparison(comparison: Comparison, folder: str | PathLike[str]) -> Path:
    """Write `index.html` and the CSV files into `folder`, and return the page's path."""
    from cardsim.report.page import comparison_page
    from cardsim.report.tables import comparison_tables, csv_text

    tables = comparison_tables(comparison)
    for name, rows in tables.items():
        _write(Path(folder, name), csv_text(rows))
    return _write(Path(folder, "index.html"), comparison_page(comparison, list(tables)))


def rebuild_comparison(folder: Path, measures: list[str] | None = None) -> Path:
    from cardsim.studies.comparison import reopen

    return write_comparison(reopen(folder, measures), folder)


def _write(path: Path, text: str) -> Path:
    from cardsim.language.errors import CardsimError

    # By way of another name, so that a failure leaves an earlier report whole.
    draft = path.with_name(path.name + ".part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(text.encode("utf-8", errors="replace"))
        draft.replace(path)
    except OSError as error:
        raise CardsimError(f"cannot write {path}: {error.strerror}") from error
    return path
