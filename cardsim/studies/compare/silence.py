"""Which measures say nothing about a game, and so are folded away.

A measure is silent if it is undefined, or if its figure tells the reader nothing more: it never varies, it
sits on the measure's neutral value, or an earlier row has it. A measure that a finding is about is never so.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.measures.footing import SOLUTION
from cardsim.measures.intervals import Value
from cardsim.measures.measure import Measure
from cardsim.report.finding import Finding
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.results import NOT_PLAYED

_NEAR = 0.005  # to the neutral value, so that it is the same to two decimals
_ALIKE = 4  # decimals, since two measures can work out one interval in different ways


class Silence(NamedTuple):
    label: str
    why: str
    has_figure: bool = True  # of its own


def silent_measures(
    game: MeasuredGame, measures: Sequence[Measure], findings: Sequence[Finding]
) -> dict[str, Silence]:
    cited, silent = {finding.measure for finding in findings}, {}
    shown: dict[Value, Measure] = {}
    for measure in measures:
        value = game.value_of(measure.name)
        is_exact = bool(measure.by_level) and game.basis == SOLUTION
        if value.value is None:
            silent[measure.name] = _undefined(value)
        elif measure.name not in cited and not is_exact and (silence := _silence(measure, value, shown)):
            silent[measure.name] = silence
        elif value.low != value.high:
            shown.setdefault(value.rounded(_ALIKE), measure)
    return silent


def _undefined(value: Value) -> Silence:
    if value.reason == NOT_PLAYED:
        return Silence("not played", "It is slow: ask for it with --skill-trace 200, in a new folder.", False)
    return Silence("undefined", f"Undefined, as {value.reason}.", False)


def _silence(measure: Measure, value: Value, shown: dict[Value, Measure]) -> Silence | None:
    if value.low is None or value.high is None:
        return None
    if value.low == value.high or (measure.form == "share" and value.value in (0, 1)):
        return Silence("no variation", "It came out the same in every game that was played.")
    if measure.neutral is not None and max(measure.neutral - value.low, value.high - measure.neutral) < _NEAR:
        return Silence("neutral", f"It stays at {measure.neutral:g}, which leans neither way.")
    if not measure.is_main and (twin := shown.get(value.rounded(_ALIKE))):
        return Silence(f"as {twin.title}", f"In this game it is the same as {twin.title}.", False)
    return None
