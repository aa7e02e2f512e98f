"""`cardsim.habits`"""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike

from cardsim.players.habits.rule import RuleOfThumb
from cardsim.records.files import path_of
from cardsim.runs.archive import Archive
from cardsim.studies.habits.study import Habits, habits_in


def habits(
    folder: str | PathLike[str],
    *,
    experiment: str | int | None = None,
    player: str | None = None,
    seat: int | None = None,
    rules: Iterable[str | RuleOfThumb] = (),
    games: int | None = None,
    length: int = 3,
) -> Habits:
    """Fit the general rules of thumb, and `rules`, to the players of a stored run.

    `experiment` is a name or an index; by default it is a skilled one. `player` and `seat` narrow the moves
    that are read. `games` is how many games to read of each player: by default 300, or fewer once it has made
    4,000 unforced decisions. The best list of rules has at most `length` of them.
    """
    return habits_in(Archive(path_of(folder), experiment), player, seat, rules, games, length)
