"""Taking rating systems through the same games, each forecasting a deal before it learns the results."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cardsim.ratings.progress import Advance, unwatched, watched
from cardsim.ratings.results import NOBODY, Floats, Integers, Pairs, Results
from cardsim.ratings.systems import Contest, Meeting, RatingSystem, Slot

MOMENTS = 400  # the most at which ratings are noted


@dataclass(frozen=True)
class Track:
    system: RatingSystem  # as the last game left it
    ratings: Floats  # moments by entrants
    # For each pair, from before its deal:
    gaps: Floats  # the first's rating less the second's
    chances: Floats  # the first's expected score; NaN if the system gives none


@dataclass(frozen=True)
class History:
    results: Results
    pairs: Pairs
    moments: Integers  # how many games had been played at each
    tracks: tuple[Track, ...]


def follow(results: Results, systems: Sequence[RatingSystem], advance: Advance = unwatched) -> History:
    pairs = results.pairs()
    contests = list(_contests(results, pairs))
    # A deal's replays share their luck, so one of them must not inform the forecast of another.
    edges = [*np.flatnonzero(np.diff(results.deals, prepend=-1)).tolist(), len(results)]
    noted = {edges[at] for at in np.linspace(0, len(edges) - 1, MOMENTS + 1).round().astype(int)}
    deals, days = list(pairwise(edges)), results.days.tolist()
    days += [day + 1 for day in days[-1:]]

    def track(system: RatingSystem) -> Track:
        ratings, gaps, chances = [list(system.ratings)], [], []
        for start, stop in watched(deals, f"following {system.title}", advance):
            for contest in contests[start:stop]:
                for first, second, _, _ in contest.meetings:
                    gaps.append(system.ratings[first] - system.ratings[second])
                    chances.append(system.chance(first, second))
            for contest in contests[start:stop]:
                system.play(contest)
            if days[stop] != days[start]:
                system.turn_day(days[start], days[stop])
            if stop in noted:
                ratings.append(list(system.ratings))
        return Track(system, np.array(ratings), np.array(gaps, float), np.array(chances, float))

    return History(results, pairs, np.array(sorted(noted)), tuple(map(track, systems)))


def _contests(results: Results, pairs: Pairs) -> Iterator[Contest]:
    meetings = list(map(Meeting, *(column.tolist() for column in pairs[1:])))
    edges = np.searchsorted(pairs.game, np.arange(len(results) + 1)).tolist()
    columns = (
        column.tolist() for column in (results.entrants, results.sides, results.places, results.wins())
    )
    for game, row in enumerate(zip(*columns, strict=True)):
        slots = [slot for slot in map(Slot, *row) if slot.entrant != NOBODY]
        yield Contest(slots, meetings[edges[game] : edges[game + 1]], bool(results.forfeits[game]))
