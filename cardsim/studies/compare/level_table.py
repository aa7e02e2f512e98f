"""The sides' results at each level of play, as text for a page or the terminal."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.engine.worth import side_name
from cardsim.measures.footing import SOLUTION
from cardsim.measures.intervals import Value
from cardsim.report.text import counted
from cardsim.report.words import measured
from cardsim.studies.compare.strength import PLAYERS, exactly
from cardsim.studies.measuring.level_results import LevelResult
from cardsim.studies.measuring.measured_game import MeasuredGame


class LevelRow(NamedTuple):
    level: LevelResult
    played: str  # by whom, and how much
    cells: list[tuple[str, str]]  # for each side: a figure, and its interval


class LevelTable(NamedTuple):
    title: str
    sides: list[str]
    rows: list[LevelRow]


def level_tables(game: MeasuredGame) -> list[LevelTable]:
    """First that of the payoff, by which the sides are judged."""
    has_sides, levels = len(game.sides) > 1, game.levels.values()
    names = [side_name(game.game, seats) for seats in game.sides] if has_sides else ["Average"]
    tables = []
    if game.results.terms.footing.by_points:
        title = "Points ahead of the table's average" if has_sides else "Score"
        tables.append(LevelTable(title, names, [level_row(level, points=True) for level in levels]))
    if has_sides:
        tables.append(LevelTable("Share of the wins", names, [level_row(level) for level in levels]))
    return tables


def level_row(level: LevelResult, *, points: bool = False) -> LevelRow:
    is_solved = level.basis == SOLUTION

    def cell(value: Value) -> tuple[str, str]:
        if value.value is None:
            return "n/a", ""
        figure, bounds = (exactly if is_solved else measured)(value, "number" if points else "share")
        return "+" * (points and len(level.seats) > 1 and value.value > 0) + figure, bounds

    played = (
        "the solution" if is_solved else f"{counted(level.tally.games, 'game')} of {PLAYERS[level.basis]}"
    )
    values = (level.leads or [Value()] * len(level.seats)) if points else level.shares
    return LevelRow(level, played, list(map(cell, values)))
