"""The summary that replays an experiment's first games, to see how each would go at a table."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.core.state import GameState
from cardsim.core.streams import deal_key, split
from cardsim.engine import Game
from cardsim.engine.retracing import Moment, Retraced, retraced
from cardsim.measures.ending_rules import endings_of
from cardsim.measures.finished import game_rows, kept_decisions, selected
from cardsim.measures.games import Games
from cardsim.measures.measure import Summary
from cardsim.measures.pace import Pace
from cardsim.measures.sittings import LOST, OUTRIGHT, SHARED, TIE_BREAK, Sittings, games_heard, games_read
from cardsim.measures.table_time import times_of
from cardsim.measures.turn_order import turn_order
from cardsim.measures.wins import are_won
from cardsim.runs.plan import Plan
from cardsim.studies.measuring.experiments import experiment_of
from cardsim.studies.measuring.last_step import ending_after


class Seated(NamedTuple):
    """It stands for `SITTINGS`, as a user's measure stands for its name."""

    pace: Pace

    def summary(self, plan: Plan) -> Summary:
        return partial(_sittings, plan.game, plan.seed, experiment_of(plan), self.pace)


def _sittings(game: Game, seed: int, experiment: str, pace: Pace, games: Games) -> Sittings:
    batch, rules = games.batch, game.rules
    is_early = batch.games.game < games_read(experiment)
    sittings = Sittings.blank(int(is_early.sum()), len(rules.tracked))
    if not len(rows := sittings.rows):
        return sittings
    rows["seed"], rows["result"] = seed, _results(games)[is_early]
    for name in "game", "deal", "cause", "tracked":
        rows[name] = getattr(batch.games, name)[is_early]
    certain = endings_of(rules).certain
    rows["is_heard"], rows["ending"] = (rows["game"] < games_heard(experiment)) | (certain is not None), 0

    is_wanted, ended = is_early & (batch.games.cause == 0), np.flatnonzero(rows["cause"] == 0)
    decisions, lengths = (
        selected(batch.decisions, is_wanted[game_rows(batch)]),
        kept_decisions(batch)[is_wanted],
    )
    # These experiments deal by the game's number. The column `deal` may have been renumbered for pairing.
    with retraced(rules, game.engine, seed, rows["game"][ended], lengths, decisions) as replay:
        if not (course := replay.course):
            return sittings
        rows["is_read"] = True
        for name, column in times_of(course, turn_order(rules), pace)._asdict().items():
            rows[name][ended] = column
        if certain is None:
            heard = ended[rows["is_heard"][ended] != 0]
            rows["ending"][heard] = _endings(game, seed, rows["game"][heard], replay, decisions.choice)
    return sittings


def _endings(
    game: Game, seed: int, deals: NDArray[Any], replay: Retraced, choices: NDArray[Any]
) -> list[int]:
    """Of the first games of a replay. Each is taken up at its last decision before the main stage ends."""
    assert replay.course
    lengths, found = replay.course.lengths, []
    is_before = replay.course.choice <= endings_of(game.rules).last_choice
    for row, (deal, end) in enumerate(zip(deals.tolist(), np.cumsum(lengths).tolist(), strict=False)):
        start = end - int(lengths[row])
        if before := int(is_before[start:end].sum()):
            moment, start = replay.moment(row, before - 1), start + before - 1
        else:
            moment = Moment(GameState(), split(deal_key(seed, deal), game.seats)[0].state, [])
        found.append(ending_after(game.rules, moment, choices[start:end].tolist()))
    return found


def _results(games: Games) -> NDArray[Any]:
    terms, sides = games.terms, games.by_side.games
    if terms.side_count == 1:
        if terms.winning_score is None:
            return np.full(len(sides.game), OUTRIGHT)
        return np.where(are_won(sides.scores[:, 0], terms.winning_score, terms.higher_wins), OUTRIGHT, LOST)
    best = (sides.scores.max if terms.higher_wins else sides.scores.min)(axis=1, keepdims=True)
    is_tied, is_shared = (sides.scores == best).sum(axis=1) > 1, (sides.ranks == 1).sum(axis=1) > 1
    return np.where(is_shared, SHARED, np.where(is_tied, TIE_BREAK, OUTRIGHT))
