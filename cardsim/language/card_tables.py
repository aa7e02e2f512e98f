"""The cards that a game's tables describe, with the settings that change their cells."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from cardsim.errors import Position, UsageError
from cardsim.language.findings import Findings
from cardsim.language.references import Reference
from cardsim.language.sheets import tidy
from cardsim.language.table_names import column_values, name_of, whole_number_in
from cardsim.language.tables import Table, TableCell
from cardsim.language.tree import COPIES, NAME, is_number


class Row(NamedTuple):
    table: Table
    cells: dict[str, TableCell]
    attributes: dict[str, str]  # a blank cell gives none
    copies: int

    @property
    def written(self) -> dict[str, str]:
        return {column: cell.text for column, cell in self.cells.items()}

    @property
    def position(self) -> Position:
        return self.table.position(next(iter(self.cells.values())))


class CardTables:
    """Reads each table once, however many decks are made from it."""

    def __init__(self, findings: Findings, settings: Mapping[str, object]) -> None:
        self._findings, self._settings = findings, settings
        self._rows: dict[int, list[Row]] = {}
        self._before: dict[str, tuple[str, TableCell]] = {}  # the first card and cell that a setting reached
        self.cells: dict[str, int | str] = {}  # after settings, under names such as SMITHY.COST

    @property
    def rows(self) -> list[Row]:
        return [row for rows in self._rows.values() for row in rows]

    def read(self, reference: Reference) -> list[Row]:
        file = reference.file(self._findings.bundle)
        if file not in self._rows:
            self._rows[file] = []  # if it has a mistake, that is said once
            self._rows[file] = self._rows_of(Table(file, self._findings, reference.reaches))
        return self._rows[file]

    def _rows_of(self, table: Table) -> list[Row]:
        rows = [dict(row) for row in _without_total(table)]
        names = [name_of(row[NAME].text) if NAME in row else "" for row in rows]
        titles = [row[NAME].text.casefold() if NAME in row else "" for row in rows]
        attributes: list[dict[str, str]] = [{} for _ in rows]
        for column in table.headings:
            values, numeric = column_values((row[column].text for row in rows), table.delimiter)
            for name, title, row in zip(names, titles, rows, strict=True):
                if name:
                    cell = row[column]
                    value = int(values[cell.text] or column == COPIES) if numeric else cell.text
                    row[column] = self._with_setting(f"{name}.{column}", title, cell, value)
            if any(row[column].text not in values for row in rows):
                values, _ = column_values((row[column].text for row in rows), table.delimiter)
            for own, row in zip(attributes, rows, strict=True):
                if values[row[column].text]:
                    own[column] = values[row[column].text]
        return [
            Row(table, row, own, self._copies(table, row, own))
            for row, own in zip(rows, attributes, strict=True)
        ]

    def _with_setting(self, name: str, title: str, cell: TableCell, value: int | str) -> TableCell:
        if name not in self._settings:
            self.cells.setdefault(name, value)
            return cell
        other_title, other = self._before.setdefault(name, (title, cell))
        if (other_title, other.text) != (title, cell.text):  # the cards +2 and 2 both have the name 2
            places = f"{other.text!r} at {other.address}, and {cell.text!r} at {cell.address}"
            raise UsageError(f"{name} is two cells, {places}; to set one, give the cards different names")
        self.cells[name] = given = _setting(name, self._settings[name], value)
        return cell if given == value else replace(cell, text=str(given), raw=str(given), is_quoted=False)

    def _copies(self, table: Table, row: Mapping[str, TableCell], attributes: Mapping[str, str]) -> int:
        if COPIES not in attributes:
            if COPIES in row:
                message = f"{row[COPIES].address} is blank, so one card is made; write 1, or 0 for none"
                self._findings.warn(table.position(row[COPIES]), message)
            return 1
        copies = whole_number_in(row[COPIES].text, table.delimiter)
        if copies is None or copies < 0:
            with self._findings.recovering():
                raise table.mistake(
                    row[COPIES], f"{COPIES} needs a whole number from 0 up, not {row[COPIES].text!r:.60}"
                )
        return max(copies or 0, 0)


def _without_total(table: Table) -> list[dict[str, TableCell]]:
    """A last row that adds up the others is no card."""
    *others, last = table.rows or [{}]
    words = [name_of(cell.text) for cell in last.values() if whole_number_in(cell.text, ",") is None]
    return (
        others if others and "".join(words) in ("TOTAL", "TOTALS", "SUM") and _adds_up(table) else table.rows
    )


def _adds_up(table: Table) -> bool:
    if COPIES not in table.headings:
        return False
    *counts, total = (whole_number_in(row[COPIES].text, table.delimiter) or 0 for row in table.rows)
    return sum(counts) == total


def _setting(name: str, given: object, standing: int | str) -> int | str:
    text = tidy(str(given)) if isinstance(given, str) or hasattr(given, "__index__") else None
    if isinstance(standing, str) and text is not None:
        return text
    is_count = name.endswith(f".{COPIES}")
    if text is None or not is_number(text.removeprefix("+")) or (is_count and int(text) < 0):
        wanted = "a text" if isinstance(standing, str) else "a whole number" + " from 0 up" * is_count
        raise UsageError(f"the setting {name} must be {wanted}, as in {name}={standing}, not {given!r:.60}")
    return int(text)
