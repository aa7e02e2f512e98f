"""The report of a tournament: the standings, and then each game and its seats."""

from __future__ import annotations

from pathlib import Path

from cardsim.engine.worth import side_name
from cardsim.report.files import Report
from cardsim.studies.standings.page import ratings_page, scale, tables
from cardsim.studies.standings.ratings import records
from cardsim.studies.tournament.result import Tournament
from cardsim.studies.tournament.study import reopen


def _page(tournament: Tournament, folder: Path) -> str:
    seats, by_game = records(tournament.seat_effects), records(tournament.by_game)
    reach = max((abs(seat[end] or 0) for seat in seats for end in ("low", "high")), default=0)
    return ratings_page(
        tournament,
        "cardsim.studies.tournament",
        "tournament.html",
        files=REPORT.tables,
        games=records(tournament.games),
        by_game=by_game,
        along_game=scale([row[end] for row in by_game for end in ("low", "high")]),
        seats=seats,
        played={outcome.plan.name: outcome.plan.game for outcome in tournament.outcomes},
        side_name=side_name,
        along_seat=scale([-reach, reach]),
    )


REPORT = Report[Tournament](tables=tables("by_game", "seat_effects", "games"), page=_page, reopen=reopen)
