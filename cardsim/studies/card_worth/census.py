"""What games between free players show: who is dealt what, what is chosen, and so how to judge each card."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial, reduce
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.engine import Game
from cardsim.measures.intervals import Floats
from cardsim.measures.sums import added
from cardsim.records.batch import Batch
from cardsim.runs.plan import Plan
from cardsim.studies.card_worth.counting import WHOLE, Counted, Counts, Use, counted
from cardsim.studies.card_worth.kinds import Kind
from cardsim.studies.card_worth.result import PRIZE, STAPLE, Usage
from cardsim.studies.duels import WATCHABLE, Example, Results, Stages, Stakes

_UNCHOSEN = 0.25  # copies in a game that seats own without having chosen them
# A prize is within reach at under this share of the decisions to take a card, and is taken so often a game.
_PRIZE_REACH, _PRIZE_TAKEN = 0.5, 0.25
_STAPLE = 3  # times the copies of the usual kind


class Run(NamedTuple):
    plan: Plan
    results: Results
    dealt: NDArray[np.int16]  # as in `Counted`
    used: NDArray[np.int16]


class Census:
    def __init__(self, stages: Stages, plans: Sequence[Plan], kinds: Sequence[Kind]) -> None:
        """There is a plan for each run of training."""
        self.stakes, self._kinds = Stakes.of(plans[0].game), len(kinds)
        self._copies = np.array([len(kind.cards) for kind in kinds])
        played = stages.play(plans, [partial(_digest, plan.game, kinds, plan.seed) for plan in plans])
        self.runs = [
            Run(
                plan,
                Results.joined([results for results, _ in parts]),
                np.concatenate([one.dealt for _, one in parts]),
                np.concatenate([one.used for _, one in parts]),
            )
            for plan, parts in zip(plans, played, strict=True)
        ]
        self._by_run = [reduce(added, (one.counts for _, one in parts)) for parts in played]
        self.counts: Counts = reduce(added, self._by_run)
        self.dealt = np.concatenate([run.dealt for run in self.runs])
        is_source = self.counts.in_reach.any(axis=1)  # cards are taken from that pile
        self._in_sight, self._in_reach = (
            table[is_source].sum(axis=0) for table in (self.counts.in_sight, self.counts.in_reach)
        )

    @property
    def finished(self) -> int:
        return sum(int((~np.isnan(run.results.points[:, 0])).sum()) for run in self.runs)

    @cached_property
    def spread(self) -> float:
        """The standard deviation of the points."""
        points = np.concatenate([run.results.points for run in self.runs])
        return 0.0 if np.isnan(points).all() else round(float(np.nanstd(points)), 6)

    @cached_property
    def is_dealt(self) -> NDArray[np.bool_]:
        """By kind, whether chance decides who begins with it."""
        varies: NDArray[np.bool_] = (self.dealt != self.dealt[:1]).any(axis=(0, 1))
        return varies

    @cached_property
    def choices(self) -> list[int | None]:
        """By kind, the row of `uses` by which a seat chooses it. None if it is dealt, or never offered."""
        count, uses = self._kinds, self.counts.uses
        taken, played = (int(uses[first : first + count, Use.CHOSEN].sum()) for first in (0, count))
        is_draft = 2 * self.counts.passed_on > played > taken
        are_chosen = is_draft or taken > self.dealt[:, :, self.is_dealt].sum()

        def row(kind: int) -> int | None:
            ways = (count + kind, kind) if is_draft else (kind, count + kind)
            offered = (way for way in ways if uses[way, Use.OFFERED])
            return next(offered, None) if are_chosen or not self.is_dealt[kind] else None

        return list(map(row, range(count)))

    def role(self, kind: int) -> str | None:
        """A staple is plentiful, and the average seat takes some, as it does money."""
        wanted = self.counts.games * self.dealt.shape[1]
        is_plentiful = self._copies[kind] >= _STAPLE * np.median(self._copies)
        is_staple = (
            is_plentiful and self.choices[kind] == kind and self.counts.uses[kind, Use.CHOSEN] >= wanted
        )
        return PRIZE if kind == self._prize else STAPLE if is_staple else None

    @cached_property
    def _prize(self) -> int | None:
        """The kind that is hardest to get, of those that are often taken."""
        taken = self.counts.uses[: self._kinds, Use.CHOSEN] >= _PRIZE_TAKEN * self.counts.games
        reach = np.where(taken & (self._in_sight > 0), self._in_reach / np.maximum(self._in_sight, 1), 1)
        # Cards that are about as hard to get are rivals, and none of them is the prize.
        is_hardest = reach <= 1.1 * reach.min()
        return int(reach.argmin()) if reach.min() < _PRIZE_REACH and is_hardest.sum() == 1 else None

    def usage(self, row: int) -> Usage:
        offered, chosen, by_chance, *when = self.counts.uses[row].tolist()
        rates = [round(part / offered, 6) if offered else None for part in (chosen, by_chance / WHOLE)]
        fifths, games = tuple(round(times / max(sum(when), 1), 4) for times in when), self.counts.games
        runs = (counts.uses[row].tolist() for counts in self._by_run)
        by_run = tuple(round(run[Use.CHOSEN] / run[Use.OFFERED], 6) for run in runs if run[Use.OFFERED])
        return Usage(
            round(offered / games, 6), rates[0], rates[1], by_run, round(sum(when) / games, 6), fifths
        )

    def copies_dealt(self, kind: int) -> float:
        return round(float(self.dealt[:, :, kind].sum(axis=1).mean()), 6)

    def comes_anyway(self, kind: int) -> bool:
        """Whether seats get it without taking it, as they do a starting deck or a curse."""
        unchosen = (self.counts.held[kind] - self.counts.uses[kind, Use.CHOSEN]) / self.counts.games
        return self.choices[kind] in (kind, None) and max(unchosen, self.copies_dealt(kind)) > _UNCHOSEN

    def is_out_of_reach(self, kind: int) -> bool:
        """Whether it lay among the cards on offer, and nobody could ever get it."""
        is_had = self._in_reach[kind] or self.counts.held[kind] or self.choices[kind] is not None
        return bool(self._in_sight[kind] and not (is_had or self.dealt[:, :, kind].any()))

    def slopes(self, kinds: Sequence[int], *, points: bool) -> tuple[list[list[Floats]], float]:
        """By kind, run and game: numbers whose mean is the gain from being dealt one more copy.

        That is the slope of a seat's result on its copies, both counted from the seat's own means. With
        them comes the most that any game's number could be, for a result from 0 to 1.
        """
        results = [run.results.points if points else run.results.wins for run in self.runs]
        usual, figures, reach = np.nan_to_num(np.concatenate(results)).mean(axis=0), [], 0.0
        for kind in kinds:
            means = self.dealt[:, :, kind].mean(axis=0)
            scale = float(np.square(self.dealt[:, :, kind] - means).sum(axis=1).mean())
            weights = [(run.dealt[:, :, kind] - means) / scale for run in self.runs]
            reach = max(reach, *(float(np.abs(one).sum(axis=1).max()) for one in weights))
            figures.append(
                [(one * (result - usual)).sum(axis=1) for one, result in zip(weights, results, strict=True)]
            )
        return figures, reach

    def example(self, kind: int, row: int | None, *, is_strong: bool) -> Example | None:
        """For a strong card, a win by the seat that had most of it. For a dead one, a game that shuns it.

        If there is no `row`, the card is dealt, and then a dead one is shown in the hand of a loser.
        """
        run = self.runs[0]
        amounts = (run.dealt[:, :, kind] if row is None else run.used[:, :, row])[:WATCHABLE]
        results = (np.sign(run.results.points) if self.stakes.by_points else run.results.wins)[:WATCHABLE]
        ahead = 2 * amounts - amounts.sum(axis=1, keepdims=True)
        if is_strong or (row is None and amounts.any()):
            fits = np.where(amounts > 0, results * (2**20 if is_strong else -(2**20)) + ahead, -inf)
        else:
            fits = results - amounts.sum(axis=1, keepdims=True)
        fits = np.where(np.isnan(fits), -inf, fits)
        number, seat = map(int, np.unravel_index(fits.argmax(), fits.shape))
        return run.results.example(run.plan, number, seat) if fits.max() > -inf else None


def _digest(game: Game, kinds: Sequence[Kind], seed: int, batch: Batch) -> tuple[Results, Counted]:
    return Stakes.of(game).results(batch), counted(game, kinds, seed, batch)
