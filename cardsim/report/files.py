"""A report's files: which they are, and writing them."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from cardsim.ratings.progress import Advance, unwatched, watched
from cardsim.records.manifest import Manifest
from cardsim.records.outputs import refuse_others, write_file

PAGE = "index.html"

Result = TypeVar("Result")
Rows = Iterable[Sequence[object]]  # the heading first


@dataclass(frozen=True, kw_only=True)
class Report(Generic[Result]):
    """What a study writes of its result. The study's `page.py` has it as `REPORT`."""

    tables: Mapping[str, Callable[[Result], Rows]]  # by the name of the CSV file
    # The text of index.html. It is given the folder, where it may write further files.
    page: Callable[[Result, Path], str]
    # Where those go, from the folder and the labels of the games: their experiments' names up to the last /.
    further_paths: Callable[[Path, Sequence[str]], Iterable[Path]] = lambda folder, labels: ()
    # The result again, from the records in a folder. `cardsim report` needs it.
    reopen: Callable[..., Result] | None = None
    # It writes the page's figures into a folder as files. `--figures` needs it.
    save_figures: Callable[[Result, Path], None] | None = None
    # The further runs within that folder, if the study stores any.
    parts: Callable[[Path, Manifest], Mapping[Path, Manifest]] = lambda folder, manifest: {}

    def paths(self, folder: Path, labels: Sequence[str] = ()) -> Iterator[Path]:
        yield from (folder / name for name in (PAGE, *self.tables))
        yield from self.further_paths(folder, labels)

    def check(self, folder: Path, labels: Sequence[str] = ()) -> None:
        """Raise if a file of the user's is in the way, so that this is known before any game is played."""
        refuse_others(self.paths(folder, labels))

    def write(self, result: Result, folder: Path, advance: Advance = unwatched) -> Path:
        """Write every file, and return the page's path."""
        for name in watched(list(self.tables), "writing the report", advance):
            _write_csv(folder / name, self.tables[name](result))
        advance("drawing the page", 0)
        return write_file(folder / PAGE, self.page(result, folder))


def headed(records: Sequence[Mapping[str, object]]) -> list[Sequence[object]]:
    """A heading of all the records' keys, and then a row for each record."""
    heading = list(dict.fromkeys(key for record in records for key in record))
    return [heading, *([record.get(key) for key in heading] for record in records)]


def _write_csv(path: Path, rows: Rows) -> None:
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    write_file(path, text.getvalue())


def _inert(cell: object) -> object:
    """Text that a spreadsheet would take for a formula gets the apostrophe that marks it as text."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + cell
    return cell
