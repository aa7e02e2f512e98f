"""How each rating system's forecasts stand against the best one's, in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cardsim.ratings.systems import SYSTEMS
from cardsim.report.words import fixed
from cardsim.studies.standings.ratings import listed

Judged = Mapping[str, Any]  # a row of the table `judge`

_TITLES = {system.name: system.title for system in SYSTEMS}


def standing(row: Judged, best: Judged) -> str:
    if row is best:
        return "best"
    if not row["gap"]:
        return "level with the best"
    return f"behind by {_gap(row)}: {'a clear gap' if row['behind_best'] else 'that may be chance'}"


def cautions(rows: Sequence[Judged]) -> Iterator[str]:
    """Why a system that forecast badly is not clearly behind. Nothing here can show that it is as good."""
    unsure = [row for row in rows if row["gap"] and not row["behind_best"]]
    clear = next((row for row in rows if row["behind_best"]), None)
    if clear and (erratic := [row for row in unsure if row["gap"] > clear["gap"]]):
        names, sure = listed([_TITLES[row["system"]] for row in erratic]), _TITLES[clear["system"]]
        yield (
            f"{names} forecast worse than {sure}, and yet it is {sure} that is clearly behind the best. "
            f"That is because {sure} fell behind steadily, while the gap of {names} swung much more from "
            "deal to deal, which widens its interval."
        )
    elif unsure and (worst := unsure[-1]) is rows[-1]:
        yield (
            f"{_TITLES[worst['system']]} forecast worst of all. Its gap to the best, {_gap(worst)}, varied "
            "too much between so few deals to rule out chance."
        )
    if unsure:
        yield "A gap that may be chance does not show that a system is as good as the best."


def _gap(row: Judged) -> str:
    figures = row["gap"], row["gap_low"], row["gap_high"]
    gap, low, high = (fixed(one, 3 if min(map(abs, figures)) >= 0.001 else 4) for one in figures)
    return f"{gap} ({low} to {high})"
