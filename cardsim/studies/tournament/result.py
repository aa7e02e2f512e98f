"""What a tournament found: its ratings, each game's standings, and the seats' effects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any

import numpy as np
import pandas as pd

from cardsim.ratings.bradley_terry import Fit
from cardsim.ratings.elo import START
from cardsim.ratings.results import Integers, merged
from cardsim.ratings.unfinished import covering_fit
from cardsim.runs.outcome import Outcome, Tally, outdated
from cardsim.studies.standings.ratings import Ratings, listed, records, share, standings_table
from cardsim.studies.tournament.lineups import Duplicate
from cardsim.studies.tournament.scoresheet import Scoresheet
from cardsim.terminal.findings import findings

FORMATS = ("round-robin", "gauntlet")
FOLLOWED_GAMES = 3000  # ratings over time are updated one game at a time, in Python


class Tournament(Ratings):
    """The ratings of a tournament's entrants, with each game's own standings and seat effects."""

    def __init__(
        self, outcomes: Sequence[Outcome[Any]], sheets: Sequence[Scoresheet], precision: float | None
    ) -> None:
        self.outcomes, self._sheets = tuple(outcomes), tuple(sheets)
        self._plans = [outcome.plan for outcome in outcomes if isinstance(outcome.plan, Duplicate)]
        self.seed = self._plans[0].seed
        self.format = FORMATS[self._plans[0].gauntlet]
        self.precision = precision
        day = max(plan.day for plan in self._plans)
        self._by_game = [sheet.results(plan, day) for plan, sheet in zip(self._plans, sheets, strict=True)]
        self._unfinished = [sheet.unfinished(plan) for plan, sheet in zip(self._plans, sheets, strict=True)]
        results = merged(self._by_game)
        # Ten games of ten sides have as many pairs as 450 games of two.
        followed = FOLLOWED_GAMES * 16 // max(16, results.entrants.shape[1] ** 2)
        super().__init__(results, max(followed, 1))

    @cached_property
    def games(self) -> pd.DataFrame:
        """For each `game`: `seats`, `deals`, `games`, `finished`, `unfinished` and `failed`."""
        rows = [
            (plan.name, plan.game.seats, plan.games // plan.rotation, plan.games, *_endings(outcome.tally))
            for plan, outcome in zip(self._plans, self.outcomes, strict=True)
        ]
        return pd.DataFrame(
            rows, columns=["game", "seats", "deals", "games", "finished", "unfinished", "failed"]
        )

    @cached_property
    def standings(self) -> pd.DataFrame:
        """Best first: `player`, `games`, `win_share`, `rating`, `low`, `high`, `forfeits`, `unfinished`."""
        forfeits = np.sum([sheet.forfeits(len(self._results.names)) for sheet in self._sheets], axis=0)
        table = standings_table(self._results, self._fit)
        return table.assign(forfeits=forfeits[self._order], unfinished=self._stops[self._order])

    @cached_property
    def by_game(self) -> pd.DataFrame:
        """The standings of each `game` alone."""
        tables = []
        games = zip(self._plans, self._sheets, self._by_game, self._unfinished, strict=True)
        for plan, sheet, results, unfinished in games:
            found = self._fit if results is self._results else covering_fit(results, unfinished)
            table = standings_table(results, found)
            table.insert(0, "game", plan.name)
            stops = dict(zip(plan.labels, sheet.stops(len(plan.labels)), strict=True))
            tables.append(table.assign(unfinished=table.player.map(stops)))
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def seat_effects(self) -> pd.DataFrame:
        """For each `game` and `seat`: its `side`, and that side's `win_share` and Elo `advantage`."""
        rows = []
        for plan, sheet in zip(self._plans, self._sheets, strict=True):
            if len(plan.sides) > 1:
                results, unfinished = sheet.results_by_side(plan)
                games, wins = results.totals()
                advantages = (covering_fit(results, unfinished).intervals() - START).round(1)
                figures = np.vstack([share(wins, games), advantages]).T
                seats = sorted((seat, side) for side, seats in enumerate(plan.sides) for seat in seats)
                rows += [(plan.name, seat, side, *figures[side], len(unfinished)) for seat, side in seats]
        return pd.DataFrame(
            rows, columns=["game", "seat", "side", "win_share", "advantage", "low", "high", "unfinished"]
        )

    @cached_property
    def findings(self) -> list[str]:
        """Each fault or limit that games met, and anything else that suggests a mistake in the rules."""
        return [str(finding) for finding in findings(self.outcomes)]

    @property
    def verdict(self) -> str:
        if len(self._fit.rated):
            best, names = self._order[0], self._results.names
            covered, plain = (found.gaps(best)[1] for found in (self._fit, self._without_swings))
            unrated = np.isnan(covered) & (self._stops > 0)
            rivals = [
                names[each] for each in self._order[1:] if covered[each] <= 0 < plain[each] or unrated[each]
            ]
            if rivals:
                return (
                    f"{names[best]} leads in the games that finished, but the others could have put "
                    f"{listed(rivals)} ahead."
                )
        return super().verdict

    def to_json(self) -> dict[str, Any]:
        reached = None if self.precision is None else self._widest() <= self.precision
        return {
            "seed": self.seed,
            "format": self.format,
            "precision": self.precision,
            "precision_reached": reached,
            "games": records(self.games),
            **super().to_json(),
            "gaps": records(self.gaps),
            "by_game": records(self.by_game),
            "seat_effects": records(self.seat_effects),
        }

    @cached_property
    def _fit(self) -> Fit:
        return covering_fit(self._results, merged(self._unfinished))

    @property
    def _without_swings(self) -> Fit:
        return replace(self._fit, swings=np.zeros_like(self._fit.swings))

    @cached_property
    def _stops(self) -> Integers:
        return np.asarray(np.sum([sheet.stops(len(self._results.names)) for sheet in self._sheets], axis=0))

    def _widest(self) -> float:
        _, low, high = self._fit.intervals()[:, self._fit.rated]
        return float((high - low).max()) if len(low) else inf

    def _notes(self) -> Iterable[str]:
        yield from outdated(self.outcomes)
        for plan, sheet in zip(self._plans, self._sheets, strict=True):
            forfeits = sheet.forfeits(len(plan.labels))
            for entrant in np.flatnonzero(forfeits).tolist():
                sat = np.count_nonzero((sheet.entrants == entrant).any(axis=1))
                yield f"{plan.labels[entrant]} forfeited {forfeits[entrant]:,} of its {sat:,} games of " + (
                    f"{plan.name} and was withdrawn from it. The others are rated without those games."
                    if entrant in plan.withdrawn
                    else f"{plan.name}. Each counts as a loss to everyone else at the table."
                )
            if stopped := np.count_nonzero(sheet.stopped):
                yield (
                    f"{stopped:,} of {len(sheet):,} games of {plan.name} reached a limit or a fault in the "
                    "rules. The intervals cover every way in which they could have ended."
                )
        if self.precision is not None and self.precision < self._widest() < inf:
            _, low, high = self._fit.intervals()
            wide = [self._results.names[entrant] for entrant in np.flatnonzero(high - low > self.precision)]
            yield (
                f"The precision of {self.precision:g} was not reached for {listed(wide)}: "
                f"the widest interval spans {self._widest():g} points."
            )
        yield from super()._notes()


def _endings(tally: Tally) -> tuple[int, int, int]:
    return tally.finished, tally.unfinished, tally.failed
