"""Playing variants on the same deals, and keeping their measures deal by deal so that they can be paired."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.errors import StorageError
from cardsim.measures.conventions import Convention, convention_named
from cardsim.measures.one_side import Scored
from cardsim.measures.sides import by_side
from cardsim.measures.sums import Sums, added
from cardsim.measures.wins import game_mean
from cardsim.players import parse_player
from cardsim.records.batch import Batch, no_games
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.runs.outcome import Outcome, Tally
from cardsim.runs.plan import Plan
from cardsim.runs.reader import stored_outcome, stored_plans
from cardsim.studies.experiments import LONE, RANDOM, SKILLED, digest_for, experiments
from cardsim.studies.plays import LonePlay, Play, RandomPlay, SkilledPlay, Terms
from cardsim.studies.profile import Profile, shows_no_skill
from cardsim.studies.quantities import Means
from cardsim.studies.runner import Runner
from cardsim.studies.variants import Variant
from cardsim.workers.execute import Workers, execute


@dataclass(frozen=True)
class Sample(Sums):
    """An experiment's digest, and its means by deal."""

    play: Any
    means: Means

    @classmethod
    def digest(cls, name: str, plan: Plan, convention: Convention) -> Callable[[Batch], Sample]:
        """For the experiment of this name."""
        return partial(cls._of, digest_for(name, plan, convention), Terms.of(plan.game, convention), name)

    @classmethod
    def _of(cls, digest: Callable[[Batch], Play], terms: Terms, name: str, batch: Batch) -> Sample:
        play, length = digest(batch), game_mean(batch, batch.games.decisions, -inf, inf)
        if isinstance(play, RandomPlay):
            means = {"random_rank": play.rank, "branching": play.branching, "decisions": length}
            return cls(play, means | _side_wins(batch, terms) | _scores(play.scored, "random_"))
        course = None
        if isinstance(play, SkilledPlay):
            means = {"drama": play.drama, "security": play.security, "spread": play.spread}
            means |= {"lead_change": play.swings.lead_change, "decisiveness": play.swings.decisiveness}
            course = play.course
        else:
            assert isinstance(play, LonePlay)
            means = {"convergence": play.convergence} if name == LONE else {}
            if any(terms.sides):
                means |= {"wins": play.wins, "rank": play.rank, "spread": play.spread}
            elif name == SKILLED or len(terms.sides) == 1:
                means, course = means | _scores(play.scored), play.course
        if course:
            means |= {"duration": length, "forced_share": course.duration.forced_share}
        return cls(play, means)


def _side_wins(batch: Batch, terms: Terms) -> Means:
    first = np.ascontiguousarray((by_side(batch, terms.sides).games.ranks == 1).T)
    wins = first / np.maximum(first.sum(axis=0), 1) if terms.convention.split_wins else first
    return {f"side {side}": game_mean(batch, won, 0, 1) for side, won in enumerate(wins)}


def _scores(scored: Scored | None, prefix: str = "") -> Means:
    means = {"score": scored.score, "win_rate": scored.won} if scored else {}
    return {prefix + name: mean for name, mean in means.items() if mean is not None}


@dataclass(frozen=True)
class Played:
    """A variant, and what came of each of its experiments."""

    variant: Variant
    outcomes: Mapping[str, Outcome[Sample]]

    @property
    def means(self) -> Means:
        means: Means = {}
        for outcome in self.outcomes.values():
            means = added(means, outcome.digests[0].means)
        return means

    @property
    def tally(self) -> Tally:
        return sum((outcome.tally for outcome in self.outcomes.values()), Tally())

    def profile(self) -> Profile:
        plays = {name: replace(each, digests=[each.digests[0].play]) for name, each in self.outcomes.items()}
        return Profile.of(self.variant.label, self.variant.convention, plays)


def play(
    runner: Runner,
    variants: Sequence[Variant],
    count: int,
    terms: Mapping[str, Any],
    *,
    needs: Collection[str] | None = None,
) -> list[Played]:
    """Play each variant's experiments, or only the random one and those in `needs`."""
    seed = runner.seed
    _compile(variants, seed, runner.workers)
    by_variant = [
        [
            experiment
            for experiment in experiments(
                variant.game, variant.label, count, seed, variant.convention, player=variant.player
            )
            # With one side, the measures come from other experiments than `needs` has in mind.
            if needs is None or experiment.name in (RANDOM, *needs) or (needs and variant.sides == 1)
        ]
        for variant in variants
    ]
    every = [experiment for group in by_variant for experiment in group]
    convention = variants[0].convention
    # As pairs, since the order of the names is part of the study.
    described = [[one.label, list(one.settings.items()), one.convention.player] for one in variants]
    outcomes = iter(
        runner.play(
            [experiment.plan for experiment in every],
            [
                Sample.digest(experiment.name, experiment.plan, variant.convention)
                for variant, group in zip(variants, by_variant, strict=True)
                for experiment in group
            ],
            merge=added,
            terms={**terms, "convention": convention.name, "variants": described},
        )
    )
    return [
        Played(variant, {experiment.name: next(outcomes) for experiment in group})
        for variant, group in zip(variants, by_variant, strict=True)
    ]


def reopen_played(folder: Path) -> list[Played]:
    """What `play` stored in a folder, from the records alone."""
    manifest = Manifest.read(folder)
    convention = convention_named(manifest.study.get("convention", ""))
    by_label: dict[str, dict[str, Outcome[Sample]]] = {}
    try:
        players = {label: player for label, _, player in manifest.study["variants"]}
        for stored, plan in zip(manifest.experiments, stored_plans(folder, manifest), strict=True):
            label, _, name = plan.name.rpartition("/")
            if name not in (RANDOM, LONE, SKILLED):
                raise KeyError(f"{label}/{RANDOM}")
            digest = Sample.digest(name, plan, replace(convention, player=players[label]))
            outcome = stored_outcome(folder, stored, plan, digest, added)
            if shows_no_skill(outcome, convention):
                outcome = replace(outcome, digests=[digest(no_games(plan.game.seats))])
            by_label.setdefault(label, {})[name] = outcome
        played = []
        for label, settings, player in manifest.study["variants"]:
            outcomes = by_label[label]
            own = replace(convention, player=player)
            played.append(Played(Variant(label, dict(settings), outcomes[RANDOM].plan.game, own), outcomes))
    except (KeyError, TypeError, ValueError):
        raise StorageError(f"{folder / MANIFEST} is damaged: its variants and experiments differ") from None
    require_whole(folder, [outcome for each in played for outcome in each.outcomes.values()])
    return played


def require_whole(folder: Path, outcomes: Iterable[Outcome[object]]) -> None:
    if any(outcome.tally.games < outcome.plan.games for outcome in outcomes):
        raise StorageError(f"the run in {folder} has not ended; repeat its command to carry on")


def _compile(variants: Sequence[Variant], seed: int, workers: Workers) -> None:
    """Fill the cache on every core, since planning the experiments would compile the variants one by one."""
    if len(variants) > 2 and isinstance(workers, int | None):
        random = (parse_player("random"),)
        plans = [
            Plan(one.label, one.game, random * one.game.seats, 1, seed, keep_decisions=1) for one in variants
        ]
        execute(plans, Tally.of, workers=workers)
