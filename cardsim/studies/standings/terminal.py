"""Standings as the commands show them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from cardsim.terminal.output import figure, show, show_study, show_table, tell

if TYPE_CHECKING:
    from cardsim.studies.standings.ratings import Ratings


def _show(ratings: Ratings, heading: str, folder: Path, as_json: bool) -> None:
    from cardsim.studies.standings.ratings import records

    def summarise(ratings: Ratings) -> None:
        standings = records(ratings.standings)
        stopped = any(row.get("unfinished") for row in standings)
        rows = [["player", "games", "win share", "rating", "95% interval", *["did not end"] * stopped]]
        for row in standings:
            span = "" if row["rating"] is None else f"{row['low']:.0f}..{row['high']:.0f}"
            figures = figure(row["win_share"], ".1%"), figure(row["rating"], ".0f")
            rows.append(
                [
                    row["player"],
                    f"{row['games']:,}",
                    *figures,
                    span,
                    *[f"{row.get('unfinished', 0):,}"] * stopped,
                ]
            )
        show(heading + "\n")
        show_table(rows, labels=1)
        show(f"\n{ratings.verdict}")

    show_study(ratings, summarise, folder, as_json)
    for note in ratings.notes:
        tell(f"note: {note}")
