"""What the games that did not end do to a finding."""

from __future__ import annotations

from cardsim.runs.outcome import Tally


def allowing_for(tally: Tally) -> str:
    if not tally.stops:
        return ""
    return f" The interval allows for the {tally.stopped:,} of {tally.games:,} that did not end."


def are_clouded(*tallies: Tally) -> bool:
    """Whether the games that did not end leave more doubt than chance does."""
    fewest = min(tally.games for tally in tallies)
    return any((1 - tally.finished / tally.games) ** 2 * fewest > 1 for tally in tallies)
