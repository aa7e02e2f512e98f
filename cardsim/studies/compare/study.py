"""Games side by side: the three experiments on each, and a table of their measures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.errors import StorageError, UsageError
from cardsim.measures.catalogue import BY_SCORE, FURTHER, MEASURES, Further
from cardsim.measures.conventions import Convention, convention_named
from cardsim.players import Player, parse_player
from cardsim.records.batch import no_games
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.runs.outcome import Outcome
from cardsim.runs.plan import MAX_GAMES, whole_number
from cardsim.runs.reader import stored_outcome, stored_plans
from cardsim.studies.experiments import LONE, RANDOM, SKILLED, TRACE, digest_for, experiments, merged
from cardsim.studies.own_measures import Given, OwnMeasure, own_measures
from cardsim.studies.profile import Profile, has_barely_begun, shows_no_skill
from cardsim.studies.runner import Runner

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.engine import Game

_MEASURABLE = (SKILLED, LONE, RANDOM)  # the experiments that keep their decisions


@dataclass(frozen=True, repr=False)
class Comparison:
    """The measures of some games, in the order given."""

    games: tuple[Profile, ...]
    count: int  # games planned for each experiment with a skilled player
    seed: int
    convention: Convention
    outcomes: tuple[Outcome[Any], ...]  # every plan with its tally, less the digests
    own: dict[str, str] = field(default_factory=dict, kw_only=True)  # what each of the user's measures means

    @property
    def further(self) -> list[Further]:
        """The further measures that its games have. A user's measure keeps its name from one of BY_SCORE."""
        by_score = BY_SCORE * any(game.is_by_score for game in self.games)
        return [measure for measure in (*by_score, *FURTHER) if measure.name not in self.own]

    @property
    def measure_names(self) -> list[str]:
        return [*(measure.name for measure in MEASURES), *(each.name for each in self.further), *self.own]

    @property
    def missing(self) -> int:
        """The games that an interrupted run had still to play."""
        return sum(outcome.plan.games - outcome.tally.games for outcome in self.outcomes)

    def size(self, *experiments: str) -> str:
        """The games in each of these experiments; by default, in those with a skilled player."""
        names = experiments or (LONE, SKILLED)
        chosen = [each for each in self.outcomes if each.plan.name.rpartition("/")[2] in names]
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
            "games": [game.to_json() for game in self.games],
        }

    def __repr__(self) -> str:
        labels = ", ".join(game.label for game in self.games)
        return f"<Comparison of {labels}: {self.size()} games, seed {self.seed}, {self.convention.name}>"


def compare(
    runner: Runner,
    games: Sequence[Game],
    *,
    count: int = 1000,
    convention: str = "default",
    player: str | Player | None = None,
    skill_trace: int = 0,
    measures: Given = None,
) -> Comparison:
    """Play the three experiments on each game."""
    chosen = convention_named(convention)
    count = whole_number("the number of games", count, 1, MAX_GAMES // chosen.random_factor)
    seed = runner.seed
    skill_trace = whole_number(
        "the number of games at each level of the skill trace", skill_trace, 0, MAX_GAMES
    )
    skilled, own = (
        parse_player(chosen.player if player is None else player),
        own_measures(measures, _MEASURABLE),
    )
    chosen = replace(chosen, player=skilled.name)
    if not games:
        raise UsageError("name at least one game to compare")

    labels = distinct_labels(games)
    by_game = [
        experiments(game, label, count, seed, chosen, player=skilled, trace_games=skill_trace, own=own)
        for game, label in zip(games, labels, strict=True)
    ]
    every = [experiment for group in by_game for experiment in group]
    outcomes = runner.play(
        [experiment.plan for experiment in every],
        [experiment.digest for experiment in every],
        merge=merged,
        terms={"convention": chosen.name},
    )
    in_order = iter(outcomes)
    profiles = tuple(
        Profile.of(label, chosen, {experiment.name: next(in_order) for experiment in group})
        for label, group in zip(labels, by_game, strict=True)
    )
    return Comparison(
        profiles,
        count,
        seed,
        chosen,
        tuple(replace(outcome, digests=[]) for outcome in outcomes),
        own=_meanings(own),
    )


def reopen(folder: Path, measures: Given = None) -> Comparison:
    """The comparison stored in a folder, from its records alone. An interrupted one has what was stored."""
    own, manifest = own_measures(measures, _MEASURABLE), Manifest.read(folder)
    plans = stored_plans(folder, manifest)
    labels, _, names = zip(*(plan.name.rpartition("/") for plan in plans), strict=True)
    if {*names} - {*_MEASURABLE, *TRACE} or any(
        f"{label}/{RANDOM}" not in {plan.name for plan in plans} for label in labels
    ):
        raise StorageError(f"{folder / MANIFEST} is damaged: its experiments are not those of a comparison")
    chosen = convention_named(manifest.study.get("convention", ""))
    count = max(plans[0].games // chosen.random_factor, 1)
    if LONE in names:
        lone = plans[names.index(LONE)]
        chosen, count = replace(chosen, player=lone.players[0].name), lone.games

    by_label: dict[str, dict[str, Outcome[Any]]] = {}
    for label, name, stored, plan in zip(labels, names, manifest.experiments, plans, strict=True):
        digest = digest_for(name, plan, chosen, own)
        outcome = stored_outcome(folder, stored, plan, digest, merged)
        if has_barely_begun(outcome) or shows_no_skill(outcome, chosen):
            outcome = replace(outcome, digests=[digest(no_games(plan.game.seats))])
        by_label.setdefault(label, {})[name] = outcome
    profiles = tuple(Profile.of(label, chosen, group) for label, group in by_label.items())
    outcomes = tuple(replace(each, digests=[]) for group in by_label.values() for each in group.values())
    return Comparison(profiles, count, plans[0].seed, chosen, outcomes, own=_meanings(own))


def _meanings(own: Sequence[OwnMeasure]) -> dict[str, str]:
    return {measure.name: measure.meaning for measure in own}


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
