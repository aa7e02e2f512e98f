"""All that is said of a field of players from their results, be they a tournament's or a club's."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import isnan
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cardsim.ratings.bradley_terry import Fit, fit
from cardsim.ratings.daily import FEWEST_ENTRANTS
from cardsim.ratings.progress import Advance, unwatched
from cardsim.ratings.results import Floats, Integers, Results
from cardsim.report.words import joined

if TYPE_CHECKING:
    from cardsim.ratings.history import History

FEW_DEALS = 20  # with fewer, intervals are too narrow
_MOST_NAMED = 6


class Ratings:
    """Standings, head-to-head results and ratings over time. Each table is made when first asked for."""

    def __init__(self, results: Results, followed: int | None = None, advance: Advance = unwatched) -> None:
        """Ratings over time cover the first `followed` games, or all."""
        self._results = results
        self._followed = followed
        self._advance = advance

    @cached_property
    def standings(self) -> pd.DataFrame:
        """Best first: `player`, `games`, `win_share`, and `rating` with its interval, `low` to `high`."""
        return standings_table(self._results, self._fit)

    @cached_property
    def head_to_head(self) -> pd.DataFrame:
        """The share of their meetings in which the row placed above the column, a tie counting half."""
        met, scored = self._meetings
        names = [self._results.names[entrant] for entrant in self._order]
        shares = share(scored, met)[np.ix_(self._order, self._order)]
        return pd.DataFrame(shares, pd.Index(names, name="player"), pd.Index(names, name="opponent"))

    @cached_property
    def gaps(self) -> pd.DataFrame:
        """For each two players, the better first: their `meetings`, and the `gap` with its interval."""
        names, order, met = self._results.names, self._order.tolist(), self._meetings[0]
        rows = []
        for place, one in enumerate(order):
            gaps = self._fit.gaps(one).T.tolist()
            rows += [
                (names[one], names[other], met[one, other], *gaps[other]) for other in order[place + 1 :]
            ]
        return pd.DataFrame(rows, columns=["player", "opponent", "meetings", "gap", "low", "high"])

    @cached_property
    def history(self) -> pd.DataFrame:
        """Each `player`'s rating after so many `games`, with a column for each system."""
        history, names = self._history, self._results.names
        columns = {
            "games": history.moments.repeat(len(names)),
            "player": list(names) * len(history.moments),
        }
        ratings = {track.system.name: track.ratings.ravel().round(4) for track in history.tracks}
        return pd.DataFrame(columns | ratings)

    @cached_property
    def form(self) -> pd.DataFrame:
        """Croco's daily `form`: a row for each `day` and `player`, from 3000 for the day's best."""
        from cardsim.ratings.systems import Croco

        rows = [
            (self._day(day), self._results.names[entrant], round(form, 1))
            for track in self._history.tracks
            if isinstance(track.system, Croco)
            for day, entrant, form in sorted(track.system.form)
        ]
        return pd.DataFrame(rows, columns=["day", "player", "form"])

    @cached_property
    def judge(self) -> pd.DataFrame:
        """The rating systems by how well they forecast these games, best first."""
        from cardsim.ratings.judge import Verdict, judge

        return pd.DataFrame(judge(self._history), columns=Verdict._fields).round(4)

    @property
    def verdict(self) -> str:
        """Who is best and by how much, in a sentence."""
        if not len(self._fit.rated):
            return "No game counted, so nobody is rated."
        # A gap between two groups is the prior's, so the rival is of the same group.
        (best, second, *_), *others = self._groups
        names, (gap, low, high) = self._results.names, self._fit.gaps(best)[:, second]
        lead = f"{gap:.0f} points (95% interval {low:z.0f} to {high:.0f})"
        within = " Nobody can be named best of all, as no result links their group with the rest." * bool(
            others
        )
        if low > 0:
            return f"{names[best]} is {'' if others else 'best, '}ahead of {names[second]} by {lead}.{within}"
        return f"{names[best]} and {names[second]} are too close to call: the gap is {lead}.{within}"

    @cached_property
    def notes(self) -> list[str]:
        """What a reader should know before trusting the standings."""
        return list(self._notes())

    def to_json(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return {
            "standings": records(self.standings),
            "head_to_head": [list(row.values()) for row in records(self.head_to_head)],
            "judge": records(self.judge),
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self._results.names)} players, {len(self._results):,} results>"

    @cached_property
    def _fit(self) -> Fit:
        return fit(self._results, self._advance)

    @cached_property
    def _order(self) -> Integers:
        return _best_first(self._fit)

    @cached_property
    def _groups(self) -> list[list[int]]:
        """The rated players whom results link, best first."""
        groups: dict[int, list[int]] = {}
        for entrant in self._order[: len(self._fit.rated)].tolist():
            groups.setdefault(self._fit.circles[entrant], []).append(entrant)
        return list(groups.values())

    @cached_property
    def _meetings(self) -> tuple[Integers, Floats]:
        return self._results.meetings()

    @cached_property
    def _history(self) -> History:
        from cardsim.ratings.history import follow
        from cardsim.ratings.systems import SYSTEMS, DailySystem

        results = self._results[: self._followed]
        days = np.split(results.entrants, np.flatnonzero(np.diff(results.days)) + 1)
        daily = any(len(np.unique(day[day >= 0])) >= FEWEST_ENTRANTS for day in days)
        kinds = [kind for kind in SYSTEMS if daily or not issubclass(kind, DailySystem)]
        return follow(results, [kind(len(results.names)) for kind in kinds], self._advance)

    def _day(self, number: int) -> object:
        return number

    def _notes(self) -> Iterable[str]:
        found, names = self._fit, np.array(self._results.names, object)
        rated, (met, scored) = found.rated, self._meetings
        if len(rated) < len(names):
            yield f"No rating for {listed(np.delete(names, rated).tolist())}, for want of a game that counts."
        if not len(rated):
            return
        if len(groups := self._groups) > 1:
            smallest = min((names[sorted(group)].tolist() for group in groups), key=len)
            yield (
                f"The players fall into {len(groups)} groups, and no result links one group with another. "
                f"One group is made up of {listed(smallest)}. Ratings compare only within a group."
            )
        elif not found.is_bounded:
            bounds = ((met - scored, "lost", "lower"), (scored, "won", "upper"))
            extremes = [
                f"{listed(names[rated[never]].tolist())} never {verb} or tied, so the games give only "
                f"{'a' if end == 'lower' else 'an'} {end} bound on such a rating."
                for points, verb, end in bounds
                if (never := points[rated].sum(axis=1) == 0).any()
            ]
            yield from extremes or ["Some players never lost to the rest, so that gap is only a lower bound."]
        if len(np.unique(self._results.deals)) < FEW_DEALS:
            yield "With so few games the intervals are rough, and probably too narrow."


def standings_table(results: Results, found: Fit) -> pd.DataFrame:
    games, wins = results.totals()
    rating, low, high = found.intervals()
    columns = {"player": results.names, "games": games, "win_share": share(wins, games)}
    table = pd.DataFrame(columns | {"rating": rating, "low": low, "high": high})
    return table.iloc[_best_first(found)].reset_index(drop=True)


def share(part: Floats, whole: Integers) -> Floats:
    """NaN for a share of nothing."""
    return np.asarray(part / np.where(whole, whole, np.nan)).round(9)


def records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """A table's rows as plain values, with None for NaN."""
    return [
        {key: None if isinstance(cell, float) and isnan(cell) else cell for key, cell in row.items()}
        for row in table.to_dict("records")
    ]


def listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return joined(names)


def _best_first(found: Fit) -> Integers:
    """The unrated come last, and equals stay in the order given."""
    return np.argsort(-found.ratings.round(4), kind="stable")
