"""Who wins together, and what a search plays for. Both engines and the measures follow this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from cardsim.analysis import analyse
from cardsim.core.state import GameState
from cardsim.core.streams import Stream
from cardsim.interpreter import control
from cardsim.interpreter.actions import Interpreter
from cardsim.interpreter.options import list_options
from cardsim.interpreter.stop import Stop
from cardsim.language.tree import Rules

_TRIAL_GAMES, _TRIAL_DECISIONS = 50, 10_000
_LONGEST_TRIAL, _MOST_LIMITS = 1000, 3  # so that an endless game leaves room for others
_FEWEST_TELLING = 5

_known: WeakKeyDictionary[Rules, tuple[int, ...]] = WeakKeyDictionary()


class Goal(NamedTuple):
    """A search seeks the lowest mean cost: its raw rank or, in a game with one side, its score."""

    by_score: bool
    sign: int  # turns a score into a cost
    worst: int  # the cost of a rollout that does not finish

    @classmethod
    def of(cls, rules: Rules) -> Goal:
        sign = -1 if rules.higher_wins else 1
        if any(sides_of(rules)):
            return cls(False, sign, rules.seats)
        return cls(True, sign, max(sign * end for end in analyse(rules).scoring.span))

    def within(self, low: int, high: int) -> Goal:
        """For a search whose finished rollouts cost from `low` to `high`.

        The rules may allow a score so bad that one unlucky rollout would outweigh all the others. It is
        enough to be worse than any seen, by as much as the largest is from 0.
        """
        return self._replace(worst=min(self.worst, high + max(high, -low) + 1)) if self.by_score else self

    def cost(self, rank: Any, score: Any, failed: Any = 0) -> Any:
        """Of one result, or of the sums over some rollouts. It takes numbers, arrays or compiled values."""
        return (score * self.sign if self.by_score else rank) + failed * self.worst


def sides_of(rules: Rules) -> tuple[int, ...]:
    """The side of each seat, counting from 0 in the order of the seats. A side's seats share their score."""
    if rules not in _known:
        _known[rules] = _find_sides(rules)
    return _known[rules]


def _find_sides(rules: Rules) -> tuple[int, ...]:
    scoring, seats = analyse(rules).scoring, range(rules.seats)
    if scoring.is_shared_by_all:
        return (0,) * rules.seats
    teams = sorted(rules.teams, key=min)
    if len(teams) < rules.seats and (scoring.is_shared_by_partners or _partners_score_alike(rules)):
        return tuple(next(side for side, team in enumerate(teams) if seat in team) for seat in seats)
    return tuple(seats)


def _partners_score_alike(rules: Rules) -> bool:
    """Rules can copy a team's score to its members in too many ways to prove, so try some games."""
    results = Counter(_trial_scores(rules))
    if any(len({scores[seat] for seat in team}) > 1 for scores in results for team in rules.teams):
        return False
    # Games that all end alike, as when random play never scores, show nothing.
    return results.total() - max(results.values(), default=0) >= _FEWEST_TELLING


def _trial_scores(rules: Rules) -> Iterator[tuple[int, ...]]:
    stream, decisions, limits = Stream(0), 0, 0
    for _ in range(_TRIAL_GAMES):
        interpreter = Interpreter(rules, GameState(), stream)
        try:
            for _ in range(_LONGEST_TRIAL):
                if not (choice := control.advance(interpreter)):
                    yield control.final_scores(interpreter)
                    break
                keys = list_options(interpreter, choice)
                control.decide(interpreter, keys[stream.draw(len(keys))])
                decisions += 1
        except Stop as stop:
            limits += stop.cause.is_limit  # such a game can take the interpreter seconds
        if decisions >= _TRIAL_DECISIONS or limits == _MOST_LIMITS:
            return
