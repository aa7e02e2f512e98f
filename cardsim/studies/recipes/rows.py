"""The matchups as plain rows, for a CSV file or a data frame."""

from __future__ import annotations

from typing import Any

from cardsim.studies.recipes.result import Matchups


def rows_of(found: Matchups) -> list[dict[str, Any]]:
    fields = [one.name for one in found.entrants] if found.sides > 1 else [None]
    return [
        {"strategy": one.name, "among": field, "value": result.value, "low": result.low, "high": result.high}
        | {"mix": one.share, "player": one.player}
        for one in found.entrants
        for field, result in zip(fields, one.results, strict=False)
        if field != one.name
    ]
