"""A match between two kinds of player, judged by the game's payoff."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, reduce
from math import inf, sqrt
from operator import sub

import numpy as np

from cardsim.engine import Game
from cardsim.measures.definitions.skill import player_wins
from cardsim.measures.definitions.skill_trace import edge
from cardsim.measures.estimate import Estimate
from cardsim.measures.experiments import RANDOM, RUNS
from cardsim.measures.footing import EXPERT, ISMCTS, LEARNED, MC
from cardsim.measures.games import Games, Terms
from cardsim.measures.intervals import Mean, Value
from cardsim.measures.paired import Reading
from cardsim.measures.side_results import leads_in_points
from cardsim.measures.sides import rotating_side
from cardsim.measures.sums import added
from cardsim.measures.training_luck import luck_of, over_runs
from cardsim.measures.wins import game_mean, win_interval
from cardsim.players import Player
from cardsim.records.batch import Batch
from cardsim.runs.plan import Plan
from cardsim.studies.measuring.sizes import TOO_DEAR, Lengths, each_run, games_within
from cardsim.studies.measuring.trial import AHEAD, BEHIND, FAR_BEHIND, LEVEL, Match

_BY_COST = (RANDOM, LEARNED, MC, ISMCTS, EXPERT)  # of a move
_FEWEST, _MOST = 12, 6000
_MOST_ROTATED = 8  # seats; with more, it would cost too much to give each of them equally often
FAR = 0.25  # of the standard deviation of one game's margin

Result = tuple[Mean, Mean]  # the first player's payoff, and its share of the wins


def with_own_deals(batch: Batch, run: int) -> Batch:
    """Each run's seed gives it other deals, so they are numbered apart."""
    return replace(batch, games=replace(batch.games, deal=batch.games.deal * RUNS + run))


class Pairing:
    """The dearer player takes each side in turn, among the other. With one side, both play the same deals."""

    def __init__(self, player: str, rival: str, game: Game, terms: Terms) -> None:
        self.player, self.rival, self._game, self._terms = player, rival, game, terms
        # A solution is looked up, which costs no more than asking a network.
        self._costs_as = {kind: kind for kind in _BY_COST} | (
            {EXPERT: LEARNED} if terms.footing.solved else {}
        )
        self._table, self._alone = sorted(
            (player, rival), key=lambda kind: _BY_COST.index(self._costs_as[kind])
        )

    @property
    def _tables(self) -> list[list[str]]:
        seats, sides = self._game.seats, self._terms.sides
        if not max(sides):
            return [[kind] * seats for kind in (self.player, self.rival)]
        own = rotating_side(sides)
        return [[self._alone if seat in own else self._table for seat in range(seats)]]

    def _work_of_a_game(self, lengths: Lengths) -> float:
        kinds = [self._costs_as[kind] for table in self._tables for kind in table]
        return sum(map(lengths.work, kinds)) / self._game.seats

    def is_too_dear(self, lengths: Lengths) -> bool:
        """Whether the game is so long that even a few games of this match cost more than they tell."""
        return _FEWEST * self._work_of_a_game(lengths) > TOO_DEAR

    def plans(
        self, named: Callable[[str, int], Player], lengths: Lengths, work: float, least: int = 0
    ) -> list[Plan]:
        """For each run in turn. `named` gives a kind's player in a run."""
        game, tables = self._game, self._tables
        fewest = _FEWEST // 2 if self.is_too_dear(lengths) else _FEWEST
        games = games_within(work, self._work_of_a_game(lengths), fewest, _MOST)
        games = each_run(max(games, least), min(game.seats, _MOST_ROTATED))
        return [
            Plan("trial", game, tuple(named(kind, run) for kind in table), games, run, rotate=True)
            for run in range(RUNS)
            for table in tables
        ]

    def digest(self, plan: Plan) -> Callable[[Batch], Result]:
        return partial(_result, self._terms, plan.seed)

    def judged(self, results: Sequence[Result], games: int) -> Match:
        """From the sums of `plans`, in their order."""
        has_sides = self._terms.side_count > 1
        match = Match(
            self.player, self.rival, self._alone * has_sides, games, Value(), Value(), Value(), LEVEL
        )
        payoffs = [payoff for payoff, _ in results]
        if not all(payoff.count for payoff in payoffs):
            return match
        tables = [payoffs] if has_sides else [payoffs[::2], payoffs[1::2]]
        pooled = self._margin(*(reduce(added, table) for table in tables))
        runs = [self._margin(*run) for run in zip(*tables, strict=True)]
        is_trained = bool({self.player, self.rival} & {LEARNED, EXPERT}) and not self._terms.footing.solved
        margin = self._value(pooled.with_luck(luck_of(runs) * is_trained))
        wins = _wins(results, is_trained) if has_sides else Value()
        return replace(
            match,
            margin=margin,
            as_played=self._value(pooled),
            wins=wins,
            outcome=self._outcome(pooled, games),
        )

    def _margin(self, *payoffs: Mean) -> Reading:
        if len(payoffs) == 1:
            unit = 1 / self._terms.side_count if self._terms.footing.by_points else 1
            return Reading.of(payoffs[0].scaled(unit if self._alone == self.player else -unit))
        return Reading.combined(sub, *map(Reading.of, payoffs if self._terms.higher_wins else payoffs[::-1]))

    def _value(self, margin: Reading) -> Value:
        if self._terms.footing.by_points:
            return margin.estimate()
        return Estimate(margin, limits=(-1, 1), counts_games=True).value()

    def _outcome(self, margin: Reading, games: int) -> str:
        """By the games that ended, since a match that decided nothing would let a weak player through."""
        known = self._value(replace(margin, extremes=None, is_bounded=True))
        if known.low is None or known.high is None or known.low <= 0 <= known.high:
            return LEVEL
        if known.low > 0:
            return AHEAD
        return FAR_BEHIND if known.high < -FAR * sqrt(np.square(margin.pulls).sum() * games) else BEHIND


def _result(terms: Terms, run: int, batch: Batch) -> Result:
    games = Games(with_own_deals(batch, run), terms)
    if not terms.footing.by_points:
        return edge(games), player_wins(games)
    own = leads_in_points(games)[games.by_side.games.seating == 0]
    return game_mean(games.by_side, own, -inf, inf, games.weights), player_wins(games)


def _wins(results: Sequence[Result], is_trained: bool) -> Value:
    runs = [wins for _, wins in results]
    every = reduce(added, runs)
    pooled = replace(Estimate.of(every), interval=partial(win_interval, every))
    return (over_runs(pooled, [Reading.of(run) for run in runs]) if is_trained else pooled).value()
