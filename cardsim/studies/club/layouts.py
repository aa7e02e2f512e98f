"""Each layout's rows as games: who played, and a value for each that is lower for a better result."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from cardsim.studies.club import numbers
from cardsim.studies.club.headings import Layout
from cardsim.studies.club.sheet import Row, Table

_DRAWS = ("draw", "drawn", "drew", "tie", "tied", "d", "=", "1/2")
_WORDS = {
    **dict.fromkeys(("win", "won", "winner", "w"), 1.0),
    **dict.fromkeys(("loss", "lost", "lose", "loser", "l"), 0.0),
    **dict.fromkeys(_DRAWS, 0.5),
}
_YES = (*_DRAWS, "yes", "y", "true", "x", "1", "1.0")
_NO = ("", "no", "n", "false", "0", "0.0", "-")
_NO_SCORE = ("", "-", "–", "—")


class Entry(NamedTuple):
    row: Row
    name: str
    value: float
    team: str = ""


def key(text: str) -> str:
    """The same for the ways in which one name gets typed."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return plain.rstrip(".") or plain


class Reader:
    """Reads a table on the assumption of one decimal mark."""

    def __init__(self, table: Table, dates: Mapping[str, datetime], mark: str, lower_wins: bool) -> None:
        self._table, self._headings, self._dates = table, table.headings, dates
        self._mark, self._lower_wins = mark, lower_wins
        self.basis = ""  # what decided the games, in words
        self.line = 0  # how far it has read

    def games(self) -> list[list[Entry]]:
        if self._table.layout is Layout.ROW_PER_PLAYER:
            return self._gathered()
        read: Callable[[Row], Iterator[Entry]] = {
            Layout.ROW_PER_GAME: self._tagged_players,
            Layout.WINNER_AND_LOSER: self._winner_and_loser,
            Layout.COLUMN_PER_PLAYER: self._players_columns,
        }[self._table.layout]
        return [game for row in self._rows() if (game := list(read(row)))]

    def _rows(self) -> Iterator[Row]:
        for row in self._table.rows:
            self.line = row.line
            yield row

    def _gathered(self) -> list[list[Entry]]:
        roles, games = self._headings.roles, defaultdict(list)
        for row in self._rows():
            if roles["place"]:
                value = self._place(row, roles["place"][0])
            elif roles["score"] and not self._has_result_words():
                value = self._score(row, roles["score"][0])
            else:
                value = -self._result(row, roles["result"][0])
            team = key(row.cells[roles["team"][0]]) if roles["team"] else ""
            when = [self._dates[row.cells[column]] for column in roles["date"]]
            which = [re.sub(r"[.,]0$", "", key(row.cells[column])) for column in roles["game"]]
            games[*when, *which].append(Entry(row, self._name(row, roles["player"][0]), value, team))
        return list(games.values())

    def _tagged_players(self, row: Row) -> Iterator[Entry]:
        tagged, winner = self._headings.tagged, self._headings.column("winner")
        players = dict(sorted(tagged["player"].items()))
        for role, read in ("place", self._place), ("score", self._score):
            # Between two players, a named winner settles what the scores leave open.
            if tagged[role].keys() == players.keys() and (winner is None or len(players) > 2):
                for tag, column in players.items():
                    if row.cells[column] or row.cells[tagged[role][tag]] not in _NO_SCORE:
                        yield Entry(row, self._name(row, column), read(row, tagged[role][tag]))
                return
        names = [
            self._name(row, column) for column in players.values() if row.cells[column] or len(players) == 2
        ]
        column = (
            winner
            if winner is not None
            else (self._headings.roles["result"] or self._headings.roles["score"])[0]
        )
        text, keys = key(row.cells[column]), list(map(key, names))
        if text in keys or text in _DRAWS:
            self.basis = self.basis or "the winner is named"
            values = [float(each != text) for each in keys]
        elif winner is not None:
            raise self._table.wrong(row, column, "the name of one of the row's players, or `draw`")
        else:
            values = self._two_values(row, column)
        yield from (Entry(row, name, value) for name, value in zip(names, values, strict=True))

    def _two_values(self, row: Row, column: int) -> list[float]:
        """From `1-0` or `21:15`, or from the first player's result alone."""
        parts = re.split(r"(?<=[\d½]) ?[-–:] ?", row.cells[column].replace("1/2", "½"))
        if len(parts) != 2:
            return [-self._result(row, column), -0.5]
        scores = [score for part in parts if (score := numbers.number(part, self._mark)) is not None]
        if len(scores) != 2:
            raise self._table.wrong(row, column, "two scores, such as 1-0")
        return list(map(self._scored, scores))

    def _winner_and_loser(self, row: Row) -> Iterator[Entry]:
        roles = self._headings.roles
        self.basis = "the winner is named"
        drawn = any(key(row.cells[column]) in _DRAWS for column in roles["result"])
        for column in roles["draw"]:
            if key(row.cells[column]) not in _YES + _NO:
                raise self._table.wrong(row, column, "`yes`, `no` or nothing")
            drawn = drawn or key(row.cells[column]) in _YES
        yield Entry(row, self._name(row, roles["winner"][0]), 0)
        yield Entry(row, self._name(row, roles["loser"][0]), float(not drawn))

    def _players_columns(self, row: Row) -> Iterator[Entry]:
        for column in self._headings.others:
            if row.cells[column] not in _NO_SCORE:
                if numbers.number(row.cells[column], self._mark) is None:
                    raise self._table.wrong(
                        row,
                        column,
                        "a score, since without a `player` column each heading is a player's name",
                    )
                yield Entry(row, self._headings.cells[column], self._score(row, column))

    def _name(self, row: Row, column: int) -> str:
        if not row.cells[column]:
            raise self._table.wrong(row, column, "a name")
        return row.cells[column]

    def _score(self, row: Row, column: int) -> float:
        if (score := numbers.number(row.cells[column], self._mark)) is None:
            raise self._table.wrong(row, column, "a number")
        return self._scored(score)

    def _scored(self, score: float) -> float:
        self.basis = f"the {'lowest' if self._lower_wins else 'highest'} score wins"
        return score if self._lower_wins else -score

    def _place(self, row: Row, column: int) -> float:
        if (place := numbers.place(row.cells[column], self._mark)) is None:
            raise self._table.wrong(row, column, "a place, such as 1 or 2nd")
        self.basis = "places are given"
        return place

    def _has_result_words(self) -> bool:
        first = self._table.rows[0]
        return any(key(first.cells[column]) in _WORDS for column in self._headings.roles["result"])

    def _result(self, row: Row, column: int) -> float:
        result = _WORDS.get(key(row.cells[column]), numbers.number(row.cells[column], self._mark))
        if result is None or result not in (0, 0.5, 1):
            raise self._table.wrong(
                row, column, "win, draw or loss, or 1, 0.5 or 0. Other numbers go under `score` or `place`"
            )
        self.basis = self.basis or "results are given"
        return result
