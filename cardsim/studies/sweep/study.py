"""Every combination of some settings' values, held against one of them."""

from __future__ import annotations

from itertools import product
from math import prod
from pathlib import Path

from cardsim.errors import StorageError, UsageError
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.studies.compare.baseline import Sweep
from cardsim.studies.measuring.key_measures import DECISIONS
from cardsim.studies.measuring.own_measures import Given, own_measures
from cardsim.studies.measuring.variant_runs import reopen_played
from cardsim.studies.variants import Variant, Vary, axes_of, standing, variant_of

MOST_VARIANTS = 500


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


def reopen(folder: Path, measures: Given = None) -> Sweep:
    """The sweep stored in a folder, from its records alone."""
    played = reopen_played(folder, own_measures(measures, taken=[DECISIONS]))
    baseline = Manifest.read(folder).study.get("baseline")
    if baseline is None or baseline not in range(len(played)):
        raise StorageError(f"{folder / MANIFEST} is damaged: it names no baseline")
    return Sweep.of(played, int(baseline))
