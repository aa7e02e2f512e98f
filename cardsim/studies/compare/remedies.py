"""For each flaw of a sweep's baseline, the variants that have been shown to mend it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.measures.intervals import ALPHA
from cardsim.players.registry import budget_owners
from cardsim.report.finding import Finding
from cardsim.report.grading import is_flaw
from cardsim.report.words import joined
from cardsim.studies.card_worth.measures import is_balance
from cardsim.studies.compare.baseline import Sweep
from cardsim.studies.compare.changes import rows_of
from cardsim.studies.compare.findings import findings

# A finding can also fade as its measure gets worse, such as when skill begins to hurt.
_BETTER_HIGH = {"fairness", "skill_gain", "duration"}
_BETTER_LOW = {"security", "expert_security", "drawishness", "forced_share", "deal_share"}
_BETTER_LOW |= {"time_out", "longest_wait", "leader_wins", "duration_sd"}
# Games that stop have no measures to compare, so these are counted, in all the experiments.
_STOPS = {"timeouts": ("unfinished", "reach a limit"), "completion": ("failed", "meet a fault")}
_MOST_NAMED = 3


class Change(NamedTuple):
    """For the better, in the measure of a flaw."""

    words: str
    size: float
    margin: str = ""  # its size and its interval, if it has one


class Help(NamedTuple):
    """A variant in which a flaw is gone or smaller."""

    label: str
    is_gone: bool
    change: Change
    new_flaws: list[Finding]

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """The lower the better."""
        return bool(self.new_flaws), not self.is_gone, -self.change.size

    def sentence(self, *, brief: bool = False) -> str:
        effect = "is no longer found" if self.is_gone else "is smaller"
        margin = f" ({self.change.margin})" if self.change.margin and not brief else ""
        brings = f" But that brings {flaws_named(self.new_flaws)}." if self.new_flaws else ""
        return f"With {self.label} the flaw {effect}: {self.change.words}{margin}.{brings}"


class Remedy(NamedTuple):
    flaw: Finding
    helps: list[Help]  # the best first; none if no variant was shown to help

    @property
    def sentence(self) -> str:
        """It needs a variant that helps."""
        best, *others = self.helps
        labels = [one.label + " (with a new flaw)" * bool(one.new_flaws) for one in others[:_MOST_NAMED]]
        labels += [f"{len(others) - _MOST_NAMED} more"] * (len(others) > _MOST_NAMED)
        return best.sentence() + (f" {joined(labels)} help{'s' * (len(others) == 1)} too." if others else "")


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
                helps.append(Help(sweep.labels[index], not left, moved, _new(flaws, own)))
        found.append(Remedy(flaw, sorted(helps, key=lambda one: one.rank)))
    return found


def by_topic(found: Sequence[Remedy]) -> dict[str, str]:
    return {remedy.flaw.topic: remedy.sentence for remedy in found if remedy.helps}


def new_flaws(sweep: Sweep, variant: int) -> list[Finding]:
    return _new(_flaws(sweep, sweep.baseline), _flaws(sweep, variant))


def flaws_named(flaws: Sequence[Finding]) -> str:
    claims = joined([f"“{flaw.claim}”" for flaw in flaws])
    return f"{'a new flaw' if len(flaws) == 1 else 'new flaws'}: {claims}"


def _flaws(sweep: Sweep, variant: int) -> dict[str, Finding]:
    return {one.topic: one for one in findings(sweep.games[variant]) if is_flaw(one)}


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


def _moved(sweep: Sweep, variant: int, flaw: Finding) -> Change | None:
    """None unless it is real."""
    if flaw.measure in _STOPS:
        return _fewer_stops(sweep, variant, *_STOPS[flaw.measure])
    found = sweep.changes[variant].get(flaw.measure)
    if not found or found.verdict != "real" or not (change := found.change.value):
        return None
    if (
        flaw.measure in _BETTER_LOW
        if change > 0
        else flaw.measure in _BETTER_HIGH or is_balance(flaw.measure)
    ):
        return None
    row = rows_of(sweep, sweep.measures[flaw.measure])[variant]
    return Change(f"{row.title} {row.movement}", abs(change), row.margin.replace("-", "−"))


def _fewer_stops(sweep: Sweep, variant: int, kind: str, verb: str) -> Change | None:
    from scipy.special import bdtr

    before, after = (sweep.games[index].tally for index in (sweep.baseline, variant))
    old, new = getattr(before, kind), getattr(after, kind)
    # If nothing had changed, each stop would fall to either in proportion to its games.
    if bdtr(new, old + new, after.games / (before.games + after.games)) > ALPHA / len(sweep.variants):
        return None
    words = f"{new:,} of {after.games:,} games {verb}, against {old:,} of {before.games:,}"
    return Change(words, old / before.games - new / after.games)
