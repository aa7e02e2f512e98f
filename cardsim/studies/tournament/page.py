"""The page and the CSV files of a tournament."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from cardsim.studies.standings.page import _TABLES, _scale, _write_report
from cardsim.studies.standings.ratings import records

if TYPE_CHECKING:
    from cardsim.studies.tournament.study import Tournament

_TOURNAMENT_TABLES = (*_TABLES, "by_game", "seat_effects", "games")


def write_tournament(tournament: Tournament, folder: Path) -> Path:
    """Write `index.html` and the CSV files into `folder`, and return the page's path."""
    seats = records(tournament.seat_effects)
    reach = max((abs(seat[end] or 0) for seat in seats for end in ("low", "high")), default=0)
    by_game = records(tournament.by_game)
    return _write_report(
        "cardsim.studies.tournament",
        tournament,
        folder,
        _TOURNAMENT_TABLES,
        "tournament.html",
        games=records(tournament.games),
        by_game=by_game,
        along_game=_scale([row[end] for row in by_game for end in ("low", "high")]),
        seats=seats,
        along_seat=_scale([-reach, reach]),
    )


def rebuild_tournament(folder: Path) -> Path:
    from cardsim.studies.tournament.study import reopen

    return write_tournament(reopen(folder), folder)
