"""Which rows hold results, which of them make one game, and who plays in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from cardsim.language.sheets import number
from cardsim.ratings.progress import watched
from cardsim.studies.rate.cells import is_blank, key, moment, names
from cardsim.studies.rate.headings import EVIDENCE, NAMES, OTHERS, SCORES, Column
from cardsim.studies.rate.sheet import Row, Table

MOST_PLAYERS, MOST_AT_A_TABLE = 1000, 250
ORDERS = ("dmy", "mdy", "ymd")
_SUMMARY = r"((.* )?(sub)?totals?|sum|average|avg|mean|games won|wins|rank|place|points)( points| score)?:?"
Game = list[list["Entry"]]  # by side, as partners may have an entry each


class Entry(NamedTuple):
    row: Row
    tag: str  # of the side's columns
    names: list[str]
    team: str = ""


def result_rows(table: Table) -> tuple[list[Row], list[int]]:
    """Also the lines of totals and byes. A date or game number holds until the next, as in merged cells."""
    having, rows, skipped = table.layout.having, list[Row](), []
    named, used, scored, games = having(*NAMES), having(*NAMES, *EVIDENCE), having(*SCORES), having("game")
    carried = {column.at: "" for column in having("date", "game")}
    sums = np.zeros((2, len(scored)))  # of all rows, and of those since the last total
    for row in table.rows:
        people = [key(row[column]) for column in named if row[column]]
        labels = [key(row.cells[at]) for at in (*carried, 0)]
        scores = [number(row[column], table.mark) or 0 for column in scored if not people]
        bare = len(rows) > 1 and any(scores) and not re.search(r"\d", "".join(labels))
        summary = len(people) < 2 and any(re.fullmatch(_SUMMARY, text) for text in people or labels)
        if summary or "bye" in people or (bare and np.isclose(sums, scores).all(axis=1).any()):
            skipped.append(row.line)
            sums[1] = 0
            continue
        carried = {at: row.cells[at] or last for at, last in carried.items()}
        if not all(is_blank(row[column]) for column in used):
            rows.append(row := Row(row.line, [carried.get(at, cell) for at, cell in enumerate(row.cells)]))
            row.game = tuple(re.sub(r"[.,]0$", "", key(row[column])) for column in games)
            sums += scores or 0
    if not rows:
        raise table.error(table.top, "there are headings but no games")
    for column in having("date"):
        _read_dates(table, rows, column)
    return sorted(rows, key=lambda row: row.date), skipped


def _read_dates(table: Table, rows: list[Row], column: Column) -> None:
    """Day and month are told apart by the whole column, or by the user."""
    texts, orders = {row[column] for row in rows}, [table.dates] if table.dates else ORDERS
    readings = {order: {text: day for text in texts if (day := moment(text, order))} for order in orders}
    spans = {order: max(days.values()) - min(days.values()) for order, days in readings.items() if days}
    chosen, best = max(readings.items(), key=lambda each: len(each[1]))
    # Years may come first only if that brings the dates closer, and months never do with dots.
    rivals = [o for o in spans if len(readings[o]) == len(texts) and (o != "ymd" or spans[o] < spans[chosen])]
    for row in rows:
        if (text := row[column]) not in best:
            raise table.wrong(row, column, "a date such as 2024-01-31, in the order of the other rows")
        row.date = best[text]
        for rival in rivals:
            if readings[rival][text] != row.date and not (rival == "mdy" and re.search(r"\d\. ?\d+\.", text)):
                cause = f"{text!r} may be {row.date:%d %B %Y} or {readings[rival][text]:%d %B %Y}"
                raise table.error(row, f"{cause}; say which with --dates {chosen} or --dates {rival}")


def games_of(table: Table, rows: list[Row]) -> list[Game]:
    listed = ([*_entries(table, row)] for row in watched(rows, "finding the games", table.advance))
    if not table.layout.by_player:
        return [_sides(table, entries) for entries in listed]
    games, seen = defaultdict[tuple[object, int, frozenset[str]], list[Entry]](list), Counter[object]()
    for own, *opponents in listed:  # who tell the tables apart, and may meet again
        everyone = frozenset(keys([own, *opponents]) if opponents else ())
        seen[listing := (own.row.date, own.row.game, everyone, key(own.names[0]))] += bool(opponents)
        games[listing[:2], seen[listing], everyone].append(own)
    for (*_, everyone), entries in games.items():
        if missing := everyone - keys(entries):
            raise table.error(entries[0].row, f"{min(missing)!r} has no row of this game, and so no result")
    return [_sides(table, entries) for entries in games.values()]


def keys(entries: Iterable[Entry]) -> set[str]:
    return {key(name) for entry in entries for name in entry.names}


def _entries(table: Table, row: Row) -> Iterator[Entry]:
    placed, details = set[str](), table.layout.having("surname", "team")
    for tag, columns in table.layout.sides.items():
        cells = [c.label if c.role == "person" else row[c] for c in columns if not is_blank(row[c])]
        people = [name for cell in cells for name in names(cell, table.pairs)]
        detail = {column.role: row[column] for column in details if column.side == tag}
        if tag == OTHERS:
            yield from (Entry(row, tag, [name]) for name in people if key(name) not in placed)
        elif people:
            people[0] = f"{people[0]} {detail.get('surname', '')}".strip()
            yield Entry(row, tag, people, key(detail.get("team", "")))
        elif not tag or not all(is_blank(row[each[tag]]) for each in table.layout.sources if tag in each):
            raise table.wrong(row, columns[0], "a name")
        placed.update(map(key, people))
    if not placed:
        raise table.error(row, "this game has a result but no players")


def _sides(table: Table, entries: list[Entry]) -> Game:
    sides, firsts = defaultdict(list), dict[object, object]()
    hint = "; rows make one game if they have the same `date` and `game`" * table.layout.by_player
    for entry in entries:
        sides[side := entry.team or (frozenset(keys([entry])), entry.tag)].append(entry)
        for at, name in enumerate(map(key, entry.names)):
            again = firsts.setdefault((name, at), entry) is not entry  # but partners may each have a row
            if again or firsts.setdefault(name, side) != side or name in map(key, entry.names[:at]):
                raise table.error(entry.row, f"{entry.names[at]!r} is in this game twice{hint}")
    if len(sides) < 2 or len(keys(entries)) > MOST_AT_A_TABLE:
        cause = "no opponent" if len(sides) < 2 else f"{MOST_AT_A_TABLE} or more others"
        raise table.error(entries[0].row, f"{entries[0].names[0]!r} has {cause} in this game{hint}")
    return list(sides.values())


def players_of(table: Table, games: list[Game]) -> dict[str, str]:
    """Each player's commonest spelling, by its key, in the order of the keys."""
    counts = Counter(name for game in games for entry in chain(*game) for name in entry.names)
    spellings = sorted(counts, key=lambda name: (counts[name], name.istitle(), -len(name), name))
    if len(players := dict(sorted({key(name): name for name in spellings}.items()))) > MOST_PLAYERS:
        raise table.error(table.top, f"{len(players):,} players are named; the most is {MOST_PLAYERS:,}")
    for sign in "" if table.pairs else ",-":  # either may be part of a name, unless the parts get about
        joined = {players[name]: re.split(f" ?{sign} ?", name) for name in players if sign in name}
        firsts = {parts[0] for parts in joined.values()}
        for name, parts in joined.items():
            if parts[-1] in firsts or players.keys() >= set(parts) or name.count(",") > 1:
                raise table.error(table.top, f"{name!r} may be partners; add --pairs {sign} or --pairs none")
    for column, game in product([c for c in table.layout.having("") if not c.first.isdigit()], games):
        if (name := key(game[0][0].row[column])) in players and name not in keys(chain(*game)):
            raise table.wrong(game[0][0].row, column, "a meaning, or that player is left out of the game")
    return players
