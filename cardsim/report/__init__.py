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
    from cardsim.report.tables import comparison_tables, csv_text

    tables = comparison_tables(comparison)
    for name, rows in tables.items():
        _write(Path(folder, name), csv_text(rows))
    for name, contents in comparison_files(comparison, list(tables), records or [Path(folder)]):
        _write(Path(folder, name), contents)
    return Path(folder, "index.html")


def rebuild_comparison(folder: Path, measures: list[str] | None = None) -> Path:
    from cardsim.studies.comparison import reopen

    return write_comparison(reopen(folder, measures), folder)


def _write(path: Path, text: str | bytes) -> Path:
    from cardsim.language.errors import CardsimError
    from cardsim.records.files import put_in_place

    # By way of another name, so that a failure leaves an earlier report whole.
    draft = path.with_name(path.name + ".part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(text.encode("utf-8", errors="replace") if isinstance(text, str) else text)
        put_in_place(draft, path)
    except OSError as error:
        raise CardsimError(f"cannot write {path}: {error.strerror}") from error
    return path
