"""The built-in rules of thumb that run in Python, as they need an option's words or its rollouts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary

from cardsim.engine import Random, View, worth
from cardsim.engine.searches import MOST_ROLLOUTS
from cardsim.errors import UsageError
from cardsim.players.habits.rule import RuleOfThumb


class General(RuleOfThumb):
    """Written `word`, or `word=SUBJECT`."""

    def __init__(self, word: str, subject: str = "") -> None:
        self.word, self.subject = word, subject

    @property
    def name(self) -> str:
        return f"{self.word}={self.subject}" if self.subject else self.word


class ByNumber(General):
    """It picks options whatever its threshold, and keeps silent if their number falls short of that."""

    @property
    def sign(self) -> int:
        """1 if the number must be at least the threshold, and -1 if at most."""
        return -1 if self.word.startswith("lowest") else 1

    def grade(self, view: View) -> tuple[list[int], int]:
        """The options, and their number."""
        numbers = ([value for value in option.values if isinstance(value, int)] for option in view.options)
        levels = {at: found[0] for at, found in enumerate(numbers) if found}
        best = (max if self.sign > 0 else min)(levels.values(), default=0)
        return [option for option, level in levels.items() if level == best], best

    def propose(self, view: View, rng: Random) -> list[int]:
        options, level = self.grade(view)
        return options if self.threshold is None or self.sign * level >= self.sign * self.threshold else []


class NearBest(General):
    """Within a margin, in scaled rank, of the best Monte Carlo estimate. Its subject is the rollouts."""

    thresholds = (0.1, 0, 0.05, 0.2, 0.3)

    def __init__(self, word: str, subject: str = "") -> None:
        super().__init__(word, subject)
        if subject and not (subject.isdecimal() and len(subject) < 9 and 1 <= int(subject) <= MOST_ROLLOUTS):
            raise UsageError(
                f"{word}= takes a number of rollouts from 1 to {MOST_ROLLOUTS:,}, not {subject!r}"
            )

    def propose(self, view: View, rng: Random) -> list[int]:
        rollouts, known = int(self.subject or 10), _shortfalls.setdefault(view, {})
        if rollouts not in known:
            known[rollouts] = _shortfall(view, rng, rollouts)
        return [at for at, gap in known[rollouts].items() if gap <= (self.threshold or 0) + 1e-9]


# Every margin is tried on the same estimates.
_shortfalls: WeakKeyDictionary[View, dict[int, dict[int, float]]] = WeakKeyDictionary()

GENERAL: dict[str, Callable[[str], General]] = {
    word: partial(kind, word)
    for word, kind in {"lowest-number": ByNumber, "highest-number": ByNumber, "near-best": NearBest}.items()
}


def _shortfall(view: View, rng: Random, rollouts: int) -> dict[int, float]:
    """How far each option is behind the best. If the payoff is the score, the worst mean is 1 behind."""
    game, estimates = view.game, view.estimates(rng, rollouts)
    costs = {
        at: worth.cost(game, one, view.seat, rollouts - one.rollouts, among=estimates)
        for at, one in enumerate(estimates)
        if one.rollouts
    }
    best = min(costs.values(), default=0)
    scale = max(game.sides) if game.payoff == "rank" else max(costs.values(), default=best) - best or 1
    return {at: (cost - best) / scale for at, cost in costs.items()}
