"""Games side by side: the three experiments on each, and a table of their measures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.language.errors import UsageError
from cardsim.measures.catalogue import MEASURES
from cardsim.measures.conventions import Convention, convention_named
from cardsim.records.manifest import Manifest
from cardsim.runs.execute import Progress, execute
from cardsim.runs.outcome import Outcome
from cardsim.runs.plan import MAX_GAMES, MAX_SEED, whole_number
from cardsim.runs.stored import stored_outcome, stored_plans
from cardsim.studies.experiments import (
    LONE,
    RANDOM,
    SKILLED,
    LonePlay,
    RandomPlay,
    SkilledPlay,
    experiments,
    merged,
)
from cardsim.studies.profile import Profile

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.engine import Game


@dataclass(frozen=True, repr=False)
class Comparison:
    """The measures of some games, in the order given."""

    games: tuple[Profile, ...]
    count: int  # games in each experiment with a skilled player
    seed: int
    convention: Convention
    outcomes: tuple[Outcome[Any], ...]  # every plan with its tally, less the digests

    @property
    def table(self) -> pd.DataFrame:
        """A row for each game: `seats`, and for each measure `NAME`, `NAME_low` and `NAME_high`.

        An undefined measure is NaN.
        """
        import pandas as pd

        columns: dict[str, Any] = {"seats": [game.seats for game in self.games]}
        for suffix, part in ("", "value"), ("_low", "low"), ("_high", "high"):
            for measure in MEASURES:
                cells = [getattr(game.measures[measure.name], part) for game in self.games]
                columns[measure.name + suffix] = [float("nan") if cell is None else cell for cell in cells]
        return pd.DataFrame(columns, index=pd.Index([game.label for game in self.games], name="game"))

    def to_json(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "convention": self.convention.name,
            "player": self.convention.player,
            "games": [game.to_json() for game in self.games],
        }

    def __repr__(self) -> str:
        labels = ", ".join(game.label for game in self.games)
        return f"<Comparison of {labels}: {self.count:,} games, seed {self.seed}, {self.convention.name}>"


def compare(
    games: Sequence[Game],
    *,
    count: int = 1000,
    seed: int,
    convention: str = "default",
    workers: int | None = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Play the three experiments on each game. With `out`, their records are stored there."""
    chosen = convention_named(convention)
    count = whole_number("the number of games", count, 1, MAX_GAMES // chosen.random_factor)
    seed = whole_number("the seed", seed, 0, MAX_SEED)
    if not games:
        raise UsageError("name at least one game to compare")

    labels = distinct_labels(games)
    by_game = [
        experiments(game, label, count, seed, chosen) for game, label in zip(games, labels, strict=True)
    ]
    every = [experiment for group in by_game for experiment in group]
    outcomes = execute(
        [experiment.plan for experiment in every],
        [experiment.digest for experiment in every],
        merge=merged,
        workers=workers,
        out=out,
        progress=progress,
        study={"kind": "compare", "convention": chosen.name},
    )
    in_order = iter(outcomes)
    profiles = tuple(
        Profile.of(label, chosen, {experiment.name: next(in_order) for experiment in group})
        for label, group in zip(labels, by_game, strict=True)
    )
    return Comparison(
        profiles, count, seed, chosen, tuple(replace(outcome, digests=[]) for outcome in outcomes)
    )


def reopen(folder: Path) -> Comparison:
    """The comparison stored in a folder, from its records alone."""
    manifest = Manifest.read(folder)
    chosen = convention_named(manifest.study.get("convention", ""))
    by_label: dict[str, dict[str, Outcome[Any]]] = {}
    for stored, plan in zip(manifest.experiments, stored_plans(folder, manifest), strict=True):
        label, _, name = plan.name.rpartition("/")
        digest = partial(
            {RANDOM: RandomPlay.of, LONE: LonePlay.of, SKILLED: SkilledPlay.of}[name], convention=chosen
        )
        by_label.setdefault(label, {})[name] = stored_outcome(folder, stored, plan, digest, merged)
    profiles = tuple(Profile.of(label, chosen, group) for label, group in by_label.items())
    outcomes = tuple(replace(each, digests=[]) for group in by_label.values() for each in group.values())
    return Comparison(profiles, outcomes[-1].plan.games, outcomes[0].plan.seed, chosen, outcomes)


def distinct_labels(games: Sequence[Game]) -> list[str]:
    """Each game's name. Namesakes add their player count if that differs, and then a number."""
    labels = [
        f"{game.name} ({game.seats} player{'s' * (game.seats > 1)})"
        if any(other.name == game.name and other.seats != game.seats for other in games)
        else game.name
        for game in games
    ]
    uses, taken = Counter(labels), set(labels)
    for index, label in enumerate(labels):
        if uses[label] > 1:
            number = 1
            while f"{label} ({number})" in taken:
                number += 1
            labels[index] = f"{label} ({number})"
            taken.add(labels[index])
    return labels
