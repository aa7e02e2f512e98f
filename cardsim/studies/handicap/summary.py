"""A handicap for the terminal: each value tried, and the answer."""

from __future__ import annotations

from cardsim.report.text import Summary, Table, counted, figure
from cardsim.studies.handicap.result import Handicap, odds


def summary(found: Handicap) -> Summary:
    terms, plan = found.terms, found.outcomes[0].plan
    yield (
        f"{plan.game.name}: {terms.players[0]} in {terms.seating(plan.game)} against {terms.players[1]}, "
        f"{counted(plan.games, 'game')} a value, seed {plan.seed}\n"
    )
    stopped = any(row["unfinished"] for row in found.rows)
    rows = [["deals", terms.setting, "win share", "95% interval", "ratio", *["did not end"] * stopped]]
    for row in found.rows:
        share, low, high = (figure(row[key], ".1%") for key in ("win_share", "low", "high"))
        rest = [f"{low}..{high}", odds(row["ratio"])] if row["finished"] else ["", ""]
        rows.append([row["stage"], str(row["value"]), share, *rest, *[f"{row['unfinished']:,}"] * stopped])
    yield Table(rows)
    yield f"\n{found.summary}"
