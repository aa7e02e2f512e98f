"""A user's measures: functions that take records and give a number for each game."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from cardsim.errors import MeasureError, UsageError
from cardsim.measures.estimate import Estimate, Undefined
from cardsim.measures.experiments import LONE, RANDOM, SKILLED
from cardsim.measures.finished import finished
from cardsim.measures.games import Games
from cardsim.measures.intervals import Floats, Mean
from cardsim.measures.measure import Formula, Measure, Summary
from cardsim.players.own_modules import search_current_folder
from cardsim.records.batch import Batch
from cardsim.records.manifest import Manifest
from cardsim.records.run import Run
from cardsim.runs.plan import Plan
from cardsim.runs.writer import describe

_MEASURABLE = (SKILLED, LONE, RANDOM)  # the experiments that keep their decisions
_COLUMNS = ("game", "seats", "unfinished", "failed")  # which stand beside the measures in every table
# The built-in measures of the first release. Never add one: a later measure yields its name to a user's.
_RESERVED = (
    *("order", "skill_gain", "fairness", "convergence", "spread", "drama", "security", "lead_change"),
    *("decisiveness", "decisive_level", "stability", "clarity_narrowness", "clarity_variance"),
    *("decision_spread", "completion", "drawishness", "timeouts", "duration", "duration_sd"),
    *("unforced_duration", "unforced_duration_sd", "forced_share", "random_duration", "branching"),
    *("score_gain", "win_gain", "skill_trace"),
)

Function = Callable[[Run], Any]
Given = str | Function | Iterable[str | Function] | Mapping[str, str | Function] | None


class OwnMeasure(NamedTuple):
    name: str
    function: Function
    experiment: str

    @property
    def measure(self) -> Measure:
        """Its docstring's first paragraph describes it. It holds no code of the user's, so results pickle."""
        text = inspect.getdoc(self.function) if inspect.isroutine(self.function) else None
        meaning = " ".join((text or "").split("\n\n")[0].split())
        formula = Formula(_average, [(self.experiment, self.name)])
        return Measure(self.name, self.name, meaning, formula, form="amount", is_own=True)

    def summary(self, plan: Plan) -> Summary:
        return partial(_sums, self, describe([plan], None))


def own_measures(given: Given, taken: Iterable[str] = ()) -> tuple[OwnMeasure, ...]:
    """Each is a function or `module:function`. None may have a name that is `taken`, or reserved."""
    if isinstance(given, Mapping):
        named = [(name, _function(each)) for name, each in given.items()]
    else:
        several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        functions = [] if given is None else map(_function, several)
        named = [(getattr(function, "__name__", ""), function) for function in functions]
    names = {*taken, *_COLUMNS, *_RESERVED}
    found = []
    for name, function in named:
        _check_name(name, names)
        names.add(name)
        experiment = getattr(function, "experiment", SKILLED)
        if experiment not in _MEASURABLE:
            raise UsageError(
                f"the measure {name} asks for {experiment!r}; use one of {', '.join(_MEASURABLE)}"
            )
        found.append(OwnMeasure(name, function, experiment))
    return tuple(found)


def _sums(measure: OwnMeasure, manifest: Manifest, games: Games) -> tuple[Mean, Mean]:
    """Whole parts and fractions are summed apart, so that large numbers too add up exactly in any order."""
    batch, values = finished(games.batch), np.zeros(0)
    if len(batch.games.game):
        # A run for each, so that no function sees what another did to the tables.
        values = _by_game(measure, Run(manifest, [partial(iter, [batch])], None), batch)
    known = ~np.isnan(values)
    whole, fraction = np.divmod(values[known], 1)
    return games.mean(whole, deals=batch.games.deal[known]), Mean.of(batch.games.deal[known], fraction)


def _average(parts: tuple[Mean, Mean]) -> Estimate:
    whole, fraction = parts
    if not whole.count:
        raise Undefined("no game gave a number")
    return Estimate.of(replace(whole, totals=whole.totals + fraction.totals))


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
