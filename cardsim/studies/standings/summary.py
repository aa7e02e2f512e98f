"""Standings for the terminal."""

from __future__ import annotations

from cardsim.report.text import Summary, Table, figure
from cardsim.studies.standings.ratings import Ratings, records


def standings_summary(heading: str, ratings: Ratings) -> Summary:
    standings = records(ratings.standings)
    stopped = any(row.get("unfinished") for row in standings)
    rows = [["player", "games", "win share", "rating", "95% interval", *["did not end"] * stopped]]
    for row in standings:
        span = "" if row["rating"] is None else f"{row['low']:.0f}..{row['high']:.0f}"
        figures = figure(row["win_share"], ".1%"), figure(row["rating"], ".0f")
        unfinished = [f"{row.get('unfinished', 0):,}"] * stopped
        rows.append([row["player"], f"{row['games']:,}", *figures, span, *unfinished])
    yield heading + "\n"
    yield Table(rows)
    yield f"\n{ratings.verdict}"
