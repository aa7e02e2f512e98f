"""A user's measures: functions that take records and give a number for each game."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from cardsim.errors import MeasureError, UsageError
from cardsim.measures.catalogue import FURTHER, MEASURES
from cardsim.measures.finished import finished, unknown_games
from cardsim.measures.intervals import Floats, Mean, Value
from cardsim.measures.sums import Sums
from cardsim.players.own_modules import search_current_folder
from cardsim.records.batch import Batch
from cardsim.records.manifest import Manifest
from cardsim.records.run import Run

Function = Callable[[Run], Any]
Given = str | Function | Iterable[str | Function] | Mapping[str, str | Function] | None


class OwnMeasure(NamedTuple):
    name: str
    function: Function
    experiment: str

    @property
    def meaning(self) -> str:
        """The first paragraph of the function's docstring."""
        text = inspect.getdoc(self.function) if inspect.isroutine(self.function) else None
        return " ".join((text or "").split("\n\n")[0].split())


def own_measures(given: Given, experiments: Sequence[str]) -> tuple[OwnMeasure, ...]:
    """Each is a function or `module:function`. It measures the first of `experiments` unless it names one."""
    if isinstance(given, Mapping):
        named = [(name, _function(each)) for name, each in given.items()]
    else:
        several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        functions = [] if given is None else map(_function, several)
        named = [(getattr(function, "__name__", ""), function) for function in functions]
    taken = {"game", "seats", *(measure.name for measure in MEASURES), *(each.name for each in FURTHER)}
    found = []
    for name, function in named:
        _check_name(name, taken)
        taken.add(name)
        experiment = getattr(function, "experiment", experiments[0])
        if experiment not in experiments:
            raise UsageError(
                f"the measure {name} asks for {experiment!r}; use one of {', '.join(experiments)}"
            )
        found.append(OwnMeasure(name, function, experiment))
    return tuple(found)


@dataclass(frozen=True)
class OwnTotals(Sums):
    """Whole parts and fractions are summed apart, so that large numbers too add up exactly in any order."""

    parts: dict[str, tuple[Mean, Mean]]

    @classmethod
    def of(cls, batch: Batch, measures: Iterable[OwnMeasure], manifest: Manifest) -> OwnTotals:
        batch, unknown = finished(batch), unknown_games(batch)
        parts = {}
        for measure in measures:
            values = np.zeros(0)
            if len(batch.games.game):
                # A run for each, so that no function sees what another did to the tables.
                values = _by_game(measure, Run(manifest, [partial(iter, [batch])], None), batch)
            known = ~np.isnan(values)
            whole, fraction = np.divmod(values[known], 1)
            parts[measure.name] = (
                Mean.of(batch.games.deal[known], whole).lacking(unknown),
                Mean.of(batch.games.deal[known], fraction),
            )
        return cls(parts)

    def estimate(self, name: str) -> Value:
        whole, fraction = self.parts[name]
        return replace(whole, totals=whole.totals + fraction.totals).estimate("no game gave a number")


def _function(given: object) -> Function:
    if isinstance(given, str):
        search_current_folder()
        try:
            given = resolve_name(given)
        except Exception as error:  # a user's module can fail in any way
            raise UsageError(
                f"cannot load the measure {given}: {error}; write it as module:function"
            ) from error
    if not callable(given):
        raise UsageError(f"a measure is a function of the records, or module:function, not {given!r}")
    return given


def _check_name(name: object, taken: Collection[str]) -> None:
    if not isinstance(name, str) or not name.isidentifier():
        raise UsageError(f"{name!r} cannot name a measure; give one a name as in {{'margin': function}}")
    if name in taken or name.endswith(("_low", "_high")):
        raise UsageError(f"the name {name} is taken, or ends as an interval's column does; choose another")


def _by_game(measure: OwnMeasure, run: Run, batch: Batch) -> Floats:
    import pandas as pd

    games = batch.games.game
    where = f"on games {games[0]} to {games[-1]} of {run.experiments[0].name}"
    try:
        answer = measure.function(run)
    except Exception as error:
        raise MeasureError(f"the measure {measure.name} raised {error!r} {where}") from error
    try:
        if isinstance(answer, pd.Series):
            answer = answer.reindex(games) if answer.index.name == "game" else answer.sort_index()
            answer = answer.to_numpy(np.float64, na_value=np.nan)
        values = np.asarray(answer, np.float64)
    except (TypeError, ValueError):
        values = None
    if values is None or values.shape != games.shape or np.isinf(values).any():
        raise MeasureError(
            f"the measure {measure.name} must give a finite number, or NaN, for each row of run.games, or a "
            f"Series indexed by `game`; it did not {where}"
        )
    return values
