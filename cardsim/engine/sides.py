"""Who wins together, and what a search plays for. Both engines and the measures follow this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from cardsim.analysis import analyse
from cardsim.core.goal import Goal
from cardsim.core.state import GameState
from cardsim.core.streams import Stream
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.ending import Result, final_result
from cardsim.interpreter.options import list_options
from cardsim.interpreter.stop import Stop
from cardsim.language.tree import Payoff, Rules, once_per_game

_TRIAL_GAMES, _TRIAL_DECISIONS = 50, 10_000
_LONGEST_TRIAL, _MOST_LIMITS = 1000, 3  # so that an endless game leaves room for others
_FEWEST_TELLING = 5


def payoff_of(rules: Rules) -> Payoff:
    return (rules.payoff or "rank") if any(sides_of(rules)) else "score"


def goal_of(rules: Rules, payoff: Payoff | None = None) -> Goal:
    """For the payoff of the rules, unless another is given. One side can play only for its score."""
    goal = Goal(False, rules.higher_wins, rules.seats)
    if any(sides_of(rules)) and (payoff or payoff_of(rules)) == "rank":
        return goal
    return Goal(True, rules.higher_wins, max(goal.sign * end for end in analyse(rules).scoring.span))


@once_per_game
def sides_of(rules: Rules) -> tuple[int, ...]:
    """The side of each seat, counting from 0 in the order of the seats. A side's seats share their result."""
    scoring, seats = analyse(rules).scoring, range(rules.seats)
    if scoring.is_shared_by_all:
        return (0,) * rules.seats
    teams = sorted(rules.teams, key=min)
    if len(teams) < rules.seats and (scoring.is_shared_by_partners or _partners_score_alike(rules)):
        return tuple(next(side for side, team in enumerate(teams) if seat in team) for seat in seats)
    return tuple(seats)


def _partners_score_alike(rules: Rules) -> bool:
    """Rules can copy a team's score to its members in too many ways to prove, so try some games."""
    results = Counter(_trial_results(rules))
    # Seats with one rank have one score too.
    if any(len({ranks[seat] for seat in team}) > 1 for _, ranks in results for team in rules.teams):
        return False
    # Games that all end alike, as when random play never scores, show nothing.
    return results.total() - max(results.values(), default=0) >= _FEWEST_TELLING


def _trial_results(rules: Rules) -> Iterator[Result]:
    stream, decisions, limits = Stream(0), 0, 0
    for _ in range(_TRIAL_GAMES):
        interpreter = Interpreter(rules, GameState(), stream)
        try:
            for _ in range(_LONGEST_TRIAL):
                if not (choice := control.advance(interpreter)):
                    yield final_result(interpreter)
                    break
                keys = list_options(interpreter, choice)
                control.decide(interpreter, keys[stream.draw(len(keys))])
                decisions += 1
        except Stop as stop:
            limits += stop.cause.is_limit  # such a game can take the interpreter seconds
        if decisions >= _TRIAL_DECISIONS or limits == _MOST_LIMITS:
            return
