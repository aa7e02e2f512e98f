"""The cards' figures as plain rows, for a CSV file or a data frame."""

from __future__ import annotations

from typing import Any

from cardsim.measures.intervals import Value
from cardsim.studies.card_worth.result import Appraisal, Judged


def rows_of(found: Appraisal) -> list[dict[str, Any]]:
    """For an option, `taken` is how it is chosen."""
    return [_row(found, one) for one in (*found.cards, *found.options)]


def _row(found: Appraisal, one: Judged) -> dict[str, Any]:
    row: dict[str, Any] = {
        "name": one.name,
        "sort": "card" if one.played else "option",
        "verdict": one.verdict,
        "role": one.role,
    }
    values = {"worth": one.worth.wins, "points": one.worth.points, "balance": one.balance}
    for name, effect in ("unadapted", one.unadapted), ("given", one.given):
        values[name] = found.judged(effect) if effect else Value()
    for name, value in values.items():
        row |= {name: value.value, f"{name}_low": value.low, f"{name}_high": value.high}
    row |= {"method": one.method, "dealt": one.dealt}
    for name, usage in ("taken", one.taken), ("played", one.played):
        row |= {
            f"{name}_{part}": getattr(usage, part, None) for part in ("offered", "rate", "times", "moment")
        }
    return row
