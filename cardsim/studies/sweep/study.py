"""Every combination of some settings' values, held against one of them."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from cardsim.engine import load
from cardsim.errors import StorageError, UsageError
from cardsim.measures.conventions import convention_named
from cardsim.measures.pace import GivenPace
from cardsim.players import Player
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.studies.arguments import GameLike
from cardsim.studies.compare.baseline import Sweep, against_baseline
from cardsim.studies.level import Level
from cardsim.studies.measuring.card_questions import cards_to_measure
from cardsim.studies.measuring.key_measures import DECISIONS
from cardsim.studies.measuring.own_measures import Given, own_measures
from cardsim.studies.measuring.variant_runs import reopen_played
from cardsim.studies.runner import running
from cardsim.studies.variants import Variant, Vary, axes_of, original, standing, variant_of
from cardsim.workers.execute import Progress, Workers

MOST_VARIANTS = 500


def sweep(
    game: GameLike,
    vary: Vary,
    *,
    games: int = 1000,
    seed: int | None = None,
    convention: str = "default",
    player: str | Player | None = None,
    level: str | None = None,
    training: int | None = None,
    pace: GivenPace = None,
    skill_trace: int = 0,
    cards: bool = False,
    measures: Given = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Measure every combination of the values in `vary` on the same deals, against a baseline.

    `vary` names declared constants, `seats` or `rollouts`. The baseline has the game's own value of each
    where that is listed, and else the first. With `out`, the records and the page are written there.
    `level`, `training`, `pace`, `skill_trace` and `measures` are as in `compare`. The cards are judged in
    each variant if a cell of their table is varied, or with `cards`.

    >>> list(sweep("agram", {"HAND_SIZE": [5, 6]}, games=10, seed=1).table.index)
    ['HAND_SIZE=5', 'HAND_SIZE=6']
    """
    loaded = load(game, seats, settings, engine=engine, limits=limits)
    asked = Level.asked(level, training, convention_named(convention), out, pace)
    base = original(loaded, convention, player, asked)
    variants, baseline = grid(base, vary)
    judged = cards_to_measure(base, variants[0].settings, is_asked=bool(cards))
    with running("sweep", seed, workers, out, progress) as runner:
        swept = against_baseline(
            runner, variants, baseline, count=games, skill_trace=skill_trace, measures=measures, cards=judged
        )
        return runner.publish(swept)


def grid(base: Variant, vary: Vary) -> tuple[list[Variant], int]:
    """Every combination of the values. The baseline keeps each value that it can from the game."""
    axes = axes_of(base, vary)
    if (size := prod(map(len, axes.values()))) > MOST_VARIANTS:
        raise UsageError(
            f"that makes {size:,} variants, and a sweep takes at most {MOST_VARIANTS}; "
            "`balance` can search a larger space"
        )
    combinations = list(product(*axes.values()))
    kept = (own if (own := standing(base, name)) in values else values[0] for name, values in axes.items())
    variants = [variant_of(base, dict(zip(axes, values, strict=True))) for values in combinations]
    return variants, combinations.index(tuple(kept))


def reopen(folder: Path, measures: Given = None, pace: GivenPace = None) -> Sweep:
    """The sweep stored in a folder, from its records alone."""
    played = reopen_played(folder, own_measures(measures, taken=[DECISIONS]), pace=pace)
    baseline = Manifest.read(folder).study.get("baseline")
    if baseline is None or baseline not in range(len(played)):
        raise StorageError(f"{folder / MANIFEST} is damaged: it names no baseline")
    return Sweep.of(played, int(baseline))
