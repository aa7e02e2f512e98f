"""What a table of matchups comes to: the mix that nothing beats, and any circle of wins."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardsim.measures.intervals import Floats


def equilibrium(margins: Floats) -> list[float]:
    """The mix against which no entrant has an edge. `margins[i, j]` is i's over j, and equals -`[j, i]`."""
    from scipy.optimize import linprog

    size = len(margins)
    # Of mixes that are equally good, it takes that which most favours the earlier entrants.
    mix = linprog(np.arange(size) ** 1.5, np.round(margins, 6), np.zeros(size), np.ones((1, size)), [1]).x
    return [round(share, 3) + 0.0 for share in mix.tolist()]


def shortest_cycle(beats: Sequence[Sequence[bool]]) -> list[int]:
    """Entrants that each beat the next, the last beating the first. It is empty if there are none."""
    paths = [[first] for first in range(len(beats))]
    reached = {(first, first) for first in range(len(beats))}
    for path in paths:
        if beats[path[-1]][path[0]]:
            return path
        for other, is_beaten in enumerate(beats[path[-1]]):
            if is_beaten and (path[0], other) not in reached:
                reached.add((path[0], other))
                paths.append([*path, other])
    return []
