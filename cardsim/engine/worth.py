"""Estimates as people are told them: in places among the sides, or in score.

An option is judged by the payoff. The outlook of a game is in places, unless it has one side.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from cardsim.analysis import analyse
from cardsim.engine.game import Game
from cardsim.engine.sides import goal_of
from cardsim.engine.snapshot import Estimate
from cardsim.language.limits import INT_MAX
from cardsim.measures.sides import side_rank_sums, side_ranks
from cardsim.measures.wins import are_won

_MOST_FAILED = 0.05  # of the rollouts behind a point of a lead history, which is then off by no more


def outlook_unit(game: Game) -> str:
    return "rank" if any(game.sides) else "score"


def side_name(game: Game, seats: Sequence[int], *, short: bool = False) -> str:
    """As every page names it: "seat 1", or "team 0 (seats 0 and 2)", whose short name is "team 0"."""
    *others, last = seats
    if not others:
        return f"seat {last}"
    listed = f"seats {', '.join(map(str, others))} and {last}"
    teams = [sorted(team) for team in game.rules.teams]
    if sorted(seats) not in teams:
        return listed
    return f"team {teams.index(sorted(seats))}" + f" ({listed})" * (not short)


def team_of(game: Game, seat: int) -> int:
    """By the number that the rules give it, which need not be that of its side."""
    return next(team for team, seats in enumerate(game.teams) if seat in seats)


def team_name(game: Game, team: int) -> str:
    """With its members, even if it has only one: "team 1 (seat 2)"."""
    seats = sorted(game.teams[team])
    return side_name(game, seats) if len(seats) > 1 else f"team {team} ({side_name(game, seats)})"


def places(game: Game, ranks: Sequence[int]) -> list[int]:
    """Each side's, from the ranks of the seats."""
    return list(side_ranks(np.array(ranks), game.sides).tolist())


def is_won(game: Game, score: int) -> bool | None:
    """None unless the game has one side, and its rules say what a win is."""
    if game.winning_score is None:
        return None
    return bool(are_won(score, game.winning_score, game.higher_wins))


def cost(
    game: Game,
    estimate: Estimate,
    seat: int,
    failed: int,
    *,
    hopeful: bool = False,
    among: Sequence[Estimate] = (),
) -> float:
    """The mean, with lower better. A rollout that did not finish is the worst result, or else the best.

    The worst is what a search that found the estimates `among` would take it to be.
    """
    goal = goal_of(game.rules)
    if not goal.by_score:
        total, failure = _rank_sums(game, estimate)[game.sides[seat]], 1 if hopeful else max(game.sides) + 1
    elif hopeful:
        total, failure = (
            goal.sign * estimate.score_sum,
            min(goal.sign * end for end in analyse(game.rules).scoring.span),
        )
    else:
        means = [
            goal.mean_cost(one.score_sum, one.rollouts) for one in (among if failed else ()) if one.rollouts
        ]
        total = goal.sign * estimate.score_sum
        failure = goal.failure_cost(min(means), max(means)) if means else goal.worst
    return (total + failed * failure) / (estimate.rollouts + failed)


def sign(game: Game) -> int:
    """Turns a cost into a rank or a score, and back."""
    return -1 if game.higher_wins and game.payoff == "score" else 1


def has_worst(game: Game) -> bool:
    """If not, an option that may not finish costs more than any figure could usefully say."""
    return goal_of(game.rules).worst < INT_MAX


def is_bounded(game: Game) -> bool:
    """Whether there is both a worst and a best result."""
    return game.payoff == "rank" or all(abs(end) < INT_MAX for end in analyse(game.rules).scoring.span)


def outlook(game: Game, estimate: Estimate) -> list[float]:
    """Each side's mean place, or the one side's mean score."""
    sums = _rank_sums(game, estimate) if any(game.sides) else [estimate.score_sum]
    return [total / estimate.rollouts for total in sums]


def is_typical(estimate: Estimate, failed: int) -> bool:
    """Whether enough rollouts finished to stand for them all."""
    return estimate.rollouts > 0 and failed <= _MOST_FAILED * (estimate.rollouts + failed)


def _rank_sums(game: Game, estimate: Estimate) -> list[float]:
    return list(
        side_rank_sums(np.array(estimate.rank_sums), np.array(estimate.rollouts), game.sides).tolist()
    )
