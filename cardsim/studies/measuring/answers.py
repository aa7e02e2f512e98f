"""A light look at a game's cards and strategies, for the studies that measure games.

Like the trial, it has deals of its own. So it is a fact about the players, and is cached. A run stores it
in its manifest, so that its report needs no training.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.cache import cached
from cardsim.engine import Game
from cardsim.errors import StorageError, UsageError
from cardsim.records.manifest import MANIFEST
from cardsim.runs.writer import settings_of
from cardsim.studies.card_worth.appraising import Appraiser, Sizes
from cardsim.studies.card_worth.kinds import kinds_of
from cardsim.studies.card_worth.result import Appraisal
from cardsim.studies.duels import Stages
from cardsim.studies.experts import Experts
from cardsim.studies.measuring.sizes import games_within, scale_of
from cardsim.studies.plain_json import from_plain, part_of
from cardsim.studies.recipes.matchups import matchups
from cardsim.studies.recipes.result import Matchups
from cardsim.studies.recipes.search import LONGEST, Effort, search
from cardsim.studies.runner import Runner

ANSWERS, CARDS = "answers", "cards"  # in a manifest's `study`
ANSWERS_VERSION = 1

# Decisions in each run of training, at the usual training.
_COUNTED, _PAIRED, _MATCHED = 100_000, 600_000, 40_000
_WATCHED, _RACE, _RACES = 1000, 100_000, 4
_FEWEST, _MOST = 10, 3000  # games


class Asked(NamedTuple):
    """What a study wants beside the usual measures."""

    cards: tuple[str, ...] | None = None  # it measures the cards' balance, and these cards one by one
    everything: bool = False  # it wants the cards and the strategies, but no measures of them

    @property
    def is_any(self) -> bool:
        return self.everything or self.cards is not None

    def to_json(self) -> dict[str, Any]:
        return {} if self.cards is None else {CARDS: list(self.cards)}

    @classmethod
    def stored(cls, folder: Path, study: Mapping[str, Any]) -> Asked:
        return cls(part_of(folder, study, CARDS, tuple[str, ...] | None))


@dataclass(frozen=True)
class Answers:
    cards: Appraisal | None = None
    strategies: Matchups | None = None

    @property
    def text(self) -> str:
        """A manifest would otherwise give a line to each number."""
        return json.dumps(asdict(self), separators=(",", ":"))


NOT_ASKED, NO_ANSWERS = Asked(), Answers()


def answers_of(runner: Runner, game: Game, experts: Experts, asked: Asked, *, is_searching: bool) -> Answers:
    """A search has other deals than the games that confirm its pick."""
    runner, rules = replace(runner, folder=None, seed=int(is_searching)), game.rules
    facts = rules.name, rules.bundle.contents, game.seats, settings_of(game), rules.limits
    question = experts, asked.everything, runner.seed, runner.among_variants

    def played() -> bytes:
        strategies = _strategies(runner, game, experts) if asked.everything else None
        return Answers(_cards(runner, game, experts), strategies).text.encode()

    answers: Answers = from_plain(Answers, json.loads(cached(repr((ANSWERS, *facts, *question)), played)))
    return answers


def stored_answers(folder: Path, study: Mapping[str, Any], label: str) -> Answers:
    stored = study.get(ANSWERS, {"version": ANSWERS_VERSION, "games": {}})
    try:
        if stored["version"] != ANSWERS_VERSION:
            raise ValueError(
                f"its answers are of version {stored['version']!r:.20}; a newer cardsim may open it"
            )
        text = stored["games"].get(label)
        answers: Answers = Answers() if text is None else from_plain(Answers, json.loads(text))
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise StorageError(f"{folder / MANIFEST} is damaged: {error}") from None
    return answers


def to_store(answers: Mapping[str, Answers]) -> dict[str, Any]:
    texts = {label: one.text for label, one in answers.items() if one != Answers()}
    return {ANSWERS: {"version": ANSWERS_VERSION, "games": texts}} if texts else {}


def _cards(runner: Runner, game: Game, experts: Experts) -> Appraisal | None:
    try:
        kinds = len(kinds_of(game.rules))
    except UsageError:  # there are too many
        return None
    counted = _games(_COUNTED, experts)
    sizes = Sizes(
        counted, min(max(_games(_PAIRED // kinds, experts), counted // 10), counted), is_whole=False
    )
    return Appraiser(Stages(runner), game, experts, runner.seed, sizes).appraisal()


def _strategies(runner: Runner, game: Game, experts: Experts) -> Matchups:
    scale = scale_of(experts.training)
    effort = Effort(
        round(_WATCHED * min(scale, 1)) + 30, round(_RACE * scale), 1 + round((_RACES - 1) * min(scale, 1)), 0
    )
    found = search(runner, game, experts, effort, LONGEST)
    return matchups(Stages(runner), game, experts, runner.seed, found, _games(_MATCHED, experts), 0)


def _games(decisions: int, experts: Experts) -> int:
    return games_within(decisions * scale_of(experts.training), experts.length, _FEWEST, _MOST)
