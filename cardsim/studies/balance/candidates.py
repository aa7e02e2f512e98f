"""The settings that a search has tried, and all that it has learnt of each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from cardsim.measures.experiments import RANDOM
from cardsim.measures.footing import MC, TRAINED_LEVELS
from cardsim.measures.intervals import Value
from cardsim.measures.measure import Measure
from cardsim.measures.sums import added
from cardsim.runs.outcome import Tally
from cardsim.studies.balance.targets import WORST, Loss, Target, loss
from cardsim.studies.card_worth.result import TOO_STRONG
from cardsim.studies.measuring.card_questions import cards_set_by
from cardsim.studies.measuring.key_measures import is_free
from cardsim.studies.measuring.results import Results
from cardsim.studies.measuring.variant_runs import Played
from cardsim.studies.variants import Setting, Variant, label_of

MOST_UNFINISHED = 0.01


@dataclass(frozen=True)
class Candidate:
    settings: Mapping[str, Setting]
    targets: Sequence[Target]
    measures: Mapping[str, Measure]  # those that the search keeps
    variant: Variant | None = None  # None if the rules refuse these settings
    refusal: str = ""
    results: Results | None = None  # of all its rounds together
    rounds: int = 0
    too_strong: tuple[str, ...] = ()  # of the cards that the search varies

    def after(self, played: Played) -> Candidate:
        results = added(self.results, played.game.results)
        found, varied = played.game.answers.cards, cards_set_by(self.settings)
        strong = (
            tuple(one.name for one in found.with_verdict(TOO_STRONG) if one.name in varied) if found else ()
        )
        return replace(
            self, variant=played.variant, results=results, rounds=self.rounds + 1, too_strong=strong
        )

    @cached_property
    def tally(self) -> Tally:
        return self.results.tally if self.results else Tally()

    @property
    def label(self) -> str:
        return label_of(self.settings)

    @cached_property
    def values(self) -> dict[str, Value]:
        estimates = self.results.estimates(self.measures) if self.results else {}
        return {name: estimate.quick_value() for name, estimate in estimates.items()}

    @cached_property
    def flaw(self) -> str:
        """Why it cannot be picked, if it cannot."""
        if self.refusal:
            return self.refusal
        if self.tally.failed:
            return f"{self.tally.failed:,} of {self.tally.games:,} games met a fault"
        if self.tally.unfinished > MOST_UNFINISHED * self.tally.games:
            return f"{self.tally.unfinished:,} of {self.tally.games:,} games reached a limit"
        lacking = (target.measure for target in self.targets if target.measure not in self.values)
        return next((f"{measure} is undefined" for measure in lacking), "")

    @property
    def basis(self) -> str | None:
        """The players that its verdicts rest on."""
        return self.results.terms.footing.basis if self.results else None

    @cached_property
    def is_doubtful(self) -> bool:
        """Whether its experts failed their trial. Weak players make a game look fair, which must not win."""
        if not self.results or self.results.terms.footing.level not in TRAINED_LEVELS:
            return False
        return self.basis in (RANDOM, MC) and any(self.measures[one.measure].by_level for one in self.targets)

    @property
    def handicap(self) -> tuple[int, bool]:
        """What puts it behind others, whatever its figures. A broken card can flatter any measure."""
        return len(self.too_strong), self.is_doubtful

    @cached_property
    def losses(self) -> tuple[Loss, Loss, Loss]:
        """At best, as measured, and at worst."""
        if self.flaw:
            return WORST, WORST, WORST
        misses = [target.misses(self.values[target.measure]) for target in self.targets]
        least, measured, most = (loss(self.targets, each) for each in zip(*misses, strict=True))
        return least, measured, most

    @cached_property
    def shortfalls(self) -> list[float]:
        """For each target, with all that meet a bound alike. It needs a candidate without a flaw."""
        misses = [target.misses(self.values[target.measure])[1] for target in self.targets]
        return [
            max(miss, 0) if one.aim is None else miss for one, miss in zip(self.targets, misses, strict=True)
        ]

    def outdoes(self, other: Candidate) -> bool:
        """Whether it is better on some target, and worse on none."""
        if self.handicap != other.handicap:
            return self.handicap < other.handicap
        pairs = zip(self.shortfalls, other.shortfalls, strict=True)
        return self.shortfalls != other.shortfalls and all(ours <= theirs for ours, theirs in pairs)

    def to_json(self) -> dict[str, Any]:
        return {
            "settings": dict(self.settings),
            "games": self.tally.games,
            "unfinished": self.tally.unfinished,
            "failed": self.tally.failed,
            "rounds": self.rounds,
            "flaw": self.flaw or None,
            "player": self.basis,
            "too_strong": list(self.too_strong),
            "measures": {name: value.to_json() for name, value in self.values.items()},
        }


class Field:
    """The candidates, in the order they were first tried."""

    def __init__(
        self, targets: Sequence[Target], measures: Mapping[str, Measure], level: str = RANDOM
    ) -> None:
        """Of `measures` it keeps the targets, and the key ones that come free with random play."""
        wanted = {target.measure for target in targets}
        self.measures = {name: one for name, one in measures.items() if name in wanted or is_free(one, level)}
        self._untried = partial(Candidate, targets=targets, measures=self.measures)
        self.by_label: dict[str, Candidate] = {}

    def add(self, step: Sequence[Played]) -> None:
        for played in step:
            label, settings = played.variant.label, played.variant.settings
            self.by_label[label] = (self.by_label.get(label) or self._untried(settings)).after(played)

    def refuse(self, settings: Mapping[str, Setting], reason: str) -> None:
        self.by_label[label_of(settings)] = self._untried(settings, refusal=reason)

    def ranked(self) -> list[Candidate]:
        """The best first, then the doubtful, those that break a card, the flawed and the refused."""
        return sorted(
            self.by_label.values(),
            key=lambda one: (
                bool(one.refusal),
                bool(one.flaw),
                (0, False) if one.flaw else one.handicap,
                one.losses[1],
            ),
        )
