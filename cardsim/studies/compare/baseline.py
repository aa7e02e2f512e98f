"""Variants on the same deals, each held against a baseline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cardsim.engine import Game
from cardsim.errors import UsageError
from cardsim.measures.definitions.table import at_pace
from cardsim.measures.experiments import LONE
from cardsim.measures.intervals import Value
from cardsim.measures.measure import Measure
from cardsim.measures.paired import Difference, Reading, difference
from cardsim.runs.writer import settings_of
from cardsim.studies.arguments import distinct_labels
from cardsim.studies.compare.result import Comparison
from cardsim.studies.measuring.experiments import experiment_of, games_for, trace_games_for
from cardsim.studies.measuring.key_measures import (
    DECISIONS,
    RANDOM_DURATION,
    key_measures,
    tracked_by,
    variant_measures,
)
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.own_measures import Given, own_measures
from cardsim.studies.measuring.variant_runs import Played, play
from cardsim.studies.runner import Runner
from cardsim.studies.variants import Variant, is_current, label_of

if TYPE_CHECKING:
    import pandas as pd

DIFFERENCE_COLUMNS = (
    "variant",
    "measure",
    "baseline",
    "value",
    "change",
    "low",
    "high",
    "verdict",
    "unfinished",
    "failed",
)


@dataclass(frozen=True, repr=False, kw_only=True)
class Sweep(Comparison):
    """A comparison whose games are held against one of them, the baseline."""

    variants: tuple[Variant, ...]
    baseline: int
    measures: Mapping[str, Measure]
    key: frozenset[str]  # the measures that it leads with. The others are the further ones
    values: tuple[Mapping[str, Value], ...]  # for each variant, of the measures that are defined
    changes: tuple[Mapping[str, Difference], ...]  # of those that are defined for the baseline too

    @classmethod
    def of(cls, played: Sequence[Played], baseline: int) -> Sweep:
        variants, games = tuple(one.variant for one in played), tuple(one.game for one in played)
        own, loaded = (*games[0].card_measures, *games[0].own_measures), [game.game for game in games]
        measures, tracked = variant_measures(own, loaded), tracked_by(loaded).values()
        keys = [key_measures(game.results.terms, own, tracked) for game in games]
        read = [
            {name: one.reading for name, one in game.results.estimates(measures).items()} for game in games
        ]
        base, key = read[baseline], keys[baseline]
        # What is a key measure of only one of two games has another formula in the other.
        shared = [
            [name for name in ours if name in base and ours is not base and name not in key ^ its_key]
            for ours, its_key in zip(read, keys, strict=True)
        ]
        among = Counter(name in key for names in shared for name in names)

        def change(game: MeasuredGame, name: str, reading: Reading) -> Difference:
            found = difference(base[name], reading, among[name in key])
            # Weaker players make any game look fairer, so such a gap may be theirs and not the rules'.
            is_mixed = measures[name].goes_by_footing and game.basis != games[baseline].basis
            return replace(found, verdict="unknown") if is_mixed else found

        plans = [outcome.plan for game in games for outcome in game.outcomes]
        convention = variants[baseline].convention
        if any(variant.convention != convention for variant in variants):
            convention = replace(convention, player=convention.player.rpartition("=")[0] + "=varied")
        return cls(
            games=games,
            count=next((plan for plan in plans if experiment_of(plan) == LONE), plans[0]).games,
            seed=plans[0].seed,
            convention=convention,
            variants=variants,
            baseline=baseline,
            measures={name: at_pace(one, games[0].level.pace) for name, one in measures.items()},
            key=key,
            values=tuple(
                {name: game.values.get(name) or game.results.value(measures[name]) for name in ours}
                for game, ours in zip(games, read, strict=True)
            ),
            changes=tuple(
                {name: change(game, name, ours[name]) for name in names}
                for game, ours, names in zip(games, read, shared, strict=True)
            ),
        )

    @property
    def labels(self) -> list[str]:
        """Each variant by its values, whatever name it is stored under."""
        return [label_of(variant.settings) or variant.label for variant in self.variants]

    @property
    def shown_as(self) -> dict[str, str]:
        return {self.variants[self.baseline].label: f"{self.labels[self.baseline]} ({self.role})"}

    @cached_property
    def role(self) -> str:
        """What the baseline is called."""
        base = self.variants[self.baseline]
        return "current setting" if base.settings and is_current(base) else "baseline"

    @property
    def baseline_name(self) -> str:
        return f"the {self.role}, {self.labels[self.baseline]}"

    @property
    def comparisons(self) -> int:
        """How many differences the intervals of the key measures allow for."""
        return sum(name in self.key for changes in self.changes for name in changes)

    @property
    def further_comparisons(self) -> int:
        """And how many those of the further measures do."""
        return sum(map(len, self.changes)) - self.comparisons

    @property
    def differences(self) -> pd.DataFrame:
        """A row for each variant and measure: its `change` from the baseline, `low`, `high` and `verdict`."""
        import pandas as pd

        return pd.DataFrame(self.difference_rows(), columns=list(DIFFERENCE_COLUMNS))

    def difference_rows(self) -> Iterator[tuple[object, ...]]:
        base, nothing = self.values[self.baseline], Difference(Value(), "unknown")
        for index, (game, values, changes) in enumerate(
            zip(self.games, self.values, self.changes, strict=True)
        ):
            # A measure that was lost with its games must not pass for one that did not change.
            lost = [name for name in self.measures if (name in base) != (name in values)]
            for name, found in {**changes, **dict.fromkeys(lost * self.lacks_games(index), nothing)}.items():
                before, after, change = base.get(name, Value()), values.get(name, Value()), found.change
                numbers = before.value, after.value, change.value, change.low, change.high
                yield game.label, name, *numbers, found.verdict, game.tally.unfinished, game.tally.failed

    def lacks_games(self, variant: int) -> bool:
        """Whether some games of a variant, or of the baseline, did not end."""
        return bool(self.games[variant].tally.stops or self.games[self.baseline].tally.stops)

    def to_json(self) -> dict[str, Any]:
        document = super().to_json()
        for index, entry in enumerate(document["games"]):
            values, changes = self.values[index], self.changes[index]
            entry["settings"] = dict(self.variants[index].settings)
            entry["measures"][DECISIONS] = values.get(DECISIONS, Value()).to_json()
            found = {name: changes[name].to_json() if name in changes else None for name in self.measures}
            found.setdefault(RANDOM_DURATION, found[DECISIONS])
            entry["differences"] = None if index == self.baseline else found
        counts = {"comparisons": self.comparisons, "further_comparisons": self.further_comparisons}
        return {**document, "baseline": self.baseline, **counts}

    def _repr_html_(self) -> str:
        return self.differences.to_html(index=False)

    def __repr__(self) -> str:
        real = sum(found.verdict == "real" for changes in self.changes for found in changes.values())
        return (
            f"<Sweep against {self.variants[self.baseline].label}: {real} real changes in "
            f"{sum(map(len, self.changes))} comparisons, {self.count:,} games, seed {self.seed}>"
        )


def beside(base: Variant, games: Sequence[Game]) -> tuple[list[Variant], int]:
    """Separate games. The baseline comes first, unless it is one of several that are named."""
    if not games:
        raise UsageError("name at least one game to compare with the baseline")
    same = [index for index, game in enumerate(games) if _identity(game) == _identity(base.game)]
    games, place = (games, same[0]) if same and len(games) > 1 else ([base.game, *games], 0)
    labels = distinct_labels(games)
    return [replace(base, label=label, game=game) for label, game in zip(labels, games, strict=True)], place


def against_baseline(
    runner: Runner,
    variants: Sequence[Variant],
    baseline: int,
    *,
    count: int,
    skill_trace: int = 0,
    measures: Given = None,
    cards: tuple[str, ...] | None = None,
) -> Sweep:
    count, own = games_for(count, variants[0].convention), own_measures(measures, taken=[DECISIONS])
    terms = {"baseline": baseline}
    return Sweep.of(
        play(runner, variants, count, terms, own=own, trace_games=trace_games_for(skill_trace), cards=cards),
        baseline,
    )


def _identity(game: Game) -> tuple[object, ...]:
    return game.name, game.rules.bundle.contents, game.seats, settings_of(game), game.rules.limits
