"""Choosing which settings to play, and for how long.

Settings are first screened on few games: all of them if they are few, else those that Optuna's
tree-structured Parzen estimator asks for. Those that may still be the best then race on ever more games.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from math import atan, prod
from typing import Any

from cardsim.errors import CardsimError, RulesError, UsageError
from cardsim.measures.paired import FEWEST_DEALS
from cardsim.studies.balance.candidates import Candidate, Field
from cardsim.studies.measuring.variant_runs import Played
from cardsim.studies.variants import Axes, Setting, Variant, label_of, standing, variant_of

RUNNERS = (8, 5, 3, 2)  # the most in each round of the race; each round doubles the games
BATCH = 4  # settings that are asked for at once. It is fixed, so that the worker count changes nothing
ASKS_PER_TRY = 8  # an optimiser that keeps repeating itself has settled


class Search:
    def __init__(
        self,
        base: Variant,
        axes: Axes,
        field: Field,
        count: int,
        play: Callable[[Sequence[Variant], int], Sequence[Played]],
    ) -> None:
        """`play` plays so many games of each variant, on deals that are new at each call."""
        self._base, self._axes = base, axes
        self._field, self._play = field, play
        self._screening = max(FEWEST_DEALS, count // 2 ** len(RUNNERS))

    def pick(self, tries: int, seed: int) -> Variant:
        if prod(map(len, self._axes.values())) <= tries:
            self._screen(
                [dict(zip(self._axes, values, strict=True)) for values in product(*self._axes.values())]
            )
        else:
            self._optimise(tries, seed)
        runners: list[Candidate] = []
        for doublings, most in enumerate(RUNNERS, 1):
            ranked = [one for one in self._field.ranked() if not one.flaw]
            ranked = [one for one in ranked if one.handicap == ranked[0].handicap]
            runners = [one for one in ranked if one.losses[0] <= ranked[0].losses[2]][:most]
            # Settings that measure alike without any doubt have nothing to race for.
            if len(runners) < 2 or all(one.losses[0] == one.losses[2] for one in runners):
                break
            variants = [one.variant for one in runners if one.variant]
            self._field.add(self._play(variants, self._screening * 2**doublings))
        # Of the last runners, since one that has had few games may lead by luck.
        last = {one.label for one in runners}
        best = min(self._field.ranked(), key=lambda one: (bool(one.flaw), one.label not in last))
        if best.flaw or best.variant is None:
            raise CardsimError(f"none of the settings tried can be picked; with {best.label}, {best.flaw}")
        return best.variant

    def _screen(self, batch: Sequence[dict[str, Setting]]) -> None:
        variants = []
        for settings in batch:
            try:
                variants.append(variant_of(self._base, settings))
            except RulesError as error:
                first = next(
                    (one for one in error.diagnostics if one.severity == "error"), error.diagnostics[0]
                )
                line = self._base.game.rules.bundle.line_of(first.at)
                self._field.refuse(settings, f"{line}: {first.message.partition(': ')[2]}")
            except UsageError as error:
                self._field.refuse(settings, str(error))
        if variants:
            self._field.add(self._play(variants, self._screening))

    def _optimise(self, tries: int, seed: int) -> None:
        # By place in a sorted list, so that uneven steps are searched evenly.
        axes = {name: sorted(values) for name, values in self._axes.items()}
        known, asks = self._field.by_label, ASKS_PER_TRY * tries
        with _optimiser(seed, startup=max(BATCH, tries // 4)) as study:
            own = {name: standing(self._base, name) for name in axes}
            study.enqueue_trial(
                {name: axes[name].index(own[name]) for name in axes if own[name] in axes[name]}
            )
            while len(known) < tries and asks:
                trials = []
                batch: dict[str, dict[str, Setting]] = {}
                while len(batch) < min(BATCH, tries - len(known)) and asks:
                    asks -= 1
                    trial = study.ask()
                    settings = {name: values[_place(trial, name, values)] for name, values in axes.items()}
                    trials.append((trial, label := label_of(settings)))
                    if label not in known:
                        batch[label] = settings
                self._screen(list(batch.values()))
                for trial, label in trials:
                    shortfall, preference = known[label].losses[1]
                    # One number, in the order of the pairs: the estimator reads nothing but their order.
                    loss = 2 + atan(shortfall) if shortfall else atan(preference)
                    broken, is_doubtful = known[label].handicap
                    study.tell(trial, loss + 6 * (2 * broken + is_doubtful))


def _place(trial: Any, name: str, values: Sequence[Setting]) -> int:
    if isinstance(values[0], int):
        # Whole numbers would tie, and the estimator sorts ties in an order that depends on the processor.
        return min(round(float(trial.suggest_float(name, -0.5, len(values) - 0.5))), len(values) - 1)
    return int(trial.suggest_categorical(name, list(range(len(values)))))


@contextmanager
def _optimiser(seed: int, startup: int) -> Iterator[Any]:
    import optuna

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=startup, multivariate=True)
        yield optuna.create_study(sampler=sampler)
    finally:
        optuna.logging.set_verbosity(verbosity)
