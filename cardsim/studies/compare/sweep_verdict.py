"""A sweep's verdict: a few sentences on what changed, and on whether that mends anything."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from cardsim.report.text import counted
from cardsim.report.words import joined
from cardsim.studies.compare.baseline import Sweep
from cardsim.studies.compare.changes import Row, cards
from cardsim.studies.compare.remedies import Remedy
from cardsim.studies.compare.varied_cards import fair_prices

_MOST_MEASURES = 2


def sweep_verdict(sweep: Sweep, remedies: Sequence[Remedy]) -> list[str]:
    """Its paragraphs."""
    parts = fair_prices(sweep), _changes(sweep), of_flaws(sweep, remedies)
    return list(filter(None, map(" ".join, parts)))


def of_flaws(sweep: Sweep, remedies: Sequence[Remedy]) -> Iterator[str]:
    """The worst flaw and, if that has no remedy, the worst one that has."""
    if not remedies:
        return
    worst, *others = remedies
    count = f"{len(remedies)} flaws, and the worst is" if others else "one flaw:"
    yield f"The {sweep.role} has {count} “{worst.flaw.claim}”."
    yield worst.helps[0].sentence(brief=True) if worst.helps else "Nothing here was shown to mend it."
    if not worst.helps and (other := next((one for one in others if one.helps), None)):
        yield f"Another flaw is “{other.flaw.claim}”. {other.helps[0].sentence(brief=True)}"


def _changes(sweep: Sweep) -> Iterator[str]:
    others = [index for index in range(len(sweep.variants)) if index != sweep.baseline]
    if not others:
        yield f"Only {sweep.baseline_name}, was played, so there is nothing to compare."
        return
    real = {
        one.name: found for one, rows in cards(sweep) if (found := [r for r in rows if r.verdict == "real"])
    }
    verdicts = {
        one.verdict for changes in sweep.changes for name, one in changes.items() if name in sweep.key
    }
    changed = {row.label for rows in real.values() for row in rows}
    if not sweep.games[sweep.baseline].tally.finished:
        yield f"No game finished with {sweep.baseline_name}, so no change could be measured."
    elif not verdicts & {"real", "noise", "same"}:
        yield f"No key measure could be judged against {sweep.baseline_name}."
    elif len(others) == 1:
        does = "really differs" if real else "shows no real change in the key measures"
        yield f"The variant {sweep.labels[others[0]]} {does} from {sweep.baseline_name}."
    else:
        some = {0: "none of the", len(others): "all"}.get(len(changed), f"{len(changed)} of the")
        variants = "both variants" if len(changed) == len(others) == 2 else f"{some} {len(others)} variants"
        shows = f"show{'s' * (len(changed) < 2)} a real change in the key measures"
        yield f"Against {sweep.baseline_name}, {variants} {shows}."
    names = sorted(real, key=partial(_weight, sweep), reverse=True)
    yield from (_extremes(real[name]) for name in names[:_MOST_MEASURES])
    if rest := [real[name][0].title for name in names[_MOST_MEASURES:]]:
        yield f"{joined(rest)} change{'s' * (len(rest) == 1)} too."
    if not real and verdicts & {"noise", "unknown"}:
        yield "More games could show a change."
    if empty := [sweep.labels[index] for index in others if not sweep.games[index].tally.finished]:
        yield f"No game finished with {empty[0] if len(empty) == 1 else counted(len(empty), 'variant')}."


def _weight(sweep: Sweep, name: str) -> tuple[bool, float]:
    """Fairness leads, and then the largest real change. An amount's counts in proportion."""
    moved = (
        one.change.value for changes in sweep.changes if (one := changes.get(name)) and one.verdict == "real"
    )
    size = max(abs(value or 0) for value in moved)
    if sweep.measures[name].is_amount:
        size /= max(abs(values[name].value or 0) for values in sweep.values if name in values) or 1
    return name == "fairness", size


def _extremes(real: Sequence[Row]) -> str:
    """A measure's greatest real rise and fall."""
    low, high = (pick(real, key=lambda row: row.bar[1]) for pick in (min, max))
    first = high if high.rises else low
    fall = f", and falls to {low.value} with {low.label}" * (high.rises and not low.rises)
    return f"{first.title} {first.movement} with {first.label}{fall}."
