"""Searching a game's settings for those that meet a designer's targets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count as counting
from math import prod
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from cardsim.core.streams import deal_key
from cardsim.engine import load
from cardsim.errors import StorageError, UsageError
from cardsim.language.suggestions import listed
from cardsim.measures.conventions import convention_named
from cardsim.measures.definitions.table import PACED
from cardsim.measures.experiments import TRACE
from cardsim.measures.intervals import Value
from cardsim.measures.measure import Formula, Measure
from cardsim.measures.pace import GivenPace
from cardsim.players import Player
from cardsim.players.registry import budget_owners
from cardsim.records.manifest import MANIFEST, Manifest
from cardsim.runs.plan import whole_number
from cardsim.studies.arguments import GameLike
from cardsim.studies.balance.candidates import Candidate, Field
from cardsim.studies.balance.parts import PICK, note_parts, set_aside_smaller_search, step_folder
from cardsim.studies.balance.search import Search
from cardsim.studies.balance.targets import Target, parse_targets, target_texts
from cardsim.studies.card_worth.measures import card_measures
from cardsim.studies.compare.baseline import Sweep
from cardsim.studies.level import Level
from cardsim.studies.measuring.card_questions import cards_to_measure
from cardsim.studies.measuring.experiments import games_for, needed_experiments
from cardsim.studies.measuring.key_measures import DECISIONS, variant_measures
from cardsim.studies.measuring.own_measures import Given, own_measures
from cardsim.studies.measuring.variant_runs import Played, measuring_of, play, reopen_played
from cardsim.studies.runner import Runner, running
from cardsim.studies.sweep.study import MOST_VARIANTS
from cardsim.studies.variants import SEATS, Setting, Variant, Vary, axes_of, original, standing
from cardsim.workers.execute import Progress, Workers

if TYPE_CHECKING:
    import pandas as pd

FAIREST = "fairness=max"
_AIMED_AT = "pace of the targets"  # at another, the search would have gone otherwise
AS_IT_STANDS = "as it stands"
_TAKEN = (DECISIONS, "games", "front", "flaw")  # by columns of the candidates


@dataclass(frozen=True, repr=False)
class Balance:
    """The settings that a search picked, how they did on fresh deals, and the others that it tried."""

    targets: Sequence[Target]
    space: int  # the combinations that there were to choose from
    tried: Sequence[Candidate]  # the best in the search first
    confirmation: Sweep  # the game as it stands, and the pick

    @property
    def settings(self) -> dict[str, Setting]:
        return dict(self.confirmation.variants[1].settings)

    @property
    def measures(self) -> Mapping[str, Measure]:
        return self.confirmation.measures

    @property
    def candidates(self) -> list[Candidate]:
        """The pick first."""
        return sorted(self.tried, key=lambda one: one.settings != self.settings)

    @property
    def results(self) -> list[tuple[Target, Value]]:
        """Each target, and the pick's value on fresh deals."""
        return [(one, self.confirmation.values[1].get(one.measure, Value())) for one in self.targets]

    @property
    def met(self) -> bool:
        """Whether every target with bounds holds the whole of its interval."""
        return all(target.verdict(value) in ("met", None) for target, value in self.results)

    @property
    def shown(self) -> list[str]:
        """The measures to show of each candidate: those of the targets, then those that come free."""
        free = [name for name in self.measures if any(name in one.values for one in self.tried)]
        return list(dict.fromkeys([*(target.measure for target in self.targets), *free]))

    @cached_property
    def front(self) -> set[str]:
        """The labels of the trade-offs: the candidates that no other outdoes."""
        sound = [one for one in self.tried if not one.flaw]
        return {one.label for one in sound if not any(other.outdoes(one) for other in sound)}

    @property
    def table(self) -> pd.DataFrame:
        """A row for each candidate, the pick first, with its figures from the search."""
        import pandas as pd

        heading, *rows = self.candidate_rows()
        return pd.DataFrame(rows, columns=heading)

    def candidate_rows(self) -> list[list[Any]]:
        """With their heading."""
        shown = self.shown
        ends = [name + end for name in shown for end in ("", "_low", "_high")]
        rows: list[list[Any]] = [[*self.settings, "games", "front", *ends, "flaw", "unfinished", "failed"]]
        for one in self.candidates:
            values = (one.values.get(name, Value()) for name in shown)
            cells: list[Any] = [cell for value in values for cell in (value.value, value.low, value.high)]
            cells += [one.flaw, one.tally.unfinished, one.tally.failed]
            rows.append([*one.settings.values(), one.tally.games, one.label in self.front, *cells])
        return rows

    def to_json(self) -> dict[str, Any]:
        document = self.confirmation.to_json()
        start, pick = document["games"]
        return {
            "game": pick["name"],
            "seed": document["seed"],
            "convention": document["convention"],
            "settings": self.settings,
            "met": self.met,
            "targets": [
                {"target": str(target), **(value.to_json() or {}), "verdict": target.verdict(value)}
                for target, value in self.results
            ],
            "pick": pick,
            "start": start,
            "space": self.space,
            "candidates": [{**one.to_json(), "front": one.label in self.front} for one in self.candidates],
        }

    def _repr_html_(self) -> str:
        return self.table.to_html(index=False)

    def __repr__(self) -> str:
        pick = self.confirmation.variants[1]
        return f"<Balance of {pick.game.name}: {pick.label}, of {len(self.tried)} tried>"


