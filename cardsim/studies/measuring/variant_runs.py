"""Playing variants on the same deals, and keeping their measures deal by deal so that they can be paired."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.errors import StorageError
from cardsim.measures.conventions import convention_named
from cardsim.measures.measure import Measure
from cardsim.measures.pace import GivenPace
from cardsim.players import parse_player
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.runs.outcome import Tally
from cardsim.runs.plan import Plan
from cardsim.runs.reader import require_whole, stored_plans
from cardsim.studies.level import Level
from cardsim.studies.measuring.answers import Asked
from cardsim.studies.measuring.digests import Measuring
from cardsim.studies.measuring.experiments import experiments, stored_by_label
from cardsim.studies.measuring.measured_game import MeasuredGame
from cardsim.studies.measuring.own_measures import OwnMeasure
from cardsim.studies.measuring.planning import measure_games
from cardsim.studies.runner import Runner
from cardsim.studies.variants import Variant
from cardsim.workers.execute import Workers, execute


class Played(NamedTuple):
    variant: Variant
    game: MeasuredGame


def play(
    runner: Runner,
    variants: Sequence[Variant],
    count: int,
    study: Mapping[str, Any],
    *,
    own: Sequence[OwnMeasure] = (),
    trace_games: int = 0,
    only: Sequence[Measure] | None = None,
    cards: tuple[str, ...] | None = None,
) -> list[Played]:
    """Play each variant's experiments. With `only`, play and keep no more than those measures need.

    Given `cards`, it also measures the balance of all the cards, and of each of those.
    """
    runner, seed = replace(runner, among_variants=True), runner.seed
    _compile(variants, seed, runner.workers)
    games = []
    for one in variants:
        plans = experiments(
            one.game, one.label, count, seed, one.convention, player=one.player, trace_games=trace_games
        )
        games.append((replace(measuring_of(one, own, only), asked=Asked(cards)), plans))
    # As pairs, since the order of the names is part of the study.
    described = [[one.label, list(one.settings.items()), one.convention.player] for one in variants]
    study = {**study, "convention": variants[0].convention.name, "variants": described}
    return list(map(Played, variants, measure_games(runner, games, count, study)))


def measuring_of(
    variant: Variant, own: Sequence[OwnMeasure] = (), only: Sequence[Measure] | None = None
) -> Measuring:
    return Measuring(
        variant.label, variant.game, variant.convention, own, is_paired=True, only=only, level=variant.level
    )


def reopen_played(
    folder: Path,
    own: Sequence[OwnMeasure] = (),
    only: Sequence[Measure] | None = None,
    pace: GivenPace = None,
) -> list[Played]:
    """What `play` stored in a folder, from the records alone."""
    manifest = Manifest.read(folder)
    convention = convention_named(manifest.study.get("convention", ""))
    level = Level.stored(folder, manifest.study).at(pace)
    try:
        by_label = stored_by_label(manifest, stored_plans(folder, manifest))
        variants = [
            Variant(
                label,
                dict(settings),
                by_label[label][0][1].game,
                replace(convention, player=player),
                None,
                level,
            )
            for label, settings, player in manifest.study["variants"]
        ]
        if len(variants) != len(by_label):
            raise ValueError
        asked = Asked.stored(folder, manifest.study)
        measurings = [
            replace(measuring_of(one, own, only), asked=asked).as_stored(folder, manifest.study)
            for one in variants
        ]
        outcomes = [[one.read(folder, *stored) for stored in by_label[one.label]] for one in measurings]
    except (KeyError, TypeError, ValueError):
        raise StorageError(f"{folder / MANIFEST} is damaged: its variants and experiments differ") from None
    require_whole(folder, [outcome for group in outcomes for outcome in group])
    return list(map(Played, variants, map(Measuring.measured, measurings, outcomes)))


def _compile(variants: Sequence[Variant], seed: int, workers: Workers) -> None:
    """Fill the cache on every core, since planning the experiments would compile the variants one by one."""
    if len(variants) > 2 and isinstance(workers, int | None):
        random = (parse_player("random"),)
        plans = [
            Plan(one.label, one.game, random * one.game.seats, 1, seed, keep_decisions=1) for one in variants
        ]
        execute(plans, Tally.of, workers=workers)
