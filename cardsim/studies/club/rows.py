"""Which rows hold results, which of them make one game, and who plays in it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import isclose
from typing import NamedTuple

from cardsim.ratings.progress import watched
from cardsim.studies.club.cells import is_blank, key, names, number
from cardsim.studies.club.columns import EVIDENCE, NAMES, SCORES
from cardsim.studies.club.dates import read_dates
from cardsim.studies.club.sheet import Row, Table

MOST_AT_A_TABLE = 250
_SUMMARY = re.compile(r".*\b(sub)?totals?\b.*|(sum|average|mean|wins|rank|place|points|score):?")


class Entry(NamedTuple):
    row: Row
    tag: str  # of the side's columns
    names: list[str]


Game = list[list[Entry]]  # by side, as partners may have an entry each


def result_rows(table: Table) -> tuple[list[Row], list[int]]:
    """Also the lines of totals and byes. A date or game number holds until the next, as in merged cells."""
    carried = {column.at: "" for column in table.layout.having("date", "game")}
    named, used = table.layout.having(*NAMES), table.layout.having(*NAMES, *EVIDENCE)
    rows, skipped = list[Row](), []
    for row in table.rows:
        people = [key(row[column]) for column in named if row[column]]
        labels = [key(row.cells[at]) for at in carried]
        summary = len(people) < 2 and any(map(_SUMMARY.fullmatch, people or [*labels, key(row.cells[0])]))
        closing = row is table.rows[-1] and not people and not re.search(r"\d", "".join(labels))
        if summary or "bye" in people or (closing and rows[1:] and _is_sum(table, row, rows)):
            skipped.append(row.line)
            continue
        carried = {at: row.cells[at] or last for at, last in carried.items()}
        if not all(is_blank(row[column]) for column in used):
            rows.append(Row(row.line, [carried.get(at, cell) for at, cell in enumerate(row.cells)]))
    if not rows:
        raise table.error(table.top, "there are headings but no games")
    for column in table.layout.having("date"):
        read_dates(table, rows, column)
    return sorted(rows, key=lambda row: row.date), skipped


def _is_sum(table: Table, last: Row, rows: list[Row]) -> bool:
    columns = (
        [number(row[c], table.mark) or 0 for row in (last, *rows)] for c in table.layout.having(*SCORES)
    )
    return all(isclose(total, sum(parts), abs_tol=1e-9) for total, *parts in columns)


def games_of(table: Table, rows: list[Row]) -> list[Game]:
    layout, games, seen = table.layout, defaultdict[object, list[Entry]](list), Counter[object]()
    for row in watched(rows, "finding the games", table.advance):
        entries = list(_entries(table, row))
        game: tuple[object, ...] = (
            row.date,
            *(re.sub(r"[.,]0$", "", key(row[column])) for column in layout.having("game")),
        )
        if layout.by_player and entries[1:]:  # the opponents tell the tables apart, and may meet again
            game += (frozenset(key(name) for entry in entries for name in entry.names),)
            seen[own := (game, key(entries[0].names[0]))] += 1
            game += (seen[own],)
        games[game if layout.by_player else row.line] += entries[:1] if layout.by_player else entries
    return [_sides(table, entries) for entries in games.values() if entries]


def _entries(table: Table, row: Row) -> Iterator[Entry]:
    for tag, columns in table.layout.sides.items():
        people = [name for column in columns for name in names(row[column], table.pairs)]
        if people and (surname := table.layout.details.get(("surname", tag))):
            people[0] = f"{people[0]} {row[surname]}".strip()
        if people:
            yield Entry(row, tag, [columns[0].label] if columns[0].role == "person" else people)
        elif not tag or not all(is_blank(row[each[tag]]) for each in table.layout.sources if tag in each):
            raise table.wrong(row, columns[0], "a name")


def _sides(table: Table, entries: list[Entry]) -> Game:
    sides, firsts = defaultdict(list), dict[object, object]()
    hint = "; rows make one game if they have the same `date` and `game`" * table.layout.by_player
    for entry in entries:
        keys, team = list(map(key, entry.names)), table.layout.details.get(("team", entry.tag))
        side = (team and key(entry.row[team])) or (frozenset(keys), entry.tag)
        for at, name in enumerate(keys):
            again = firsts.setdefault((name, at), entry) is not entry  # but partners may each have a row
            if again or firsts.setdefault(name, side) != side or name in keys[:at]:
                raise table.error(entry.row, f"{entry.names[at]!r} is in this game twice{hint}")
        sides[side].append(entry)
    if len(sides) < 2:
        raise table.error(entries[0].row, f"{entries[0].names[0]!r} has no opponent in this game{hint}")
    if sum(len(entry.names) for entry in entries) > MOST_AT_A_TABLE:
        raise table.error(entries[0].row, f"this game has more than {MOST_AT_A_TABLE} players{hint}")
    return list(sides.values())
