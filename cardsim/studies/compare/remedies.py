"""For each flaw of a sweep's baseline, the variants that have been shown to mend it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.measures.intervals import ALPHA
from cardsim.players.registry import budget_owners
from cardsim.report.finding import FLAW, Finding
from cardsim.report.words import joined
from cardsim.studies.compare.baseline import Sweep
from cardsim.studies.compare.changes import rows_of
from cardsim.studies.compare.findings import findings

# A finding can also fade as its measure gets worse, such as when skill begins to hurt.
_BETTER_HIGH = {"fairness", "skill_gain", "duration"}
_BETTER_LOW = {"security", "expert_security", "drawishness", "forced_share", "deal_share"}
# Games that stop have no measures to compare, so these are counted, in all the experiments.
_STOPS = {"timeouts": ("unfinished", "reach a limit"), "completion": ("failed", "meet a fault")}
_MOST_NAMED = 3


class Help(NamedTuple):
    """A variant in which a flaw is gone or smaller."""

    label: str
    is_gone: bool
    figures: str  # the change in the flaw's measure, as a clause
    size: float
    new_flaws: list[Finding]

    @property
    def sentence(self) -> str:
        brings = f" But it brings {flaws_named(self.new_flaws)}." if self.new_flaws else ""
        effect = "the flaw is no longer found" if self.is_gone else "the flaw is smaller"
        return f"With {self.label} {effect}: {self.figures}.{brings}"


class Remedy(NamedTuple):
    flaw: Finding
    helps: list[Help]  # the best first; none if no variant was shown to help

    @property
    def sentence(self) -> str:
        if not self.helps:
            return ""
        best, *others = self.helps
        labels = [one.label for one in others[:_MOST_NAMED]]
        labels += [f"{len(others) - _MOST_NAMED} more"] * (len(others) > _MOST_NAMED)
        return best.sentence + (f" {joined(labels)} help{'s' * (len(others) == 1)} too." if others else "")


def remedies(sweep: Sweep) -> list[Remedy]:
    """One for each flaw of the baseline, worst first."""
    flaws = _flaws(sweep, sweep.baseline)
    rivals = {index: _flaws(sweep, index) for index in _changed_rules(sweep)} if flaws else {}
    found = []
    for flaw in flaws.values():
        helps = []
        for index, own in rivals.items():
            left = own.get(flaw.topic)
            if (not left or left.severity < flaw.severity) and (moved := _moved(sweep, index, flaw)):
                helps.append(Help(sweep.labels[index], not left, *moved, _new(flaws, own)))
        helps.sort(key=lambda one: (bool(one.new_flaws), not one.is_gone, -one.size))
        found.append(Remedy(flaw, helps))
    return found


def by_topic(found: Sequence[Remedy]) -> dict[str, str]:
    return {remedy.flaw.topic: remedy.sentence for remedy in found if remedy.helps}


def new_flaws(sweep: Sweep, variant: int) -> list[Finding]:
    return _new(_flaws(sweep, sweep.baseline), _flaws(sweep, variant))


def flaws_named(flaws: Sequence[Finding]) -> str:
    claims = joined([f"“{flaw.claim}”" for flaw in flaws])
    return f"{'a new flaw' if len(flaws) == 1 else 'new flaws'}: {claims}"


def _flaws(sweep: Sweep, variant: int) -> dict[str, Finding]:
    return {one.topic: one for one in findings(sweep.games[variant]) if one.severity >= FLAW}


def _new(before: dict[str, Finding], after: dict[str, Finding]) -> list[Finding]:
    """Those that the baseline lacks, or has in a lower grade."""
    return [
        flaw
        for topic, flaw in after.items()
        if topic not in before or int(flaw.severity) > before[topic].severity
    ]


def _changed_rules(sweep: Sweep) -> list[int]:
    """The other variants that have the baseline's players. Weaker ones would hide a flaw, not mend it."""
    base = sweep.variants[sweep.baseline].settings
    return [
        index
        for index, variant in enumerate(sweep.variants)
        if index != sweep.baseline
        and sweep.games[index].tally.finished
        and all(variant.settings.get(budget) == base.get(budget) for budget in budget_owners())
    ]


def _moved(sweep: Sweep, variant: int, flaw: Finding) -> tuple[str, float] | None:
    """The words and the size of a real change for the better in the flaw's measure."""
    if flaw.measure in _STOPS:
        return _fewer_stops(sweep, variant, *_STOPS[flaw.measure])
    found = sweep.changes[variant].get(flaw.measure)
    if not found or found.verdict != "real" or not (change := found.change.value):
        return None
    if flaw.measure in (_BETTER_LOW if change > 0 else _BETTER_HIGH):
        return None
    row = rows_of(sweep, sweep.measures[flaw.measure])[variant]
    return f"{row.title} {'rises' if row.rises else 'falls'} {row.movement}", abs(change)


def _fewer_stops(sweep: Sweep, variant: int, kind: str, verb: str) -> tuple[str, float] | None:
    from scipy.special import bdtr

    before, after = (sweep.games[index].tally for index in (sweep.baseline, variant))
    old, new = getattr(before, kind), getattr(after, kind)
    # If nothing had changed, each stop would fall to either in proportion to its games.
    if bdtr(new, old + new, after.games / (before.games + after.games)) > ALPHA / len(sweep.variants):
        return None
    words = f"{new:,} of {after.games:,} games {verb}, against {old:,} of {before.games:,}"
    return words, old / before.games - new / after.games