def balance(
    game: GameLike,
    vary: Vary,
    targets: str | Iterable[str] = FAIREST,
    *,
    tries: int = 40,
    games: int = 1000,
    seed: int | None = None,
    convention: str = "default",
    player: str | Player | None = None,
    level: str | None = None,
    training: int | None = None,
    pace: GivenPace = None,
    measures: Given = None,
    seats: int | None = None,
    settings: Mapping[str, Any] | None = None,
    limits: Mapping[str, int] | None = None,
    engine: Literal["native", "interpreter"] | None = None,
    workers: Workers = None,
    out: str | PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Balance:
    """Try at most `tries` combinations of the values in `vary`, and pick the one that best meets the targets.

    The pick then plays experiments of `games` games on fresh deals. `measures` are functions of your own,
    as in `compare`, and can be targets too. `level`, `training` and `pace` are as in `compare`.

    >>> balance("agram", {"HAND_SIZE": "5..6"}, ["decisions=18..22"], games=20, seed=1).settings
    {'HAND_SIZE': 5}
    """
    loaded = load(game, seats, settings, engine=engine, limits=limits)
    asked = Level.asked(level, training, convention_named(convention), out, pace)
    base = original(loaded, convention, player, asked)
    with running("balance", seed, workers, out, progress) as runner:
        return runner.publish(_searched(runner, base, vary, targets, tries, games, measures))


def _searched(
    runner: Runner,
    base: Variant,
    vary: Vary,
    targets: str | Iterable[str],
    tries: int,
    count: int,
    measures: Given,
) -> Balance:
    own = own_measures(measures, taken=_TAKEN)
    axes, texts = axes_of(base, vary), target_texts(targets)
    cards = cards_to_measure(base, axes, texts)
    of_cards = card_measures(cards or (() if base.level.training else None))
    known = variant_measures([*of_cards, *(one.measure for one in own)], [base.game])
    wanted = parse_targets(texts, known)
    count = games_for(count, base.convention)
    tries = whole_number("the number of tries", tries, 1, MOST_VARIANTS)
    if axes.keys() & budget_owners():
        raise UsageError("a search budget belongs to the players, not to the game; `sweep` can vary it")
    kind = measuring_of(base).terms
    possible = [name for name, measure in known.items() if isinstance(measure.formula_for(kind), Formula)]
    if not base.level.training and (
        name := next((one.measure for one in wanted if known[one.measure].is_of_experts), None)
    ):
        raise UsageError(f"{name} cannot be a target at the level {base.level.name}, which trains no experts")
    if SEATS not in axes and (lacking := [one.measure for one in wanted if one.measure not in possible]):
        sides = "one side" if base.sides == 1 else "several sides"
        names = listed(possible, most=len(possible))
        raise UsageError(f"{lacking[0]} cannot be a target for this game of {sides}; these can: {names}")
    folder, seed = runner.folder, runner.seed
    field, steps = Field(wanted, known, base.level.name), counting(1)
    kept = list(field.measures.values())
    is_traced = TRACE[0] in needed_experiments(kept, sides=2)

    def run(
        by: Runner,
        variants: Sequence[Variant],
        games: int,
        study: Mapping[str, Any],
        only: Sequence[Measure] | None = None,
    ) -> list[Played]:
        return play(
            by, variants, games, study, own=own, trace_games=games * is_traced, only=only, cards=cards
        )

    def step(variants: Sequence[Variant], games: int) -> list[Played]:
        number = next(steps)
        fresh, place = deal_key(seed, -number) >> 1, folder and step_folder(folder, number)
        stepping = replace(runner, kind="balance-step", seed=fresh, folder=place)
        return run(stepping, variants, games, {"games": count}, kept)

    terms = {"vary": list(axes.items()), "targets": list(map(str, wanted)), "tries": tries}
    if aimed_at := [one.name for one in own if one.name in field.measures]:
        terms["own"] = aimed_at
    if any(one.measure in PACED for one in wanted):
        terms[_AIMED_AT] = str(base.level.pace)
    as_it_stands = replace(base, label=AS_IT_STANDS, settings={name: standing(base, name) for name in axes})
    start = run(runner, [as_it_stands], count, terms)
    if folder:
        set_aside_smaller_search(folder, count)
    pick = Search(base, axes, field, count, step).pick(tries, seed)
    refused = [[list(one.settings.items()), one.refusal] for one in field.ranked() if one.refusal]
    picking = replace(runner, kind="balance-pick", folder=folder and folder / PICK)
    confirmed = run(picking, [pick], count, {"games": count, "refused": refused})
    if folder:
        note_parts(folder)
    return Balance(wanted, prod(map(len, axes.values())), field.ranked(), Sweep.of([*start, *confirmed], 0))


def reopen(folder: Path, measures: Given = None, pace: GivenPace = None) -> Balance:
    """The search stored in a folder, from its records alone."""
    if not (folder / PICK / MANIFEST).exists():
        raise StorageError(f"the search in {folder} has not ended; repeat its command to carry on")
    study, own = Manifest.read(folder).study, own_measures(measures, taken=_TAKEN)
    given = [one.name for one in own]
    aimed_at = study["own"] if isinstance(study.get("own"), list) else []
    if any(name not in given for name in aimed_at):
        raise UsageError(f"the search in {folder} needs your own {listed(aimed_at)} again, with --measure")
    start = reopen_played(folder, own, pace=pace)
    pace = str(start[0].variant.level.pace)
    if study.get(_AIMED_AT, pace) != pace:
        raise UsageError(f"the search in {folder} aimed at the pace {study[_AIMED_AT]}, so it takes no other")
    added = [*start[0].game.card_measures, *(one.measure for one in own)]
    known = variant_measures(added, [one.variant.game for one in start])
    try:
        targets = parse_targets(study["targets"], known)
        space = prod(len(values) for _, values in study["vary"])
        field = Field(targets, known, start[0].variant.level.name)
        for settings, reason in Manifest.read(folder / PICK).study["refused"]:
            field.refuse(dict(settings), reason)
    except (KeyError, TypeError, ValueError) as error:
        raise StorageError(f"{folder / MANIFEST} is damaged: {error!r}") from None
    if clash := [name for name in given if name in field.measures and name not in aimed_at]:
        raise UsageError(f"the search in {folder} aimed at the built-in {clash[0]}; give yours another name")
    for number in counting(1):
        if not step_folder(folder, number).exists():
            break
        field.add(reopen_played(step_folder(folder, number), own, list(field.measures.values()), pace))
    confirmation = Sweep.of([*start, *reopen_played(folder / PICK, own, pace=pace)], 0)
    return Balance(targets, space, field.ranked(), confirmation)
