"""From a club's table to results that can be rated."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from math import ceil
from typing import NamedTuple

import numpy as np

from cardsim.language.errors import UsageError
from cardsim.ratings.daily import DAY_GAMES
from cardsim.ratings.results import NOBODY, Results
from cardsim.studies.club.dates import read_dates
from cardsim.studies.club.headings import Layout
from cardsim.studies.club.layouts import Entry, Reader, key
from cardsim.studies.club.sheet import Row, Table

MOST_PLAYERS = 1000
MOST_AT_A_TABLE = 250
_LAYOUTS = {
    Layout.ROW_PER_PLAYER: "a row for each player of each game",
    Layout.COLUMN_PER_PLAYER: "a column for each player",
}


class Club(NamedTuple):
    results: Results
    dated: bool
    reading: str


def read_club(table: Table, lower_wins: bool, order: str | None) -> Club:
    table = replace(table, rows=_filled_down(table))
    column = table.headings.column("date")
    dates = {} if column is None or not table.rows else read_dates(table, table.rows, column, order)
    games, basis = _games(table, dates, lower_wins)
    if not games:
        raise UsageError(f"{table.source} has headings but no games")
    for game in games:
        _check(table, game)
    names = _names(table, games)
    reading = (
        f"{len(games):,} game{'s' * (len(games) > 1)} among {len(names):,} players, "
        f"with {_LAYOUTS.get(table.layout, 'a row for each game')}; {basis}."
    )
    if column is None:
        games_a_day = ceil(DAY_GAMES * len(names) * len(games) / sum(map(len, games)))
        return Club(_results(games, names, np.arange(len(games)) // games_a_day), False, reading)
    games.sort(key=lambda game: dates[game[0].row.cells[column]])
    played = [dates[game[0].row.cells[column]].date() for game in games]
    days = [day.toordinal() - 1 for day in played]  # so that weeks begin on Mondays
    return Club(_results(games, names, np.array(days)), True, f"{reading} From {played[0]} to {played[-1]}.")


def _filled_down(table: Table) -> list[Row]:
    """A date or a game's number holds until the next, as in merged cells. A row may hold nothing else."""
    roles = table.headings.roles
    carried, rows = {column: "" for column in (*roles["date"], *roles["game"])}, []
    for row in table.rows:
        carried = {column: row.cells[column] or last for column, last in carried.items()}
        if any(cell for at, cell in enumerate(row.cells) if at not in carried and at not in roles["remark"]):
            rows.append(Row(row.line, [carried.get(at, cell) for at, cell in enumerate(row.cells)]))
    return rows


def _games(table: Table, dates: dict[str, datetime], lower_wins: bool) -> tuple[list[list[Entry]], str]:
    """Under whichever decimal mark makes sense of every number."""
    readings, errors = [], []
    for mark in ".,":
        reader = Reader(table, dates, mark, lower_wins)
        try:
            readings.append((reader.games(), reader.basis))
        except UsageError as error:
            errors.append((reader.line, error))
    if not readings:
        raise max(errors, key=lambda each: each[0])[1]
    # Where commas part the cells, the decimal mark is a point.
    if len(readings) > 1 and table.delimiter != ",":
        for one, other in zip(readings[0][0], readings[1][0], strict=True):
            if _places(one) != _places(other):
                row = next(a.row for a, b in zip(one, other, strict=True) if a.value != b.value)
                raise table.error(
                    row,
                    "a number such as 1.234 or 1,234 may hold a decimal mark or a thousands separator, "
                    "and the result depends on which; save the scores without thousands separators",
                )
    return readings[0]


def _check(table: Table, game: Sequence[Entry]) -> None:
    hint = ""
    if table.layout is Layout.ROW_PER_PLAYER:
        hint = "; rows make one game if they have the same date and `game`"
    if len(game) > MOST_AT_A_TABLE:
        raise table.error(game[0].row, f"this game has more than {MOST_AT_A_TABLE} players{hint}")
    seen: dict[str, Entry] = {}
    for entry in game:
        if (first := seen.setdefault(key(entry.name), entry)) is not entry:
            also = f" (see line {first.row.line})" if first.row is not entry.row else ""
            raise table.error(entry.row, f"{entry.name!r} is in this game twice{also}{hint}")
    if len(set(_sides(game))) < 2:
        raise table.error(game[0].row, f"{game[0].name!r} has no opponent in this game{hint}")


def _names(table: Table, games: Sequence[Sequence[Entry]]) -> dict[str, str]:
    """Each player's commonest spelling, by its key, in the order of the keys."""
    counts = Counter(entry.name for game in games for entry in game)
    spellings = sorted(counts, key=lambda name: (counts[name], name.istitle(), -len(name), name))
    names = dict(sorted({key(name): name for name in spellings}.items()))
    if len(names) > MOST_PLAYERS:
        raise UsageError(
            f"{table.source} has {len(names):,} players, and at most {MOST_PLAYERS:,} can be rated"
        )
    return names


def _sides(game: Sequence[Entry]) -> list[int]:
    teams = [entry.team for entry in game]
    return [teams.index(team) if team else slot for slot, team in enumerate(teams)]


def _places(game: Sequence[Entry]) -> list[int]:
    """Partners have the place of the best of them."""
    sides = _sides(game)
    best: dict[int, float] = {}
    for side, entry in zip(sides, game, strict=True):
        best[side] = min(entry.value, best.get(side, entry.value))
    order = sorted(best.values())
    return [order.index(best[side]) for side in sides]


def _results(games: Sequence[Sequence[Entry]], names: dict[str, str], days: object) -> Results:
    numbers = {name: number for number, name in enumerate(names)}
    grid = np.full((3, len(games), max(map(len, games))), NOBODY, np.int16)
    for index, unsorted in enumerate(games):
        game = sorted(unsorted, key=lambda entry: key(entry.name))
        grid[:, index, : len(game)] = (
            [numbers[key(entry.name)] for entry in game],
            _places(game),
            _sides(game),
        )
    # Numbered by content, so that sorting the sheet another way resamples the same games. And then
    # scrambled, or pooling them by number would even out the very luck that is to be measured.
    by_content = np.argsort(np.lexsort(np.hstack(list(grid)).T))
    deals = np.random.default_rng(0).permutation(len(games))[by_content]
    return Results.of(list(names.values()), grid[0], grid[1], sides=grid[2], deals=deals, days=days)
