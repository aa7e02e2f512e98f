"""What a comparison found: a table of its games' measures."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.errors import StorageError
from cardsim.measures.conventions import Convention, convention_named
from cardsim.measures.experiments import LONE, RANDOM, SKILLED
from cardsim.measures.measure import Measure
from cardsim.measures.pace import GivenPace
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.runs.outcome import Outcome
from cardsim.runs.reader import stored_plans
from cardsim.studies.level import Level
from cardsim.studies.measuring.digests import Measuring
from cardsim.studies.measuring.experiments import experiment_of, stored_by_label
from cardsim.studies.measuring.key_measures import tracked_by
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.own_measures import Given, own_measures

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Comparison:
    """The measures of some games, in the order given."""

    games: tuple[MeasuredGame, ...]
    count: int  # games planned for each experiment with a skilled player
    seed: int
    convention: Convention
    # What a sweep has shown to mend a finding, by the game's label and then by the finding's topic.
    remedies: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    @property
    def shown_as(self) -> dict[str, str]:
        """For a stored label that a reader is not shown, what takes its place."""
        return {}

    @property
    def outcomes(self) -> tuple[Outcome[Any], ...]:
        """Every plan with its tally."""
        return tuple(outcome for game in self.games for outcome in game.outcomes)

    @property
    def level(self) -> Level:
        """The level of play that was asked for."""
        return self.games[0].level

    @property
    def has_experts(self) -> bool:
        return any(game.trial for game in self.games)

    @property
    def own(self) -> dict[str, str]:
        """What each of the user's measures means."""
        return {measure.name: measure.meaning for measure in self.games[0].own_measures}

    @property
    def main(self) -> list[Measure]:
        """The main measures, less any whose name a user's measure has."""
        return [one for one in self.games[0].built_in if one.is_main and one.name not in self.own]

    @property
    def further(self) -> list[Measure]:
        """The further measures that its games have, less any whose name a user's measure has."""
        names = {name for game in self.games for name in game.further} - self.own.keys()
        return [measure for measure in self.games[0].built_in if measure.name in names]

    @property
    def tracked(self) -> list[Measure]:
        """The measures of the numbers that its games track, less any whose name a user's measure has."""
        found = tracked_by(game.game for game in self.games)
        return [measure for name, measure in found.items() if name not in self.own]

    @property
    def of_cards(self) -> list[Measure]:
        return [measure for measure in self.games[0].card_measures if measure.name not in self.own]

    @property
    def listed(self) -> list[Measure]:
        """All its measures, in the order of the report."""
        return [*self.main, *self.games[0].own_measures, *self.tracked, *self.of_cards, *self.further]

    @property
    def measure_names(self) -> list[str]:
        return [
            *(each.name for each in (*self.main, *self.further, *self.tracked, *self.of_cards)),
            *self.own,
        ]

    @property
    def missing(self) -> int:
        """The games that an interrupted run had still to play."""
        return sum(outcome.plan.games - outcome.tally.games for outcome in self.outcomes)

    def size(self, *experiments: str) -> str:
        """The games in each of these experiments; by default, in those with a skilled player."""
        names = experiments or (LONE, SKILLED)
        chosen = [each for each in self.outcomes if experiment_of(each.plan) in names]
        if not self.missing or not chosen:
            return f"{self.count * (self.convention.random_factor if RANDOM in names else 1):,}"
        least, most = (pick(each.tally.games for each in chosen) for pick in (min, max))
        stored = f"{least:,}" if least == most else f"{least:,} to {most:,}"
        return f"{stored} (of {max(each.plan.games for each in chosen):,} planned)"

    @property
    def table(self) -> pd.DataFrame:
        """A row for each game: `seats`, and for each measure `NAME`, `NAME_low` and `NAME_high`.

        An undefined measure is NaN. The last columns count the `unfinished` and the `failed` games.
        """
        import pandas as pd

        columns: dict[str, Any] = {"seats": [game.seats for game in self.games]}
        for suffix, part in ("", "value"), ("_low", "low"), ("_high", "high"):
            for name in self.measure_names:
                cells = [getattr(game.value_of(name), part) for game in self.games]
                columns[name + suffix] = [float("nan") if cell is None else cell for cell in cells]
        for name in "unfinished", "failed":
            columns.setdefault(name, [getattr(game.tally, name) for game in self.games])
        return pd.DataFrame(columns, index=pd.Index([game.label for game in self.games], name="game"))

    def to_json(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "convention": self.convention.name,
            "player": self.convention.player,
            "level": self.level.name,
            "games": [game.to_json() for game in self.games],
        }

    def __repr__(self) -> str:
        labels = ", ".join(game.label for game in self.games)
        return f"<Comparison of {labels}: {self.size()} games, seed {self.seed}, {self.convention.name}>"


def reopen(folder: Path, measures: Given = None, pace: GivenPace = None) -> Comparison:
    """The comparison stored in a folder, from its records alone. An interrupted one has what was stored."""
    own, manifest = own_measures(measures), Manifest.read(folder)
    plans = stored_plans(folder, manifest)
    try:
        by_label = stored_by_label(manifest, plans)
    except ValueError:
        raise StorageError(
            f"{folder / MANIFEST} is damaged: its experiments are not those of a comparison"
        ) from None
    chosen = convention_named(manifest.study.get("convention", ""))
    count = max(plans[0].games // chosen.random_factor, 1)
    if lone := next((plan for plan in plans if experiment_of(plan) == LONE), None):
        chosen, count = replace(chosen, player=lone.players[0].name), lone.games

    games, level = [], Level.stored(folder, manifest.study).at(pace)
    for label, stored in by_label.items():
        measuring = Measuring(label, stored[0][1].game, chosen, own, level=level).as_stored(
            folder, manifest.study
        )
        games.append(measuring.measured(measuring.read(folder, *each) for each in stored))
    return Comparison(tuple(games), count, plans[0].seed, chosen)
