"""Variants on the same deals, each held against a baseline."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cardsim.errors import UsageError
from cardsim.measures.conventions import Convention
from cardsim.measures.intervals import Value
from cardsim.measures.paired import Difference, difference
from cardsim.runs.plan import MAX_GAMES, whole_number
from cardsim.runs.writer import settings_of
from cardsim.studies.compare.study import Comparison, distinct_labels
from cardsim.studies.evidence import Played, play
from cardsim.studies.experiments import LONE
from cardsim.studies.quantities import QUANTITIES, estimate, readings
from cardsim.studies.runner import Runner
from cardsim.studies.variants import Variant

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.engine import Game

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
    values: tuple[Mapping[str, Value], ...]  # for each variant, of the quantities that are defined
    changes: tuple[Mapping[str, Difference], ...]  # of those that are defined for the baseline too

    @classmethod
    def of(cls, played: Sequence[Played], baseline: int) -> Sweep:
        variants = tuple(each.variant for each in played)
        profiles = tuple(each.profile() for each in played)
        read = [readings(each.means, each.variant, each.tally) for each in played]
        base = read[baseline]
        shared = [[name for name in own if name in base and own is not base] for own in read]
        among = sum(map(len, shared))
        counts = [each.outcomes[LONE].plan.games for each in played if LONE in each.outcomes]
        outcomes = tuple(
            replace(outcome, digests=[]) for each in played for outcome in each.outcomes.values()
        )
        convention = variants[baseline].convention
        if any(variant.convention != convention for variant in variants):
            convention = replace(convention, player=convention.player.rpartition("=")[0] + "=varied")
        return cls(
            games=profiles,
            count=counts[0] if counts else outcomes[0].plan.games,
            seed=outcomes[0].plan.seed,
            convention=convention,
            outcomes=outcomes,
            variants=variants,
            baseline=baseline,
            values=tuple(
                {name: profile.values.get(name) or estimate(name, reading) for name, reading in own.items()}
                for profile, own in zip(profiles, read, strict=True)
            ),
            changes=tuple(
                {name: difference(base[name], own[name], among) for name in names}
                for own, names in zip(read, shared, strict=True)
            ),
        )

    @property
    def comparisons(self) -> int:
        """How many differences the intervals allow for."""
        return sum(map(len, self.changes))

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
            lost = [name for name in QUANTITIES if (name in base) != (name in values)] * self.lacks_games(
                index
            )
            for name, found in {**changes, **dict.fromkeys(lost, nothing)}.items():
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
            entry["measures"]["decisions"] = values.get("decisions", Value()).to_json()
            entry["differences"] = (
                None
                if index == self.baseline
                else {name: changes[name].to_json() if name in changes else None for name in QUANTITIES}
            )
        return {**document, "baseline": self.baseline, "comparisons": self.comparisons}

    def _repr_html_(self) -> str:
        return self.differences.to_html(index=False)

    def __repr__(self) -> str:
        real = sum(found.verdict == "real" for changes in self.changes for found in changes.values())
        return (
            f"<Sweep against {self.variants[self.baseline].label}: {real} real changes in "
            f"{self.comparisons} comparisons, {self.count:,} games, seed {self.seed}>"
        )


def beside(base: Variant, games: Sequence[Game]) -> tuple[list[Variant], int]:
    """Separate games. The baseline comes first, unless it is one of several that are named."""
    if not games:
        raise UsageError("name at least one game to compare with the baseline")
    same = [index for index, game in enumerate(games) if _identity(game) == _identity(base.game)]
    games, place = (games, same[0]) if same and len(games) > 1 else ([base.game, *games], 0)
    labels = distinct_labels(games)
    return [replace(base, label=label, game=game) for label, game in zip(labels, games, strict=True)], place


def against_baseline(runner: Runner, variants: Sequence[Variant], baseline: int, *, count: int) -> Sweep:
    count = games_for(count, variants[0].convention)
    return Sweep.of(play(runner, variants, count, {"baseline": baseline}), baseline)


def games_for(count: int, convention: Convention) -> int:
    return whole_number("the number of games", count, 1, MAX_GAMES // convention.random_factor)


def _identity(game: Game) -> tuple[object, ...]:
    return game.name, game.rules.bundle.contents, game.seats, settings_of(game), game.rules.limits
