"""A sweep's verdict: a few sentences on what changed, and on whether that mends anything."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from cardsim.report.text import counted
from cardsim.report.words import joined
from cardsim.studies.compare.baseline import Sweep
from cardsim.studies.compare.changes import Row, cards
from cardsim.studies.compare.remedies import Remedy

_MOST_MEASURES, _MOST_FLAWS = 2, 2


def sweep_verdict(sweep: Sweep, remedies: Sequence[Remedy]) -> list[str]:
    """Its paragraphs."""
    return [" ".join(part) for part in (list(_changes(sweep)), list(of_flaws(sweep, remedies))) if part]


def of_flaws(sweep: Sweep, remedies: Sequence[Remedy]) -> Iterator[str]:
    """The worst flaw, and then the worst other one that has a remedy."""
    if not remedies:
        return
    worst, *others = remedies
    which = (
        f"The worst of the {sweep.role}'s {len(remedies)} flaws is"
        if others
        else f"The {sweep.role} has one flaw:"
    )
    yield f"{which} “{worst.flaw.claim}”."
    yield worst.sentence or "Nothing here was shown to mend it."
    for remedy in [one for one in others if one.helps][: _MOST_FLAWS - 1]:
        yield f"Another flaw is “{remedy.flaw.claim}”. {remedy.sentence}"


def _changes(sweep: Sweep) -> Iterator[str]:
    others = [index for index in range(len(sweep.variants)) if index != sweep.baseline]
    if not others:
        yield f"Only {sweep.baseline_name}, was played, so there is nothing to compare."
        return
    real = {
        one.title: found for one, rows in cards(sweep) if (found := [r for r in rows if r.verdict == "real"])
    }
    changed = {row.label for rows in real.values() for row in rows}
    if not sweep.games[sweep.baseline].tally.finished:
        yield f"No game finished with {sweep.baseline_name}, so no change could be measured."
    elif not any(sweep.changes[index].keys() & sweep.key for index in others):
        yield f"No key measure could be held against {sweep.baseline_name}."
    elif len(others) == 1:
        does = "really changes the game" if real else "shows no real change in the key measures"
        yield f"Against {sweep.baseline_name}, {sweep.labels[others[0]]} {does}."
    else:
        some = {0: "none of the", len(others): "all"}.get(len(changed), f"{len(changed)} of the")
        variants = "both variants" if len(changed) == len(others) == 2 else f"{some} {len(others)} variants"
        shows = f"show{'s' * (len(changed) < 2)} a real change in the key measures"
        yield f"Against {sweep.baseline_name}, {variants} {shows}."
    titles = list(real)
    yield from (_extremes(real[title]) for title in titles[:_MOST_MEASURES])
    if rest := titles[_MOST_MEASURES:]:
        yield f"{joined(rest)} change{'s' * (len(rest) == 1)} too."
    if not real and any(
        one.verdict in ("noise", "unknown") for changes in sweep.changes for one in changes.values()
    ):
        yield "More games could show a smaller change."
    if empty := [sweep.labels[index] for index in others if not sweep.games[index].tally.finished]:
        yield f"No game finished with {empty[0] if len(empty) == 1 else counted(len(empty), 'variant')}."


def _extremes(real: Sequence[Row]) -> str:
    """A measure's greatest real rise and fall."""
    low, *_, high = sorted([*real, *real], key=lambda row: row.bar[1])
    moves = [f"rises to {high.value} with {high.label}"] * high.rises
    moves += [f"falls to {low.value} with {low.label}"] * (not low.rises)
    return f"From {high.before}, {high.title} {', and '.join(moves)}."
