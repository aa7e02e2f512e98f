"""How each seat or team fares in each variant of a sweep."""

from __future__ import annotations

from typing import NamedTuple

from cardsim.engine.worth import side_name
from cardsim.measures.experiments import RANDOM
from cardsim.report.words import fixed, percent
from cardsim.runs.outcome import Tally
from cardsim.studies.compare.baseline import Sweep
from cardsim.studies.compare.level_table import level_row
from cardsim.studies.compare.strength import rests_on
from cardsim.studies.measuring.measured_game import MeasuredGame

_UNKNOWN = "n/a", ""


class SideRow(NamedTuple):
    players: str  # above the level of random play
    cells: dict[str, tuple[str, str]]  # by the side's name: a figure, and its interval
    tally: Tally


class SideTable(NamedTuple):
    title: str
    unit: str
    names: list[str]  # of the sides of any variant
    rows: list[SideRow]


def side_table(sweep: Sweep) -> SideTable | None:
    """None if no variant has several sides."""
    if all(len(game.sides) == 1 for game in sweep.games):
        return None
    by_points = sweep.level.name != RANDOM and all(game.game.payoff != "rank" for game in sweep.games)
    rows = [_row(game, by_points) for game in sweep.games]
    sizes = {len(seats) > 1 for game in sweep.games for seats in game.sides}
    unit = "side" if len(sizes) > 1 else "team" if sizes.pop() else "seat"
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    return SideTable(f"{'Points' if by_points else 'Wins'} by {unit}", unit, names, rows)


def _row(game: MeasuredGame, by_points: bool) -> SideRow:
    names, level, players = [side_name(game.game, seats) for seats in game.sides], game.verdict, ""
    cells: list[tuple[str, str]] = [_UNKNOWN] * len(names)
    if game.level.name == RANDOM:
        cells = [
            _UNKNOWN
            if one.value is None or one.low is None or one.high is None
            else (percent(one.value, 1), f"{fixed(100 * one.low, 1)}–{percent(one.high, 1)}")
            for one in game.win_shares
        ]
    elif level:
        cells, players = level_row(level, points=by_points).cells, rests_on(game)
    return SideRow(
        players, dict(zip(names, cells, strict=True)), level.tally if level else game.tallies[RANDOM]
    )
