"""A club's own results, from a spreadsheet's table to ratings."""

from datetime import date
from math import ceil
from typing import Any

import numpy as np

from cardsim.language.suggestions import listed
from cardsim.ratings.daily import DAY_GAMES
from cardsim.ratings.results import NOBODY, Results
from cardsim.studies.rate.evidence import Placing, placings
from cardsim.studies.rate.games import games_of, players_of, result_rows
from cardsim.studies.rate.headings import SCORES
from cardsim.studies.rate.sheet import Table
from cardsim.studies.standings.ratings import Ratings


class ClubRatings(Ratings):
    """The ratings of a club's players. `reading` says how its table was understood."""

    def __init__(self, table: Table) -> None:
        (rows, skipped), having = result_rows(table), table.layout.having
        names = players_of(table, listings := games_of(table, rows))
        dates, games = zip(*placings(table, listings), strict=True)
        self.source, self._dated = table.source, bool(having("date"))
        days = [day - 1 for day in dates if self._dated]  # so that weeks begin on Mondays
        super().__init__(_results(games, names, days), advance=table.advance)
        count = f"{len(games):,} game{'s' * (len(games) > 1)} among {len(names):,} players"
        count += f", with {listed(sorted(set(map(len, games))), 'or')} in a game"
        count += f", from {self._day(days[0])} to {self._day(days[-1])}." if days else "."
        remarks = {
            "Each game is listed for both sides, and counts once.": len(games) < len(listings),
            "Each person is a player; leave one out with --column NAME=ignore.": having("person"),
            f"The {'lowest' if table.lower_wins else 'highest'} score wins.": having(*SCORES) and table.mark,
            f"Skipped as totals or byes: {table.unit}{'s' * (len(skipped) > 1)} {listed(skipped)}.": skipped,
            "Encoding taken as Windows-1252; if names look wrong, save as UTF-8.": "1252" in table.encoding,
        }
        self.reading = "\n".join([count, table.layout.describe(), *filter(remarks.get, remarks)])

    def to_json(self) -> dict[str, Any]:
        return {"games": len(self._results), "reading": self.reading, **super().to_json()}

    def _day(self, number: int) -> object:
        return date.fromordinal(number + 1) if self._dated else number


def _results(games: tuple[Placing, ...], names: dict[str, str], days: list[int]) -> Results:
    numbers = {name: number for number, name in enumerate(names)}
    grid = np.full((3, len(games), max(map(len, games))), NOBODY, np.int16)
    for index, game in enumerate(games):
        players, places, sides = zip(*game, strict=True)
        grid[:, index, : len(game)] = [numbers[name] for name in players], places, [*map(sides.index, sides)]
    # Numbered by content, so that sorting the sheet another way resamples the same games. And then
    # scrambled, or pooling them by number would even out the very luck that is to be measured.
    by_content = np.argsort(np.lexsort(np.hstack(list(grid)).T))
    deals = np.random.default_rng(0).permutation(len(games))[by_content]
    blocks = np.arange(len(games)) // ceil(DAY_GAMES * len(names) * len(games) / sum(map(len, games)))
    return Results.of([*names.values()], grid[0], grid[1], sides=grid[2], deals=deals, days=days or blocks)
