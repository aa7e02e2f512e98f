"""A club's own results, from a spreadsheet's table to ratings."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Any

from cardsim.language.errors import UsageError
from cardsim.language.suggestions import listed
from cardsim.ratings.named import Placing, results_of
from cardsim.studies.club.cells import key
from cardsim.studies.club.columns import SCORES
from cardsim.studies.club.evidence import placings
from cardsim.studies.club.rows import Game, games_of, result_rows
from cardsim.studies.club.sheet import Table
from cardsim.studies.standings import Ratings

MOST_PLAYERS = 1000


class ClubRatings(Ratings):
    """The ratings of a club's players. `reading` says how its table was understood."""

    def __init__(self, table: Table) -> None:
        rows, skipped = result_rows(table)
        listings = games_of(table, rows)
        names = _names(table, listings)
        played = _each_once(table, listings, placings(table, listings))
        self.source, self._dated = table.source, bool(table.layout.having("date"))
        days = [day.toordinal() - 1 for day, _ in played if self._dated]  # so that weeks begin on Mondays
        super().__init__(results_of([game for _, game in played], names, days), advance=table.advance)
        count = f"{len(played):,} game{'s' * (len(played) > 1)} among {len(names):,} players"
        count += f", from {played[0][0]} to {played[-1][0]}" * self._dated
        count += ", each listed for both sides" * (len(played) < len(listings))
        self.reading = "\n".join([count + ".", table.layout.describe(), *_remarks(table, skipped)])

    def to_json(self) -> dict[str, Any]:
        return {"games": len(self._results), "reading": self.reading, **super().to_json()}

    def _day(self, number: int) -> object:
        return date.fromordinal(number + 1) if self._dated else number


def _names(table: Table, games: list[Game]) -> dict[str, str]:
    """Each player's commonest spelling, by its key, in the order of the keys."""
    counts = Counter(name for game in games for side in game for entry in side for name in entry.names)
    spellings = sorted(counts, key=lambda name: (counts[name], name.istitle(), -len(name), name))
    names = dict(sorted({key(name): name for name in spellings}.items()))
    halves = [name.split(", ") for name in names if table.pairs == "signs" and name.count(", ") == 1]
    if {first for first, _ in halves} & {second for _, second in halves}:
        raise UsageError(f"{table.source}: commas seem to join partners; add --pairs commas or --pairs none")
    if len(names) > MOST_PLAYERS:
        raise UsageError(f"{table.source} has {len(names):,} players; at most {MOST_PLAYERS:,} can be rated")
    return names


def _each_once(table: Table, games: list[Game], placed: list[Placing]) -> list[tuple[date, Placing]]:
    """A sheet of players and opponents may list every game once for each side."""
    played = [(game[0][0].row.date.date(), placing) for game, placing in zip(games, placed, strict=True)]
    listers: dict[tuple[date, Placing], Counter[str]] = defaultdict(Counter)
    for game, each in zip(games, played, strict=True):
        listers[each][key(game[0][0].names[0])] += 1
    if table.layout.by_player or "" not in table.layout.sides or min(map(len, listers.values())) < 2:
        return played
    return [each for each, counts in listers.items() for _ in range(max(counts.values()))]


def _remarks(table: Table, skipped: list[int]) -> Iterator[str]:
    if table.layout.having("person"):
        yield "Each person was taken as a player; leave one out with --column NAME=ignore."
    if table.layout.having(*SCORES):
        yield f"The {'lowest' if table.lower_wins else 'highest'} score wins."
    if skipped:
        yield f"Skipped as totals or byes: {table.unit}{'s' * (len(skipped) > 1)} {listed(skipped)}."
    if table.encoding == "Windows-1252":
        yield "The encoding was taken as Windows-1252; if names look wrong, save the sheet as CSV UTF-8."
